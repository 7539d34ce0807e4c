"""A player's settings, and deleting all that is stored about them."""

from collections.abc import Callable, Collection

from bot.core import Core
from bot.core.markup import shown_names
from bot.features.races import results as race_results
from data.eraser import Eraser
from data.queries import deals, games, players, puzzle_tries
from data.records import Origin, Player


class Preferences:
    def __init__(self, core: Core) -> None:
        self._database, self._clock = core.database, core.clock
        self._dealer = core.dealer
        self.eraser = Eraser(self._database)

    async def get(self, player_id: int) -> Player:
        async with self._database.read() as connection:
            return await players.load(connection, player_id)

    async def change(self, player_id: int, change: Callable[[Player], Player]) -> Player:
        async with self._database.write(player_id) as connection:
            player = change(await players.load(connection, player_id))
            await players.save(connection, player)
            return player

    async def names(self, player_ids: Collection[int]) -> dict[int, str]:
        """The names last seen, as their owners typed them: whoever shows them must escape them."""
        async with self._database.read() as connection:
            return await players.names(connection, player_ids)

    async def shown_names(self, player_ids: Collection[int]) -> dict[int, str]:
        async with self._database.read() as connection:
            return await shown_names(connection, player_ids)

    async def forget(self, player_id: int) -> None:
        today = self._clock().date()
        async with self.eraser.erasing(player_id, today) as connection:
            for _, key, _ in await games.started_attempts(connection, player_id, today):
                await deals.mark_spent(connection, today, self._dealer.spent_mark(today, key, player_id))
            await race_results.forget(connection, self._dealer, player_id, self._clock())
            if await puzzle_tries.of_day(connection, player_id, today):
                mark = self._dealer.spent_mark(today, Origin.DAILY_PUZZLE, player_id)
                await deals.mark_spent(connection, today, mark)
