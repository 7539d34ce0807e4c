"""Queries over the attempts at dailies: a day's ranking, the season, and the days won."""

from collections import defaultdict
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Integer, case, cast, func, literal, select, type_coerce
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.kinds import Figures
from data.queries.stats import CLEAN, HAS_RESULT, WON, WON_UNAIDED, counts_in
from data.schema import daily_entries, games
from patience.games import GAMES

WIN_POINTS, CLEAN_POINTS = 10, 5
PLACE_POINTS = {1: 3, 2: 2, 3: 1}

_ENTERED = daily_entries.join(games, games.c.id == daily_entries.c.game_id)
_DAY_MS = 86_400_000
_DAYS_SINCE_1970 = cast(daily_entries.c.day, BigInteger) - date(1970, 1, 1).toordinal()
_ON_ITS_DAY = type_coerce(games.c.ended_at, BigInteger) < (_DAYS_SINCE_1970 + 1) * _DAY_MS


class DailyResult(NamedTuple):
    """One attempt at a deal that several players share."""

    player_id: int
    won: bool
    """Without a hint, as in every ranking."""
    clean: bool
    score: int
    moves: int
    won_with_hint: bool = False
    progress: tuple[int, int] = (0, 0)
    """(done, needed), in runs or cards, if it was lost."""
    tried: bool = True

    @property
    def order(self) -> tuple[int, ...]:
        """Higher is better. Moves cost points, so the score alone would favour resigning at once."""
        return self.won, self.clean, self.won_with_hint, self.progress[0], self.tried, self.score

    @property
    def points(self) -> int:
        """For the season, before those for its place."""
        return self.won * WIN_POINTS + self.clean * CLEAN_POINTS


class Points(NamedTuple):
    points: int
    days_won: int


async def daily_ranking(
    connection: AsyncConnection, guild_id: int, day: date, key: str, closes: datetime
) -> list[DailyResult]:
    """Best first. Equal results stand in the order that they were finished."""
    last_position = case((WON, None), else_=games.c.position)
    columns = games.c.player_id, WON_UNAIDED, CLEAN, games.c.score, games.c.moves, WON & ~WON_UNAIDED
    query = (
        select(*columns, last_position, games.c.actions > 0)
        .select_from(_ENTERED)
        .where(_in_server(guild_id), daily_entries.c.day == day)
        .where(games.c.game_key == key, games.c.ended_at < closes)
        .order_by(games.c.ended_at, games.c.id)
    )
    results = [
        DailyResult(*row[:6], progress=progress_at(key, row[6]), tried=row[7])
        for row in await connection.execute(query)
    ]
    return sorted(results, key=lambda result: result.order, reverse=True)


async def season(
    connection: AsyncConnection, guild_id: int, key: str | None, first: date | None, last: date
) -> dict[int, Points]:
    """Each player's best daily of each day, added up. Whoever tried is listed, if only with no points."""
    day, clean = daily_entries.c.day, cast(CLEAN, Integer).label("clean")
    query = select(games.c.player_id, day, games.c.game_key, games.c.score, WON_UNAIDED.label("won"), clean)
    query = query.select_from(_ENTERED).where(_in_server(guild_id), day.between(first or date.min, last))
    attempts = query.where(_ON_ITS_DAY, *([games.c.game_key == key] if key else [])).cte()
    each = attempts.c
    # Only wins are ranked, as no other result can stand above one, and ranking is most of the cost.
    place = func.rank().over(
        partition_by=(each.day, each.game_key), order_by=(each.clean.desc(), each.score.desc())
    )
    points = WIN_POINTS + each.clean * CLEAN_POINTS + case(PLACE_POINTS, value=place, else_=0)
    wins = select(each.player_id, each.day, points.label("points")).where(each.won).subquery()
    best = select(wins.c.player_id, func.max(wins.c.points).label("best")).group_by(
        wins.c.player_id, wins.c.day
    )
    days = best.union_all(select(each.player_id, literal(0)).distinct()).subquery()
    totals = select(days.c.player_id, func.sum(days.c.best), func.count().filter(days.c.best > 0))
    rows = await connection.execute(totals.group_by(days.c.player_id))
    return {player: Points(int(total), wins) for player, total, wins in rows}


async def tries_by_game(
    connection: AsyncConnection, guild_id: int, first: date, last: date
) -> dict[str, int]:
    """How many attempts were begun or given up on those days, most first."""
    query = (
        select(games.c.game_key, func.count())
        .select_from(_ENTERED)
        .where(_in_server(guild_id), daily_entries.c.day.between(first, last))
        .where(HAS_RESULT | (games.c.actions + games.c.hints > 0))
        .group_by(games.c.game_key)
        .order_by(func.count().desc(), games.c.game_key)
    )
    return {key: tries for key, tries in await connection.execute(query)}  # noqa: C416


async def days_won_by_player(connection: AsyncConnection, player_id: int) -> list[date]:
    return (await _days_won(connection, games.c.player_id == player_id)).get(player_id, [])


async def days_won_by_members(
    connection: AsyncConnection, guild_id: int, since: date | None
) -> dict[int, list[date]]:
    """For those who have played a daily in a server since then, the days that they won, wherever that was."""
    entered = select(games.c.player_id).select_from(_ENTERED).correlate(None)
    members = entered.where(_in_server(guild_id), daily_entries.c.day >= (since or date.min))
    return await _days_won(connection, games.c.player_id.in_(members))


async def days_won_in_server(connection: AsyncConnection, guild_id: int) -> list[date]:
    day = daily_entries.c.day
    days = select(day).where(_in_server(guild_id)).distinct().subquery()
    a_win = select(1).select_from(_ENTERED).where(_in_server(guild_id), day == days.c.day, WON)
    return list(await connection.scalars(select(days.c.day).where(a_win.exists())))


async def _days_won(connection: AsyncConnection, whose: ColumnElement[bool]) -> dict[int, list[date]]:
    query = select(games.c.player_id, games.c.day).where(whose, counts_in(Figures.DAILY_RANKING), WON)
    days = defaultdict(list)
    for player, day in await connection.execute(query):
        days[player].append(day)
    return days


def _in_server(guild_id: int) -> ColumnElement[bool]:
    return daily_entries.c.guild_id == guild_id


def progress_at(key: str, position: str | None) -> tuple[int, int]:
    try:
        return GAMES[key].progress(codec.decode_state(GAMES[key], position).view) if position else (0, 0)
    except ValueError:  # one unreadable game must not take the ranking with it
        return 0, 0
