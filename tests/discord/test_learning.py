"""A newcomer's first board, /learn, and what a win says."""

import pytest

from bot.core.board import Actor
from patience.games import GAMES
from patience.lessons import lessons
from tests.loopback.fake_discord import GUILD
from tests.support.service import ONE_FROM_WINNING, ranked, set_daily, stock

ANN = Actor(1, GUILD)


async def tap_through(bot, player, exercise):
    """Tap the right moves until the exercise is done."""
    while True:
        state = (await bot.service.play.board(ANN)).saved.session.here.state
        if (standing := exercise.standing(state)).done:
            return player.last_board
        assert standing.task.ask in player.last_board.text and player.last_board.private
        await player.tap_move(exercise.game, state.view, standing.answer)


async def results(bot):
    record = await bot.service.stats.record(1, None)
    return {row.game.key: (row.tally, row.others) for row in record.games if row.tally.played or row.others}


async def test_a_first_board_states_the_rule_and_offers_the_ways_in(ann):
    first = await ann.slash("new")
    assert "Spider, 4 suits" in first.headline and "any card one rank higher" in first.text
    assert "Learn to play" in first.enabled
    assert [option["value"] for option in first.menus["Another game"]["options"]] == list(GAMES)
    for label in ("Choose", "Cancel"):
        assert "Learn to play" in (await ann.tap(label)).enabled
    golf = await ann.select(ann.last_board, "Another game", "Golf")
    assert "one rank above or below" in golf.text
    lesson = await ann.tap("Learn to play")
    assert lesson.private and "Golf · lesson" in lesson.text
    assert "Learn to play" not in (await ann.slash("new")).labels


@pytest.mark.parametrize("key", GAMES)
async def test_any_first_game_offers_its_lesson(ann, key):
    board = await ann.slash("new", game=key)
    assert "Learn to play" in board.enabled and lessons()[key].rule in board.text


async def test_a_first_new_after_a_daily_still_has_the_offers(bot, ann):
    await set_daily(bot.service)
    await ann.slash("daily")
    assert "Learn to play" in (await ann.slash("new")).enabled


async def test_only_the_first_game_is_free_to_leave(bot, ann):
    await ann.slash("new")
    for cost, played in (("costs nothing", 0), ("as a loss", 1)):
        await ann.slash("deal")
        asked = await ann.slash("new")
        assert cost in asked.text
        await ann.tap("Start new game", asked)
        assert sum(tally.played for tally, _ in (await results(bot)).values()) == played


async def test_the_lessons_lead_to_a_one_suit_game_and_count_in_nothing(bot, ann):
    first = await ann.slash("learn")
    for exercise in lessons()["spider4"].exercises:
        assert f"lesson {exercise.number} of {exercise.of}" in ann.last_board.text
        done = await tap_through(bot, ann, exercise)
        assert done.id == first.id and exercise.done in done.text and len(done.enabled) == 1
        if exercise.number == 3:
            await bot.restart()
        await ann.tap(done.enabled[0])
    assert "Spider, 1 suit · playing" in ann.last_board.headline and "runs 0/8" in ann.last_board.headline
    assert await results(bot) == {}


@pytest.mark.parametrize("key", sorted(GAMES.keys() - set(lessons()["spider4"].games)))
async def test_each_other_game_has_a_lesson_that_ends_at_that_game(bot, ann, key):
    await ann.select(await ann.slash("learn"), "Learn another game", GAMES[key].title)
    (exercise,) = lessons()[key].exercises
    game = await ann.tap("Play a game", await tap_through(bot, ann, exercise))
    assert game.headline.startswith(f"{GAMES[key].title} · playing") and "lesson" not in game.text


async def test_a_wrong_move_gets_its_reason_and_another_try(bot, ann):
    await bot.service.lessons.open(ANN, "spider4", 3)
    start = await ann.slash("board")
    wrong = await ann.move("5 8")
    assert "two suits can't move together" in wrong.text and wrong.enabled == ["Undo"]
    again = await ann.tap("Undo")
    assert again.board.splitlines()[1:] == start.board.splitlines()[1:] and "❌" not in again.text
    assert "6♠ from column 2 to column 8" in (await ann.tap("Hint")).text
    assert "Move both cards" in (await ann.move("2 8")).text


async def test_a_lesson_leaves_the_players_own_game_as_it_was(ann):
    await ann.slash("new", deal=1)
    own = await ann.move("8 1")
    await ann.slash("learn")
    assert "costs nothing" in (await ann.slash("resign")).text
    assert "lesson 1 of" in (await ann.tap("Try again")).text
    assert (await ann.slash("resume")).board == own.board


async def test_a_double_tap_on_next_leaves_a_board_that_plays(bot, ann):
    await ann.slash("learn")
    done = await tap_through(bot, ann, lessons()["spider4"].exercises[0])
    second = await ann.tap("Next", done)
    await ann.tap("Next", done)
    assert "You turned" in (await ann.tap("8♠→9", second)).text


async def test_a_win_gives_the_time_without_breaks_the_personal_best_and_the_next_game(bot, ann):
    await ranked(bot.service, ANN, ONE_FROM_WINNING)
    bot.clock.advance(seconds=20)
    await ann.move("1 3")
    bot.clock.advance(hours=9)
    won = await ann.move("3 2")
    assert "Time played: 5:20." in won.text and "first win" in won.text and "par" not in won.text
    assert "Spider, 2 suits" in (await ann.tap("Try Spider, 2 suits")).headline
    for moves, said in (("1 2", "old best score was 1298"), ("1 3, 3 2", "best is a score of 1299")):
        await ranked(bot.service, ANN, ONE_FROM_WINNING)
        assert said in (await ann.move(moves)).text


async def test_par_is_explained_and_left_out_where_every_win_is_as_long(bot, ann):
    await stock(bot.service, ONE_FROM_WINNING)
    await ann.slash("new", game="spider1", winnable=True)
    assert "1 move over par. Par is the 1 move that the solver took" in (await ann.move("1 3, 3 2")).text
    await stock(bot.service, "game: golf\n1: 8D\nwaste: 7H", "golf")
    assert "par" not in (await ann.slash("new", game="golf", winnable=True)).text
    won = await ann.move("1")
    assert "You won" in won.text and "par" not in won.text


async def test_learn_starts_with_the_current_games_lesson(ann):
    await ann.slash("new", game="golf")
    assert "Golf · lesson" in (await ann.slash("learn")).text
