from datetime import date, timedelta
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageChops

from patience.games import GAMES
from patience.messages import ENGLISH
from render.stats import RateRow, render_stats

FRIDAY = date(2026, 10, 23)
ROW = RateRow("Spider, 4 suits", 5, 31, 0.3, 0.06)


def grey(rates=(ROW,), calendar=None, today=FRIDAY):
    return Image.open(BytesIO(render_stats(rates, calendar or {}, today, ENGLISH))).convert("L")


def differences(one, other):
    return ImageChops.difference(one, other).point([0] * 60 + [255] * 196)


@pytest.mark.parametrize("count", [0, 1, 10])
def test_any_number_of_games_fits_a_phones_screen(count):
    rates = [RateRow(game.title, i, 9, None, game.people_win_rate) for i, game in enumerate(GAMES.values())]
    width, height = grey(rates[:count]).size
    assert height < 1.4 * width


@pytest.mark.parametrize(
    "change",
    [
        {"won": 0},
        {"won": 31},
        {"won": 0, "played": 0},
        {"won": 10**6, "played": 10**7},
        {"server_rate": None},
        {"server_rate": 1.0},
        {"people_rate": None},
        {"people_rate": 0.0},
    ],
)
def test_every_figure_shows_without_colour(change):
    assert differences(grey(), grey([ROW._replace(**change)])).getbbox()


def test_a_player_with_no_game_still_has_a_column_of_their_own():
    def heading(row):
        return grey([row]).crop((0, 0, 900, 70))

    assert not differences(heading(ROW), heading(ROW._replace(won=0, played=0))).getbbox()


def test_won_not_won_and_not_played_differ_without_colour():
    pictures = [grey(calendar=calendar) for calendar in ({}, {FRIDAY: True}, {FRIDAY: False})]
    assert all(differences(*pair).histogram()[255] > 200 for pair in combinations(pictures, 2))


def test_the_calendar_is_five_weeks_that_start_on_monday():
    def spot(day):
        return differences(grey(), grey(calendar={day: True})).getbbox()

    first = date(2026, 9, 21)
    monday, sunday, next_monday = (spot(first + timedelta(days)) for days in (0, 6, 7))
    assert monday[1] == sunday[1] < next_monday[1]
    assert monday[0] == next_monday[0] < sunday[0]
    assert spot(first - timedelta(1)) is None
    assert spot(FRIDAY + timedelta(1)) is None
