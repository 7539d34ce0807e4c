import logging
import subprocess
import sys

import pytest
import structlog
from typer.testing import CliRunner

from bot.cli import app


@pytest.fixture
def logging_as_it_was(monkeypatch):
    loggers = [logging.getLogger(name) for name in (None, "bot", "data", "discord")]
    levels, handlers = [logger.level for logger in loggers], logging.root.handlers[:]
    config = structlog.get_config()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    yield
    logging.captureWarnings(False)
    logging.root.handlers[:] = handlers
    for logger, level in zip(loggers, levels, strict=True):
        logger.setLevel(level)
    structlog.configure(**config)


@pytest.fixture
def spiderbot(tmp_path, monkeypatch, logging_as_it_was):
    """Runs a command in an empty folder: in this process, which has done the imports, or in its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/play.db")

    def run(*arguments, typed=(), status=0, workers=0, own_process=False):
        monkeypatch.setenv("SOLVER_WORKERS", str(workers))
        arguments, lines = list(map(str, arguments)), "".join(f"{line}\n" for line in typed)
        if own_process:
            command = [sys.executable, "-m", "bot", *arguments]
            done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8")
            assert done.returncode == status, done.stderr
        else:
            done = CliRunner().invoke(app, arguments, input=lines, catch_exceptions=False)
            assert done.exit_code == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
