"""A player's settings, and deleting all that is stored about them."""

from collections.abc import Callable, Collection

from bot.core.dealer import Dealer
from bot.core.turns import Turns
from bot.features.daily.service import spent_mark
from bot.features.races import results as race_results
from data.queries import deals, games, players, puzzle_tries, shared_games
from data.records import Origin, Player


class Preferences:
    def __init__(self, turns: Turns, dealer: Dealer) -> None:
        self._database, self._clock, self._dealer = turns.database, turns.clock, dealer

    async def get(self, player_id: int) -> Player:
        async with self._database.read() as connection:
            return await players.load(connection, player_id)

    async def change(self, player_id: int, change: Callable[[Player], Player]) -> Player:
        async with self._database.write(player_id) as connection:
            player = change(await players.load(connection, player_id))
            await players.save(connection, player)
            return player

    async def remember_name(self, player: Player, name: str) -> None:
        if name != player.name:
            async with self._database.write(player.id) as connection:
                await players.rename(connection, player.id, name)

    async def names(self, player_ids: Collection[int]) -> dict[int, str]:
        """The names last seen, as their owners typed them: whoever shows them must escape them."""
        async with self._database.read() as connection:
            return await players.names(connection, player_ids)

    async def forget(self, player_id: int) -> None:
        today = self._clock().date()
        async with self._database.write(player_id) as connection:
            for _, key, _ in await games.started_attempts(connection, player_id, today):
                await deals.mark_spent(connection, today, spent_mark(self._dealer, today, key, player_id))
            await race_results.forget(connection, self._dealer, player_id, self._clock())
            await shared_games.forget(connection, player_id)
            if await puzzle_tries.of_day(connection, player_id, today):
                mark = spent_mark(self._dealer, today, Origin.DAILY_PUZZLE, player_id)
                await deals.mark_spent(connection, today, mark)
            await players.erase(connection, player_id)
            await puzzle_tries.forget(connection, player_id)
