"""`spiderbot backup`, `restore` and `copy-db`."""

import asyncio
import contextlib
import re
import signal
from collections.abc import Callable, Coroutine
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bot.cli.common import count, one_line_errors
from bot.settings import load_settings
from data.errors import DatabaseProblem

if TYPE_CHECKING:
    from data.admin.copy import Contents, Progress
    from data.location import Location

T = TypeVar("T")

_ADDRESS_HELP = "A sqlite:/// or postgres:// URL, or a SQLite file."
# Generous, so that a mistyped URL is never quoted, password and all, as the name of a missing file.
_URL_LIKE = re.compile(r"://|^\W*(postgres|sqlite)[\w+]*:|:[^\\]*@|password\s*=", re.IGNORECASE)


def backup(
    file: Annotated[
        str | None,
        typer.Argument(help="A new file, or a folder to put one in.", show_default="this folder"),
    ] = None,
) -> None:
    """Write a checked copy of the database to a file. The bot can go on running."""
    from data.admin.backup import back_up
    from data.admin.disks import refuse_heroku_disk
    from data.admin.formats import Formats
    from data.errors import explained

    with one_line_errors(), explained("Can't back up", "No backup was written."):
        location, path = _configured_database(), _file(file or ".")
        if path.is_dir():
            path = _dated(path, "spiderbot")
        elif not path.parent.is_dir() or (file or "").endswith(("/", "\\")):
            raise DatabaseProblem(f"The folder for {file} doesn't exist. Create it first.")
        refuse_heroku_disk(path, "Run `spiderbot backup` on your own machine, as docs/hosting.md shows.")
        contents = _with_progress(lambda progress: back_up(location, path, Formats(), progress))
    typer.echo(f"Backed up {_summary(contents)} to {path}, and checked every table.")


def restore(
    file: Annotated[str, typer.Argument(help="A file that `spiderbot backup` wrote.")],
    discard: Annotated[bool, typer.Option("--discard", help="Keep no copy of what is replaced.")] = False,
) -> None:
    """Replace the database with a backup, keeping a copy of what it held. Stop the bot first."""
    from data.admin import backup, copies
    from data.admin.formats import Formats
    from data.errors import explained

    with one_line_errors(), explained("Can't restore", "Nothing was changed."):
        location, path = _configured_database(), _file(file)
        folder = location.path.resolve().parent if location.path else path.parent
        keep_as = None if discard else _dated(folder, copies.BEFORE_RESTORE)
        done = _with_progress(lambda progress: backup.restore(path, location, keep_as, Formats(), progress))
    typer.echo(f"Restored {_summary(done.contents)} to {location}, and checked every table.")
    if done.left_out:
        typer.echo(f"Left out {count(done.left_out, 'player')} who used /forget after the backup was made.")
    if done.kept:
        typer.echo(f"What it held before is in {done.kept}.")
        typer.echo("/forget erases a player from that file too, or deletes it if it is damaged.")


def copy_db(
    context: typer.Context,
    origin: Annotated[str, typer.Argument(metavar="FROM", help=_ADDRESS_HELP)],
    target: Annotated[str, typer.Argument(metavar="TO", help="The same. It must hold no data.")],
) -> None:
    """Copy everything to another database, such as from SQLite to PostgreSQL. Stop the bot first."""
    from data.admin.copy import copy_database
    from data.admin.formats import Formats
    from data.errors import explained

    with one_line_errors(), explained("Can't copy", "Nothing was copied."):
        if context.args:  # typer's own refusal would quote them, password and all
            raise DatabaseProblem("Give only FROM and TO, and put quotes round one that has a space in it.")
        old, new = _database(origin, "FROM"), _database(target, "TO")
        contents = _with_progress(lambda progress: copy_database(old, new, Formats(), progress))
    for name, checksum in contents.items():
        typer.echo(f"{name:<16}{checksum.rows:>12,} rows match")
    typer.echo(f"Copied {_summary(contents)} to {new}. Set DATABASE_URL to it, and start the bot.")


def _configured_database() -> "Location":
    from data.location import Location

    return Location.parse(load_settings().database_url.get_secret_value())


def _database(address: str, name: str) -> "Location":
    from data.location import Location

    if not _URL_LIKE.search(address):
        return Location.of_file(Path(address))
    try:
        return Location.parse(address)
    except DatabaseProblem as problem:
        raise DatabaseProblem(str(problem).replace("DATABASE_URL", name)) from None


def _file(name: str) -> Path:
    if _URL_LIKE.search(name):
        raise DatabaseProblem("FILE must be a file's name. `spiderbot copy-db` takes URLs.")
    return Path(name).expanduser()


def _dated(folder: Path, stem: str) -> Path:
    stem = f"{stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    path, number = folder / f"{stem}.db", 1
    while path.exists():
        path = folder / f"{stem}_{(number := number + 1)}.db"
    return path


def _summary(contents: "Contents") -> str:
    return f"{count(contents['games'].rows, 'game')} of {count(contents['players'].rows, 'player')}"


def _with_progress(work: Callable[["Progress"], Coroutine[Any, Any, T]]) -> T:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Opening", total=None)

        def show(doing: str, done: int, total: int) -> None:
            bar.update(task, description=doing, completed=done, total=total)

        try:
            return asyncio.run(_until_told_to_stop(work(show)))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None


async def _until_told_to_stop(work: Coroutine[Any, Any, T]) -> T:
    """Cancel the work on SIGTERM as on Ctrl-C, so that it deletes its unfinished files."""
    task = asyncio.create_task(work)
    with contextlib.suppress(NotImplementedError):  # on Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    return await task
