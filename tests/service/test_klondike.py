"""Klondike through the service, with a real solver."""

import pytest

from bot.core.board import Actor
from patience.errors import Refusal
from patience.messages import ENGLISH
from patience.state import Status
from tests.support.service import practise

ME = Actor(1, 100)


@pytest.mark.parametrize("key", ["klondike1", "klondike3"])
@pytest.mark.slow
async def test_a_daily_is_proven(solving, key):
    assert (await solving.daily.open(ME, key, wait_seconds=None)).saved.par > 10


@pytest.mark.slow
async def test_finish_is_free_once_the_stock_has_been_seen(solving):
    await practise(solving, ME, "game: klondike1\n1: KH QS\n2: KS\nstock: QH JH 10S JS 10H 9H 8H")
    with pytest.raises(Refusal, match="once no card is hidden"):
        await solving.assist.finish(ME, agreed=True)
    await solving.play.typed(ME, ", ".join(["deal"] * 8), ENGLISH)
    board = await solving.assist.finish(ME, agreed=True)
    assert (board.scene.status, board.saved.session.hints) == (Status.WON, 0)
