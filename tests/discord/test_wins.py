"""Whole games, from /new to the win."""

import itertools
from statistics import fmean

import pytest

from patience.games import GAMES
from patience.session import replay
from patience.state import DEAL
from tests.support.player import Player
from tests.support.playing import cases, winning_line
from tests.support.process import BotProcess

EVERY_DAY = ("spider1", "golf")
SPIDER_SCORES = {"spider1": 1206, "spider2": 1175, "spider4": 1128}


async def taps_for_each_move(player, win):
    """Win a recorded game by buttons alone."""
    game, taps = GAMES[win["game"]], []
    start, moves = winning_line(game)
    await player.slash("new", game=game.key, deal=win["deal"])
    for state, move in zip(replay(game, start, moves), moves, strict=False):
        assert player.last_board.board.splitlines()[1:] == game.board_lines(state.view)
        before = player.taps
        await player.tap_move(game, state.view, move)
        taps.append(player.taps - before)
    return taps


def each_win(name):
    wins = [pytest.param(w, marks=() if w["game"] in EVERY_DAY else pytest.mark.slow) for w in cases(name)]
    return pytest.mark.parametrize("win", wins, ids=lambda win: win["game"])


@pytest.mark.slow
async def test_spider_is_won_by_commands_though_the_bot_is_killed_in_each_game(fake, tmp_path):
    wins = cases("wins.json")
    players = [Player(fake, number) for number, _ in enumerate(wins, 1)]

    async def play(player, moves):
        for text in moves:
            seen = await (player.slash("deal") if text == "deal" else player.move(text))
            assert fake.files[seen.pictures[0]["id"]].startswith(b"\x89PNG")

    async with BotProcess(fake, tmp_path) as bot:
        for player, win in zip(players, wins, strict=True):
            await player.slash("new", game=win["game"], deal=win["deal"])
            await play(player, win["moves"][:60])
        await bot.restart()
        for player, win in zip(players, wins, strict=True):
            before = player.last_board.board
            assert (await player.slash("board")).board == before
            await play(player, win["moves"][60:])
            assert f" · won · score {SPIDER_SCORES[win['game']]} · " in player.last_board.headline
        assert await bot.terminate() == 0
        assert "[warning" not in bot.log and "[error" not in bot.log


@each_win("wins.json")
async def test_spider_is_won_by_buttons_in_one_message_with_few_taps(bot, ann, win):
    assert fmean(await taps_for_each_move(ann, win)) <= 1.3
    assert f"with a score of {SPIDER_SCORES[win['game']]}. A clean win!" in ann.last_board.text
    onwards = {"spider1": "Try Spider, 2 suits", "spider2": "Try Spider, 4 suits", "spider4": "Try Scorpion"}
    assert ann.last_board.rows == [["New game", "Review", "Stats"], ["Replay", onwards[win["game"]]]]
    assert [len(seen.pictures) for seen in bot.messages()] == [1]


@each_win("other_wins.json")
async def test_each_other_game_is_won_by_buttons(ann, win):
    counts = await taps_for_each_move(ann, win)
    assert max(counts) <= (1 if win["game"] in ("golf", "tripeaks") else 3)
    assert "**You won**" in ann.last_board.text


@each_win("other_wins.json")
async def test_each_other_game_is_won_by_commands_spelt_as_a_player_would(bot, ann, win):
    game = GAMES[win["game"]]
    start, moves = winning_line(game)
    states = replay(game, start, moves)
    steps = (game.typed(state.view, move) for state, move in zip(states, moves, strict=False))
    await ann.slash("new", game=game.key, deal=win["deal"])
    for size in itertools.cycle((1, 2, 7)):
        if not (some := list(itertools.islice(steps, size))):
            break
        await (ann.slash("deal") if some == ["deal"] else ann.move("; ".join(some)))
        assert len(ann.replies) == 1 and ann.replies[0].board, ann.replies
    assert " · won · " in ann.last_board.headline
    assert f"moves {sum(move != DEAL for move in moves)} " in ann.last_board.headline
    assert len(bot.messages()) == 1
