"""`spiderbot run` and `spiderbot play`."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import GAME_HELP, deal_number, one_line_errors, position_from
from bot.settings import Settings, SettingsProblem, load_settings

NO_TOKEN = (
    "DISCORD_TOKEN is not set. Create an application at https://discord.com/developers/applications, "
    "copy its token (Bot → Reset Token), and put DISCORD_TOKEN=... in a file named .env."
)
PREVIEW = "`spiderbot preview` shows the bot in a browser, with no token."


def run() -> None:
    """Run the Discord bot."""
    with one_line_errors():
        settings = load_settings()
        if settings.discord_token is None:
            raise SettingsProblem(NO_TOKEN)
        with _hidden("rich", "pygments"):  # structlog and Mako load them for coloured tracebacks: 6 MB
            from bot.discord.running import run_bot

        _start_logging(settings)
        asyncio.run(run_bot(settings, settings.discord_token.get_secret_value()))


def play(
    game: Annotated[str | None, typer.Option(metavar="KEY", help=GAME_HELP)] = None,
    deal: Annotated[str | None, typer.Option(metavar="N", help="A numbered deal, for practice.")] = None,
    position: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A position file; with --game, another program's too.")
    ] = None,
    png: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep a picture of the board here.")
    ] = None,
) -> None:
    """Play in the terminal, with no account. With no flag it goes on with your game."""
    from bot.core.lobby import NewGame
    from bot.terminal.game import play_in_terminal

    with one_line_errors():
        settings, wanted = load_settings(), None
        if position:
            found, state = position_from(position, game, deal)
            wanted = NewGame(found.key, position=state, without_asking=True)
        elif game is not None or deal is not None:
            number = None if deal is None else deal_number(str(deal))
            wanted = NewGame(game and game.lower(), number, without_asking=True)
        _start_logging(settings)
        play_in_terminal(settings, wanted, png)


def run_or_play() -> None:
    with one_line_errors():
        has_token = load_settings().discord_token is not None
    if has_token:
        run()
    else:
        typer.echo(f"{NO_TOKEN}\n{PREVIEW}\nUntil then, here is a game in the terminal.\n", err=True)
        play()


@contextmanager
def _hidden(*packages: str) -> Iterator[None]:
    """What is imported meanwhile takes these for not installed, unless they are loaded already."""
    absent = [name for name in packages if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def _start_logging(settings: Settings) -> None:
    from bot import logs

    logs.configure(settings.log_level, settings.log_format, settings.secrets())
