"""What players have made of puzzles: their tries, their ratings, and the servers that rank them."""

from dataclasses import asdict, dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for, upsert
from data.queries.exclusions import is_listed, not_void_on
from data.schema import puzzle_members, puzzle_ratings, puzzle_tries
from patience.puzzles.ratings import Rating


class TryState(StrEnum):
    OPEN = "open"
    """The first try is still going."""
    MISSED = "missed"
    """The first try failed, and the player may go on."""
    SOLVED = "solved"
    SHOWN = "shown"


@dataclass
class Try:
    game_id: int
    """It outlives that game, which goes when the player opens the next."""
    player_id: int
    puzzle_id: int
    day: date | None
    """For a puzzle of the day."""
    rated: bool
    outcome: str = TryState.OPEN
    undos: int = 0
    """Undos and restarts, added together."""
    change: int | None = None
    """How much this try changed the player's rating."""


class PuzzleRecord(NamedTuple):
    rating: int = Rating().rating
    deviation: int = Rating().deviation
    played: int = 0
    solved: int = 0


async def of_game(connection: AsyncConnection, game_id: int) -> Try | None:
    return next(iter(await _tries(connection, puzzle_tries.c.game_id == game_id)), None)


async def days_tried(connection: AsyncConnection, player_id: int, since: date) -> list[date]:
    query = select(puzzle_tries.c.day).filter_by(player_id=player_id).where(puzzle_tries.c.day >= since)
    return list(await connection.scalars(query))


async def save(connection: AsyncConnection, attempt: Try) -> None:
    await upsert(connection, puzzle_tries, **asdict(attempt))


async def record_of(connection: AsyncConnection, player_id: int) -> PuzzleRecord:
    return (await _records(connection, puzzle_ratings.c.player_id == player_id)).get(
        player_id, PuzzleRecord()
    )


async def save_record(connection: AsyncConnection, player_id: int, record: PuzzleRecord) -> None:
    await upsert(connection, puzzle_ratings, player_id=player_id, **record._asdict())


async def join(connection: AsyncConnection, guild_id: int, player_id: int) -> None:
    statement = insert_for(connection, puzzle_members).on_conflict_do_nothing()
    await connection.execute(statement, {"guild_id": guild_id, "player_id": player_id})


async def records_in(connection: AsyncConnection, guild_id: int) -> dict[int, PuzzleRecord]:
    return await _records(connection, puzzle_ratings.c.player_id.in_(_members(guild_id)))


async def solved_in(connection: AsyncConnection, guild_id: int, day: date) -> list[Try]:
    solved = (puzzle_tries.c.day == day) & (puzzle_tries.c.outcome == TryState.SOLVED)
    solved &= not_void_on(guild_id, puzzle_tries.c.player_id, puzzle_tries.c.day)
    return await _tries(connection, solved & puzzle_tries.c.player_id.in_(_members(guild_id)))


def _members(guild_id: int) -> Select[int]:
    member = puzzle_members.c.player_id
    return select(member).where(puzzle_members.c.guild_id == guild_id, is_listed(guild_id, member))


async def _tries(connection: AsyncConnection, such_that: ColumnElement[bool]) -> list[Try]:
    query = select(puzzle_tries).where(such_that).order_by(puzzle_tries.c.game_id)
    return [Try(**row) for row in (await connection.execute(query)).mappings()]


async def _records(connection: AsyncConnection, such_that: ColumnElement[bool]) -> dict[int, PuzzleRecord]:
    query = select(puzzle_ratings).where(such_that).order_by(puzzle_ratings.c.player_id)
    return {player: PuzzleRecord(*figures) for player, *figures in await connection.execute(query)}
