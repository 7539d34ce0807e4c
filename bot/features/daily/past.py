"""An earlier day's daily, played late."""

from datetime import date

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board
from bot.core.dealer import BeforeWaiting
from bot.core.markup import time_left
from bot.features.daily.service import Daily
from bot.features.rankings.service import not_yet
from data.days import day_in, over_everywhere
from data.kinds import Origin
from data.queries import attempts, deals
from patience.errors import Refusal
from patience.messages import dated, msg


class PastDailies:
    def __init__(self, core: Core, daily: Daily) -> None:
        self._database, self._clock, self._dealer, self._daily = core.database, core.clock, core.dealer, daily

    async def open(
        self, actor: Actor, day: date, key: str | None, before_waiting: BeforeWaiting | None = None
    ) -> Board:
        """Go on with an unfinished game of that day, or begin another: none is ranked."""
        await self._require_past(day, await self._daily.zone(actor))
        game = game_for(key or await self._daily.default_key(actor.guild, day))
        await self._daily.expire(actor.player)
        deal = await self._dealer.daily(day, game, None, before_waiting)
        assert deal
        self._daily.rival.hurry(day, game.key)
        async with self._database.write(actor.player) as connection:
            if not (game_id := await self._unfinished(connection, actor.player, day, game.key)):
                details = {"day": day, "par": deal.par, "private": self._clock() < over_everywhere(day)}
                saved = await begin_game(
                    connection, self._clock(), Origin.LATE, actor.player, game, deal.state, None, **details
                )
                game_id = saved.id
        return await self._daily.reopen(actor, game_id)

    async def _unfinished(self, connection: AsyncConnection, player: int, day: date, key: str) -> int | None:
        """None if another game may begin, which a second one may not while the date lasts anywhere."""
        earlier = await attempts.at_deal(connection, player, day, key)
        if game_id := min((each.id for each in earlier if each.is_open), default=None):
            return game_id
        spent = await deals.is_spent(connection, day, self._dealer.spent_mark(day, key, player))
        if (earlier or spent) and self._clock() < (over := over_everywhere(day)):
            raise Refusal(
                msg(
                    "Others are still playing that daily. You can play it again {when}.", when=time_left(over)
                )
            )
        return None

    async def _require_past(self, day: date, zone: str) -> None:
        today = day_in(zone, self._clock())
        if day >= today:
            raise not_yet(zone)
        async with self._database.read() as connection:
            first = min(await deals.first_daily(connection) or today, today)
        if day < first:
            since = dated(first, "yMMMd", "%Y-%m-%d")
            raise Refusal(msg("The first daily here was that of {day}. Choose a day since then.", day=since))
