"""Who is in a race, and how they stand. A result is read from its game until it is fixed here."""

from collections import defaultdict
from datetime import timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Row, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import upsert
from data.queries.daily_results import DailyResult, progress_at
from data.records import AIDS, Ending
from data.schema import games, race_entries, races


class Outcome(StrEnum):
    INVITED = "invited"
    PLAYING = "playing"
    """As stored, it says that the outcome is to be read from the game."""
    READY = "ready"
    """They have their board, and haven't moved."""
    CLEAN = "clean"
    WON = "won"
    HINTED = "hinted"
    """Only the win that a challenge began with can have had a hint."""
    LOST = "lost"
    UNFINISHED = "unfinished"
    UNTRIED = "untried"


class Entry(NamedTuple):
    seat: int
    player_id: int | None
    """None once they have been forgotten."""
    outcome: Outcome
    game_id: int | None = None
    mark: str | None = None
    """A keyed hash of a forgotten player, until the race closes, so that they get no second attempt."""
    score: int = 0
    moves: int = 0
    done: int = 0
    needed: int = 0
    """`done` of `needed`, in runs or cards."""
    ms: int = 0
    """Of a win: from the first board to the last move."""
    place: int | None = None
    """Once the race has closed."""

    @property
    def won(self) -> bool:
        return self.outcome in (Outcome.CLEAN, Outcome.WON, Outcome.HINTED)

    @property
    def is_open(self) -> bool:
        return self.outcome in (Outcome.READY, Outcome.PLAYING)

    @property
    def as_daily(self) -> DailyResult:
        clean, hinted = self.outcome is Outcome.CLEAN, self.outcome is Outcome.HINTED
        progress = (0, 0) if self.won else (self.done, self.needed)
        tried = self.outcome not in (Outcome.READY, Outcome.UNTRIED)
        return DailyResult(0, self.won and not hinted, clean, self.score, self.moves, hinted, progress, tried)


_COLUMNS = [race_entries.c[name] for name in Entry._fields]
_OF_GAME = ("game_key", "position", "ending", "created_at", "ended_at", "actions", "score", "moves", *AIDS)


async def put(connection: AsyncConnection, race_id: int, entry: Entry) -> None:
    await upsert(connection, race_entries, race_id=race_id, **entry._asdict())


async def of_race(connection: AsyncConnection, race_id: int) -> list[Entry]:
    """By seat, as they stand now."""
    query = select(*_COLUMNS, *(games.c[name].label(f"g_{name}") for name in _OF_GAME))
    query = query.select_from(race_entries.outerjoin(games, games.c.id == race_entries.c.game_id))
    rows = await connection.execute(query.where(race_entries.c.race_id == race_id).order_by("seat"))
    return [_with_game(_entry(row), row) if row.outcome == Outcome.PLAYING else _entry(row) for row in rows]


async def races_of(connection: AsyncConnection, player_id: int) -> list[int]:
    """Those that they started, joined or were invited to, in the order in which races are locked."""
    entered = select(race_entries.c.race_id).where(race_entries.c.player_id == player_id)
    started = select(races.c.id).where(races.c.starter == player_id)
    return sorted(await connection.scalars(entered.union(started)))


async def placed_beside(
    connection: AsyncConnection, player_id: int, guild_id: int | None, key: str | None
) -> list[list[Entry]]:
    """Everyone with a place, for each closed race in which this player has one."""
    placed = race_entries.c.place.is_not(None)
    mine = select(race_entries.c.race_id).where(race_entries.c.player_id == player_id, placed).correlate(None)
    query = select(*_COLUMNS, races.c.id).join_from(race_entries, races).where(races.c.id.in_(mine), placed)
    query = query.where(races.c.guild_id == guild_id) if guild_id else query
    fields = defaultdict(list)
    for row in await connection.execute(query.where(races.c.game_key == key) if key else query):
        fields[row.id].append(_entry(row))
    return list(fields.values())


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    return Entry(*row[: len(_COLUMNS)])._replace(outcome=Outcome(row.outcome))


def _with_game(entry: Entry, row: Row[*tuple[Any, ...]]) -> Entry:
    if row.g_game_key is None:  # it expired before its first move, and was dropped
        return entry._replace(outcome=Outcome.UNTRIED)
    done, needed = progress_at(row.g_game_key, row.g_position)
    entry = entry._replace(score=row.g_score, moves=row.g_moves, done=done, needed=needed)
    if row.g_ending == Ending.WON:
        aided = any(getattr(row, f"g_{aid}") for aid in AIDS)
        outcome = Outcome.HINTED if row.g_hints else Outcome.WON if aided else Outcome.CLEAN
        ms = (row.g_ended_at - row.g_created_at) // timedelta(milliseconds=1)
        return entry._replace(outcome=outcome, ms=ms)
    if row.g_ending is None:
        return entry if row.g_actions else entry._replace(outcome=Outcome.READY)
    if not row.g_actions:
        return entry._replace(outcome=Outcome.UNTRIED, score=0, done=0)
    return entry._replace(outcome=Outcome.UNFINISHED if row.g_ending == Ending.EXPIRED else Outcome.LOST)
