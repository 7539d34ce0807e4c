"""Make the README's picture of the live table in a real Chromium: python -m scripts.make_table_picture"""

import asyncio
import io
import tempfile
from pathlib import Path

from PIL import Image

from bot.core.lobby import NewGame
from patience.games import GAMES
from patience.session import replay
from patience.state import DEAL
from tests.support.clock import Clock
from tests.support.playing import winning_line
from tests.support.service import running_service
from tests.table.rig import ADA, serving
from tests.table.tab import Tab, chromium

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "table.png"
GAME, STEPS = GAMES["spider4"], 62


async def photograph(folder: str) -> bytes:
    """A recorded win, with its next move in mid-drag."""
    (start, moves), clock = winning_line(GAME), Clock()
    async with (
        running_service("sqlite", folder, clock) as service,
        serving(service) as rig,
        chromium() as browser,
    ):
        await service.lobby.new(ADA, NewGame(GAME.key, position=start))
        played = next(n for n in range(STEPS, len(moves)) if moves[n] != DEAL and moves[n].size > 1)
        for move in moves[:played]:
            clock.advance(seconds=4)
            await service.play.move(ADA, move)
        tab = await Tab.open(browser, await rig.link(), (360, 600), device_scale_factor=2)
        view, move = replay(GAME, start, moves[:played])[-1].view, moves[played]
        await tab.lead_of(GAME, view, move).hover()
        await tab.page.mouse.down()
        box = await tab.target_of(GAME, view, move).bounding_box()
        await tab.page.mouse.move(box["x"] + 26, box["y"] + 80, steps=3)
        await tab.page.evaluate("document.fonts.ready")
        return await tab.page.screenshot()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Image.open(io.BytesIO(asyncio.run(photograph(folder)))) as picture,
    ):
        picture.save(PICTURE, optimize=True)
    print(f"{PICTURE.name}: {PICTURE.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    main()
