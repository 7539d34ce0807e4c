"""What every front end calls. Every change is committed before its board is returned."""

import secrets
from typing import Self

from bot.core import Core
from bot.core.assist import Assist
from bot.core.clock import Clock
from bot.core.dealer import Dealer
from bot.core.lobby import Lobby
from bot.core.play import Play
from bot.features.daily.past import PastDailies
from bot.features.daily.service import Daily
from bot.features.lessons.service import Lessons
from bot.features.moderation.service import Moderation
from bot.features.puzzles.service import Puzzles
from bot.features.races.service import Races
from bot.features.races.starts import RaceStarts
from bot.features.rankings.service import Rankings
from bot.features.reminders.service import Reminders
from bot.features.reviews.grading import Grading
from bot.features.reviews.history import History
from bot.features.servers.service import Servers
from bot.features.settings.languages import ChosenLanguages
from bot.features.settings.service import Preferences
from bot.features.stats.service import Stats
from bot.features.table.service import TableSessions
from bot.features.together.service import Together
from bot.modes import MODES
from bot.workers.pool import SolverPool
from data.database import Database
from data.queries import installation


class Service:
    def __init__(self, core: Core) -> None:
        self.core, self.database, self.pool = core, core.database, core.pool
        self.clock, self.dealer = core.clock, core.dealer
        self.lobby = Lobby(core)
        self.play = Play(core)
        self.assist = Assist(core)
        self.daily = Daily(core)
        self.past_dailies = PastDailies(core, self.daily)
        self.races = Races(core)
        self.race_starts = RaceStarts(core)
        self.together = Together(core)
        self.puzzles = Puzzles(core)
        self.lessons = Lessons(core)
        self.history = History(core, self.lobby)
        self.grading = Grading(core, self.history)
        self.stats = Stats(core)
        self.rankings = Rankings(core)
        self.moderation = Moderation(core)
        self.preferences = Preferences(core)
        self.languages = ChosenLanguages(core.database)
        self.reminders = Reminders(core)
        self.servers = Servers(core)
        self.table_sessions = TableSessions(core)

    @classmethod
    async def start(cls, database: Database, pool: SolverPool, daily_seed: str | None, clock: Clock) -> Self:
        if not daily_seed:
            async with database.write() as connection:
                daily_seed = await installation.put_once(connection, "daily_seed", secrets.token_hex(32))
        return cls(Core(database, pool, clock, Dealer(database, pool, daily_seed.encode(), clock), MODES))
