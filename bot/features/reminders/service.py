"""Reminders, for players who ask for one on the days when their streak is at risk."""

from datetime import datetime
from typing import NamedTuple

from bot.core import Core
from data.days import DAY, end_of
from data.queries import attempts, reminders, streaks, zones
from data.queries.reminders import Reminder


class AtRisk(NamedTuple):
    streak: int
    key: str
    """Yesterday's game."""
    closes: datetime


class Reminders:
    def __init__(self, core: Core) -> None:
        self._database, self._clock = core.database, core.clock

    async def hour(self, player: int) -> int | None:
        async with self._database.read() as connection:
            return await reminders.hour_of(connection, player)

    async def ask_for(self, reminder: Reminder) -> None:
        async with self._database.write(reminder.player_id) as connection:
            await reminders.put(connection, reminder)

    async def stop(self, player: int) -> None:
        async with self._database.write(player) as connection:
            await reminders.stop(connection, player)

    async def stop_ignored(self) -> None:
        async with self._database.write() as connection:
            await reminders.stop_ignored(connection, self._clock().date())

    async def due(self) -> list[Reminder]:
        async with self._database.read() as connection:
            return await reminders.due(connection, self._clock())

    async def claim(self, player: int) -> AtRisk | None:
        """Today's reminder is now noted as sent. None if it is no longer due."""
        async with self._database.write(player) as connection:
            zone = await zones.where_asked(connection, player, None)
            ((today, hour),) = zones.by_local_time([zone], self._clock())
            if not await reminders.claim(connection, player, today, hour):
                return None
            streak = await streaks.of_player(connection, player, today)
            played = await attempts.between(connection, player, today - DAY, today - DAY)
        return AtRisk(
            streak.current, next((it.key for it in played if not it.is_late), ""), end_of(today, zone)
        )

    async def release(self, player: int) -> None:
        async with self._database.write(player) as connection:
            await reminders.release(connection, player)
