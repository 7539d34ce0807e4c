"""Attempts at the daily challenge."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.board import Actor, Board, Ref
from bot.core.clock import day_streak
from bot.core.dealer import BeforeWaiting, Dealer
from bot.core.endings import expire_games
from bot.core.lobby import game_for, make_current
from bot.core.turns import Turns
from bot.features.rankings.service import days_ranking
from data.days import DAY
from data.kinds import Figures, day_of
from data.queries import daily_results, deals, games, players, servers
from data.queries.daily_results import PLACE_POINTS, DailyResult
from data.records import Origin, ProvenDeal, SavedGame
from patience.errors import Refusal
from patience.games import DEFAULT_DAILY
from patience.messages import msg
from patience.rules import Game
from patience.session import Session
from patience.state import Move

WAIT_SECONDS = 8
QUEUE_SECONDS = 120


class SharedResult(NamedTuple):
    saved: SavedGame
    streak: int
    place: int | None = None
    """In the server where it is asked for, so far; None if it isn't ranked there."""
    players: int = 0
    points: int = 0


def spent_mark(dealer: Dealer, day: date, key: str, player: int) -> str:
    return dealer.keyed_hash("spent", day, key, player).hex()


class Daily:
    def __init__(self, turns: Turns, dealer: Dealer) -> None:
        self._turns, self._database, self._clock, self._dealer = turns, turns.database, turns.clock, dealer
        # A crowd queues here, so that no more than two of it are ahead of another player's move.
        self._door = asyncio.Semaphore(2)

    async def open(
        self,
        actor: Actor,
        key: str | None = None,
        wait_seconds: float | None = WAIT_SECONDS,
        before_waiting: BeforeWaiting | None = None,
    ) -> Board:
        """Begin today's attempt, or go on with it, and make it the current game."""
        game, today = game_for(key or await self.default_key(actor.guild)), self._clock().date()
        if not (deal := await self._dealer.daily(today, game, wait_seconds, before_waiting)):
            raise Refusal(
                msg("Today's daily for {game} is being prepared. Try again in a minute.", game=game.title)
            )
        async with (
            asyncio.timeout(QUEUE_SECONDS),
            self._door,
            self._database.write(actor.player) as connection,
        ):
            game_id = await games.attempt(connection, actor.player, today, game.key)
            if game_id is None:
                saved = await self._begin(connection, actor, today, game, deal)
                return await self._enter(connection, actor, saved)
            return await self._reopen(connection, actor, game_id)

    async def reopen(self, actor: Actor, game_id: int) -> Board:
        """Make an earlier attempt the current game."""
        await self.expire(actor.player)
        async with self._database.write(actor.player) as connection:
            return await self._reopen(connection, actor, game_id)

    async def left_from_yesterday(self, actor: Actor) -> list[tuple[int, str]]:
        """(id, game key) of each attempt that can still be finished for the streak."""
        async with self._database.read() as connection:
            attempts = await games.started_attempts(connection, actor.player, self._clock().date() - DAY)
        return [(game_id, key) for game_id, key, is_open in attempts if is_open]

    async def result(self, actor: Actor, game_id: int) -> SharedResult:
        saved = (await self._turns.look(actor, Ref(game_id))).saved
        if not (saved.kind.shareable and saved.ending and saved.result):
            raise Refusal(msg("Only a finished daily can be shared."))
        async with self._database.read() as connection:
            won = await daily_results.days_won_by_player(connection, actor.player)
            ranking = await days_ranking(connection, actor.guild or 0, day_of(saved), saved.game.key)
        streak = day_streak(won, self._clock().date()).current
        for place, player, result in ranking:
            if player == actor.player and isinstance(result, DailyResult):
                points = result.points + result.won * PLACE_POINTS.get(place, 0)
                return SharedResult(saved, streak, place, len(ranking), points)
        return SharedResult(saved, streak)

    @asynccontextmanager
    async def sharing(self, saved: SavedGame, channel: int) -> AsyncIterator[tuple[Move, ...]]:
        """Gives the game's moves, once for each channel. If the post fails, it can be tried again."""
        async with self._database.write(saved.player_id) as connection:
            if not await deals.mark_shared(connection, saved.id, channel):
                raise Refusal(msg("You've shared that result here already."))
            moves = await games.final_line(connection, saved)
        try:
            yield moves
        except Exception:
            async with self._database.write(saved.player_id) as connection:
                await deals.unmark_shared(connection, saved.id, channel)
            raise

    async def default_key(self, guild: int | None, day: date | None = None) -> str:
        if guild is None:
            return DEFAULT_DAILY
        async with self._database.read() as connection:
            return (await servers.load(connection, guild)).keys_on(day or self._clock().date())[0]

    async def expire(self, player: int | None = None) -> None:
        await expire_games(self._database, self._clock(), player)

    async def purge_marks(self) -> None:
        async with self._database.write() as connection:
            await deals.purge_spent(connection, self._clock().date())

    async def _begin(
        self, connection: AsyncConnection, actor: Actor, day: date, game: Game, deal: ProvenDeal
    ) -> SavedGame:
        if await deals.is_spent(connection, day, spent_mark(self._dealer, day, game.key, actor.player)):
            raise Refusal(msg("You've had your attempt at this daily. There is a new one tomorrow."))
        now, session = self._clock(), Session.begin(game, deal.state)
        saved = SavedGame(games.new_id(now), actor.player, None, Origin.DAILY, session, now)
        saved.day, saved.par, saved.private = day, deal.par, True
        await games.add(connection, saved)
        return saved

    async def _reopen(self, connection: AsyncConnection, actor: Actor, game_id: int) -> Board:
        _, saved = await games.load(connection, actor.player, game_id)
        if saved is None or saved.day is None:
            raise Refusal(msg("That attempt is gone. /daily opens today's."))
        return await self._enter(connection, actor, saved)

    async def _enter(self, connection: AsyncConnection, actor: Actor, saved: SavedGame) -> Board:
        saved.private = saved.kind.is_private(saved, self._clock())
        if actor.guild is not None and saved.kind.counts_in & Figures.DAILY_RANKING and not saved.ending:
            await deals.enter_daily(connection, actor.guild, day_of(saved), saved.id)
        return await make_current(connection, await players.load(connection, actor.player), saved)
