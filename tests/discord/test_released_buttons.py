"""A database that f45f29d made, and buttons that it sent, with the board that it gave for each tap."""

import json
import re
import shutil
from datetime import datetime
from pathlib import Path

from tests.data.stores import SAMPLES
from tests.support.in_process import Bot

RECORDED = Path(__file__).parents[1] / "promises" / "taps-f45f29d.json"


async def test_its_buttons_play_as_they_did(fake, tmp_path, unhurried):
    shutil.copy(SAMPLES / "format-0001.sqlite", tmp_path / "spiderbot.db")
    now = json.loads((SAMPLES / "format-0001.json").read_text())["now"]
    async with Bot(fake, tmp_path) as bot:
        bot.clock.set(datetime.fromisoformat(now))
        for game in json.loads(RECORDED.read_text(encoding="utf-8")):
            player = bot.player(game["player"])
            message = await player.slash("board")
            for tap in game["taps"]:
                message = await player.forge(message, tap["id"])
                assert re.sub(" · chosen .*", "", message.board) == tap["board"]
