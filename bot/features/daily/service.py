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
from bot.core.current import enter_game, look
from bot.core.dealer import BeforeWaiting
from bot.core.endings import expire_games
from bot.features.daily.rival import Rival
from data.days import DAY, day_in, earliest_today, expiry_of
from data.queries import attempts, deals, entries, fair_play, games, players, servers, streaks, zones
from data.queries.deals import CoachResult
from data.queries.entries import Place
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
    place: Place | None
    """In the server where it is asked for; None if it isn't ranked there."""
    coach: CoachResult | None


async def result_of(core: Core, board: Board, actor: Actor) -> SharedResult | None:
    """What an attempt has earned. None until it is final."""
    saved = board.saved
    if not (saved.origin is Origin.DAILY and saved.ending and saved.result):
        return None
    async with core.database.read() as connection:
        return SharedResult(
            board,
            (await streaks.of_player(connection, actor.player, day_in(saved.zone, core.clock()))).current,
            await entries.place_of(connection, actor.guild, saved) if actor.guild else None,
            await deals.coachs_result(connection, saved.dealt_on, saved.game.key),
        )


class Daily:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer
        self.rival = Rival(core)
        # A crowd queues here, so that no more than two of it are ahead of another player's move.
        self._door = asyncio.Semaphore(2)

    async def zone(self, actor: Actor) -> str:
        async with self._database.read() as connection:
            return await zones.where_asked(connection, actor.player, actor.guild)

    async def today(self, actor: Actor) -> date:
        return day_in(await self.zone(actor), self._clock())

    async def open(
        self,
        actor: Actor,
        key: str | None = None,
        wait_seconds: float | None = WAIT_SECONDS,
        before_waiting: BeforeWaiting | None = None,
        as_yesterday: bool = False,
    ) -> Board:
        """Begin today's attempt, or go on with it. `as_yesterday` enters it in yesterday's servers too."""
        zone = await self.zone(actor)
        today = day_in(zone, self._clock())
        game = game_for(key or await self.default_key(actor.guild, today))
        if not (deal := await self._dealer.daily(today, game, wait_seconds, before_waiting)):
            raise Refusal(
                msg("Today's daily for {game} is being prepared. Try again in a minute.", game=game.title)
            )
        self.rival.hurry(today, game.key)
        async with (
            asyncio.timeout(QUEUE_SECONDS),
            self._door,
            self._database.write(actor.player) as connection,
        ):
            saved = await self._attempt(connection, actor.player, today, zone, game, deal)
            if as_yesterday:
                for guild in await entries.servers_entered(connection, actor.player, today - DAY):
                    await entries.enter(
                        connection, guild, await zones.of_server(connection, guild), saved, self._clock()
                    )
            return await self._show(connection, actor, saved)

    async def reopen(self, actor: Actor, game_id: int) -> Board:
        """Make an earlier attempt the current game."""
        await self.expire(actor.player)
        async with self._database.write(actor.player) as connection:
            return await self._show(connection, actor, await _load(connection, actor.player, game_id))

    async def left_from_yesterday(self, actor: Actor) -> list[tuple[int, str]]:
        """(id, game key) of each attempt that can still be finished for the streak."""
        yesterday = await self.today(actor) - DAY
        async with self._database.read() as connection:
            found = await attempts.between(connection, actor.player, yesterday, yesterday)
        return [(each.id, each.key) for each in found if each.started and each.is_open and not each.is_late]

    async def share(self, actor: Actor, game_id: int) -> SharedResult:
        """The result to share, which also enters it in this server's ranking."""
        board = await look(self._core, actor, Ref(game_id))
        async with self._database.write(actor.player) as connection:
            await self._enter(connection, actor, await _load(connection, actor.player, game_id))
        if result := await result_of(self._core, board, actor):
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

    async def default_key(self, guild: int | None, day: date) -> str:
        if guild is None:
            return DEFAULT_DAILY
        async with self._database.read() as connection:
            return (await servers.load(connection, guild)).keys_on(day)[0]

    async def expire(self, player: int | None = None) -> None:
        await expire_games(self._database, self._clock(), player)

    async def clear_up(self) -> None:
        """End the games whose time is up, and drop what only a day that is still open needs."""
        await self.expire()
        first = earliest_today(self._clock())
        async with self._database.write() as connection:
            await deals.purge_spent(connection, first)
            await fair_play.purge_lines(connection, first)

    async def _attempt(
        self, connection: AsyncConnection, player: int, day: date, zone: str, game: Game, deal: Deal
    ) -> SavedGame:
        """The player's one attempt. To have played the deal late, in a zone further east, spends it."""
        earlier = await attempts.at_deal(connection, player, day, game.key)
        if game_id := next((each.id for each in earlier if not each.is_late), None):
            return await _load(connection, player, game_id)
        spent = await deals.is_spent(connection, day, self._dealer.spent_mark(day, game.key, player))
        if spent or any(each.started for each in earlier):
            raise Refusal(msg("You've had your attempt at this daily. There is a new one tomorrow."))
        for unplayed in earlier:
            await games.drop(connection, unplayed.id)
        details = {"day": day, "par": deal.par, "private": True, "expires_at": expiry_of(day, zone)}
        return await begin_game(
            connection, self._clock(), Origin.DAILY, player, game, deal.state, None, **details
        )

    async def _show(self, connection: AsyncConnection, actor: Actor, saved: SavedGame) -> Board:
        await self._enter(connection, actor, saved)
        board = await enter_game(self._core, connection, actor, saved)
        if actor.guild not in (None, board.player.daily_guild):
            await players.change(connection, actor.player, daily_guild=actor.guild)
        return board

    async def _enter(self, connection: AsyncConnection, actor: Actor, saved: SavedGame) -> None:
        if actor.guild is not None and saved.origin is Origin.DAILY:
            zone, now = await zones.of_server(connection, actor.guild), self._clock()
            if day_in(zone, now) == saved.day:
                await entries.enter(connection, actor.guild, zone, saved, now)


async def _load(connection: AsyncConnection, player: int, game_id: int) -> SavedGame:
    _, saved = await games.load(connection, player, game_id)
    if saved is None or saved.day is None:
        raise Refusal(msg("That attempt is gone. /daily opens today's."))
    return saved
