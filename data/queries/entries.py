"""Attempts at dailies as each server ranks them. An entry follows its game until the server's day closes."""

from datetime import date, datetime
from enum import IntEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for
from data.days import end_of
from data.kinds import Origin
from data.queries.exclusions import counts_on
from data.records import SavedGame
from data.schema import daily_entries, games
from patience.advice.how_far import points

each = daily_entries.c
_FOLLOW = update(daily_entries).where(each.game_id == bindparam("game"), each.closes_at > bindparam("now"))


class Outcome(IntEnum):
    NOT_WON = 0
    HINTED = 1
    WON = 2
    CLEAN = 3

    @property
    def merit(self) -> int:
        """A win's merit is this plus its score. Any other result's is how far it got."""
        return self << 32


LEAST_WIN, LEAST_UNAIDED_WIN = (outcome.merit - 2**31 for outcome in (Outcome.HINTED, Outcome.WON))
"""Merits. A score can be below zero."""


class DailyResult(NamedTuple):
    player_id: int
    merit: int
    """Higher is better, and equal ones share a place."""
    points: int
    """Before those for its place."""
    hinted: bool
    moves: int
    played_ms: int

    @property
    def outcome(self) -> Outcome:
        return Outcome((self.merit + 2**31) >> 32)

    @property
    def how_far(self) -> int:
        return 100 if self.outcome else self.merit

    @property
    def score(self) -> int:
        """Of a win."""
        return self.merit - self.outcome.merit


class Place(NamedTuple):
    result: DailyResult
    above: int
    below: int
    players: int
    closes_at: datetime


_RESULT = [each[name] for name in DailyResult._fields]


def result_of(saved: SavedGame) -> DailyResult:
    session, merit = saved.session, saved.how_far
    clean, hinted = saved.is_clean_win, session.hints > 0
    if saved.how_far == 100:
        merit = (Outcome.CLEAN if clean else Outcome.HINTED if hinted else Outcome.WON).merit + session.score
    earned = points(saved.game.key, saved.how_far, clean=clean, hinted=hinted)
    return DailyResult(saved.player_id, merit, earned, hinted, session.here.moves, saved.played_ms)


def counted(guild_id: int) -> ColumnElement[bool]:
    return (each.guild_id == guild_id) & counts_on(guild_id, each.player_id, each.day)


def ranked(guild_id: int) -> ColumnElement[bool]:
    return counted(guild_id) & each.merit.is_not(None)


async def enter(
    connection: AsyncConnection, guild_id: int, zone: str, saved: SavedGame, now: datetime
) -> None:
    """Unless that day has closed in the server, as it may have under an earlier zone."""
    where = {"guild_id": guild_id, "day": saved.dealt_on}
    closes = await connection.scalar(select(each.closes_at).filter_by(**where).limit(1))
    if now < (closes := closes or end_of(saved.dealt_on, zone)):
        values = result_of(saved)._asdict() | (
            {} if saved.session.started or saved.result else {"merit": None}
        )
        values |= {"game_id": saved.id, "game_key": saved.game.key, "closes_at": closes}
        await connection.execute(
            insert_for(connection, daily_entries).on_conflict_do_nothing(), where | values
        )


async def follow(connection: AsyncConnection, saved: SavedGame, now: datetime) -> None:
    """Bring an attempt's entries up to date, in the servers whose day is still open."""
    await connection.execute(_FOLLOW, {"game": saved.id, "now": now, **result_of(saved)._asdict()})


async def change_zone(connection: AsyncConnection, guild_id: int, zone: str, now: datetime) -> None:
    """The days that are still open now close by the new zone."""
    is_open = (each.guild_id == guild_id) & (each.closes_at > now)
    for day in (await connection.scalars(select(each.day).where(is_open).distinct())).all():
        statement = update(daily_entries).where(is_open, each.day == day)
        await connection.execute(statement.values(closes_at=end_of(day, zone)))


async def of_day(connection: AsyncConnection, guild_id: int, day: date, key: str) -> list[DailyResult]:
    """In the order in which they were opened."""
    query = select(*_RESULT).where(ranked(guild_id), each.day == day, each.game_key == key)
    return list(map(DailyResult._make, (await connection.execute(query.order_by(each.game_id))).all()))


async def place_of(connection: AsyncConnection, guild_id: int, saved: SavedGame) -> Place | None:
    """None if the server doesn't rank that attempt."""
    that_day = ranked(guild_id), each.day == saved.dealt_on, each.game_key == saved.game.key
    own = await connection.execute(
        select(each.closes_at, *_RESULT).where(*that_day, each.game_id == saved.id)
    )
    if not (row := own.first()):
        return None
    count = func.count()
    counts = select(count.filter(each.merit > row.merit), count.filter(each.merit < row.merit), count)
    above, below, players = (await connection.execute(counts.where(*that_day))).one()
    return Place(DailyResult(*row[1:]), above, below, players, row.closes_at)


async def tries_by_game(connection: AsyncConnection, guild_id: int, day: date) -> dict[str, int]:
    """How many attempts were begun or given up on that day, most first."""
    query = select(each.game_key, func.count()).where(ranked(guild_id), each.day == day)
    rows = await connection.execute(
        query.group_by(each.game_key).order_by(func.count().desc(), each.game_key)
    )
    return dict(rows.all())


async def first_day(connection: AsyncConnection, guild_id: int, since: date = date.min) -> date | None:
    """The first day, from `since` on, for which the server has a ranking."""
    query = select(each.day).where(ranked(guild_id), each.day >= since).order_by(each.day).limit(1)
    day: date | None = await connection.scalar(query)
    return day


async def players_of_day(connection: AsyncConnection, guild_id: int, day: date) -> dict[int, bool]:
    """Whether each player who has opened a daily has won one. Winners come first, then the earliest."""
    wins = func.count().filter(each.merit >= LEAST_WIN) > 0
    query = select(each.player_id, wins).where(counted(guild_id), each.day == day).group_by(each.player_id)
    return dict((await connection.execute(query.order_by(wins.desc(), func.min(each.game_id)))).all())


async def servers_entered(connection: AsyncConnection, player_id: int, day: date) -> list[int]:
    theirs = select(games.c.id).filter_by(player_id=player_id, origin=Origin.DAILY, day=day)
    return list(await connection.scalars(select(each.guild_id).where(each.game_id.in_(theirs)).distinct()))
