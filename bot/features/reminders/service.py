"""Reminders, for players who ask for one on the days when their streak is at risk."""

from bot.core import Core
from bot.core.clock import day_streak
from data.queries import daily_results, reminders
from data.queries.reminders import Reminder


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

    async def claim(self, player: int) -> int:
        """The streak at risk, with today's reminder now noted as sent; 0 if it is no longer due."""
        now = self._clock()
        async with self._database.write(player) as connection:
            if not await reminders.claim(connection, player, now):
                return 0
            return day_streak(await daily_results.days_won_by_player(connection, player), now.date()).current

    async def release(self, player: int) -> None:
        async with self._database.write(player) as connection:
            await reminders.release(connection, player)
