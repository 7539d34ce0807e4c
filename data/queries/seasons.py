"""Season points. A month's closed days are added up once, so that a ranking reads only the open ones."""

import hashlib
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import (
    CTE,
    ColumnElement,
    Integer,
    Select,
    Subquery,
    case,
    cast,
    delete,
    func,
    literal,
    select,
    true,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for, upsert
from data.days import DAY, month_of
from data.queries.entries import LEAST_UNAIDED_WIN, each, ranked
from data.queries.exclusions import is_listed, not_void_on
from data.schema import Day, dailies, daily_entries, season_sums, season_totals
from patience.advice.how_far import MOST_FOR_PLACE

ANY_GAME = ""
ENTRIES_AT_ONCE = 5000
"""A transaction adds up about this many, or one day's, so that no move waits long for it."""


class Points(NamedTuple):
    points: int
    days_won: int


class Span(NamedTuple):
    guild_id: int
    key: str
    """With ANY_GAME, each player's best daily of each day counts."""
    first: date
    last: date


async def standings(connection: AsyncConnection, span: Span, most: int | None = None) -> dict[int, Points]:
    """Most points first. Whoever tried is listed, if only with none."""
    parts = shares(span)
    total, days_won = (cast(func.sum(part), Integer) for part in (parts.c.points, parts.c.days_won))
    query = select(parts.c.player_id, total, days_won).where(is_listed(span.guild_id, parts.c.player_id))
    query = query.group_by(parts.c.player_id).order_by(total.desc(), parts.c.player_id).limit(most)
    return {player: Points(points, won) for player, points, won in (await connection.execute(query)).all()}


def shares(span: Span) -> Subquery:
    """Rows that add up to each player's points: for the months that are summed, and for each day since."""
    summed = select(season_sums.c.month, season_sums.c.through).where(
        season_sums.c.guild_id == span.guild_id,
        season_sums.c.game_key == span.key,
        season_sums.c.month >= span.first,
        season_sums.c.through <= span.last,
    )
    months = summed.subquery()
    totals = select(*(season_totals.c[name] for name in ("player_id", "points", "days_won"))).where(
        season_totals.c.guild_id == span.guild_id,
        season_totals.c.game_key == span.key,
        season_totals.c.month.in_(select(months.c.month)),
    )
    unsummed = ~select(months).where(dailies.c.day.between(months.c.month, months.c.through)).exists()
    return totals.union_all(_by_day(span, unsummed)).subquery()


def scored(span: Span, days: ColumnElement[bool] | None = None) -> Select[*tuple[Any, ...]]:
    """The span's entries, each with what it `earned`, its place included. Hidden players are among them."""
    lowest = _lowest_merits(span, days)
    below = [case((each.merit > merit, 1), else_=0) for merit in list(lowest.c)[2:]]
    earned = case((each.points > 0, sum(below, each.points)), else_=0)
    same_deal = (each.day == lowest.c.day) & (each.game_key == lowest.c.game_key)
    return (
        select(each.player_id, each.day, each.merit, earned.label("earned"))
        .select_from(lowest.join(daily_entries, same_deal))
        .where(each.guild_id == span.guild_id, each.merit.is_not(None))
        .where(not_void_on(span.guild_id, each.player_id, each.day))
    )


async def summed_through(connection: AsyncConnection, month: Span) -> date | None:
    """The last day that the month's totals hold. None if there are none, or if they no longer hold true."""
    query = select(season_sums.c.through, season_sums.c.digest).filter_by(**_name(month))
    if (row := (await connection.execute(query)).first()) is None or row.through > month.last:
        return None
    through: date = row.through
    return through if row.digest == await _digest(connection, month._replace(last=through)) else None


async def sum_further(connection: AsyncConnection, month: Span) -> date:
    """Add more of a month's days, which have all closed, to its totals. Return the last that they hold."""
    if not (through := await summed_through(connection, month)):
        await connection.execute(delete(season_totals).filter_by(**_name(month)))
    first = through + DAY if through else month.first
    later = select(each.day).where(each.guild_id == month.guild_id, each.day >= first).order_by(each.day)
    last = min(await connection.scalar(later.offset(ENTRIES_AT_ONCE).limit(1)) or month.last, month.last)
    await _add(connection, month, _by_day(month._replace(first=first, last=last)))
    digest = await _digest(connection, month._replace(last=last))
    await upsert(connection, season_sums, **_name(month), through=last, digest=digest)
    return last


async def sum_again(connection: AsyncConnection, guild_id: int, player_id: int, day: date) -> None:
    """One player's totals for the month of a day that has been voided or restored."""
    sums = select(season_sums).filter_by(guild_id=guild_id, month=month_of(day))
    for row in (await connection.execute(sums.where(season_sums.c.through >= day))).all():
        month = Span(guild_id, row.game_key, row.month, row.through)
        await connection.execute(delete(season_totals).filter_by(player_id=player_id, **_name(month)))
        days = _by_day(month)
        await _add(connection, month, days.where(days.selected_columns.player_id == player_id))


async def _add(connection: AsyncConnection, month: Span, by_day: Select[int, int, int]) -> None:
    days = by_day.subquery()
    name = literal(month.guild_id, each.guild_id.type), literal(month.key), literal(month.first, Day)
    sums = select(*name, days.c.player_id, func.sum(days.c.points), func.sum(days.c.days_won))
    # Without a WHERE, SQLite can take the ON of ON CONFLICT for a join's.
    sums = sums.where(true()).group_by(days.c.player_id)
    statement = insert_for(connection, season_totals).from_select(list(season_totals.c), sums)
    added = {part: season_totals.c[part] + statement.excluded[part] for part in ("points", "days_won")}
    await connection.execute(
        statement.on_conflict_do_update(index_elements=season_totals.primary_key, set_=added)
    )


def _by_day(span: Span, days: ColumnElement[bool] | None = None) -> Select[int, int, int]:
    rows = scored(span, days).subquery()
    won = func.max(case((rows.c.merit >= LEAST_UNAIDED_WIN, 1), else_=0))
    query = select(rows.c.player_id, func.max(rows.c.earned).label("points"), won.label("days_won"))
    return query.group_by(rows.c.player_id, rows.c.day)


def _lowest_merits(span: Span, days: ColumnElement[bool] | None = None) -> CTE:
    """Of each day's ranking. A result earns a point for each of these that it beats."""
    same_deal = each.day == dailies.c.day, each.game_key == dailies.c.game_key
    rising = select(each.merit).where(ranked(span.guild_id), *same_deal).order_by(each.merit).limit(1)
    lowest = (rising.offset(n).scalar_subquery().label(f"lowest{n}") for n in range(MOST_FOR_PLACE))
    query = select(dailies.c.day, dailies.c.game_key, *lowest).where(
        dailies.c.day.between(span.first, span.last)
    )
    query = query.where(
        true() if days is None else days, dailies.c.game_key == span.key if span.key else true()
    )
    return query.cte().prefix_with("MATERIALIZED")


async def _digest(connection: AsyncConnection, span: Span) -> str:
    """Of the foot of each ranking. Only by changing that can one player's removal change others' points."""
    lowest = _lowest_merits(span)
    played = select(lowest).where(lowest.c.lowest0.is_not(None)).order_by(lowest.c.day, lowest.c.game_key)
    return hashlib.sha256(str(list(map(tuple, await connection.execute(played)))).encode()).hexdigest()


def _name(month: Span) -> dict[str, object]:
    return {"guild_id": month.guild_id, "game_key": month.key, "month": month.first}
