"""A ranking as its lines, and its first three as a picture."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from bot.core.markup import visible
from bot.discord.replies.painter import Painter
from bot.discord.replies.reply import Picture
from bot.features.rankings.service import Placed
from bot.features.rankings.words import brief, figure, has_won
from bot.service import Service
from patience.errors import Refusal
from patience.messages import Language, joined, msg, plural
from render.podium import STEPS, Winner, render_podium

_drawn = lru_cache(maxsize=32)(render_podium)
"""A busy server asks for the same podium again and again."""


class OnPodium(NamedTuple):
    place: int
    player: int | None
    """None once they have been forgotten."""
    result: str


def ranking_lines(
    placed: Sequence[Placed], names: Mapping[int, str], skipped: Mapping[int, int] | None = None
) -> list[str]:
    def skips(player: int) -> str:
        count = (skipped or {}).get(player)
        return plural("{n} skip counted as played", "{n} skips counted as played", count) if count else ""

    return [
        joined(" · ", [f"`{place:>2}` {names[player]}", figure(value), skips(player)])
        for place, player, value in placed
    ]


async def podium_picture(
    service: Service,
    painter: Painter,
    title: str,
    placed: Sequence[Placed],
    language: Language,
    asker: int | None = None,
) -> Picture | None:
    """A shared place stands on it whole, or not at all."""
    crowded = placed[STEPS].place if len(placed) > STEPS else None
    top = [
        OnPodium(it.place, it.player, brief(it.figure))
        for it in placed[:STEPS]
        if has_won(it.figure) and it.place != crowded
    ]
    return await draw_podium(service, painter, title, top, language, asker)


async def draw_podium(
    service: Service,
    painter: Painter,
    title: str,
    top: Sequence[OnPodium],
    language: Language,
    asker: int | None,
) -> Picture | None:
    """None if nobody stands on it, or if the painter is busy: the text says it all."""
    if not top:
        return None
    names = await service.preferences.names([each.player for each in top if each.player])
    winners = [Winner(place, visible(names.get(player or 0, "")), result) for place, player, result in top]
    try:
        png = await painter.slowly(partial(_drawn, title, tuple(winners), language), asker)
    except Refusal:
        return None
    return Picture(
        png, "podium.png", msg("A podium with the first places of this ranking: {title}", title=title)
    )
