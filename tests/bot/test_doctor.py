"""`spiderbot doctor` finds each fault, says how to mend it, and changes nothing."""

import shutil

import pytest
from sqlalchemy import inspect

from bot.cli.checks import Grade, run_checks
from bot.preview.standin.protocol import TOKEN
from bot.settings import Settings
from data.admin.checkup import examine
from data.admin.formats import MIGRATIONS, Formats
from data.errors import DatabaseProblem
from data.location import Location
from tests.data.command_line import spiderbot
from tests.data.stores import (
    ADD_A_COLUMN,
    FORMATS,
    empty,
    files_in,
    filled,
    format_of,
    inspected,
    next_release,
    on_both_engines,
    scribble_on,
    shared_folder,
    sql,
    start_and_stop,
    without_root,
)
from tests.loopback.fake_discord import FakeDiscord
from tests.support.process import ROOT, pointed_at


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        with pointed_at(fake):
            yield fake


@pytest.fixture
def doctor(fake, tmp_path, monkeypatch):
    """Run the checks here, and return the warnings and failures as printed lines."""
    monkeypatch.chdir(tmp_path)
    for name in (*Settings.model_fields, "dyno"):
        monkeypatch.delenv(name.upper(), raising=False)

    async def doctor(**settings):
        usual = {"DISCORD_TOKEN": TOKEN, "DATABASE_URL": "sqlite:///spiderbot.db", "SOLVER_WORKERS": "0"}
        for name, value in (usual | settings).items():
            monkeypatch.setenv(name, value)
        found = [(subject, *finding) async for subject, finding in run_checks()]
        return [
            f"{grade} {subject} {text}" for subject, grade, text in found if grade in (Grade.WARN, Grade.FAIL)
        ]

    return doctor


@pytest.mark.slow
async def test_a_sound_installation_passes_every_check_with_a_real_worker(tmp_path):
    ran = await spiderbot(tmp_path, "doctor", SOLVER_WORKERS=1, timeout=230)
    passed = [line.split()[1] for line in ran.output.splitlines() if line.startswith("ok")]
    assert (ran.status, passed) == (0, ["settings", "token", "database", "font", "solver"]), ran.output
    assert "client_id=100" in ran.output
    assert TOKEN not in ran.output


@pytest.mark.slow
async def test_a_missing_font_and_a_broken_numba_each_fail_with_a_remedy(tmp_path):
    shutil.copytree(ROOT / "render", tmp_path / "render", ignore=shutil.ignore_patterns("*.otf"))
    (tmp_path / "libraries").mkdir()
    (tmp_path / "libraries/numba.py").write_text("raise ImportError('needs another NumPy')")
    ran = await spiderbot(tmp_path, "doctor", SOLVER_WORKERS=1, PYTHONPATH=f"{ROOT}:{tmp_path}/libraries")
    font, solver = (line for line in ran.output.splitlines() if line.startswith("FAIL"))
    assert ran.status == 1
    assert "font" in font and "Reinstall" in font
    assert "needs another NumPy" in solver and "Reinstall" in solver
    assert "Traceback" not in ran.output


@pytest.mark.parametrize(
    ("settings", "start", "remedy"),
    [
        ({"SOLVER_WORKERS": "lots"}, "FAIL settings", "whole number"),
        ({"METRIC_PORT": "9100"}, "warn settings", "METRICS_PORT"),
        ({"DISCORD_TOKEN": ""}, "FAIL token", "Reset Token"),
        ({"DISCORD_TOKEN": "wrong"}, "FAIL token", "rejected"),
        ({"DATABASE_URL": "mysql://localhost/games"}, "FAIL database", "must look like"),
        ({"DATABASE_URL": "sqlite:////dev/null/spiderbot.db"}, "FAIL database", "can write"),
        ({"DYNO": "worker.1"}, "FAIL database", "heroku-postgresql"),
    ],
)
async def test_each_slip_is_reported_alone_with_its_remedy(doctor, settings, start, remedy):
    (line,) = await doctor(**settings)
    assert line.startswith(start) and remedy in line


async def test_it_asks_discord_without_connecting_or_syncing(doctor, fake):
    assert await doctor() == []
    assert fake.requests_to("login") and not fake.gateway_log and not fake.commands
    fake.integration_types = [0]
    assert "User Install" in (await doctor())[0]
    fake.inject("login", 403)
    assert "Can't ask Discord" in (await doctor())[0]


@on_both_engines
async def test_it_creates_no_database(doctor, engine, tmp_path):
    async with empty(engine, tmp_path / "not yet") as url:
        assert await doctor(DATABASE_URL=url) == []
        assert not list(tmp_path.iterdir())
        assert engine == "sqlite" or not await inspected(url, lambda c: inspect(c).get_table_names())


@on_both_engines
async def test_it_migrates_no_database_and_refuses_a_newer_one(doctor, engine, tmp_path):
    migrations = next_release(tmp_path, ADD_A_COLUMN)
    async with filled(engine, tmp_path) as url:
        await start_and_stop(url)
        before = files_in(tmp_path)
        assert (await examine(Location.parse(url), Formats(migrations))).format == FORMATS.newest
        assert (await format_of(url), files_in(tmp_path)) == (FORMATS.newest, before)
        await start_and_stop(url, migrations)
        assert "newer release" in (await doctor(DATABASE_URL=url))[0]


@on_both_engines
@pytest.mark.slow
async def test_it_finds_an_unreadable_game_and_a_missing_table(doctor, engine, tmp_path):
    async with filled(engine, tmp_path) as url:
        assert await doctor(DATABASE_URL=url) == []
        await sql(url, "UPDATE games SET position = 'x' WHERE game_key = 'spider4'")
        assert (await doctor(DATABASE_URL=url))[0].startswith("warn database 1 open game can't be read")
        await sql(url, "DROP TABLE servers")
        assert "table servers is missing" in (await doctor(DATABASE_URL=url))[0]


async def test_it_finds_damage_deep_in_the_file(doctor, tmp_path):
    async with filled("sqlite", tmp_path):
        scribble_on(tmp_path / "spiderbot.db")
        (line,) = await doctor()
    assert line.startswith("FAIL database") and "spiderbot restore" in line


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
async def test_it_finds_that_this_user_cannot_write(file_mode, folder_mode):
    with shared_folder() as folder:
        formats = Formats(shutil.copytree(MIGRATIONS, folder / "migrations"))
        await start_and_stop(f"sqlite:///{folder}/s.db")
        (folder / "s.db").chmod(file_mode)
        folder.chmod(folder_mode)
        with without_root(), pytest.raises(DatabaseProblem, match=r"readonly|Permission denied"):
            await examine(Location.of_file(folder / "s.db"), formats)
