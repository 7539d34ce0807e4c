"""Who has chosen a language. Few do, so they are all kept in memory, and no reply waits for a query."""

from data.database import Database
from data.queries import languages

REFRESH_SECONDS = 30
"""A choice that was made through another process takes this long to arrive."""


class ChosenLanguages:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.players: dict[int, str] = {}
        self.servers: dict[int, str] = {}

    async def refresh(self) -> None:
        async with self._database.read() as connection:
            self.players = await languages.of_players(connection)
            self.servers = await languages.of_servers(connection)
