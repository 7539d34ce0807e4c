"""A game written as docs/api.md says plays, through the service and a real solver worker."""

import asyncio
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from bot.core.board import Actor
from bot.core.lobby import NewGame
from bot.core.words.help import how_to_play
from bot.opening import open_service
from bot.settings import Settings
from patience.errors import Refusal
from patience.messages import ENGLISH
from patience.state import Status
from patience.text.positions import read_position
from render.board import render_board
from render.scene import Deck
from render.text import board_text

ME = Actor(1, 100)
POSITION = "1: 9H KH QH\n2: 10H JH\n3: JS KS\n4: QS"


async def play(key, folder):
    game, state = read_position(f"game: {key}\n{POSITION}")
    assert "Build" in how_to_play(game)
    async with open_service(Settings(database_url=f"sqlite:///{folder}/{key}.db")) as service:
        await service.lobby.new(ME, NewGame(key, position=state))
        with pytest.raises(Refusal, match=r"^J♥ can't go on Q♠: it needs Q♥\.$"):
            await service.play.typed(ME, "2 4", ENGLISH)
        board = await service.assist.hint(ME, agreed=True)
        assert board.hint in game.moves(state.view)
        assert game.describe(state.view, board.hint) in board.note
        board = await service.play.typed(ME, "1 a", ENGLISH)
        assert "\na: Q♥\n" in board_text(board.scene)
        assert Image.open(io.BytesIO(render_board(board.scene, Deck.CLASSIC))).size == (735, 640)
        assert (await service.assist.finish(ME, agreed=True)).scene.status is Status.WON


@pytest.mark.slow
def test_a_game_written_outside_the_project_is_hinted_drawn_and_solved(tmp_path):
    # Every process, the solver's worker too, registers the game as it starts.
    (tmp_path / "sitecustomize.py").write_text("import tests.promises.bakers_game\n")
    roots = os.pathsep.join(map(str, [tmp_path, Path(__file__).parents[2]]))
    done = subprocess.run(
        [sys.executable, __file__, tmp_path],
        env={**os.environ, "PYTHONPATH": roots},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    for each in ("bakers", "insuit"):
        asyncio.run(play(each, sys.argv[1]))
