"""A player's settings, and deleting all that is stored about them."""

from collections.abc import Callable, Collection
from datetime import date

from bot.core import Core
from bot.core.markup import shown_names
from bot.features.races import results as race_results
from data.days import earliest_today
from data.eraser import Eraser
from data.queries import attempts, deals, players, puzzle_tries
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
        """What they have begun of a date that isn't over everywhere stays spent."""
        first = earliest_today(self._clock())
        async with self.eraser.erasing(player_id, first) as connection:
            begun = await attempts.between(connection, player_id, first, date.max)
            spent = [(each.day, each.key) for each in begun if each.started]
            spent += [
                (day, Origin.DAILY_PUZZLE)
                for day in await puzzle_tries.days_tried(connection, player_id, first)
            ]
            for day, what in spent:
                await deals.mark_spent(connection, day, self._dealer.spent_mark(day, what, player_id))
            await race_results.forget(connection, self._dealer, player_id)
