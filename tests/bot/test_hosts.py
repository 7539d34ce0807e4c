"""Hosts other than the usual one: an image's build, a machine without numba, and Windows' Ctrl-C."""

import os
import signal
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.data.command_line import spiderbot
from tests.loopback.fake_discord import FakeDiscord
from tests.support.process import ROOT, BotProcess

BROKEN = ("numba.py", "raise OSError('libllvmlite.so is missing')")
ABSENT = ("sitecustomize.py", "import sys; sys.modules['numba'] = None")


def without_numba(folder, how):
    (folder / how[0]).write_text(how[1])
    return {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}", "SOLVER_WORKERS": 1}


@pytest.mark.parametrize(
    ("system", "machine", "installed"),
    [
        ("darwin", "x86_64", False),
        ("linux", "armv6l", False),
        ("linux", "armv7l", False),
        ("darwin", "arm64", True),
        ("linux", "aarch64", True),
        ("linux", "x86_64", True),
        ("win32", "AMD64", True),
    ],
)
def test_numba_is_asked_for_only_where_it_has_a_build(system, machine, installed):
    wanted = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    host = {"sys_platform": system, "platform_machine": machine}
    names = {library.name for library in wanted if not library.marker or library.marker.evaluate(host)}
    assert ("numba" in names, "numpy" in names) == (installed, installed)


@pytest.mark.parametrize(
    ("how", "command", "status"),
    [(ABSENT, "doctor", 0), (ABSENT, "compile", 0), (ABSENT, "solve --deal 1", 2), (BROKEN, "compile", 2)],
)
@pytest.mark.slow
async def test_without_numba_each_command_says_why_and_only_a_broken_one_fails_a_build(
    how, command, status, tmp_path
):
    ran = await spiderbot(tmp_path, *command.split(), **without_numba(tmp_path, how))
    assert ran.status == status, ran.output
    assert "The solver needs numba" in ran.output and "Traceback" not in ran.output


@pytest.mark.slow
async def test_compile_needs_no_settings_and_touches_no_database(tmp_path):
    ran = await spiderbot(tmp_path, "compile", DISCORD_TOKEN=None, SOLVER_WORKERS="many", timeout=230)
    assert ran.status == 0 and "Every solver is ready" in ran.output, ran.output
    assert not list(tmp_path.glob("*.db"))


def test_where_run_py_has_to_wait_ctrl_c_lets_the_bot_stop_in_its_own_time():
    bot = (
        "import sys, time\n"
        "try: print(flush=True); time.sleep(60)\n"
        "except KeyboardInterrupt: time.sleep(0.5); sys.exit(7)"
    )
    waiter = "import sys, environment; sys.exit(environment.wait_for([sys.executable, '-c', sys.argv[1]]))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", waiter, bot], cwd=ROOT / "scripts", **pipes) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 7)


@pytest.mark.slow
async def test_where_the_event_loop_takes_no_signal_handler_ctrl_c_still_stops_the_bot_cleanly(tmp_path):
    as_on_windows = (
        "import asyncio\n"
        "asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler"
    )
    (tmp_path / "sitecustomize.py").write_text(as_on_windows)
    path = f"{tmp_path}{os.pathsep}{ROOT}"
    async with FakeDiscord() as fake, BotProcess(fake, tmp_path, PYTHONPATH=path) as bot:
        bot.process.send_signal(signal.SIGINT)
        assert await bot.exited(60) == 0
        assert "stopping" in bot.log
