"""/puzzle as players meet it, on a bot with no solver."""

import re

import pytest

from bot.core.board import Actor
from patience.puzzles import shipped
from patience.state import DEAL
from tests.loopback.fake_discord import GUILD

FEW = shipped()[:40]


@pytest.fixture(autouse=True)
def _a_small_stock(monkeypatch):
    monkeypatch.setattr("bot.features.puzzles.service.shipped", lambda: FEW)


async def puzzle_of(bot, player):
    return (await bot.stored(player)).saved.puzzle


async def solve(bot, player):
    puzzle = await puzzle_of(bot, player)
    return await player.move(", ".join(map(puzzle.game.move_text, puzzle.solution)))


async def false_start(bot, player):
    puzzle = await puzzle_of(bot, player)
    await player.move(puzzle.game.move_text(puzzle.solution[0]))
    return await player.tap("Undo")


def astray(puzzle, state, length):
    """Lines of that length that never reach the goal."""
    if not length:
        yield ()
        return
    for move in set(puzzle.game.moves(state.view)) - {DEAL}:
        if not puzzle.is_solved((after := puzzle.game.apply(state, move)).view):
            yield from ((move, *rest) for rest in astray(puzzle, after, length - 1))


def rating(seen):
    return int(re.search(r"rating(?::| at) \**(\d+)", seen.text)[1])


async def test_a_puzzle_is_private_and_solving_it_on_the_keypad_raises_the_rating(bot, ann):
    first = await ann.slash("puzzle")
    puzzle = await puzzle_of(bot, ann)
    assert first.private and first.board and puzzle.task in first.text
    assert first.rows[-1] == ["Undo", "Restart", "Solution"]
    state = puzzle.start
    for move in puzzle.solution:
        done = await ann.tap_move(puzzle.game, state.view, move)
        state = puzzle.game.apply(state, move)
    assert "Solved!" in done.text and "won" not in done.text + done.headline
    assert rating(done) > rating(first)
    following = await ann.tap("Next puzzle")
    assert following.id == done.id and rating(following) == rating(done)
    assert await puzzle_of(bot, ann) != puzzle


async def test_only_the_first_try_is_rated_and_it_cannot_be_skipped(bot, ann):
    first = await ann.slash("puzzle", kind="rated")
    await bot.restart()
    assert (await ann.slash("puzzle")).board == first.board
    missed = await false_start(bot, ann)
    assert rating(missed) < rating(first) and "Next puzzle" in missed.labels
    await false_start(bot, ann)
    done = await solve(bot, ann)
    assert "Solved!" in done.text and rating(done) == rating(missed)


@pytest.mark.parametrize("ask", [lambda p: p.tap("Solution"), lambda p: p.slash("resign")])
async def test_the_solution_is_shown_from_the_start_and_ends_the_first_try(bot, ann, ask):
    first = await ann.slash("puzzle")
    puzzle = await puzzle_of(bot, ann)
    await ann.move(puzzle.game.move_text(puzzle.solution[0]))
    shown = await ask(ann)
    assert ", ".join(map(puzzle.game.move_text, puzzle.solution)) in shown.text
    assert (await bot.stored(ann)).saved.session.here.state == puzzle.start
    played = await ann.tap("Play it")
    assert "Solved" not in played.text and rating(played) == rating(shown) < rating(first)


async def test_a_puzzle_takes_no_deal_no_hint_and_no_move_too_many(bot, ann):
    first = await ann.slash("puzzle")
    assert "without dealing" in (await ann.slash("deal")).text
    assert "no hints" in (await ann.slash("hint")).text
    assert "no hints" in (await ann.slash("finish")).text
    puzzle = await puzzle_of(bot, ann)
    *line, extra = map(puzzle.game.move_text, next(astray(puzzle, puzzle.start, len(puzzle.solution) + 1)))
    out = await ann.move(", ".join(line))
    assert "didn't do it" in out.text and rating(out) < rating(first)
    assert out.enabled == ["Next puzzle", "Undo", "Restart", "Solution"]
    assert "used up" in (await ann.move(extra)).text
    await ann.tap("Restart")
    assert "Solved!" in (await solve(bot, ann)).text


async def test_the_days_puzzle_is_one_for_all_and_is_shared_and_ranked(bot, ann, bob):
    cleo, stranger = bot.player(3), bot.player(4, guild_id=None)
    players = (bob, ann, cleo, stranger)
    assert len({(await player.slash("puzzle", kind="daily")).board for player in players}) == 1
    today = await puzzle_of(bot, ann)
    await false_start(bot, bob)
    for player in players:
        assert "rating" not in (await solve(bot, player)).text
    shared = await bob.tap("Share")
    assert not shared.private and not shared.board and "🟥🟩 solved after 1 undo" in shared.text
    assert "already" in (await bob.tap("Share")).text
    assert "Solved!" in (await ann.tap("Today's puzzle", on=shared)).text
    ranking = (await ann.slash("leaderboard", board="puzzles")).text
    assert re.findall(r"` ?(\d)` .*(\d) · solved", ranking) == [("1", "1"), ("1", "3"), ("3", "2")]
    bot.clock.advance(days=1)
    await ann.slash("puzzle", kind="daily")
    assert await puzzle_of(bot, ann) != today
    assert "Nobody has solved" in (await ann.slash("leaderboard", board="puzzles")).text


async def test_a_server_ranks_its_own_players_by_rating(bot, ann, bob):
    for player in (bob, ann, bot.player(3, guild_id=None)):
        await player.slash("puzzle")
        await (false_start if player is bob else solve)(bot, player)
    ranking = await ann.tap("Ranking")
    assert ranking.private and ranking.id != ann.last_board.id
    assert re.findall(r"` ?(\d)` .*(\d) · \d+ · (\d) of 1", ranking.text) == [
        ("1", "1", "1"),
        ("2", "2", "0"),
    ]


async def test_puzzles_leave_a_players_game_and_figures_alone(bot, ann):
    own = await ann.slash("new", game="golf")
    for kind in ("rated", "daily"):
        await ann.slash("puzzle", kind=kind)
        await solve(bot, ann)
    record = (await ann.slash("stats")).text
    assert "**Puzzle rating**" in record and "1 of 1 solved" in record and "won" not in record
    assert (await ann.slash("board")).board == own.board


async def test_forgetting_takes_the_rating_but_gives_no_second_go_at_the_days_puzzle(bot, ann, bob):
    first = await ann.slash("puzzle")
    await solve(bot, ann)
    await ann.slash("puzzle", kind="daily")
    await solve(bot, ann)
    await bot.service.preferences.forget(ann.id)
    assert "`" not in (await bob.slash("leaderboard", board="puzzles")).text
    assert rating(await ann.slash("puzzle")) == rating(first)
    assert "had today's puzzle" in (await ann.slash("puzzle", kind="daily")).text
    assert (await bot.service.puzzles.open(Actor(bob.id, GUILD), daily=True)).saved.puzzle
