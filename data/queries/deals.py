"""Deals made ahead of time: the dailies, the coach's results in them, and the stock of winnable deals."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.database import insert_for
from data.records import Deal
from data.schema import dailies, proven_deals, shares, spent_attempts
from patience.advice.difficulty import Difficulty
from patience.rules import Game

_COACHS = dailies.c.coach_far, dailies.c.coach_moves, dailies.c.coach_score


class CoachResult(NamedTuple):
    how_far: int
    moves: int
    score: int


async def daily(connection: AsyncConnection, day: date, game: Game) -> Deal | None:
    query = select(dailies).where(dailies.c.day == day, dailies.c.game_key == game.key)
    row = (await connection.execute(query)).first()
    return Deal(codec.decode_state(game, row.position), row.par) if row else None


async def dailies_from(connection: AsyncConnection, first: date) -> set[tuple[date, str]]:
    query = select(dailies.c.day, dailies.c.game_key).where(dailies.c.day >= first)
    return {(day, key) for day, key in await connection.execute(query)}


async def first_daily(connection: AsyncConnection) -> date | None:
    day: date | None = await connection.scalar(select(func.min(dailies.c.day)))
    return day


async def put_daily(connection: AsyncConnection, day: date, game: Game, deal: Deal) -> None:
    """The first one stored stands."""
    statement = insert_for(connection, dailies).on_conflict_do_nothing()
    await connection.execute(statement, {"day": day, **_values(game, deal)})


async def coachs_result(connection: AsyncConnection, day: date, key: str) -> CoachResult | None:
    query = select(*_COACHS).filter_by(day=day, game_key=key).where(dailies.c.coach_far.is_not(None))
    row = (await connection.execute(query)).first()
    return CoachResult(*row) if row else None


async def put_coachs_result(connection: AsyncConnection, day: date, key: str, result: CoachResult) -> None:
    """The first one stored stands."""
    statement = update(dailies).filter_by(day=day, game_key=key, coach_far=None)
    await connection.execute(statement.values(dict(zip(_COACHS, result, strict=True))))


async def unplayed_by_coach(connection: AsyncConnection, first: date) -> list[tuple[date, str]]:
    query = select(dailies.c.day, dailies.c.game_key).filter_by(coach_far=None).where(dailies.c.day >= first)
    return [(day, key) for day, key in await connection.execute(query.order_by(dailies.c.day))]


async def mark_shared(connection: AsyncConnection, game_id: int, channel_id: int) -> bool:
    """False if it has been shared there before."""
    statement = insert_for(connection, shares).on_conflict_do_nothing()
    return (await connection.execute(statement, {"game_id": game_id, "channel_id": channel_id})).rowcount == 1


async def unmark_shared(connection: AsyncConnection, game_id: int, channel_id: int) -> None:
    await connection.execute(
        delete(shares).where(shares.c.game_id == game_id, shares.c.channel_id == channel_id)
    )


async def mark_spent(connection: AsyncConnection, day: date, mark: str) -> None:
    statement = insert_for(connection, spent_attempts).on_conflict_do_nothing()
    await connection.execute(statement, {"day": day, "mark": mark})


async def is_spent(connection: AsyncConnection, day: date, mark: str) -> bool:
    query = select(spent_attempts).where(spent_attempts.c.day == day, spent_attempts.c.mark == mark)
    return (await connection.execute(query)).first() is not None


async def purge_spent(connection: AsyncConnection, today: date) -> None:
    await connection.execute(delete(spent_attempts).where(spent_attempts.c.day < today))


def shelf(game: Game, difficulty: Difficulty | None = None) -> str:
    """The name under which such deals are kept in stock."""
    return f"{game.key}/{difficulty}" if difficulty else game.key


async def stock_levels(connection: AsyncConnection) -> dict[str, int]:
    """By shelf."""
    query = select(proven_deals.c.game_key, func.count()).group_by(proven_deals.c.game_key)
    return {key: count for key, count in await connection.execute(query)}  # noqa: C416


async def add_to_stock(
    connection: AsyncConnection, game: Game, deal: Deal, difficulty: Difficulty | None = None
) -> None:
    await connection.execute(
        insert(proven_deals), _values(game, deal) | {"game_key": shelf(game, difficulty)}
    )


async def take_from_stock(
    connection: AsyncConnection, game: Game, difficulty: Difficulty | None = None
) -> Deal | None:
    """Each deal is given out once, whichever process asks."""
    mine = proven_deals.c.game_key == shelf(game, difficulty)
    query = select(proven_deals).where(mine).limit(1).with_for_update(skip_locked=True)
    if (row := (await connection.execute(query)).first()) is None:
        return None
    await connection.execute(delete(proven_deals).where(mine, proven_deals.c.position == row.position))
    return Deal(codec.decode_state(game, row.position), row.par)


def _values(game: Game, deal: Deal) -> dict[str, object]:
    return {"game_key": game.key, "position": codec.encode_state(deal.state), "par": deal.par}
