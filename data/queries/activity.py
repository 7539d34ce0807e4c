"""All of a server's results, for its admins: counted by day, and row by row."""

from collections.abc import AsyncIterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, case, func, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.days import end_of, start_of
from data.kinds import Figures
from data.queries import seasons
from data.queries.entries import each, ranked
from data.queries.exclusions import counts, is_listed
from data.queries.stats import CLEAN, HAS_RESULT, WON, counts_in
from data.schema import Day, games, players

ROWS_AT_ONCE = 1000


class Busyness(NamedTuple):
    players: int = 0
    games: int = 0


async def by_day(
    connection: AsyncConnection, guild_id: int, zone: str, days: Sequence[date]
) -> tuple[list[Busyness], Busyness]:
    """For each of these consecutive days, and for them all."""
    ended_on = case(*((games.c.ended_at < end_of(day, zone), literal(day, Day)) for day in days))
    others = select(games.c.player_id, ended_on).where(*_other_games(guild_id))
    dailies = select(each.player_id, each.day).where(ranked(guild_id), each.day.between(days[0], days[-1]))
    played = dailies.union_all(others.where(games.c.ended_at >= start_of(days[0], zone))).subquery()
    figures = func.count(played.c.player_id.distinct()), func.count()
    rows = await connection.execute(select(played.c.day, *figures).group_by(played.c.day))
    found = {day: Busyness(*rest) for day, *rest in rows}
    in_all = Busyness(*(await connection.execute(select(*figures))).one())
    return [found.get(day, Busyness()) for day in days], in_all


def dailies(guild_id: int, today: date) -> Select[*tuple[Any, ...]]:
    """Newest first."""
    query = seasons.scored(seasons.Span(guild_id, seasons.ANY_GAME, date.min, today))
    place = func.rank().over(partition_by=(each.day, each.game_key), order_by=each.merit.desc())
    details = each.game_key, each.points, each.hinted, each.moves, each.played_ms, place.label("place")
    query = query.add_columns(*details, _name_of(each.player_id)).where(is_listed(guild_id, each.player_id))
    return query.order_by(each.day.desc(), each.game_key, each.merit.desc(), each.game_id)


def other_games(guild_id: int) -> Select[*tuple[Any, ...]]:
    """Newest first."""
    names = ("player_id", "ended_at", "game_key", "origin", "hints", "how_far", "score", "moves", "played_ms")
    query = select(*(games.c[name] for name in names), WON.label("won"), CLEAN.label("clean"))
    query = query.add_columns(_name_of(games.c.player_id)).where(*_other_games(guild_id))
    return query.order_by(games.c.ended_at.desc())


async def in_batches(
    connection: AsyncConnection, query: Select[*tuple[Any, ...]], most: int
) -> AsyncIterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Other work gets its turn between two batches."""
    async with connection.stream(query.limit(most)) as rows:
        async for batch in rows.partitions(ROWS_AT_ONCE):
            yield batch


def _other_games(guild_id: int) -> list[ColumnElement[bool]]:
    began_here = games.c.guild_id == guild_id, counts_in(Figures.SERVER_RECORD | Figures.RACES)
    return [*began_here, HAS_RESULT, counts(guild_id, games.c.player_id, games.c.ended_at)]


def _name_of(player: ColumnElement[int]) -> ColumnElement[str]:
    return select(players.c.name).where(players.c.id == player).scalar_subquery().label("name")
