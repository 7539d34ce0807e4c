"""The attempts in a race. A result is read from its game until the race closes, and is then kept here."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Integer,
    Row,
    bindparam,
    func,
    literal,
    select,
    true,
    type_coerce,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for
from data.queries import exclusions
from data.queries.races import Race
from data.queries.stats import Tally
from data.records import Ending
from data.schema import Timestamp, games, race_entries, races


class EntryStatus(StrEnum):
    INVITED = "invited"
    """One of a duel's players, who hasn't opened this deal."""
    PLAYING = "playing"
    STUCK = "stuck"
    """No move is left, but the player may still undo."""
    CLEAN = "clean"
    WON = "won"
    HINTED = "hinted"
    """Only the win that a challenge began with can have had a hint."""
    LOST = "lost"
    UNFINISHED = "unfinished"
    UNTRIED = "untried"
    """Its game ended before the first move, and wasn't kept."""
    LEFT_OUT = "left out"
    """The server had excluded this result when its player used /forget, so it stays excluded."""


_IN_PLAY = (EntryStatus.PLAYING, EntryStatus.STUCK)
_WINS = (EntryStatus.CLEAN, EntryStatus.WON, EntryStatus.HINTED)


class Entry(NamedTuple):
    """One player's attempt at one deal."""

    seat: int
    """Numbers the players in the order of their joining, and outlasts /forget."""
    deal: int
    player_id: int | None
    """None once they have been forgotten."""
    status: EntryStatus
    game_id: int | None = None
    mark: str | None = None
    """A keyed hash of a forgotten player, kept until the race closes so that they get no second attempt."""
    place: int | None = None
    """The player's place in a closed race. It is stored with their best attempt alone."""
    score: int = 0
    moves: int = 0
    how_far: int = 0
    played_ms: int = 0
    ms: int = 0
    """A win's time from its first board to its last move, breaks included."""
    counts: bool = True
    """False if the player is hidden or has left the server, or if this result is void."""
    finished_at: datetime | None = None
    """When it was won, resigned or ran out of moves. It isn't kept once the race has closed."""

    @property
    def won(self) -> bool:
        return self.status in _WINS

    @property
    def is_finished(self) -> bool:
        return self.status not in (EntryStatus.INVITED, EntryStatus.PLAYING)


class Rivalry(NamedTuple):
    """How often a player was placed above, below and level with one opponent."""

    ahead: int
    behind: int
    level: int


_each = race_entries.c
_STORED = [_each["outcome" if name == "status" else name] for name in Entry._fields[:-2]]
_OF_GAME = (
    *games.c["score", "moves", "how_far", "played_ms", "ending", "created_at", "ended_at", "hints"],
    games.c.undos + games.c.restarts,
)
_ID_RANDOM_BITS = 20
"""`games.new_id` puts the time in milliseconds before these."""
_STATUSES = {status.value: status for status in EntryStatus}


async def put(connection: AsyncConnection, race_id: int, entries: Iterable[Entry]) -> None:
    """Add entries, or replace those that have the same seat and deal."""
    names = [column.name for column in _STORED]
    if rows := [dict(zip(names, entry, strict=False), race_id=race_id) for entry in entries]:
        statement = insert_for(connection, race_entries)
        replaced = {name: statement.excluded[name] for name in names if name not in ("seat", "deal")}
        key = list(race_entries.primary_key)
        await connection.execute(statement.on_conflict_do_update(index_elements=key, set_=replaced), rows)


async def of_race(connection: AsyncConnection, race: Race, player_id: int | None = None) -> list[Entry]:
    """Everyone's entries or one player's, as they stand now, by seat and deal."""
    in_play = (games.c.id == _each.game_id) & _each.outcome.in_(_IN_PLAY)
    query = select(*_STORED, _counts_in(race.guild_id), *_OF_GAME).outerjoin_from(
        race_entries, games, in_play
    )
    query = query.where(_each.race_id == race.id, _each.player_id == player_id if player_id else true())
    return [_entry(row) for row in await connection.execute(query.order_by(_each.seat, _each.deal))]


async def seats_taken(connection: AsyncConnection, race_id: int) -> int:
    return await connection.scalar(select(func.max(_each.seat) + 1).where(_each.race_id == race_id)) or 0


async def has_mark(connection: AsyncConnection, race_id: int, mark: str) -> bool:
    marked = select(_each.seat).where(_each.race_id == race_id, _each.mark == mark).limit(1)
    return await connection.scalar(marked) is not None


async def set_stuck(connection: AsyncConnection, game_id: int, is_stuck: bool) -> None:
    status = EntryStatus.STUCK if is_stuck else EntryStatus.PLAYING
    in_play = _each.game_id == game_id, _each.outcome.in_(_IN_PLAY)
    await connection.execute(update(race_entries).where(*in_play).values(outcome=status))


async def set_places(
    connection: AsyncConnection, race_id: int, places: Mapping[tuple[int, int], int | None]
) -> None:
    """Store the places of a closed race. They are keyed by seat and deal."""
    which = _each.race_id == race_id, _each.seat == bindparam("s"), _each.deal == bindparam("d")
    rows = [{"s": seat, "d": deal, "place": place} for (seat, deal), place in places.items()]
    await connection.execute(update(race_entries).where(*which), rows)


async def lock_games(connection: AsyncConnection, race_id: int) -> None:
    """Wait for the moves that are under way, and hold up any others until the transaction ends."""
    await connection.execute(select(games.c.id).where(*_open_games(race_id)).with_for_update())


async def expire_games(connection: AsyncConnection, race_id: int, when: datetime) -> None:
    """From `when` they take no move. Each is made final later, like any other game whose time is up."""
    await connection.execute(update(games).where(*_open_games(race_id)).values(expires_at=when))


async def open_races_of(connection: AsyncConnection, player_id: int) -> list[int]:
    """The open races that a player started, joined or was invited to, in the order for locking them."""
    entered = select(_each.race_id).where(_each.player_id == player_id)
    theirs = entered.union(select(races.c.id).where(races.c.starter == player_id))
    query = select(races.c.id).where(races.c.id.in_(theirs), races.c.closed_at.is_(None))
    return list(await connection.scalars(query.order_by(races.c.id)))


async def keep_left_out(connection: AsyncConnection, player_id: int) -> None:
    """Mark a player's excluded results in closed races, or /forget would make them count again."""
    theirs = _each.player_id == player_id
    servers = select(races.c.guild_id).join_from(race_entries, races).where(theirs).distinct()
    for guild_id in filter(None, (await connection.scalars(servers)).all()):
        closed = select(races.c.id).where(races.c.id == _each.race_id, races.c.closed_at.is_not(None))
        which = theirs, closed.where(races.c.guild_id == guild_id).exists(), ~_counts_in(guild_id)
        left_out = {"outcome": EntryStatus.LEFT_OUT, "place": None}
        await connection.execute(update(race_entries).where(*which).values(left_out))


async def touch_races_of(connection: AsyncConnection, guild_id: int, player_id: int) -> None:
    """Have a player's races in a server ranked and shown again, as their results went out or came back."""
    entered = select(_each.race_id).where(_each.player_id == player_id)
    theirs = select(races.c.id).where(races.c.id.in_(entered), races.c.guild_id == guild_id)
    in_order = theirs.order_by(races.c.id).with_for_update().correlate(None)
    changed = {"changes": races.c.changes + 1, "watched": True}
    await connection.execute(update(races).where(races.c.id.in_(in_order)).values(changed))


async def touched_races(connection: AsyncConnection, player_id: int) -> list[int]:
    """A player's closed races whose stored places may be out of date."""
    entered = select(_each.race_id).where(_each.player_id == player_id)
    query = select(races.c.id).where(races.c.id.in_(entered), races.c.watched, races.c.closed_at.is_not(None))
    return list(await connection.scalars(query))


async def record_of(
    connection: AsyncConnection, player_id: int, guild_id: int | None, key: str | None
) -> tuple[Tally, dict[int, Rivalry]]:
    """A player's races won and played, and how they did against each opponent, the most raced first.

    A race is won by coming first, with a deal won or with somebody behind.
    """
    placed = select(_each.race_id, _each.place, _each.outcome).join_from(race_entries, races)
    placed = placed.where(_each.player_id == player_id, _each.place.is_not(None))
    placed = placed.where(races.c.guild_id == guild_id) if guild_id else placed
    mine = (placed.where(races.c.game_key == key) if key else placed).subquery()
    same_race = _each.race_id == mine.c.race_id
    somebody_behind = select(_each.seat).where(same_race, _each.place > 1).exists()
    won = (mine.c.place == 1) & (mine.c.outcome.in_(_WINS) | somebody_behind)
    tally = (await connection.execute(select(func.count().filter(won), func.count()).select_from(mine))).one()
    meetings = mine.c.place < _each.place, mine.c.place > _each.place, mine.c.place == _each.place
    rivals = await connection.execute(
        select(_each.player_id, *(func.count().filter(each) for each in meetings))
        .join_from(mine, race_entries, same_race)
        .where(_each.player_id != player_id, _each.place.is_not(None))
        .group_by(_each.player_id)
        .order_by(func.count().desc(), _each.player_id)
    )
    return Tally(*tally), {rival: Rivalry(*counts) for rival, *counts in rivals}


def _counts_in(guild_id: int | None) -> ColumnElement[bool]:
    """An attempt belongs to the day on which it began. Its game's id tells that, and outlasts the game."""
    if guild_id is None:
        return true()
    began = type_coerce(_each.game_id.bitwise_rshift(literal(_ID_RANDOM_BITS, Integer)), Timestamp)
    is_listed = _each.player_id.is_(None) | exclusions.counts(guild_id, _each.player_id, began)
    return is_listed & (_each.outcome != EntryStatus.LEFT_OUT)


def _open_games(race_id: int) -> tuple[ColumnElement[bool], ...]:
    attempts = select(_each.game_id).where(_each.race_id == race_id)
    return games.c.id.in_(attempts), games.c.ending.is_(None)


def _entry(row: Row[*tuple[Any, ...]]) -> Entry:
    seat, deal, player, stored_status, game_id, mark, place, *result, counts = row[: len(_STORED) + 1]
    status, finished_at = _STATUSES[stored_status], None
    if status in _IN_PLAY:
        *result, ending, created_at, finished_at, hints, take_backs = row[len(_STORED) + 1 :]
        result.append(0)
        if created_at is None:  # its game is gone
            status, result = EntryStatus.UNTRIED, [0] * len(result)
        elif ending == Ending.WON:
            status = EntryStatus.HINTED if hints else EntryStatus.WON if take_backs else EntryStatus.CLEAN
            result[-1] = (finished_at - created_at) // timedelta(milliseconds=1)
        elif ending == Ending.EXPIRED:
            status = EntryStatus.UNFINISHED
        elif ending:
            status = EntryStatus.LOST
    score, moves, how_far, played_ms, ms = result
    return Entry(
        *(seat, deal, player, status, game_id, mark, place),
        *(score, moves, how_far, played_ms, ms, bool(counts), finished_at),
    )
