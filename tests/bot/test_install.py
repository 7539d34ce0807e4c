"""Installed in a fresh environment outside the checkout, at the locked and the lowest versions, it plays."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import aiohttp
import pytest
from aiohttp.test_utils import unused_port
from PIL import Image

from bot.table.server import COOKIE
from tests.loopback.fake_discord import FakeDiscord
from tests.support.player import Player
from tests.support.postgres import postgres_url
from tests.support.preview import PreviewProcess
from tests.support.process import ROOT, BotProcess
from tests.support.service import CASES, ONE_FROM_WINNING
from tests.table.rig import Client, free_port, trade

pytestmark = pytest.mark.slow

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
OTHER_WINS = json.loads((CASES / "other_wins.json").read_text(encoding="utf-8"))
PACKAGES = ("bot", "data", "patience", "render")
UV = shutil.which("uv", path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_of(root):
    found = (file for package in PACKAGES for file in (root / package).rglob("*") if file.is_file())
    return {file.relative_to(root) for file in found if not {"__pycache__", ".DS_Store"} & set(file.parts)}


@pytest.fixture
def source(tmp_path):
    """The working tree, as a repository of its own."""
    source = tmp_path / "source"
    for package in PACKAGES:
        shutil.copytree(
            ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__", "*.mo")
        )
    for name in ("pyproject.toml", "hatch_build.py", "uv.lock", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    return source


def wheel(source):
    run(UV, "build", "--wheel", "--python", sys.executable, cwd=source)
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), ("commit", "-m", "Test")):
        run("git", *author, *command, cwd=source)
    return f"git+{source.as_uri()}"


def at_the_locked_versions(source):
    locked = source.parent / "locked.txt"
    locked.write_text(run(UV, "export", "--frozen", "--no-hashes", "--no-emit-project", cwd=source))
    return "--constraint", locked


def at_the_lower_bounds(source):
    """Read from pyproject.toml, as in installing a wheel only the wheel counts as a direct dependency."""
    lowest = source.parent / "lowest.txt"
    options = ("--resolution=lowest-direct", "--python", sys.executable, "--no-annotate")
    lowest.write_text(run(UV, "pip", "compile", "pyproject.toml", *options, cwd=source))
    return "--constraint", lowest


def install(source, package, versions, environment):
    run(UV, "venv", "--python", sys.executable, environment, cwd=source.parent)
    run(UV, "pip", "install", "--python", environment, *versions(source), package(source), cwd=source.parent)
    return next(environment.glob("lib/*/site-packages"))


async def run_in_russian(page, name, options, shows):
    order = {"ref": 2, "op": "slash", "channel": 300, "locale": "ru", "name": name, "options": options}
    await page.send_json(order)
    while shows not in str(await page.receive_json(timeout=60)):
        pass


def play_in_the_terminal(spiderbot, home):
    def said(*arguments, typed=""):
        return run(spiderbot, *arguments, input=typed, cwd=home, env={"HOME": str(home)})

    assert "--version" in said("--help") and "--deal" in said("play", "--help")
    assert said("--version") == f"spiderbot {PROJECT['version']}\n"
    assert "deals left 4" in said("play", "--deal", "1", "--png", "board.png", typed="deal\n")
    with Image.open(home / "board.png") as board:
        assert board.format == "PNG" and len(board.getcolors()) > 8
    assert list(home.rglob("spiderbot.db"))
    (home / "position.txt").write_text(ONE_FROM_WINNING)
    assert "You won" in said("play", "--position", "position.txt", typed="1 2\n")


async def play_on_discord(home, **settings):
    port, win = unused_port(), next(win for win in OTHER_WINS if win["game"] == "golf")
    table_port = free_port()
    settings |= {"TABLE_URL": f"http://127.0.0.1:{table_port}/", "TABLE_PORT": table_port}
    async with (
        FakeDiscord(ack_deadline=30) as fake,
        BotProcess(fake, home, PYTHONPATH=None, METRICS_PORT=port, **settings) as bot,
    ):
        player = Player(fake)
        assert (await player.slash("new", game="golf", deal=win["deal"])).headline.startswith("Golf")
        assert "moves 1" in (await player.move(win["moves"][0])).headline
        assert "moves 1" not in (await player.tap("Undo")).headline
        for start in range(0, len(win["moves"]), 20):
            last = await player.move("; ".join(win["moves"][start : start + 20]))
        assert " · won" in last.headline
        assert (await player.slash("replay")).pictures
        await player.slash("new")
        await deal_at_the_table((await player.slash("table")).button("Open the table")["url"])
        assert "deals left 15" in (await player.slash("resign")).headline
        assert (await player.slash("stats")).pictures
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as metrics:
            assert "spiderbot_interactions" in await metrics.text()
        assert await bot.terminate() == 0
        assert "Traceback" not in bot.log


async def deal_at_the_table(link):
    url = link.partition("#")[0]
    async with aiohttp.ClientSession(raise_for_status=True) as http:
        assert "<script" in await (await http.get(url)).text()
        table = await Client.join(http, url, (await trade(http, link)).cookies[COOKIE].value)
        while not table.state:
            await table.hear()
        await table.order("deal")


async def play_in_the_preview(home):
    with PreviewProcess(home, PYTHONPATH="") as preview:
        async with aiohttp.ClientSession(raise_for_status=True) as http:
            assert "main.js" in await (await http.get(preview.url)).text()
            assert (await http.get(preview.url + "main.js")).content_type == "text/javascript"
            async with http.ws_connect(preview.url + "socket", origin=preview.url.rstrip("/")) as page:
                await page.send_json({"ref": 1, "op": "watch", "player": 1})
                await run_in_russian(page, "new", {"deal": 1}, shows="Паук, 4 масти")
                await run_in_russian(page, "move", {"move": "сдать"}, shows="осталось сдач 4")


@pytest.mark.skipif(not UV, reason="needs uv")
@pytest.mark.parametrize(
    ("package", "versions"), [(git_url, at_the_locked_versions), (wheel, at_the_lower_bounds)]
)
async def test_it_installs_whole_and_runs_every_front_end(package, versions, source, tmp_path, monkeypatch):
    environment, home = tmp_path / "environment", tmp_path / "home"
    compiled = {file.with_suffix(".mo") for file in files_of(source) if file.suffix == ".po"}
    assert files_of(install(source, package, versions, environment)) == files_of(source) | compiled
    shutil.rmtree(source)

    (home / "data").mkdir(parents=True)  # a host's own folder, named like one of the packages
    play_in_the_terminal(environment / "bin/spiderbot", home)

    # Of the checkout, the bot gets only what points discord.py at loopback.
    (home / "tests/loopback").mkdir(parents=True)
    shutil.copy(ROOT / "tests/loopback/launch.py", home / "tests/loopback")
    monkeypatch.setattr(sys, "executable", str(environment / "bin/python"))
    await play_on_discord(home)
    await play_in_the_preview(home)

    if versions is at_the_lower_bounds:  # the other tests cover numba and asyncpg at their locked versions
        solve = (environment / "bin/spiderbot", "solve", "--game", "golf", "--deal", "1-3", "--jobs", "1")
        assert "won" in run(*solve, cwd=home, env={"HOME": str(home)})
        if "TEST_POSTGRES_URL" in os.environ:
            async with postgres_url() as url:
                await play_on_discord(home, DATABASE_URL=url)
