"""A race's start, as people type it in each language."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date, format_time, format_timedelta

from bot.features.races.start_times import read_start
from bot.languages import language_for
from patience.errors import Refusal

ZONE = "Europe/Berlin"
NOW = datetime(2026, 3, 11, 13, tzinfo=ZoneInfo(ZONE)).astimezone(UTC)  # a Wednesday
LOCALES = ("en-US", "en-GB", "de", "es-ES", "fr", "pt-BR", "ru")

TYPED = {
    "en-US": {
        "03-14 18:00": "saturday 18:00|Sat 6pm|6 p.m. on Saturday|next saturday at 18|sat 18|3/14 6:00 PM"
        "|March 14th at 6pm|2026-03-14 18:00|2026-03-14T18:00|Saturday, 14 March 18:00|saturday 17:00 UTC"
        "|<t:1773507600:F>|saturday 6 in the evening|sat 1800|14 mar at 18|sat @ 6pm",
        "03-11 18:30": "18:30|6.30pm|tonight at 6:30|wed 18.30|in 5h30|in 5 hrs and 30 mins",
        "03-11 14:00": "in an hour|1h|+60m|in 60 minutes|1 hour from now",
        "03-12 12:00": "noon|12pm|tomorrow noon|12:00|thurs 12",
        "03-12 00:00": "tomorrow|midnight|12am|today 24:00",
        "03-18 09:00": "wednesday 9am",
        "03-18 18:00": "next wednesday 18:00",
        "04-03 10:00": "4/3 10am",
    },
    "en-GB": {"04-03 10:00": "3/4 10am|3 April, 10 o'clock"},
    "de": {
        "03-14 18:00": "Samstag 18:00|am Samstag um 18 Uhr|Sa. 18.00 Uhr|14.3. 18:00|14. März um 18 Uhr"
        "|Samstag um 6 Uhr abends|saturday 6pm|Sa 18h",
        "03-12 12:00": "morgen 12 Uhr|12 am Donnerstag|morgen mittags",
        "03-13 13:00": "in 2 Tagen|übermorgen 13:00",
    },
    "es-ES": {
        "03-14 18:00": "el sábado a las 18:00|sabado a las 6 de la tarde|14 de marzo a las 18|14/3 18h",
        "03-12 09:00": "mañana a las 9 de la mañana|mañana 9:00",
        "03-17 18:00": "martes 18:00|mar 18:00",
    },
    "fr": {"03-14 18:00": "samedi 18h|samedi à 18h00|le 14 mars à 18 h", "03-11 15:00": "dans 2h|15h"},
    "pt-BR": {"03-13 18:00": "sexta-feira às 18h|na sexta 18:00|13/03 às 18h", "03-12 20:30": "amanhã 20h30"},
    "ru": {
        "03-14 18:00": "в субботу в 18:00|сб 18:00|14 марта в 18 часов|суббота в 6 вечера|14.03 18:00",
        "03-11 14:00": "через час|через 60 минут",
        "03-18 13:00": "через неделю",
    },
}


def read(text, locale="en-US", now=NOW, zone=ZONE):
    return read_start(text, now, zone, language_for(locale), locale).astimezone(ZoneInfo(zone))


@pytest.mark.parametrize("locale", TYPED)
def test_times_as_people_type_them(locale):
    def tried(text):
        try:
            return f"{read(text, locale):%Y-%m-%d %H:%M}"
        except Refusal as refusal:
            return refusal.text

    meant = {text: f"2026-{time}" for time, texts in TYPED[locale].items() for text in texts.split("|")}
    assert {text: tried(text) for text in meant if tried(text) != meant[text]} == {}


@pytest.mark.parametrize("locale", LOCALES)
def test_what_a_locale_writes_is_read_back(locale):
    babel, rng = locale.replace("-", "_"), random.Random(locale)
    for _ in range(8):
        now = NOW + timedelta(days=rng.randrange(365))
        start = (now + timedelta(days=1, minutes=rng.randrange(29 * 24 * 60))).astimezone(ZoneInfo(ZONE))
        for width in ("short", "long", "full"):
            text = f"{format_date(start, width, babel)} {format_time(start.time(), 'short', locale=babel)}"
            assert read(text, locale, now) == start, text
        wait = timedelta(**{rng.choice(["minutes", "hours", "days"]): rng.randint(1, 5)})
        text = format_timedelta(wait, add_direction=True, locale=babel)
        assert read(text, locale, now).astimezone(UTC) == now + wait, text


def test_the_hour_is_the_zones_across_a_change_of_the_clocks_and_the_date_line():
    friday = datetime(2026, 3, 27, 12, tzinfo=UTC)
    assert read("sunday 18:00", now=friday).astimezone(UTC).hour == 16
    assert f"{read('sunday 2:30', now=friday):%H:%M}" == "03:30"
    assert read("tomorrow", now=friday, zone="Pacific/Kiritimati").day == 29
    assert read("tomorrow", now=friday, zone="Pacific/Pago_Pago").day == 28
    assert read("2 Jan", now=datetime(2026, 12, 31, tzinfo=UTC)).year == 2027


def test_what_is_past_or_unclear_is_refused_and_never_guessed():
    for text in ("yesterday 18:00", "today 9:00", "1 March", "2020-01-01"):
        with pytest.raises(Refusal, match="has passed"):
            read(text)
    unclear = (
        "|soon|25:00|saturday 18:75|sat 18:00 EST|saturday evening|30 Feb|sat sun|tomorrow 5 May|in 2 moons"
    )
    for text in (*unclear.split("|"), "<t:99999999999999>", "sat " * 99):
        with pytest.raises(Refusal, match="can't read"):
            read(text)


def test_any_text_is_read_or_refused():
    rng = random.Random(1)
    for locale, typed in TYPED.items():
        words = [
            *" ".join(typed.values()).replace("|", " ").split(),
            "0",
            "9999",
            "0001-01-01",
            "9999-12-31",
            "²",
        ]
        for _ in range(40):
            try:
                start = read(" ".join(rng.sample(words, rng.randint(1, 4))), locale)
            except Refusal:
                continue
            assert start >= NOW - timedelta(minutes=1)
