"""Wins that an admin may want to look at."""

import secrets
from collections.abc import Collection
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.days import day_in, start_of
from data.kinds import Figures
from data.queries.entries import LEAST_UNAIDED_WIN, counted, each
from data.queries.exclusions import counts
from data.queries.stats import HAS_RESULT, WON_UNAIDED, counts_in
from data.records import SavedGame
from data.schema import daily_entries, games, steps, winning_lines
from patience.advice.doubts import QUICKEST_STEP_MS
from patience.state import Move

# A game from before times were kept has no `acted_at`.
_TOO_FAST = games.c.acted_at.is_not(None) & (games.c.played_ms < games.c.depth * QUICKEST_STEP_MS)


class Doubt(NamedTuple):
    day: date
    player_id: int
    game_key: str
    moves: int
    played_ms: int
    too_fast: bool
    repeats_a_line: bool | None


async def saved_moves(connection: AsyncConnection, saved: SavedGame, depth: int) -> tuple[Move, ...]:
    """Of a game in progress, up to that depth."""
    query = select(steps.c.played).filter_by(game_id=saved.id).where(steps.c.depth <= depth)
    return codec.decode_moves(saved.game, ",".join(await connection.scalars(query.order_by(steps.c.depth))))


async def add_line(connection: AsyncConnection, day: date, key: str, landmarks: Collection[int]) -> int:
    """Note a winning line, and return the most landmarks that any earlier one shares with it."""
    deal = {"day": day, "game_key": key}
    shared = select(func.count()).select_from(winning_lines).filter_by(**deal).group_by(winning_lines.c.line)
    shared = shared.where(winning_lines.c.landmark.in_(landmarks)).order_by(func.count().desc()).limit(1)
    most: int = await connection.scalar(shared) or 0
    line = secrets.randbits(63)
    await connection.execute(
        insert(winning_lines), [deal | {"landmark": it, "line": line} for it in landmarks]
    )
    return most


async def purge_lines(connection: AsyncConnection, before: date) -> None:
    await connection.execute(delete(winning_lines).where(winning_lines.c.day < before))


async def doubtful(connection: AsyncConnection, guild_id: int, zone: str, since: date) -> list[Doubt]:
    """Among the wins that the server's rankings count, newest first."""
    about = select(*(games.c[name] for name in Doubt._fields[1:5]), _TOO_FAST, games.c.repeats_a_line)
    of_dailies = about.add_columns(each.day).select_from(daily_entries.join(games))
    of_dailies = of_dailies.where(counted(guild_id), each.day >= since, each.merit >= LEAST_UNAIDED_WIN)
    dealt = about.add_columns(games.c.ended_at).where(games.c.guild_id == guild_id, HAS_RESULT, WON_UNAIDED)
    dealt = dealt.where(counts_in(Figures.WIN_RATES), games.c.ended_at >= start_of(since, zone))
    dealt = dealt.where(counts(guild_id, games.c.player_id, games.c.ended_at))
    found = [
        Doubt(day_in(zone, when) if isinstance(when, datetime) else when, *figures)
        for query in (of_dailies, dealt)
        for *figures, when in await connection.execute(query.where(_TOO_FAST | games.c.repeats_a_line))
    ]
    return sorted(found, key=lambda doubt: doubt.day, reverse=True)
