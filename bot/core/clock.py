"""The clock, and days in a row."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime
from typing import TypeAlias

from data.days import DAY
from data.queries.stats import Streak

Clock: TypeAlias = Callable[[], datetime]


def utc_now() -> datetime:
    return datetime.now(UTC)


def day_streak(days: Iterable[date], today: date) -> Streak:
    """Days in a row. A streak that reached yesterday is still alive."""
    length, best, last = 0, 0, None
    for day in sorted(set(days)):
        length = length + 1 if last == day - DAY else 1
        best, last = max(best, length), day
    return Streak(length if last and last >= today - DAY else 0, best)
