"""Single values that belong to the whole installation."""

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import insert_for, upsert
from data.schema import installation


async def get(connection: AsyncConnection, name: str) -> str | None:
    value: str | None = await connection.scalar(
        select(installation.c.value).where(installation.c.name == name)
    )
    return value


async def put(connection: AsyncConnection, name: str, value: str) -> None:
    await upsert(connection, installation, name=name, value=value)


async def put_once(connection: AsyncConnection, name: str, value: str) -> str:
    """Store the value unless there is one, and return the one that stands."""
    statement = insert_for(connection, installation).values(name=name, value=value)
    await connection.execute(statement.on_conflict_do_nothing())
    return await get(connection, name) or value


async def remove(connection: AsyncConnection, name: str, value: str) -> None:
    """Delete the value, unless it has been replaced by another."""
    await connection.execute(delete(installation).filter_by(name=name, value=value))
