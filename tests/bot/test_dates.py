from datetime import date

import discord
import pytest
from babel import Locale
from babel.dates import format_date

from bot.dates import TwoDays, read_day
from bot.languages import language_for
from patience.errors import Refusal

TODAY = date(2026, 12, 25)


def read(text, locale="en-US", today=TODAY, chosen=None):
    return read_day(text, today, language_for(chosen or locale), locale)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-12-24", "2026/12/24", "20261224", " Yesterday ", "24 Dec", "dec 24", "24th of December"),
        *(
            "December 24, 2026",
            "24/12",
            "12/24",
            "24.12.26",
            "24-12-2026",
            "２４ Dec",
            "2026 Dec 24",
            "24dec",
            "Thu, 24 Dec 2026",
            "Yesterday.",
            "2026年12月24日",
        ),
    ],
)
def test_a_date_is_read_as_people_write_it(text):
    assert read(text) == date(2026, 12, 24)


@pytest.mark.parametrize(
    ("locale", "text"),
    [
        *(("de", "05.03.2026"), ("de", "5.3."), ("ru", "05.03.26"), ("fr", "5/3"), ("en-GB", "5/3")),
        *(("en-US", "3/5"), ("en-US", "03-05-2026"), ("ja", "26/3/5"), ("es-419", "05/03/2026")),
        *(("es-ES", "5 de marzo del 2026"), ("es-ES", "mar, 5 mar"), ("pt-BR", "dia 5 de março")),
        *(("ru", "5-го марта 2026 года"), ("de", "am 5. März"), ("fr", "le 5 mars"), ("it", "5 marzo")),
    ],
)
def test_the_locale_settles_the_order_and_the_words(locale, text):
    assert read(text, locale) == date(2026, 3, 5)


@pytest.mark.parametrize("locale", [locale.value for locale in discord.Locale])
def test_what_a_locale_writes_is_read_back(locale):
    written = Locale.parse(locale, sep="-")
    in_words = language_for(locale).locale.startswith(written.language)
    for day in (date(2026, month, 3) for month in range(1, 13)):
        for width in ("short", "medium", "long", "full") if in_words else ("short",):
            assert read(format_date(day, width, written), locale) == day


def test_without_a_year_it_is_the_last_such_day():
    days = [TODAY, date(2025, 12, 26), date(2026, 5, 5), date(2024, 2, 29), date(2024, 2, 29)]
    assert [read(text) for text in ("25 Dec", "26 Dec", "5/5", "29 Feb", "29/2")] == days


@pytest.mark.parametrize(
    ("text", "locale", "chosen"),
    [("11.12.2026", "en-US", None), ("11/12", "en-US", "de"), ("11/12/2026", "ja", None)],
)
def test_a_date_whose_order_the_locale_leaves_open_is_answered_with_both_days(text, locale, chosen):
    with pytest.raises(TwoDays, match=r"2026-11-12.*2026-12-11"):
        read(text, locale, chosen=chosen)


def test_a_day_to_come_is_never_offered():
    assert read("11.12.2026", today=date(2026, 11, 20)) == date(2026, 11, 12)
    assert read("11.12.2027") > TODAY


def test_a_day_to_come_in_the_locales_order_is_not_taken_for_a_past_one():
    assert read("11.12.2026", "de", today=date(2026, 11, 20)) == date(2026, 12, 11)


@pytest.mark.parametrize(
    "text",
    [
        *("", "24", "Dec", "32 Dec", "30 Feb", "29 Feb 2026", "13/13", "2026-12", "0000-01-01", "1/2/3/4"),
        *("24 Dec or so", "3 Nov Dec", "9" * 39, "1 " * 99),
    ],
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(Refusal, match="Try `2026-12-24`"):
        read(text)
