"""A loopback Discord, and the bot on it. Whatever goes wrong unasked fails the test."""

import json
import logging
import sys
from contextlib import asynccontextmanager
from functools import cache

import pytest
from discord.app_commands import Command
from structlog.testing import capture_logs

from bot.discord.replies import responder
from bot.discord.replies.reply import Reply
from bot.languages import languages
from bot.preview.standin.protocol import LOADING
from bot.workers import board_jobs
from tests.loopback import openapi
from tests.loopback.fake_discord import FakeDiscord
from tests.support import board_words
from tests.support.discord_limits import too_long_in_translation
from tests.support.in_process import Bot
from tests.support.pseudo import PSEUDO, english_in, words_of


class Trouble(logging.Handler):
    """Discord's refusals, and what is logged as a warning or worse. A test takes what it expects."""

    def __init__(self, fake, logs):
        super().__init__(logging.WARNING)
        self._fake, self.logs = fake, logs

    def emit(self, record):
        self.logs.append({"event": record.getMessage(), "log_level": "warning"})

    def take(self):
        found = [code for _, _, code in self._fake.errors]
        bad = [entry for entry in self.logs if entry["log_level"] not in ("debug", "info")]
        found += [f"{e['event']}: {e['exc_info']!r}" if "exc_info" in e else e["event"] for e in bad]
        self._fake.errors.clear()
        self.logs.clear()
        return found


@pytest.fixture(scope="module")
def _bodies_are_validated():
    """Without the description a file's tests still run, and the check that they lack shows as a skip."""
    yield openapi.SPEC.exists()
    if not openapi.SPEC.exists():
        pytest.skip("request bodies weren't validated: Discord's OpenAPI description is absent")


@pytest.fixture(scope="session", autouse=True)
def _commands_are_translated_once():
    """Each login would translate some 6,000 descriptions, with the same result for the same languages."""
    translate, known = Command.get_translated_payload, {}

    async def remembered(command, tree, translator):
        key = json.dumps(command.to_dict(tree)), type(translator), *languages().values()
        if key not in known:
            known[key] = json.dumps(await translate(command, tree, translator))
        return json.loads(known[key])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Command, "get_translated_payload", remembered)
        yield


@pytest.fixture(scope="session", autouse=True)
def _sprites_are_warmed_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(board_jobs, "warm_up", cache(board_jobs.warm_up))
        yield


@pytest.fixture
def replies_made(monkeypatch):
    """Each Reply that the bot's own code makes, with the place where it does."""
    made, initialise = [], Reply.__init__

    def noting(reply, *arguments, **keywords):
        initialise(reply, *arguments, **keywords)
        caller = sys._getframe(1)
        if caller.f_globals["__name__"].startswith("bot."):
            made.append((f"{caller.f_globals['__name__']}:{caller.f_lineno}", reply))

    monkeypatch.setattr(Reply, "__init__", noting)
    return made


def untranslatable(replies, fake):
    """The words that would stay English in another language. Names, and what was typed, may."""
    payloads = [interaction.payload for interaction in fake.interactions.values()]
    names = [payload.get("member", payload)["user"] for payload in payloads]
    values = [option.get("value") for payload in payloads for option in payload["data"].get("options", ())]
    allowed = " ".join(
        map(
            str,
            [
                *values,
                *fake.names.values(),
                *(user[key] for user in names for key in ("username", "global_name")),
            ],
        )
    )
    said = {(place, PSEUDO.say(text)) for place, reply in replies for text in words_of(reply)}
    return {f"{place}: {words}" for place, text in said if (words := english_in(text, allowed))}


@pytest.fixture
def watched(_bodies_are_validated, replies_made):
    """Opens a loopback Discord with its `Trouble`, in whichever event loop the test runs."""

    @asynccontextmanager
    async def open_():
        async with FakeDiscord(ack_deadline=60) as fake:
            with capture_logs() as logs:
                trouble = Trouble(fake, logs)
                logging.getLogger().addHandler(trouble)
                try:
                    yield fake, trouble
                finally:
                    logging.getLogger().removeHandler(trouble)
            assert trouble.take() == []
            assert not untranslatable(replies_made, fake), (
                "make these whole messages: see patience/messages.py"
            )
            assert not [fault for _, reply in replies_made for fault in board_words.faults(reply)]
            assert not too_long_in_translation(reply for _, reply in replies_made)
            if _bodies_are_validated:
                assert fake.invalid_requests() == []
            assert not [m for m in fake.messages.values() if m["flags"] & LOADING or m["content"] == "…"]

    return open_


@pytest.fixture
async def _world(watched):
    async with watched() as world:
        yield world


@pytest.fixture
def fake(_world):
    return _world[0]


@pytest.fixture
def trouble(_world):
    return _world[1]


@pytest.fixture
def unhurried(monkeypatch):
    """A late answer is private, so on a busy machine the timer would decide who sees a board."""
    monkeypatch.setattr(responder, "DEFER_AFTER_SECONDS", 50)


@pytest.fixture
async def bot(fake, tmp_path, unhurried):
    async with Bot(fake, tmp_path) as bot:
        yield bot


@pytest.fixture
def ann(bot):
    return bot.player(1)


@pytest.fixture
def bob(bot):
    return bot.player(2)
