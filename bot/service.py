"""What both front ends call. Every change is committed before its board is returned."""

import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from bot.core.assist import Assist
from bot.core.clock import Clock, utc_now
from bot.core.dealer import Dealer
from bot.core.lobby import Lobby
from bot.core.play import Play
from bot.core.turns import Turns
from bot.features.daily.past import PastDailies
from bot.features.daily.service import Daily
from bot.features.lessons.service import Lessons
from bot.features.puzzles.service import Puzzles
from bot.features.races.service import Races
from bot.features.races.starts import RaceStarts
from bot.features.reminders.service import Reminders
from bot.features.reviews.grading import Coaching
from bot.features.reviews.history import History
from bot.features.servers.service import Servers
from bot.features.settings.languages import ChosenLanguages
from bot.features.settings.service import Preferences
from bot.features.stats.service import Stats
from bot.features.together.service import Together
from bot.workers.pool import SolverPool
from data.database import Database
from data.queries import installation


@dataclass(frozen=True)
class Service:
    database: Database
    pool: SolverPool
    clock: Clock
    dealer: Dealer
    lobby: Lobby
    play: Play
    assist: Assist
    daily: Daily
    history: History
    stats: Stats
    preferences: Preferences
    servers: Servers

    @property
    def lessons(self) -> Lessons:
        return Lessons(self.database, self.clock)

    @cached_property
    def coaching(self) -> Coaching:
        return Coaching(Turns(self.database, self.clock), self.pool, self.history)

    @cached_property
    def past_dailies(self) -> PastDailies:
        return PastDailies(Turns(self.database, self.clock), self.dealer, self.daily)

    @cached_property
    def races(self) -> Races:
        return Races(self.database, self.clock, self.dealer)

    @cached_property
    def race_starts(self) -> RaceStarts:
        return RaceStarts(self.database, self.clock, self.dealer, self.pool)

    @cached_property
    def puzzles(self) -> Puzzles:
        return Puzzles(Turns(self.database, self.clock), self.dealer, self.pool)

    @cached_property
    def reminders(self) -> Reminders:
        return Reminders(self.database, self.clock)

    @cached_property
    def together(self) -> Together:
        return Together(self.database, self.clock, self.dealer)

    @cached_property
    def languages(self) -> ChosenLanguages:
        return ChosenLanguages(self.database)

    @classmethod
    async def start(
        cls, database: Database, pool: SolverPool, daily_seed: str | None = None, clock: Clock = utc_now
    ) -> Self:
        if not daily_seed:
            async with database.write() as connection:
                daily_seed = await installation.put_once(connection, "daily_seed", secrets.token_hex(32))
        turns, dealer = Turns(database, clock), Dealer(database, pool, daily_seed.encode(), clock)
        lobby = Lobby(turns, dealer)
        return cls(
            database,
            pool,
            clock,
            dealer,
            lobby,
            Play(turns),
            Assist(turns, pool),
            Daily(turns, dealer),
            History(turns, pool, lobby),
            Stats(turns),
            Preferences(turns, dealer),
            Servers(database, clock),
        )
