"""A language's own words in typed moves, and the terminal game on a real terminal and piped."""

import os
import pty
import random
import subprocess
import sys
from contextlib import suppress

import pytest

from bot.languages import language_for, languages
from patience.errors import Unparsable
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.places import Kind
from patience.state import DEAL
from patience.text.notation import Request, parse_moves
from patience.text.spoken import in_english
from tests.support.playing import Board, cases, every_game, sample
from tests.support.process import ROOT


@pytest.mark.parametrize(
    ("locale", "key", "typed", "english"),
    [
        ("pt_BR", "spider1", "da 3 para 7, comprar", "3 7, deal"),
        ("es", "spider1", "De 3 a 7, repartir", "3 7, deal"),
        ("fr", "spider1", "de 3 à 7; 7 vers 1 2; Piocher", "3 7, 7 1 2, deal"),
        ("fr", "spider1", "3 a\u0300 7", "3 7"),
        ("de", "spider1", "von 3 nach 7, GEBEN", "3 7, deal"),
        ("de", "klondike1", "7h auf 8s", "7h 8s"),
        ("ru", "spider1", "с 3 на 7, Сдать", "3 7, deal"),
        ("ru", "spider1", "from 3 to 7, deal", "3 7, deal"),
        ("es", "freecell", "3 a", "3 a"),
        ("es", "freecell", "3 a 1", "3 1"),
        ("es", "freecell", "a 3", "a 3"),
        ("es", "freecell", "3 a a, a a 4", "3 a, a 4"),
        ("es", "freecell", "de a a f", "a f"),
        ("es", "freecell", "3 a, 4 b", "3 a, 4 b"),
        ("pt_BR", "freecell", "3a 4b a5", "3a 4b a5"),
        ("es", "tripeaks", "k a 2", "k a 2"),
        ("fr", "tripeaks", "2 a k, tirer", "2 a k, deal"),
        ("es", "pyramid", "q a, robar", "q a, deal"),
        ("de", "tripeaks", "10 B D K Ass", "10 j q k a"),
        ("fr", "tripeaks", "V D R", "j q k"),
        ("pt_BR", "tripeaks", "valete, D, rei, ás", "j, q, k, a"),
        ("es", "tripeaks", "Jota Reina Rey", "j q k"),
        ("ru", "tripeaks", "10 В Д К Т 2", "10 j q k a 2"),
        ("de", "pyramid", "D+A", "q a"),
        ("de", "pyramid", "Bube und 2", "j 2"),
        ("fr", "pyramid", "as", "as"),
        ("fr", "pyramid", "pioche avec défausse, pioche", "s w, deal"),
        ("de", "spider4", "D♥ auf K♠", "qh ks"),
        ("de", "spider4", "Dh Ks", "qh ks"),
        ("de", "spider4", "Herz Dame auf Pik-König", "qh ks"),
        ("de", "spider4", "Karo 10 nach Spalte 4", "10d 4"),
        ("fr", "spider4", "as de cœur sur 2 de trèfle", "ah 2c"),
        ("ru", "spider4", "Т♠ на 2ч, дама пик", "as 2h, qs"),
        ("ru", "spider4", "7С 8Н", "7c 8h"),
        ("uk", "spider4", "А♠ К♥", "as kh"),
        ("el", "spider4", "Α♠ Κ♥", "as kh"),
        ("en", "spider4", "Queen of hearts to column 3", "qh 3"),
        ("de", "klondike1", "von der Ablage zum Zielstapel", "w f"),
        ("fr", "klondike1", "de la défausse à la colonne 3", "w 3"),
        ("pt_BR", "klondike1", "da coluna 3 para a fundação", "3 f"),
        ("es", "klondike1", "del descarte a la base", "w f"),
        ("ru", "klondike1", "из сброса в 3, из столбца 3 в дом", "w 3, 3 f"),
        ("ru", "golf", "3 в сброс", "3 w"),
        ("de", "freecell", "d 3, 3 b, dh, D♥ 4", "d 3, 3 b, dh, qh 4"),
        ("de", "freecell", "Zelle d nach 3, 3 in Zelle", "d 3, 3 cell"),
        ("es", "freecell", "3 a la celda a", "3 a"),
        ("ru", "freecell", "3 С, с на 4, с 3 на А, В 5", "3 c, c 4, 3 a, b 5"),
        ("ru", "freecell", "3А 4В А5", "3a 4b a5"),
        ("pt_BR", "freecell", "da 34 56", "da 34 56"),
        ("de", "spider1", "3 nach 7. Geben.", "3 7, deal"),
    ],
)
def test_a_typed_move_takes_the_languages_words(locale, key, typed, english):
    game = GAMES[key]
    assert parse_moves(game, in_english(game, typed, language_for(locale))) == parse_moves(game, english)


@pytest.mark.parametrize("case", cases("typed.json"), ids=lambda case: case["name"])
def test_a_recorded_case_does_what_its_plain_spelling_does(case):
    board, language = Board.of(case["file"]), language_for(case["locale"])
    typed, plain = (in_english(board.game, case[name], language) for name in ("typed", "same_as"))
    assert board.meaning(typed) == board.meaning(plain) != DEAL


@pytest.mark.parametrize("locale", ["de", "fr", "pt_BR"])
@every_game
def test_the_queens_letter_never_deals(game, locale):
    with suppress(Unparsable):
        assert parse_moves(game, in_english(game, "D", language_for(locale))) != [Request()]


@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_a_pile_can_be_typed_as_the_board_names_it(language):
    for key, kind in (("pyramid", Kind.WASTE), ("klondike1", Kind.FOUNDATION), ("freecell", Kind.CELL)):
        game = GAMES[key]
        pile, source = game.piles_of(kind)[1 if kind is Kind.CELL else 0], game.places[0]
        first = source.name if kind is Kind.WASTE else language.say(source.title)
        typed = f"{first} {language.say(game.places[pile].title)}"
        (request,) = parse_moves(game, in_english(game, typed, language))
        assert (request.source.piles, request.target.piles[0]) == ((0,), pile), typed


@every_game
def test_what_is_typed_in_english_means_the_same_in_every_language(game):
    typed = {game.move_text(move) for state in sample(game)[::4] for move in game.moves(state.view)}
    # The one exception: a count is needless for a cell, so `3 a 1` is read as "3 to 1".
    for text in {*(text.replace(" a 1", " a") for text in typed), *dict(game.examples)}:
        for language in languages().values():
            assert parse_moves(game, in_english(game, text, language)) == parse_moves(game, text), text


@every_game
def test_any_text_is_read_or_refused_and_plain_notation_keeps_its_meaning(game):
    dice, read = random.Random(game.key), 0
    words = [
        *game.names,
        *"0123456789ajqkdвкс♥,;.-",
        "10",
        "7h",
        "as",
        "to",
        "on",
        "from",
        "deal",
        "move",
        "dame",
    ]
    for _ in range(400):
        text = dice.choice(["", " "]).join(dice.choices(words, k=dice.randint(1, 4)))
        for language in languages().values():
            with suppress(Unparsable):
                parse_moves(game, in_english(game, text, language))
        try:
            plain = parse_moves(game, text)
        except Unparsable:
            continue
        assert parse_moves(game, in_english(game, text, ENGLISH)) == plain, text
        read += 1
    assert read > 15


def play(folder, typed, on_a_terminal, **variables):
    command = [sys.executable, "-m", "bot", "play", "--game", "spider1", "--deal", "1"]
    variables |= {"HOME": str(folder), "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "SOLVER_WORKERS": "0"}
    keyboard, terminal = pty.openpty() if on_a_terminal else (None, subprocess.PIPE)
    streams = {"stdin": terminal, "stdout": terminal, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, env=variables, **streams) as game:
        if keyboard is None:
            return game.communicate(typed.encode())[0].decode()
        os.close(terminal)
        os.write(keyboard, typed.encode())
        shown = b""
        with os.fdopen(keyboard, "rb", buffering=0) as screen, suppress(OSError):  # Linux's end of file
            while more := screen.read(4096):
                shown += more
        return shown.decode()


@pytest.mark.slow
def test_a_real_terminal_follows_the_system_and_takes_its_yes_and_no(tmp_path):
    typed = "сдать\nforget\nнет\nforget\nда\nquit\n"
    shown = play(tmp_path, typed, True, LANG="ru_RU.UTF-8", LC_CTYPE="C.UTF-8")
    for words in ("Паук, 1 масть", "осталось сдач 4", "Ничего не изменилось.", "результаты удалены."):
        assert words in shown


@pytest.mark.slow
def test_lc_all_overrules_the_other_variables(tmp_path):
    assert "Spider, 1 suit" in play(tmp_path, "quit\n", True, LC_ALL="C", LC_MESSAGES="de_DE.UTF-8")


@pytest.mark.slow
def test_a_pipe_gets_english(tmp_path):
    shown = play(tmp_path, "deal\ngeben\n", False, LANG="de_DE.UTF-8")
    assert "deals left 4" in shown and "I can't read that as a move." in shown
