"""An earlier day's daily, played late."""

from datetime import date

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board
from bot.core.current import enter_game
from bot.core.dealer import BeforeWaiting
from bot.features.daily.service import Daily
from data.days import expiry_of
from data.kinds import Origin
from data.queries import deals, games
from patience.errors import Refusal
from patience.messages import dated, msg


class PastDailies:
    def __init__(self, core: Core, daily: Daily) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer
        self._daily = daily

    async def open(
        self, actor: Actor, day: date, key: str | None, before_waiting: BeforeWaiting | None = None
    ) -> Board:
        """Go on with an unfinished game of that day, or begin another: none is ranked."""
        await self._require_past(day)
        game = game_for(key or await self._daily.default_key(actor.guild, day))
        await self._daily.expire(actor.player)
        async with self._database.read() as connection:
            unfinished = await games.unfinished_of_day(connection, actor.player, day, game.key)
        if unfinished:
            return await self._daily.reopen(actor, unfinished)
        deal = await self._dealer.daily(day, game, None, before_waiting)
        assert deal
        async with self._database.write(actor.player) as connection:
            unfinished = await games.unfinished_of_day(connection, actor.player, day, game.key)
            _, saved = await games.load(connection, actor.player, unfinished or 0)
            if saved is None:
                details = {"day": day, "par": deal.par, "private": self._clock() < expiry_of(day)}
                saved = await begin_game(
                    connection, self._clock(), Origin.LATE, actor.player, game, deal.state, None, **details
                )
            return await enter_game(self._core, connection, actor, saved)

    async def _require_past(self, day: date) -> None:
        today = self._clock().date()
        if day >= today:
            raise Refusal(msg("That day hasn't come yet. Days change at midnight UTC."))
        async with self._database.read() as connection:
            first = min(await deals.first_daily(connection) or today, today)
        if day < first:
            since = dated(first, "yMMMd", "%Y-%m-%d")
            raise Refusal(msg("The first daily here was that of {day}. Choose a day since then.", day=since))
