"""What every game goes through, whatever its kind and whichever front end shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.core.clock import Clock
    from bot.core.dealer import Dealer
    from bot.core.modes import Mode
    from bot.workers.pool import SolverPool
    from data.database import Database
    from data.kinds import Origin


@dataclass(frozen=True)
class Core:
    """What each part of the service is built on."""

    database: "Database"
    pool: "SolverPool"
    clock: "Clock"
    dealer: "Dealer"
    modes: Mapping["Origin", "Mode"]
