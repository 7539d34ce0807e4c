"""`spiderbot preview`."""

import asyncio
import os
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from bot.cli.common import one_line_errors
from bot.settings import Settings, SettingsProblem, settings_from

PORT = 8765
_INHERITED = ("SOLVER_WORKERS", "LOG_LEVEL")
"""Of the host's settings the preview takes these alone, and it never opens .env, where the token is."""


def preview(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = PORT,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the preview's games here.")] = None,
) -> None:
    """See the bot in a browser, with no Discord account."""
    from bot import logs
    from bot.preview.running import listen, run_preview, table_port

    def ready(address: str) -> None:
        typer.echo(address)
        typer.echo(f"That is the preview's address. Its games are in {home}. Ctrl-C stops it.", err=True)
        if browser:  # on a thread, because a browser that runs in the terminal doesn't return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    home = folder or user_data_path("spiderbot", appauthor=False) / "preview"
    with one_line_errors(), listen(port) as listener:
        settings = _settings(home, table_port(listener))
        logs.configure(settings.log_level, settings.log_format, [])
        asyncio.run(run_preview(settings, home, listener, ready))


def _settings(home: Path, table_port: int) -> Settings:
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SettingsProblem(f"Can't make {home}: {error.strerror}. Give another with --folder.") from None
    inherited = {name: value for name in _INHERITED if (value := os.environ.get(name))}
    own = {"LOG_LEVEL": "warning", "DATABASE_URL": f"sqlite:///{home.resolve() / 'preview.db'}"}
    own |= {"TABLE_URL": f"http://127.0.0.1:{table_port}", "TABLE_PORT": str(table_port)}
    return settings_from(own, inherited)
