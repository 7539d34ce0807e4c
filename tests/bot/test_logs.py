"""Logs are structured, and hold no secret."""

import json
import logging
import sys

import pytest
import structlog

from bot import logs

SECRETS = ["token.abcdefgh", "pä\"ss\\wo'rd", "7"]

pytestmark = pytest.mark.usefixtures("logging_as_it_was")


@pytest.mark.parametrize("style", ["text", "json"])
def test_no_secret_gets_out_by_any_way_of_logging(style, capsys):
    logs.configure("debug", style, SECRETS)
    log = structlog.get_logger("bot.test")
    for secret in SECRETS[:2]:
        log.info(f"said {secret}")
        log.info("fields", plain=secret, nested={"in": [secret]}, error=KeyError(secret))
        logging.getLogger("asyncio").warning("a library's %r", secret)
        try:
            raise ValueError(secret)
        except ValueError as error:
            log.exception("caught")
            sys.excepthook(ValueError, error, error.__traceback__)
    log.info("POST /webhooks/1/abcdefgh/messages on postgres://user:abcdefgh@host/name")
    written = capsys.readouterr().err
    assert written.count("[secret]") == 2 * 7 + 1
    assert "abcdefgh" not in written
    assert "wo'rd" not in written
    assert written.count("Traceback") == 4


def test_json_is_one_object_a_line_and_a_short_secret_spoils_no_number(capsys):
    logs.configure("info", "json", SECRETS)
    structlog.get_logger("bot.test").warning("seed 7\nin game 1772", servers=7, shards=[7])
    entry = json.loads(capsys.readouterr().err)
    assert entry.pop("timestamp").endswith("Z")
    event = "seed [secret]\nin game 1772"
    assert entry == {"event": event, "level": "warning", "logger": "bot.test", "servers": 7, "shards": [7]}


def test_even_debug_shows_no_payload_query_or_local_variable(capsys):
    logs.configure("debug", "text", [])
    for library in ("discord.gateway", "aiosqlite", "sqlalchemy.engine"):
        logging.getLogger(library).debug("library-detail")
    hidden_card = "queen".upper()
    try:
        raise ValueError(len(hidden_card))
    except ValueError:
        structlog.get_logger("bot.test").debug("failed", exc_info=True)
    written = capsys.readouterr().err
    assert "ValueError: 5" in written
    assert "library-detail" not in written
    assert hidden_card not in written
