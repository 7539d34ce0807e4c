"""When days begin and end. A zone is an IANA name; the host's own never matters."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
DEFAULT_ZONE = "UTC"
_LAST_ZONE = "Etc/GMT+12"
"""Twelve hours behind UTC, where a date ends last."""


def day_in(zone: str, now: datetime) -> date:
    return now.astimezone(ZoneInfo(zone)).date()


def at_hour(day: date, hour: int, zone: str) -> datetime:
    """That local hour in UTC. If daylight saving skips it, the moment of the jump; if twice, the first."""
    return datetime.combine(day, time(hour), ZoneInfo(zone)).astimezone(UTC)


def start_of(day: date, zone: str = DEFAULT_ZONE) -> datetime:
    return at_hour(day, 0, zone)


def end_of(day: date, zone: str = DEFAULT_ZONE) -> datetime:
    """When a day's ranking closes and the next daily opens."""
    return start_of(day + DAY, zone)


def over_everywhere(day: date) -> datetime:
    """Until then somebody may still begin that day's daily, so its cards stay secret."""
    return end_of(day, _LAST_ZONE)


def earliest_today(now: datetime) -> date:
    """The first date that isn't over everywhere."""
    return day_in(_LAST_ZONE, now)


def expiry_of(day: date, zone: str = DEFAULT_ZONE) -> datetime:
    """Until then, an attempt at that day's daily can be finished for the streak."""
    return max(end_of(day + DAY, zone), over_everywhere(day))


def month_of(day: date) -> date:
    """A month is named by its first day."""
    return day.replace(day=1)


def month_after(month: date) -> date:
    return month_of(month + 31 * DAY)
