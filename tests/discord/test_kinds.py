"""Where features meet: each kind of game, against the commands and buttons that were made for another."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from bot.core.board import Actor, Ref
from bot.core.current import enter_game
from bot.core.taps import Action, Tap
from data import schema
from data.kinds import KINDS, Origin
from data.queries import games, shared_games
from data.queries.shared_games import SharedGame
from data.records import SavedGame
from patience.games import GAMES
from patience.puzzles import Goal, Puzzle
from patience.session import Session
from patience.state import DEAL, Move
from tests.loopback.fake_discord import GUILD
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, position

SET_PIECES = [Origin.LESSON, Origin.SECOND_TRY, Origin.PUZZLE, Origin.DAILY_PUZZLE]


async def seated_at(bot, player, origin, cards):
    """A game of that kind as the player's current one, whatever would have led to it."""
    now, session = bot.clock(), Session.begin(GAMES["spider1"], position(cards))
    saved = SavedGame(games.new_id(now), player.id, None, origin, session, now)
    saved.private = not saved.kind.anyone_plays
    if origin in (Origin.PUZZLE, Origin.DAILY_PUZZLE):
        saved.puzzle = Puzzle(saved.game, saved.start, Goal.RUN, (Move(0, 1, 3),))
    async with bot.service.database.write() as connection:
        await games.add(connection, saved)
        if saved.kind.anyone_plays:
            await shared_games.add(connection, SharedGame(saved.id, 1, None, now))
        await enter_game(bot.service.core, connection, Actor(player.id), saved)
    return saved.id


def test_every_kind_outside_a_players_history_is_tried_here():
    assert {origin for origin, kind in KINDS.items() if not kind.in_history} == {*SET_PIECES, Origin.SHARED}


@pytest.mark.parametrize("origin", [*SET_PIECES, Origin.SHARED])
async def test_a_review_neither_ends_nor_peeks_at_a_game_outside_the_players_history(bot, ann, origin):
    game = await seated_at(bot, ann, origin, ONE_FROM_LOSING)
    stuck = await ann.move("10 9")
    for name in ("review", "replay"):
        assert "no finished game" in (await ann.slash(name)).text
    agreed = Tap(Action.REVIEW, ann.id, game).with_arguments("agreed")
    assert "no finished game" in (await ann.forge(stuck, str(agreed))).text
    assert not (await bot.stored(ann)).saved.ending


@pytest.mark.parametrize("origin", SET_PIECES)
async def test_a_set_pieces_replay_is_never_public(bot, ann, origin):
    game = await seated_at(bot, ann, origin, ONE_FROM_WINNING)
    won = await ann.move("1 2")
    replay = await ann.forge(won, str(Tap(Action.REPLAY, ann.id, game)))
    assert replay.pictures[0]["filename"] == "replay.gif" and replay.private


async def test_a_newcomer_whose_first_game_is_a_race_isnt_sent_to_its_missing_hints(ann):
    first = await ann.tap("Join", await ann.slash("race"))
    assert "Tap a move" in first.text and "/hint" not in first.text


async def test_an_unreadable_lesson_doesnt_block_the_next(bot, ann):
    first = await ann.slash("learn")
    async with bot.service.database.write() as connection:
        await connection.execute(update(schema.games).values(position="?"))
    assert (await ann.slash("learn")).board == first.board


async def test_a_server_that_only_solves_puzzles_gets_their_ranking(bot, ann):
    await bot.service.puzzles.open(Actor(ann.id, GUILD))
    await ann.slash("resign")
    assert "Puzzle ratings" in (await ann.slash("leaderboard")).text


async def open_kind(bot, player, origin):
    """By the way that a player would."""
    match origin:
        case Origin.LATE:
            await player.slash("daily")
            bot.clock.advance(days=3, hours=-1)
            await player.slash("daily", date="yesterday")
        case Origin.RACE:
            await player.tap("Join", await player.slash("race"))
        case Origin.SECOND_TRY:
            await seated_at(bot, player, origin, ONE_FROM_LOSING)
        case Origin.DAILY_PUZZLE:
            await player.slash("puzzle", kind="daily")
        case _:
            await player.slash({Origin.LESSON: "learn", Origin.SHARED: "together"}.get(origin, origin))


@pytest.mark.parametrize("origin", [*SET_PIECES, Origin.SHARED, Origin.LATE, Origin.RACE])
async def test_every_button_is_answered_in_every_kind_of_game_and_shows_no_secret(bot, ann, origin):
    """A failure is logged, which fails any test here."""
    await bot.service.preferences.change(ann.id, lambda player: replace(player, text_only=True))
    public = await ann.slash("stats")
    await open_kind(bot, ann, origin)
    saved = (await bot.stored(ann)).saved
    move = next(move for move in saved.game.moves(saved.session.view) if move != DEAL)
    ending = (Action.RESIGN, Action.PUZZLE, Action.FORGET)
    looking_back = (Action.REVIEW, Action.REPLAY, Action.WATCH, Action.PRACTISE)
    playing = [each for each in Action if each not in ending]
    for action in (Action.MOVE, *playing, Action.RESIGN, *looking_back, Action.FORGET):
        revision = (await bot.service.play.board(Actor(ann.id), Ref(saved.id))).saved.revision
        await ann.forge(public, str(Tap(action, ann.id, saved.id, revision).with_arguments(*move)))
        shown = [seen for seen in ann.replies if not seen.private and (seen.board or seen.pictures)]
        assert not shown or action in (Action.AGAIN, Action.RESUME) or saved.kind.anyone_plays, action
