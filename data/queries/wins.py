"""What a win is measured against."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.kinds import Figures, counting_in
from data.records import SavedGame
from data.schema import games
from patience.state import Status

_IN_EARNEST = Figures.SERVER_RECORD | Figures.DAILY_RANKING


async def earlier_bests(connection: AsyncConnection, won: SavedGame) -> dict[str, int] | None:
    """By game key, the best score of the player's other wins. None if this one has no claim to a best.

    Anyone can look up a numbered deal, so a win at one sets a best only for other numbered deals.
    """
    if not (won.kind.counts_in & _IN_EARNEST or won.deal_number):
        return None
    comparable = games.c.origin.in_(counting_in(_IN_EARNEST))
    query = (
        select(games.c.game_key, func.max(games.c.score))
        .where(games.c.player_id == won.player_id, games.c.result == Status.WON, games.c.id != won.id)
        .where(comparable | games.c.deal_number.is_not(None) if won.deal_number else comparable)
        .group_by(games.c.game_key)
    )
    return dict((await connection.execute(query)).all())
