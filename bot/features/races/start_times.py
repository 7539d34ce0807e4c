"""When a race starts, as people type it: `saturday 18:00`, `morgen um 18 Uhr`, `5 Jan 6pm`, `in 2 hours`."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import get_day_names, get_period_names
from babel.units import format_unit

from bot.dates import TwoDays, read_day
from data.days import DAY, day_in
from patience.errors import Refusal
from patience.messages import ENGLISH, Language, msg

MAX_CHARACTERS = 60

_UNITS = {"minute": timedelta(minutes=1), "hour": timedelta(hours=1), "day": DAY, "week": 7 * DAY}
_HALF_A_YEAR = 183 * DAY

# Words that Babel doesn't know, in each language that has a catalogue. They are written without accents.
_NOW = "now|jetzt|sofort|ahora|maintenant|agora|сеичас"
_DAYS_AHEAD = {
    "yesterday|gestern|ayer|hier|ontem|вчера": -1,
    "day after tomorrow|ubermorgen|pasado manana|apres.demain|depois de amanha|послезавтра": 2,
    "tomorrow|morgen|(?<!la )manana|demain|amanha|завтра": 1,
    "today|heute|hoy|aujourd.hui|hoje|сегодня": 0,
}
_PERIODS = {
    "morning": "manana",
    "afternoon": "tarde",
    "night": "noche",
    "noon": "mediodia|mittags?",
    "midnight": "medianoche",
}
_IN = r"\+|in|en|dentro de|dans|em|daqui a|через"
_AT = "at|um|ab|a las?|as?|в"
_O_CLOCK = "o.?clock|uhr|heures?|horas?|hr?s?|час(?:а|ов)?|ч"
_NEXT = r"next|nachste[nr]?|proxim[oa]|prochain|следующ\w+"
_FILLERS = (
    f"{_AT}|{_NEXT}|this|coming|on|the|in|and|from|am|diese[nr]?|kommende[nr]?|und|el|est[ea]|la|del?|por|y"
    "|ce|le|du|et|n[oa]|nest[ea]|d[ao]|ao|e|feira|во|эт(?:от?|у)|и"
)

_HOUR = "(?<![0-9:])(?P<hour>[0-9]{1,2})"
_MARKED_TIMES = (
    rf"{_HOUR}(?:[:.](?P<minute>[0-9]{{2}}))?\s*(?P<half>[ap])(?:\. ?)?m\b\.?",
    rf"{_HOUR}[:h](?P<minute>[0-9]{{2}})(?::[0-9]{{2}})?(?![0-9])\s*(?:(?:{_O_CLOCK})\b)?",
    rf"{_HOUR}(?:\.(?P<minute>[0-9]{{2}}))?\s*(?:{_O_CLOCK})\b",
    rf"\b(?:{_AT}) {_HOUR}(?:\.(?P<minute>[0-9]{{2}}))?\s*$",
)
_BARE_TIME = rf"^\W*{_HOUR}(?:[. ]?(?P<minute>[0-9]{{2}}))?\W*$"


def read_start(text: str, now: datetime, zone: str, language: Language, locale: str) -> datetime:
    """`locale` is that of the player's app. A day without a time starts at its midnight."""
    names = dict.fromkeys((locale.replace("-", "_"), language.locale, ENGLISH.locale))
    try:
        if len(text) > MAX_CHARACTERS:
            raise ValueError(text)
        start = _Reader(text, now, [Locale.parse(name) for name in names]).read(zone, language, locale)
    except (ValueError, OverflowError):
        raise Refusal(
            msg("I can't read that as a time. Try `saturday 18:00`, `24 Dec 6pm` or `in 2 hours`.")
        ) from None
    if start < now - _UNITS["minute"]:
        raise Refusal(msg("That time has passed in {zone}. Choose a later one.", zone=f"`{zone}`"))
    return start


class _Reader:
    """Takes the parts that it knows out of the text, one by one. Raises ValueError if anything is left."""

    def __init__(self, text: str, now: datetime, locales: list[Locale]) -> None:
        self._now, self._locales = now, locales
        self._text = re.sub("(?<=[0-9])t(?=[0-9])", " ", " ".join(_plain(text).replace(",", " ").split()))
        self._text = self._text.replace("tonight", "today evening")
        if any(locale.language == "de" for locale in locales):  # where "am Samstag" is no morning
            self._text = re.sub(r"\bam (?=\S)", "", self._text)

    def read(self, zone: str, language: Language, app_locale: str) -> datetime:
        if stamp := re.fullmatch("<t:([0-9]{1,11})(?::[a-z])?>", self._text):  # as Discord writes a time
            return datetime.fromtimestamp(int(stamp[1]), UTC)
        if re.fullmatch(_NOW, self._text):
            return self._now
        if wait := self._wait():
            return (self._now + wait).replace(second=0, microsecond=0)
        zone = "UTC" if self._take_word("utc|gmt") else zone
        today, wants_next = day_in(zone, self._now), re.search(rf"\b(?:{_NEXT})\b", self._text)
        ahead = next((days for words, days in _DAYS_AHEAD.items() if self._take_word(words)), None)
        clock = self._time_of_day(names_a_day=ahead is not None)

        def on(day: date) -> datetime:
            wall_time = datetime.combine(day, time.min) + (clock or timedelta())
            return wall_time.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)

        if ahead is None and re.search("[0-9]", self._text):
            return on(self._date(today, language, app_locale))
        weekday = self._weekday()
        if self._rest() or (ahead is None and weekday is None and clock is None):
            raise ValueError(self._text)
        if ahead is not None:
            return on(today + ahead * DAY)
        week = (today + days * DAY for days in range(1 if wants_next else 0, 8))
        return next(on(day) for day in week if weekday in (None, day.weekday()) and on(day) > self._now)

    def _wait(self) -> timedelta | None:
        """`in 1 hour 30 minutes`. Without the "in", a lone `18h` is a time of day in many languages."""
        text, said_in = re.subn(rf"^(?:{_IN})(?![^\W\d])", "", self._text)
        if not said_in and self._locales[0].language != "en" and re.search(rf"[0-9] ?(?:{_O_CLOCK})\b", text):
            return None
        if said_in:
            text = re.sub(r"(?<=[0-9]h)([0-9]{2})$", r" \1 min", text)
            text = (
                text
                if re.search("[0-9]", text)
                else re.sub(r"^ (?:an?|eine[rm]|un[ae]?|uma?) |^ ", "1", text)
            )
        units, amount = self._unit_names(), r"([0-9]{1,4}(?:\.[0-9])?) ?([^\W\d]+)\.?"
        parts = re.findall(amount, text)
        if not parts or re.sub(rf"{amount}|\b(?:{_FILLERS}|now)\b|\s", "", text):
            return None
        if any(name not in units for _, name in parts):
            return None
        return sum((float(count) * units[name] for count, name in parts), timedelta())

    def _unit_names(self) -> dict[str, timedelta]:
        """A German's "Tagen" and a Russian's "минуту" are Babel's names with another ending."""
        names = {
            re.sub(r"[\W\d]", "", _plain(format_unit(count, f"duration-{unit}", width, locale=locale))): span
            for locale in reversed(self._locales)
            for unit, span in _UNITS.items()
            for width in ("narrow", "short", "long")
            for count in (1, 2, 5)
        }
        endings = {"": ("s", "n"), "а": ("у",), "я": ("ю",)}
        inflected = {
            name.removesuffix(old) + new: span
            for name, span in names.items()
            for old, others in endings.items()
            for new in others
            if len(name) > 1 and name.endswith(old)
        }
        return inflected | names

    def _time_of_day(self, names_a_day: bool) -> timedelta | None:
        """The time since midnight, or None if the text has none."""
        if self._take_period("midnight"):
            return DAY
        is_noon, is_late = self._take_period("noon"), self._take_period("afternoon", "evening")
        is_night, is_morning = self._take_period("night"), self._take_period("morning")
        found = next(filter(None, map(self._take, _MARKED_TIMES)), None) or self._bare_time(names_a_day)
        if not found:
            if is_late or is_night or is_morning:
                raise ValueError(self._text)
            return timedelta(hours=12) if is_noon else None
        hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found.groupdict().get("half")
        if minute > 59 or hour * 60 + minute > 24 * 60:
            raise ValueError(self._text)
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half == "p")
        elif (is_late and hour < 12) or (is_noon and hour < 4) or (is_night and 6 <= hour <= 12):
            hour += 12
        return timedelta(hours=hour, minutes=minute)

    def _bare_time(self, names_a_day: bool) -> re.Match[str] | None:
        """`saturday 18` or `morgen 18.30`. With no day beside it, `18.01` is a date."""
        weekdays = _either(name for names in self._weekday_names().values() for name in names)
        rest, named = re.subn(rf"\b(?:{weekdays})\b", "", self._rest())
        found = re.match(_BARE_TIME, rest)
        if not found or not (names_a_day or named or not 1 <= int(found["minute"] or 0) <= 31):
            return None
        self._text = re.sub("[0-9]", "", self._text)
        return found

    def _date(self, today: date, language: Language, app_locale: str) -> date:
        """`read_day` looks back for a date's year, so it is asked from half a year ahead."""
        text = re.sub(rf"\b(?:{_FILLERS})\b", "", self._text).strip()
        try:
            return read_day(text, today + _HALF_A_YEAR, language, app_locale)
        except TwoDays as either:
            return min(either.days, key=lambda day: (day < today, day))
        except Refusal:
            raise ValueError(text) from None

    def _weekday(self) -> int | None:
        days = self._weekday_names().items()
        return next((day for day, names in days if self._take_word(_either(names))), None)

    def _weekday_names(self) -> dict[int, set[str]]:
        """With each name's beginnings, as in "Thurs", and the Russian ending in "в субботу"."""
        days: dict[int, set[str]] = {day: set() for day in range(7)}
        for locale in self._locales:
            for width in ("wide", "abbreviated"):
                for day, name in get_day_names(width, locale=locale).items():
                    word = _plain(name).removesuffix("-feira").rstrip(".")
                    days[day] |= {word, re.sub("а$", "у", word), *(word[:n] for n in range(3, len(word)))}
        return days

    def _take_period(self, *periods: str) -> bool:
        """Take out a time of day such as "in the evening". Babel numbers some, as in `evening1`."""
        names = [
            _plain(name)
            for locale in self._locales
            for context in ("format", "stand-alone")
            for period, name in get_period_names("wide", context, locale).items()
            if period.rstrip("12") in periods
        ]
        others = [_PERIODS[period] for period in periods if period in _PERIODS]
        return bool(self._take_word("|".join(filter(None, [_either(names), *others]))))

    def _take_word(self, pattern: str) -> re.Match[str] | None:
        return self._take(rf"(?<![^\W\d])(?:{pattern})(?![^\W\d])")

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := re.search(pattern, self._text):
            self._text = f"{self._text[: found.start()]} {self._text[found.end() :]}".strip()
        return found

    def _rest(self) -> str:
        """What is left of the text, without small words and the marks around it."""
        return re.sub(rf"\b(?:{_FILLERS})\b", "", self._text).strip(" .-@")


def _plain(text: str) -> str:
    """Small letters without accents, and plain digits."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _either(names: Iterable[str]) -> str:
    """A pattern for any of the names, which tries the longest first."""
    return "|".join(map(re.escape, sorted(set(names), key=lambda name: (-len(name), name))))
