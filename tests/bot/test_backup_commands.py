"""`spiderbot backup`, `restore` and `copy-db`, as a host types them."""

import asyncio
import os
import pty
import sys

import pytest
import yarl
from aiohttp.test_utils import unused_port
from typer.testing import CliRunner

from bot.cli import app
from tests.data.command_line import spiderbot
from tests.data.stores import dump, empty, filled, on_both_engines, sample_at, sql
from tests.loopback.fake_discord import FakeDiscord
from tests.support.process import ROOT, BotProcess

MANY_ROWS = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300000)
INSERT INTO spent_attempts SELECT i, 'mark' FROM n
"""


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """Run a command in this process, on the sample."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///spiderbot.db")
    sample_at(tmp_path / "spiderbot.db")
    return lambda *arguments: CliRunner().invoke(app, arguments)


@pytest.mark.slow
@on_both_engines
async def test_a_backup_of_the_running_bot_brings_back_the_board_of_that_moment(engine, tmp_path):
    async def board_after(command):
        return (await (await fake.slash(command)).wait()).message["attachments"][0]["description"]

    async with (
        empty(engine, tmp_path) as url,
        FakeDiscord() as fake,
        BotProcess(fake, tmp_path, DATABASE_URL=url) as bot,
    ):
        await board_after("new")
        then = await board_after("deal")
        assert (await spiderbot(tmp_path, "backup", "b.db", DATABASE_URL=url)).status == 0
        assert await board_after("deal") != then
        assert (await spiderbot(tmp_path, "restore", "b.db", DATABASE_URL=url)).refused("Stop the bot")
        await bot.kill()
        ran = await spiderbot(tmp_path, "restore", "b.db", DATABASE_URL=url)
        (kept,) = tmp_path.glob("before-restore-*.db")
        assert ran.status == 0 and kept.name in ran.output
        await bot.start()
        assert await board_after("board") == then
    assert [game.deals for game in (await dump(f"sqlite:///{kept}"))["games"]] == [2]


@pytest.mark.slow
def test_backups_name_themselves_and_discard_keeps_nothing(invoke, tmp_path):
    assert [invoke("backup", *where).exit_code for where in ((), (".",), (str(tmp_path),))] == [0, 0, 0]
    first, _, _ = tmp_path.glob("spiderbot-*.db")
    assert invoke("restore", "--discard", first.name).exit_code == 0
    assert len(list(tmp_path.iterdir())) == 4


def test_no_backup_is_written_to_a_disk_that_will_be_wiped(invoke, tmp_path, monkeypatch):
    monkeypatch.setenv("DYNO", "run.1")
    result = invoke("backup")
    assert result.exit_code == 2 and "Heroku would wipe" in result.output
    assert [file.name for file in tmp_path.iterdir()] == ["spiderbot.db"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("backup spiderbot.db", "already exists"),
        ("backup nowhere/", "Create it first"),
        ("backup nowhere/b.db", "Create it first"),
        ("backup " + "n" * 300, "too long"),
        ("backup postgres://u:hunter2@127.0.0.1:PORT/db", "copy-db"),
        ("restore .", "no file"),
        ("restore postgres://u:hunter2@127.0.0.1:PORT/db", "copy-db"),
        ("copy-db spiderbot.db nowhere/new.db", "Nothing was copied"),
        ("copy-db spiderbot.db postgres://u:hunter2@127.0.0.1:PORT/db", "Nothing was copied"),
        ("copy-db postgres://u@127.0.0.1:PORT/db?password=hunter2 new.db", "Nothing was copied"),
        ("copy-db spiderbot.db postgres://u:x@hunter2@127.0.0.1:PORT/db", "%40"),
        ("copy-db spiderbot.db postgres://u:x@hunter2?y@127.0.0.1:PORT/db", "%40"),
        ("copy-db my games.db postgres://u:hunter2@127.0.0.1:PORT/db", "only FROM and TO"),
        ("copy-db spiderbot.db postgres:/u:hunter2@127.0.0.1:PORT/db", "TO must look like"),
        ("copy-db u:hunter2@127.0.0.1:PORT/db new.db", "FROM must look like"),
    ],
)
def test_a_mistake_gets_one_line_with_no_password_and_leaves_no_file(invoke, tmp_path, arguments, said):
    result = invoke(*arguments.replace("PORT", str(unused_port())).split())
    (line,) = result.output.splitlines()
    assert result.exit_code == 2 and said in line and "hunter2" not in line
    assert [file.name for file in tmp_path.iterdir()] == ["spiderbot.db"]


@pytest.mark.slow
async def test_copy_db_waits_for_the_bot_to_stop_then_moves_to_postgres_and_lists_every_table(tmp_path):
    async with filled("sqlite", tmp_path) as old, empty("postgres", tmp_path) as new:
        password = yarl.URL(new).password or "hunter2"
        command = "copy-db", old, yarl.URL(new).with_password(password)
        async with FakeDiscord() as fake, BotProcess(fake, tmp_path):
            assert (await spiderbot(tmp_path, *command)).refused("Stop the bot")
        ran = await spiderbot(tmp_path, *command)
        rows = await dump(new)
        assert rows["games"] == (await dump(old))["games"]
    counted = {line.split()[0]: int(line.split()[1]) for line in ran.output.splitlines() if "match" in line}
    assert counted == {name: len(table) for name, table in rows.items()}
    assert ran.status == 0 and password not in ran.output


@pytest.mark.slow
async def test_a_terminal_shows_progress_and_a_stopped_copy_leaves_nothing(tmp_path):
    def progress_is_shown():
        shown = b""
        while b"Copying" not in shown:
            shown += os.read(screen, 4096)

    screen, terminal = pty.openpty()
    async with filled("sqlite", tmp_path) as url:
        await sql(url, MANY_ROWS)
    command = (sys.executable, "-m", "bot", "copy-db", url, tmp_path / "new.db")
    environment = {"TERM": "xterm", "COLUMNS": "100"}
    process = await asyncio.create_subprocess_exec(*command, stderr=terminal, cwd=ROOT, env=environment)
    os.close(terminal)
    await asyncio.to_thread(progress_is_shown)
    process.terminate()
    assert await process.wait() == 130
    os.close(screen)
    assert [file.name for file in tmp_path.iterdir()] == ["spiderbot.db"]
