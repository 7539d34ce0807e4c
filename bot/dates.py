"""Dates as people type them: in English or their own language, and in their locale's order."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from babel import Locale
from babel.dates import get_date_format, get_day_names, get_month_names

from data.days import DAY
from patience.errors import Refusal
from patience.messages import ENGLISH, Language, dated, listed, msg

MAX_CHARACTERS = 40

_DAYS_AGO = {msg("today"): 0, msg("yesterday"): 1}
_FILLERS = "st nd rd th of the on de del el em dia o er le am den vom г го года р r 年 月 日 년 월 일"
_LONGEST_LEAP = 8
"""The most years that can pass between one 29 February and the next."""


class TwoDays(Refusal):
    def __init__(self, days: list[date]) -> None:
        either = listed((dated(day, "yMMMd", "%d %b %Y") for day in days), "or")
        example = " / ".join(f"`{day}`" for day in days)
        super().__init__(msg("That could be {days}. Say which: {example}.", days=either, example=example))
        self.days = days


def read_day(text: str, today: date, language: Language, locale: str) -> date:
    """`locale` is that of the player's app, such as "en-GB". Without a year, it is the last such day.

    Raise TwoDays if the text fits two dates up to today. A future date is returned if no other fits.
    """
    locales = [Locale.parse(locale, sep="-")]
    if language is not ENGLISH and not language.locale.startswith(locales[0].language):
        locales.append(Locale.parse(language.locale))
    days = sorted(_readings(_plain(text), today, language, locales)) if len(text) <= MAX_CHARACTERS else []
    if not days:
        text = msg(
            "I can't read that as a date. Try `{example}`, `24 Dec` or `yesterday`.", example=today - DAY
        )
        raise Refusal(text)
    if len(past := [day for day in days if day <= today]) > 1:
        raise TwoDays(past)
    return days[0]


def _plain(text: str) -> str:
    """Small letters without accents, and plain digits."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def _words(text: str) -> list[str]:
    fillers = _plain(_FILLERS).split()
    return [word for word in re.findall(r"[^\W\d_]+", _plain(text)) if word not in fillers]


def _readings(text: str, today: date, language: Language, locales: list[Locale]) -> set[date]:
    words, numbers = _words(text), re.findall("[0-9]+", text)
    for name, days in _DAYS_AGO.items():
        if not numbers and words in (_words(name), _words(language.say(name))):
            return {today - days * DAY}
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    spoken = [*locales, Locale(ENGLISH.locale)]
    weekdays = _weekday_words(spoken)
    if len(numbers) < 3 and (named := [word for word in words if _months(word, spoken)]):
        # The Spanish "mar" is Tuesday and March, and the weekday comes first.
        words.remove(named[-1])
        day_first = sorted(numbers, key=lambda number: len(number) == 4)
        found = {_day(today, "mdy", [str(month), *day_first]) for month in _months(named[-1], spoken)}
    else:
        found = _in_figures(text, numbers, today, locales)
    return {day for day in found if day} if weekdays.issuperset(words) else set()


def _in_figures(text: str, numbers: list[str], today: date, locales: list[Locale]) -> set[date | None]:
    """In the locale's order. Where that gives no date, day and month may be either way round."""
    if numbers and len(numbers[0]) == 4:
        return {_day(today, "ymd", numbers) if len(numbers) == 3 else None}
    usual = {_day(today, order, numbers) for locale in locales for order in _orders(locale, text)} - {None}
    return usual or {_day(today, order, numbers) for order in ("dmy", "mdy")}


def _orders(locale: Locale, text: str) -> list[str]:
    order = "".join(dict.fromkeys(re.findall("[dmy]", get_date_format("short", locale).pattern.lower())))
    # en-US is Discord's default, and Americans don't write dates with dots, so 3.4 may be day first.
    return [order, "dmy"] if order == "mdy" and re.search(r"[0-9]\.\s*[0-9]", text) else [order]


def _months(word: str, locales: list[Locale]) -> set[int]:
    """Those whose name starts with the word, in any of its forms."""
    return {
        number
        for locale in locales
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
        if len(word) >= 3 and _plain(name).startswith(word)
    }


def _weekday_words(locales: list[Locale]) -> set[str]:
    names = (get_day_names(width, locale=each) for each in locales for width in ("wide", "abbreviated"))
    return {word for week in names for name in week.values() for word in _words(name)}


def _day(today: date, order: str, numbers: list[str]) -> date | None:
    """The date whose parts are in this order, such as "dmy". Two numbers leave out the year."""
    if len(numbers) not in (2, 3):
        return None
    parts = dict(zip(order if len(numbers) == 3 else order.replace("y", ""), map(int, numbers), strict=True))
    years = [parts["y"]] if "y" in parts else range(today.year, today.year - _LONGEST_LEAP - 1, -1)
    for year in years:
        with suppress(ValueError, OverflowError):
            day = date(year + 2000 if 0 < year < 100 else year, parts["m"], parts["d"])
            if "y" in parts or day <= today:
                return day
    return None
