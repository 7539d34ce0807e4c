"""How a game becomes final, whatever ends it."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncConnection

from data.database import Database
from data.queries import games, skips
from data.records import Ending, SavedGame
from patience.session import Step
from patience.state import Status


async def end_game(
    connection: AsyncConnection, saved: SavedGame, ending: Ending, when: datetime, played: Sequence[Step] = ()
) -> None:
    """Make a game final. An unstarted one is deleted, except a race's game or a resigned daily."""
    is_kept = saved.kind.kept_unplayed or (saved.kind.one_attempt and ending is Ending.RESIGNED)
    if not (saved.session.started or is_kept):
        if saved.kind.counts_skips:
            await skips.add(connection, saved, when)
        await games.drop(connection, saved.id)
        return
    if saved.result and saved.session.status is Status.LOST:
        saved.ending = Ending.STUCK  # it was lost before, for want of a move
    else:
        saved.result = Status.WON if ending is Ending.WON else Status.LOST
        saved.ending, saved.ended_at = ending, when
    await games.save(connection, saved, played)


async def expire_games(database: Database, now: datetime, player: int | None = None) -> None:
    """End the games, of one player or of all, whose time is up."""
    async with database.read() as connection:
        overdue = await games.overdue(connection, now, player)
    for owner, game_id in overdue:
        async with database.write(owner) as connection:
            saved = await games.load_or_void(connection, owner, game_id, lock=True)
            if saved and saved.expires_at and not saved.ending:
                await end_game(connection, saved, Ending.EXPIRED, saved.expires_at)
