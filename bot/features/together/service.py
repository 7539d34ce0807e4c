"""A channel's shared game: starting it, and who has played."""

import secrets
from collections import Counter
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.board import Actor, Board, as_anyone
from bot.core.clock import Clock
from bot.core.dealer import Dealer
from bot.core.lobby import game_for
from data.database import Database
from data.kinds import Origin
from data.queries import deals, games, players, shared_games
from data.queries.shared_games import NOBODY, SharedGame
from data.queries.stats import Tally
from data.records import ProvenDeal, SavedGame
from patience.games import DEFAULT_DAILY
from patience.messages import msg
from patience.rules import Game
from patience.session import Session
from patience.state import Status

LAST_MOVES = 3


class Share(NamedTuple):
    player: int | None
    moves: int
    gained: int


class Crew(NamedTuple):
    channel: int
    last: list[int | None]
    """Who made the last steps, the latest first."""
    shares: list[Share]
    """Of a win, the largest first."""


class Together:
    def __init__(self, database: Database, clock: Clock, dealer: Dealer) -> None:
        self._database, self._clock, self._dealer = database, clock, dealer

    async def open(self, actor: Actor, channel: int, key: str | None = None, joining: bool = True) -> Board:
        """The channel's game, begun if there is none. For one who is joining, it becomes the current game."""
        wanted = game_for(key or DEFAULT_DAILY)
        async with self._database.write(channel) as connection:
            saved = await self._going(connection, actor, channel) or await self._begin(
                connection, actor, channel, wanted
            )
        async with self._database.write(actor.player) as connection:
            player = await players.load(connection, actor.player)
            if joining:
                player.current_game = saved.id
                await players.save(connection, player)
        other = key is not None and saved.game is not wanted
        return Board(saved, as_anyone(player), msg("This channel already has a game going.") if other else "")

    async def crew(self, saved: SavedGame) -> Crew | None:
        """None if the game was dropped before its first move."""
        depth, won = saved.session.here.depth, saved.status is Status.WON
        if saved.ending and not saved.result:
            return None
        async with self._database.read() as connection:
            shared = await shared_games.load(connection, saved.id)
            deeds = await shared_games.deeds(
                connection, saved.id, 1 if won else depth - LAST_MOVES + 1, depth
            )
        moves: Counter[int | None] = Counter()
        gained: Counter[int | None] = Counter()
        for deed in deeds if won else ():
            moves[deed.player_id] += deed.moves
            gained[deed.player_id] += deed.gained
        shares = [Share(player, count, max(0, gained[player])) for player, count in moves.most_common()]
        return Crew(shared.channel_id, [deed.player_id for deed in reversed(deeds[-LAST_MOVES:])], shares)

    async def tally(self, guild: int) -> Tally:
        async with self._database.read() as connection:
            return await shared_games.tally(connection, guild)

    async def _going(self, connection: AsyncConnection, actor: Actor, channel: int) -> SavedGame | None:
        if (game_id := await shared_games.going_in(connection, channel)) is None:
            return None
        return await games.load_or_void(connection, actor.player, game_id)

    async def _begin(self, connection: AsyncConnection, actor: Actor, channel: int, game: Game) -> SavedGame:
        """On a winnable deal, if one is in stock."""
        deal = await deals.take_from_stock(connection, game) or ProvenDeal(
            game.shuffled(secrets.token_bytes(32)), None
        )
        self._dealer.wake()
        now, session = self._clock(), Session.begin(game, deal.state)
        saved = SavedGame(games.new_id(now), NOBODY, actor.guild, Origin.SHARED, session, now, par=deal.par)
        await games.add(connection, saved)
        await shared_games.add(connection, SharedGame(saved.id, channel, actor.player, now))
        return saved
