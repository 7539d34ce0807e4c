"""The stock of puzzles, and which is each day's."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Row, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.database import insert_for
from data.schema import daily_puzzles, puzzle_ratings, puzzle_tries, puzzles
from patience.games import GAMES
from patience.puzzles import Puzzle
from patience.puzzles.ratings import Rating, first_rating

DAILY_LENGTHS = range(4, 9)
_NEAREST = 5
"""A puzzle is drawn from this many nearest in rating, so that equal players don't all get the same one."""


class Stocked(NamedTuple):
    id: int
    puzzle: Puzzle


class Left(NamedTuple):
    rated: int
    """How many rated puzzles remain for the player who has played the most."""
    daily: int


async def is_empty(connection: AsyncConnection) -> bool:
    return await connection.scalar(select(puzzles.c.id).limit(1)) is None


async def add(connection: AsyncConnection, found: Sequence[Puzzle]) -> None:
    """Each is stored once, whichever process finds it."""
    if found:
        await connection.execute(
            insert_for(connection, puzzles).on_conflict_do_nothing(), [*map(_row, found)]
        )


async def left(connection: AsyncConnection) -> Left:
    count = select(func.count()).select_from(puzzles)
    rated = await connection.scalar(count.where(~puzzles.c.for_daily))
    played = await connection.scalar(select(func.max(puzzle_ratings.c.played)))
    unused = puzzles.c.id.not_in(select(daily_puzzles.c.puzzle_id))
    return Left(
        (rated or 0) - (played or 0), await connection.scalar(count.where(puzzles.c.for_daily, unused)) or 0
    )


async def fitting(connection: AsyncConnection, player_id: int, rating: int) -> Stocked | None:
    """One that the player hasn't had, rated about as they are."""
    had = select(puzzle_tries.c.puzzle_id).where(puzzle_tries.c.player_id == player_id)
    query = select(puzzles).where(~puzzles.c.for_daily, puzzles.c.id.not_in(had))
    nearest = query.order_by(func.abs(puzzles.c.rating - rating), puzzles.c.id).limit(_NEAREST)
    rows = (await connection.execute(nearest)).all()
    return _stocked(secrets.choice(rows)) if rows else None


async def any_rated(connection: AsyncConnection) -> Stocked:
    query = select(puzzles).where(~puzzles.c.for_daily).order_by(func.random()).limit(1)
    return _stocked((await connection.execute(query)).one())


async def of_day(connection: AsyncConnection, day: date) -> Stocked:
    """The first one chosen stands. When all have had their day, the one of longest ago comes round again."""
    both = daily_puzzles.c.puzzle_id == puzzles.c.id
    chosen = select(puzzles).join(daily_puzzles, both).where(daily_puzzles.c.day == day)
    if row := (await connection.execute(chosen)).first():
        return _stocked(row)
    kept = select(puzzles.c.id).outerjoin(daily_puzzles, both).where(puzzles.c.for_daily)
    stalest = kept.group_by(puzzles.c.id).order_by(func.max(daily_puzzles.c.day).nulls_first(), func.random())
    values = {"day": day, "puzzle_id": await connection.scalar(stalest.limit(1))}
    await connection.execute(insert_for(connection, daily_puzzles).on_conflict_do_nothing(), values)
    return _stocked((await connection.execute(chosen)).one())


async def lock_rating(connection: AsyncConnection, puzzle_id: int) -> Rating:
    query = select(puzzles.c.rating, puzzles.c.deviation).where(puzzles.c.id == puzzle_id)
    return Rating(*(await connection.execute(query.with_for_update(key_share=True))).one())


async def set_rating(connection: AsyncConnection, puzzle_id: int, rating: Rating) -> None:
    await connection.execute(update(puzzles).where(puzzles.c.id == puzzle_id).values(rating._asdict()))


def _row(puzzle: Puzzle) -> dict[str, object]:
    position, task = codec.encode_state(puzzle.start), codec.encode_task(puzzle)
    number = int.from_bytes(hashlib.sha256(f"{position} {puzzle.goal}".encode()).digest()[:7])
    return {
        "id": number,
        "game_key": puzzle.game.key,
        "position": position,
        "task": task,
        # The day's puzzle must be new to everyone, so some are never handed out as rated ones.
        "for_daily": len(puzzle.solution) in DAILY_LENGTHS and number % 3 == 0,
        **first_rating(puzzle)._asdict(),
    }


def _stocked(row: Row[*tuple[object, ...]]) -> Stocked:
    game = GAMES[row.game_key]
    return Stocked(row.id, codec.decode_task(game, codec.decode_state(game, row.position), row.task))
