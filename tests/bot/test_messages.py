"""No word that a player sees is beyond a translator's reach. tests/discord does the same for Discord."""

import ast
import contextlib
import pickle
import random
import sys
from datetime import date
from pathlib import Path

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from PIL import ImageDraw

import bot.discord.client  # noqa: F401  (with it, every kind of Refusal)
from bot import languages
from bot.terminal.commands import LOCAL_PLAYER, Commands
from bot.terminal.screen import Screen
from patience.advice.choices import resolve
from patience.advice.hints import suggest
from patience.cards import card_code
from patience.errors import Refusal
from patience.games import GAMES
from patience.lessons import lessons
from patience.messages import ENGLISH, msg, plural
from patience.state import DEAL, Status
from patience.text.notation import parse_moves
from render import sprites
from render.board import render_board
from render.scene import Deck, Scene
from render.stats import RateRow, render_stats
from render.text import board_text
from scripts import catalogues
from tests.support.clock import Clock
from tests.support.pseudo import PSEUDO, english_in
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, ranked, running_service, set_daily

ROOT = Path(__file__).parents[2]
FOR_HOSTS = ("bot/cli/", "bot/preview/")


@pytest.fixture(scope="module")
def calls_of():
    calls = [
        (f"{path.relative_to(ROOT).as_posix()}:{node.lineno}", node)
        for package in catalogues.PACKAGES
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    ]
    return lambda *names: [(place, call) for place, call in calls if call.func.id in names]


def test_every_message_and_every_sentence_of_a_lesson_is_extracted(calls_of):
    template = catalogues.template()
    for place, call in calls_of(*catalogues.KEYWORDS):
        first, second, *_ = (getattr(argument, "value", None) for argument in [*call.args, None])
        key = (second, first) if call.func.id == "msg_in" else (first,)
        assert place.startswith("patience/lessons/__init__") or (key[0] and template.get(*key)), place
    for lesson in lessons().values():
        assert all(template.get(text) for exercise in lesson.exercises for text in exercise.sentences)


def with_subclasses(kind):
    return [kind, *(each for child in kind.__subclasses__() for each in with_subclasses(child))]


def test_no_refusal_is_written_as_plain_text(calls_of):
    refusals = calls_of(*(kind.__name__ for kind in with_subclasses(Refusal)))
    plain = [
        place
        for place, call in refusals
        if any(isinstance(argument, ast.Constant | ast.JoinedStr) for argument in call.args)
    ]
    assert any(place.startswith(FOR_HOSTS) for place in plain), "the search no longer finds plain text"
    assert [place for place in plain if not place.startswith(FOR_HOSTS)] == []


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_games_help_board_hints_and_refusals_are_translated(game):
    rng, state = random.Random(1), game.numbered(1)
    texts = {game.title, game.rules, game.advice, game.scoring, *dict(game.examples).values()}
    words = [*game.names, *map(card_code, game.deck[::3]), "deal", "2", "99", "?!"]
    for _ in range(25):
        if not (moves := game.moves(view := state.view)):
            break
        texts |= {board_text(Scene(game, view)), *(game.describe(view, move) for move in moves)}
        texts |= {game.reason(view, move) or "" for move in moves}
        for _ in range(20):
            try:
                for request in parse_moves(game, " ".join(rng.choices(words, k=rng.randint(1, 3)))):
                    resolve(game, view, request)
            except Refusal as refusal:
                texts.add(refusal.text)
        state = game.apply(state, rng.choice(moves))
    texts |= {hint.reason for hint in suggest(game, game.numbered(1).view)}
    assert [text for text in texts if english_in(PSEUDO.say(text))] == []


def test_every_word_in_a_picture_is_translated(monkeypatch):
    written, write = set(), ImageDraw.ImageDraw.text

    def noting(draw, point, text, *rest, **keywords):
        written.add(text)
        write(draw, point, text, *rest, **keywords)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", noting)
    for lettered in (sprites.words, sprites.counter, sprites.win, sprites.loss):
        lettered.cache_clear()
    for game in GAMES.values():
        render_board(Scene(game, game.numbered(1).view, language=PSEUDO), Deck.CLASSIC)
    game = GAMES["spider1"]
    move = game.moves(view := game.numbered(1).view)[0]
    endings = [{"status": Status.WON}, {"status": Status.LOST}]
    for looks in (*endings, {"hint": DEAL}, {"hint": move}, {"hint": move, "mistake": DEAL}):
        render_board(Scene(game, view, language=PSEUDO, **looks), Deck.CLASSIC)
    for rates in ([], [RateRow(game.title, 1, 2, 0.5, 0.5)]):
        render_stats(rates, {}, date(2026, 12, 25), PSEUDO)
    assert PSEUDO.say(msg("You won!")) in written
    assert english_in(" ".join(written)) == []


async def test_the_terminal_game_is_translated_on_a_real_terminal(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(languages.languages(), "ru", PSEUDO)
    for name, value in {"LC_MESSAGES": "ru_RU.UTF-8", "NO_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    screen = Screen(None)
    async with running_service("sqlite", tmp_path, Clock()) as service:
        commands = Commands(service, screen)

        async def enter(*lines):
            for line in lines:
                try:
                    await commands.answer(line)
                except Refusal as refusal:
                    screen.refuse(refusal.text)

        await commands.begin(None)
        await enter("help", "stats", "?!", "deal", "hint", "undo 2", "redo", "restart", "new", "no", "finish")
        await enter("board 2", "undo x", "settings", "new winnable=x", "daily yesterday", "resign", "review")
        for position, move in ((ONE_FROM_WINNING, "1 2"), (ONE_FROM_LOSING, "10 9")):
            await ranked(service, LOCAL_PLAYER, position)
            await enter(move, "stats", "review")
        await set_daily(service)
        await enter("daily", "1 2", "resume", "forget", "yes")
    shown = "".join(capsys.readouterr())
    assert PSEUDO.say(msg("Your games and results are deleted.")) in shown
    assert english_in(shown) == []


def test_a_catalogue_is_found_by_its_locale_and_travels_by_name(tmp_path, monkeypatch):
    catalogue = Catalog("es")
    catalogue.add(("{n} move", "{n} moves"), ("{n} jugada", *["{n} jugadas"] * (catalogue.num_plurals - 1)))
    (folder := tmp_path / "es" / "LC_MESSAGES").mkdir(parents=True)
    with (folder / "spiderbot.mo").open("wb") as file:
        write_mo(file, catalogue)
    monkeypatch.setattr(languages, "CATALOGUES", tmp_path)
    with contextlib.ExitStack() as stack:
        stack.callback(languages.languages.cache_clear)
        languages.languages.cache_clear()
        (spanish,) = {languages.language_for(locale) for locale in ("es-ES", "es-419", "es_MX.UTF-8")}
        assert spanish.say(plural("{n} move", "{n} moves", 12_000)) == "12.000 jugadas"
        assert pickle.loads(sent := pickle.dumps(spanish)) is spanish and len(sent) < 100
        assert {languages.language_for(locale) for locale in ("ja", "en-GB", "C", None)} == {ENGLISH}
