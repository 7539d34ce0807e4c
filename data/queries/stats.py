"""Statistics that are queries over the games."""

from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.kinds import Figures, counting_in
from data.queries.exclusions import counts, not_void_at, not_void_on
from data.records import AIDS
from data.schema import daily_entries, games
from patience.state import Status

HAS_RESULT = games.c.result.is_not(None)
WON = games.c.result == Status.WON
WON_UNAIDED = WON & (games.c.hints == 0)
CLEAN = and_(WON, *(games.c[aid] == 0 for aid in AIDS))


class Result(NamedTuple):
    game_key: str
    origin: str
    day: date | None
    won: bool
    clean: bool
    score: int
    moves: int


class Tally(NamedTuple):
    won: int = 0
    played: int = 0

    @property
    def rate(self) -> float:
        return self.won / self.played if self.played else 0.0


class Times(NamedTuple):
    start: datetime
    end: datetime

    def hold(self, moment: ColumnElement[datetime]) -> ColumnElement[bool]:
        return (moment >= self.start) & (moment < self.end)


ALL_TIME = Times(datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC))


class Streak(NamedTuple):
    current: int = 0
    best: int = 0


async def player_results(connection: AsyncConnection, player_id: int, guild_id: int | None) -> list[Result]:
    """Oldest first: all of a player's results, or those that count in one server."""
    query = select(games.c.game_key, games.c.origin, games.c.day, WON, CLEAN, games.c.score, games.c.moves)
    query = query.where(games.c.player_id == player_id, HAS_RESULT, counts_in(Figures.OWN_RECORD))
    query = query.order_by(games.c.ended_at, games.c.id)
    if guild_id is not None:
        # The sum keeps the planner on this player's games, however many the server has.
        began_here = (games.c.guild_id + 0 == guild_id) & counts_in(Figures.SERVER_RECORD)
        entered_here = select(daily_entries).where(
            daily_entries.c.guild_id == guild_id,
            daily_entries.c.day == games.c.day,
            daily_entries.c.game_id == games.c.id,
        )
        query = query.where(
            (began_here & not_void_at(guild_id, games.c.player_id, games.c.ended_at))
            | (entered_here.exists() & not_void_on(guild_id, games.c.player_id, games.c.day))
        )
    return [Result(*row) for row in await connection.execute(query)]


async def server_tallies(
    connection: AsyncConnection, guild_id: int, when: Times = ALL_TIME
) -> dict[str, Tally]:
    """A server's random deals, by game key."""
    query = _ranked(guild_id, when, games.c.game_key, WON)
    return {key: Tally(won, played) for key, won, played in await connection.execute(query)}


async def player_tallies(
    connection: AsyncConnection, guild_id: int, key: str, when: Times, clean: bool = False
) -> dict[int, Tally]:
    """One game's random deals in a server, by player. A win with a hint counts as played only."""
    query = _ranked(guild_id, when, games.c.player_id, CLEAN if clean else WON_UNAIDED).where(
        games.c.game_key == key
    )
    return {player: Tally(won, played) for player, won, played in await connection.execute(query)}


async def calendar(connection: AsyncConnection, player_id: int, figures: Figures) -> dict[date, bool]:
    """For each day whose deal the player has finished, whether any of those games was won."""
    query = select(games.c.day, func.count().filter(WON)).group_by(games.c.day)
    rows = await connection.execute(
        query.where(games.c.player_id == player_id, counts_in(figures), HAS_RESULT)
    )
    return {day: wins > 0 for day, wins in rows}


def counts_in(figures: Figures) -> ColumnElement[bool]:
    return games.c.origin.in_(counting_in(figures))


def _ranked(
    guild_id: int, when: Times, by: ColumnElement[Any], won: ColumnElement[bool]
) -> Select[Any, int, int]:
    query = select(by, func.count().filter(won), func.count()).group_by(by)
    query = query.where(games.c.guild_id == guild_id, counts_in(Figures.WIN_RATES), HAS_RESULT)
    return query.where(when.hold(games.c.ended_at), counts(guild_id, games.c.player_id, games.c.ended_at))
