"""In every language the keypad fits a phone, and a picture's words are whole and apart."""

import string
from datetime import date, timedelta
from itertools import combinations

import pytest
from PIL import ImageDraw

from bot.core.controls import Button
from bot.core.questions import asking
from bot.core.taps import Action
from bot.discord.board.widths import ROW, fits, width
from bot.discord.replies.reply import MAX_ALT_TEXT
from bot.features.rankings.words import RANKINGS
from bot.languages import languages
from patience.advice.grades import Grade, Report
from patience.games import GAMES
from patience.messages import msg, plural
from patience.state import DEAL, Status
from render import sprites, status_bar
from render.board import draw_board
from render.chances import render_chances
from render.podium import Winner, _in_font, render_podium
from render.scene import Deck, Scene
from render.stats import RateRow, render_stats
from render.text import board_text
from scripts import catalogues
from tests.support.keypads import board_at, explore
from tests.support.playing import sample

QUESTIONS = (Action.RESIGN, Action.HINT, Action.FINISH)
every_language = pytest.mark.parametrize("language", languages().values(), ids=languages())


@every_language
def test_no_row_of_buttons_wraps_and_no_game_needs_a_sixth(language):
    puzzle_row = (msg("Undo"), msg("Restart"), msg("Solution"))
    too_wide = {puzzle_row} if width(map(language.say, puzzle_row)) > ROW else set()
    for game in GAMES.values():
        boards = [board_at(game, state) for state in sample(game)[::12]]
        boards.append(board_at(game, game.numbered(1), first=True))
        boards += [asking(board_at(game, game.numbered(1)), action) for action in QUESTIONS]
        for board in boards:
            for screen in explore(board, language)[0]:
                assert len(screen.rows) <= 5
                rows = (row for row in screen.rows if isinstance(row[0], Button))
                too_wide |= {tuple(button.label for button in row) for row in rows if not fits(row, language)}
    assert not [[*map(language.say, row)] for row in too_wide]


@every_language
def test_every_board_fits_an_alt_text(language):
    for game in GAMES.values():
        for state in sample(game)[::4]:
            text = language.say(board_text(Scene(game, state.view, score=-99999, moves=99999)))
            assert len(text) <= MAX_ALT_TEXT
            numbered = [
                line for line in board_text(Scene(game, state.view)).splitlines() if line[0].isdigit()
            ]
            assert all(f"\n{line.partition(' ')[0]} " in text for line in numbered)


@pytest.mark.parametrize("locale", catalogues.locales())
def test_the_font_has_every_letter_of_the_language(locale):
    texts = (text for each in catalogues.read(locale) for text in catalogues.forms(each.string))
    assert [letter for letter in set("".join(texts)) if letter.isalpha() and not _in_font(letter)] == []
    assert all(map(_in_font, string.ascii_letters)) and not _in_font("蜘")


@pytest.fixture
def written(monkeypatch):
    """Each piece of text that is drawn, with its sheet and its box there."""
    pieces, write = [], ImageDraw.ImageDraw.text

    def noting(draw, point, text, colour, font, anchor):
        if text.strip():
            pieces.append((draw, text, draw.textbbox(point, text, font, anchor)))
        write(draw, point, text, colour, font, anchor)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", noting)
    for lettered in (sprites.words, sprites.counter, sprites.win, sprites.loss):
        lettered.cache_clear()
    return pieces


def faults(written):
    found = {
        f"no glyph: {text}" for _, text, _ in written if not all(map(_in_font, text.replace("\xa0", "")))
    }
    for draw, text, (left, top, right, bottom) in written:
        # A letter may overhang its advance by a faint pixel.
        if min(left, top, draw._image.size[0] - right, draw._image.size[1] - bottom) < -1:
            found.add(f"cut off: {text}")
    for (draw, text, a), (other, other_text, b) in combinations(written, 2):
        if draw is other and a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
            found.add(f"overlap: {text} / {other_text}")
    return sorted(found)


@every_language
def test_a_boards_words_are_whole(language, written, monkeypatch):
    bars, write = [], status_bar._write
    monkeypatch.setattr(status_bar, "_write", lambda *given: bars.append(given[2]) or write(*given))
    for game in GAMES.values():
        move = game.moves(view := game.numbered(1).view)[0]
        scenes = [{}, {"hint": move, "mistake": move}]
        if game.key == "spider4":
            scenes += [{"hint": DEAL}, {"hint": move}, {"status": Status.WON}, {"status": Status.LOST}]
        for looks in scenes:
            draw_board(Scene(game, view, score=1200, moves=200, language=language, **looks), Deck.CLASSIC)
            assert all(bars), f"no room for the caption: {game.key} {looks}"
    assert bars and written and faults(written) == []


@every_language
def test_a_charts_words_are_whole(language, written):
    today = date(2026, 10, 4)
    days = {today - timedelta(days=ago): ago % 2 == 0 for ago in range(30)}
    rates = [RateRow(game.title, 100, 250, 1.0, 1.0) for game in GAMES.values()]
    months = [date(2026, month, 1) for month in (2, 9, 11)]
    render_stats(rates, days, today, language, {today - timedelta(days=31): True}, months, [50, 90])
    render_stats([], {}, today, language)
    render_chances(Report((Grade(DEAL, 0.5, DEAL),), (), 90, 0.5), language)
    figure = plural("{n} day (best {best})", "{n} days (best {best})", 125, best=365)
    names = ("Łukasz Çağrı Müller-Lüdenscheidt", "Ёжик 🕷", "蜘蛛")
    winners = [Winner(place, name, figure) for place, name in enumerate(names, 1)]
    render_podium(max(RANKINGS.values(), key=lambda title: len(language.say(title))), winners, language)
    assert faults(written) == []
    assert "Ёжик" in {text for _, text, _ in written}
