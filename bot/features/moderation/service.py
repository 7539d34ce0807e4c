"""Hiding players, voiding their results, and knowing who has left a server."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import NamedTuple

from cachetools import TTLCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.board import Actor
from bot.features.rankings.service import not_yet
from data.days import DAY, day_in, end_of, start_of
from data.queries import exclusions, fair_play, race_entries, seasons, zones
from data.queries.exclusions import EVERY_DAY, Exclusion
from data.queries.fair_play import Doubt

DOUBTS_FOR = 35 * DAY
"""A whole season, and time to look at it."""
TRUSTED_FOR = timedelta(minutes=5)
"""How long Discord's word on a member stands."""
NOTED_SECONDS = 60
RETURNS_LOOKED_FOR = 3
REMEMBERED = 20_000


class Overview(NamedTuple):
    exclusions: list[Exclusion]
    doubts: list[Doubt]


class Moderation:
    def __init__(self, core: Core) -> None:
        def seconds() -> float:
            return core.clock().timestamp()

        self._database, self._clock, self._dealer = core.database, core.clock, core.dealer
        self._noted = TTLCache[tuple[int, int], None](REMEMBERED, NOTED_SECONDS, seconds)
        self._asked = TTLCache[tuple[int, int], None](REMEMBERED, TRUSTED_FOR.total_seconds(), seconds)

    async def exclude(self, guild: int, player: int, day: date, moderator: int) -> bool:
        """Void a day's results or, with EVERY_DAY, hide the player. False if that was so already."""
        async with self._database.write(guild) as connection:
            exclusion = Exclusion(self._mark(guild, player), day, player, moderator, self._clock())
            if day != EVERY_DAY:
                zone = await zones.of_server(connection, guild)
                if day > day_in(zone, self._clock()):
                    raise not_yet(zone)
                exclusion = exclusion._replace(starts_at=start_of(day, zone), ends_at=end_of(day, zone))
            changed = await exclusions.add(connection, guild, exclusion)
            await _count_again(connection, guild, player, day)
            return changed

    async def lift(self, guild: int, player: int, day: date) -> bool:
        """False if there was nothing to undo."""
        async with self._database.write(guild) as connection:
            changed = await exclusions.lift(connection, guild, self._mark(guild, player), day)
            await _count_again(connection, guild, player, day)
            return changed

    async def overview(self, guild: int) -> Overview:
        async with self._database.read() as connection:
            zone = await zones.of_server(connection, guild)
            doubts = await fair_play.doubtful(
                connection, guild, zone, day_in(zone, self._clock()) - DOUBTS_FOR
            )
            return Overview(await exclusions.of_server(connection, guild), doubts)

    async def note_presence(self, actor: Actor) -> None:
        """Whoever acts in a server is in it, and is again the player whom it hid before they used /forget."""
        if actor.guild is not None and (actor.guild, actor.player) not in self._noted:
            await self.note_membership(actor.guild, actor.player, is_member=True)
            self._noted[actor.guild, actor.player] = None

    def look_again_at(self, player: int) -> None:
        for key in [key for key in self._noted if key[1] == player]:
            self._noted.pop(key, None)

    async def note_membership(self, guild: int, player: int, is_member: bool) -> bool:
        """Return whether it is news."""
        mark = self._mark(guild, player)
        async with self._database.read() as connection:
            is_news = is_member == await exclusions.was_away(connection, guild, player, mark)
        if is_news or not is_member:
            self._noted.pop((guild, player), None)
            async with self._database.write(player) as connection:
                await self._store_membership(connection, guild, player, is_member)
                if is_news:
                    await race_entries.touch_races_of(connection, guild, player)
        return is_news

    async def to_ask_about(self, guild: int, players: Collection[int]) -> list[int]:
        """Those of these players, and a few who left, about whom Discord hasn't been asked lately."""
        async with self._database.read() as connection:
            gone = await exclusions.gone_since(
                connection, guild, self._clock() - TRUSTED_FOR, RETURNS_LOOKED_FOR
            )
        unknown = [
            player for player in dict.fromkeys([*players, *gone]) if (guild, player) not in self._asked
        ]
        self._asked.update({(guild, player): None for player in unknown})
        return unknown

    async def _store_membership(
        self, connection: AsyncConnection, guild: int, player: int, is_member: bool
    ) -> None:
        if is_member:
            await exclusions.note_return(connection, guild, player, self._mark(guild, player))
        else:
            await exclusions.note_departure(connection, guild, player, self._clock())

    def _mark(self, guild: int, player: int) -> str:
        return self._dealer.keyed_hash("excluded", guild, player).hex()


async def _count_again(connection: AsyncConnection, guild: int, player: int, day: date) -> None:
    await seasons.sum_again(connection, guild, player, day)
    await race_entries.touch_races_of(connection, guild, player)
