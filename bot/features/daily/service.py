"""Attempts at the daily challenge."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import date
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board, Ref
from bot.core.clock import day_streak
from bot.core.current import enter_game, look
from bot.core.dealer import BeforeWaiting
from bot.core.endings import expire_games
from bot.features.rankings.service import days_ranking
from data.days import DAY, expiry_of
from data.kinds import Figures
from data.queries import daily_results, deals, games, servers
from data.queries.daily_results import PLACE_POINTS, DailyResult
from data.records import Deal, Origin, SavedGame
from patience.errors import Refusal
from patience.games import DEFAULT_DAILY
from patience.messages import msg
from patience.rules import Game
from patience.state import Move

WAIT_SECONDS = 8
QUEUE_SECONDS = 120


class SharedResult(NamedTuple):
    board: Board
    streak: int
    place: int | None = None
    """In the server where it is asked for, so far; None if it isn't ranked there."""
    players: int = 0
    points: int = 0


async def result_of(core: Core, board: Board, actor: Actor) -> SharedResult | None:
    """What an attempt has earned. None until it is final."""
    saved = board.saved
    if not (saved.origin is Origin.DAILY and saved.ending and saved.result):
        return None
    async with core.database.read() as connection:
        won = await daily_results.days_won_by_player(connection, actor.player)
        ranking = await days_ranking(connection, actor.guild or 0, saved.dealt_on, saved.game.key)
    streak = day_streak(won, core.clock().date()).current
    for place, player, result in ranking:
        if player == actor.player and isinstance(result, DailyResult):
            points = result.points + result.won * PLACE_POINTS.get(place, 0)
            return SharedResult(board, streak, place, len(ranking), points)
    return SharedResult(board, streak)


class Daily:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer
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
        if result := await result_of(self._core, await look(self._core, actor, Ref(game_id)), actor):
            return result
        raise Refusal(msg("Only a finished daily can be shared."))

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
        self, connection: AsyncConnection, actor: Actor, day: date, game: Game, deal: Deal
    ) -> SavedGame:
        if await deals.is_spent(connection, day, self._dealer.spent_mark(day, game.key, actor.player)):
            raise Refusal(msg("You've had your attempt at this daily. There is a new one tomorrow."))
        details = {"day": day, "par": deal.par, "private": True, "expires_at": expiry_of(day)}
        return await begin_game(
            connection, self._clock(), Origin.DAILY, actor.player, game, deal.state, None, **details
        )

    async def _reopen(self, connection: AsyncConnection, actor: Actor, game_id: int) -> Board:
        _, saved = await games.load(connection, actor.player, game_id)
        if saved is None or saved.day is None:
            raise Refusal(msg("That attempt is gone. /daily opens today's."))
        return await self._enter(connection, actor, saved)

    async def _enter(self, connection: AsyncConnection, actor: Actor, saved: SavedGame) -> Board:
        if actor.guild is not None and saved.kind.counts_in & Figures.DAILY_RANKING and not saved.ending:
            await deals.enter_daily(connection, actor.guild, saved.dealt_on, saved.id)
        return await enter_game(self._core, connection, actor, saved)
