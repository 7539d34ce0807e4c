"""How a game begins, whatever its kind."""

from datetime import datetime
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from data.kinds import Origin
from data.queries import games
from data.records import SavedGame
from patience.errors import Refusal
from patience.games import GAMES
from patience.messages import msg
from patience.rules import Game
from patience.session import Session
from patience.state import State


async def begin_game(
    connection: AsyncConnection,
    now: datetime,
    origin: Origin,
    owner: int,
    game: Game,
    start: State,
    guild: int | None = None,
    **details: Any,
) -> SavedGame:
    """Store a new game. `details` are further fields of `SavedGame`, such as `day` or `private`."""
    saved = SavedGame(games.new_id(now), owner, guild, origin, Session.begin(game, start), now, **details)
    await games.add(connection, saved)
    return saved


def game_for(key: str) -> Game:
    if key not in GAMES:
        raise Refusal(msg("There is no such game. Choose one of {keys}.", keys=", ".join(GAMES)))
    return GAMES[key]
