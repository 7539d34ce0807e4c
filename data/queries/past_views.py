"""What a game in progress looked like at its earlier steps."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from data import codec
from data.records import SavedGame
from data.schema import steps
from patience.state import View


async def since(connection: AsyncConnection, saved: SavedGame, first_depth: int) -> dict[int, View]:
    """By depth, up to the step before the present one."""
    depths = steps.c.depth.between(first_depth, saved.session.here.depth - 1)
    query = select(steps.c.depth, steps.c.position).where(steps.c.game_id == saved.id, depths)
    views = {
        depth: codec.decode_state(saved.game, text).view for depth, text in await connection.execute(query)
    }
    return views if first_depth > 0 else views | {0: saved.start.view}
