"""The command line. Each command imports what it needs when it runs, so that the others start quickly."""

import io
import sys
from typing import Annotated

import typer

from bot.cli import compiling, doctor, front_ends, preview, puzzles, reviews, searches, storage
from bot.cli.common import one_line_errors
from bot.settings import likely_slips

app = typer.Typer(
    help="Spider Solitaire. With a Discord token it runs the bot; without one it plays in the terminal.",
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"spiderbot {version('spiderbot')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _default(
    context: typer.Context,
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would refuse ♠
            stream.reconfigure(encoding="utf-8", errors="replace")
    if context.invoked_subcommand in (None, "run", "play", "backup", "restore"):
        with one_line_errors():
            for slip in likely_slips():
                typer.echo(f"Warning: {slip}", err=True)
    if context.invoked_subcommand is None:
        front_ends.run_or_play()


for _command in (
    preview.preview,
    front_ends.run,
    front_ends.play,
    searches.solve,
    searches.autoplay,
    reviews.review,
    puzzles.puzzles,
):
    app.command()(_command)
for _tool in (doctor.doctor, storage.backup, storage.restore):
    app.command(rich_help_panel="For the host")(_tool)
app.command(rich_help_panel="For the host", context_settings={"allow_extra_args": True})(storage.copy_db)
app.command("compile", rich_help_panel="For the host")(compiling.compile_solvers)
