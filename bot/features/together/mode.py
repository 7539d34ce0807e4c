"""What a game that anyone plays adds to a turn: who did what, and what one person may not do alone."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.board import Actor, Moderator
from data.queries import shared_games
from data.queries.shared_games import Deed, SharedGame
from data.records import SavedGame
from patience.errors import Refusal
from patience.messages import plural
from patience.session import Step

VOTES_NEEDED = 2
VOTE_LASTS = timedelta(minutes=15)
ABANDONED_AFTER = timedelta(days=1)
MOST_UNDONE = 10
"""Further back, a move after the undos would be a restart by other means."""


class Wish(StrEnum):
    RESTART = "restart"
    RESIGN = "resign"


async def credit(
    connection: AsyncConnection,
    saved: SavedGame,
    player: int,
    before: Step,
    played: Sequence[Step],
    now: datetime,
) -> None:
    deeds, game = [], saved.game
    for step in played:
        gained = game.progress(step.state.view)[0] - game.progress(before.state.view)[0]
        deeds.append(Deed(step.depth, player, len(step.played), gained))
        before = step
    await shared_games.add_deeds(connection, saved.id, deeds, now)


async def require_undo(connection: AsyncConnection, saved: SavedGame, actor: Actor, now: datetime) -> None:
    shared = await shared_games.load(connection, saved.id)
    if shared.furthest - saved.session.here.depth >= MOST_UNDONE and not _decides(shared, actor, now):
        raise Refusal(
            plural(
                "A shared game goes back at most {n} step. Its starter can undo more.",
                "A shared game goes back at most {n} steps. Its starter can undo more.",
                MOST_UNDONE,
            )
        )


async def is_agreed(
    connection: AsyncConnection, saved: SavedGame, actor: Actor, wish: Wish, now: datetime
) -> bool:
    """Whether it is to be done now. If not, the wish counts as a vote."""
    if not _decides(await shared_games.load(connection, saved.id), actor, now):
        votes = await shared_games.vote(connection, saved.id, actor.player, wish, now, now - VOTE_LASTS)
        if votes < VOTES_NEEDED:
            return False
    await shared_games.start_afresh(connection, saved.id)
    return True


def _decides(shared: SharedGame, actor: Actor, now: datetime) -> bool:
    abandoned = now - shared.moved_at >= ABANDONED_AFTER
    return actor.player == shared.starter or isinstance(actor, Moderator) or abandoned
