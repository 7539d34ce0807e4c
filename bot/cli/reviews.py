"""`spiderbot review`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import one_line_errors
from bot.cli.searches import GameOption, PositionOption, starts_from
from bot.textfiles import read_text
from patience.advice.choices import resolve
from patience.advice.grades import Report, is_graded
from patience.errors import Refusal
from patience.rules import Game
from patience.session import MAX_ACTIONS
from patience.state import Move, State, Status, View
from patience.text.notation import parse_moves

MAX_MOVES_BYTES = 500_000


def review(
    game: GameOption = None,
    deal: Annotated[str | None, typer.Option(metavar="N", help="A numbered deal.")] = None,
    position: PositionOption = None,
    moves: Annotated[Path | None, typer.Option(metavar="FILE", help="The moves, one a line.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Grade the moves of a Spider game, on what the player could see."""
    with one_line_errors():
        rules, starts = starts_from(game, deal, position)
        if len(starts) > 1:
            raise Refusal("A review is of one game, so give --deal one number.")
        if not is_graded(rules):
            raise Refusal("Only Spider games are graded. `spiderbot solve` looks for a win in any game.")
        if moves is None:
            raise Refusal("Give --moves a file with one move on each line, such as `3 7 1` or `deal`.")
        start = rules.numbered(starts[0]) if isinstance(starts[0], int) else starts[0]
        views, played = _read_moves(rules, start, moves)
        report = _graded(rules, views, played)
        print(_as_json(rules, report) if as_json else _as_text(rules, views, report))


def _read_moves(game: Game, state: State, path: Path) -> tuple[list[View], list[Move]]:
    try:
        lines = read_text(path, MAX_MOVES_BYTES).splitlines()
    except OSError as error:
        raise Refusal(f"Can't read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise Refusal(f"{path}: {error}.") from None
    steps = [
        (n, step)
        for n, line in enumerate(lines, 1)
        for step in line.partition("#")[0].split(",")
        if step.strip()
    ]
    if not steps:
        raise Refusal(f"{path} has no move. Write one on each line, such as `3 7 1` or `deal`.")
    if len(steps) > MAX_ACTIONS:
        raise Refusal(f"{path}: a game has at most {MAX_ACTIONS:,} moves.")
    views, moves = [state.view], []
    for number, step in steps:
        try:
            for request in parse_moves(game, step):
                if game.status(state.view) is not Status.PLAYING:
                    raise Refusal("The game is already over.")
                moves.append(resolve(game, state.view, request))
                state = game.apply(state, moves[-1])
                views.append(state.view)
        except Refusal as refusal:
            raise Refusal(f"{path}, line {number}: {refusal.text}") from None
    return views, moves


def _graded(game: Game, views: list[View], moves: list[Move]) -> Report:
    from rich.console import Console
    from rich.progress import Progress

    from patience.solver.coach import grade

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reviewing", total=1)
        return grade(game, views, moves, lambda share: bar.update(task, completed=share))


def _as_json(game: Game, report: Report) -> str:
    steps = [
        {
            "move": game.move_text(each.move),
            "chance": round(each.chance, 4),
            "cost": round(each.cost, 4),
            "best": game.move_text(each.best),
        }
        for each in report.grades
    ]
    return json.dumps({"accuracy": round(report.accuracy, 1), "luck": round(report.luck, 4), "steps": steps})


def _as_text(game: Game, views: list[View], report: Report) -> str:
    from bot.core.words.plans import typed_stages
    from bot.features.reviews import words
    from bot.features.reviews.moment_words import moment_lines
    from patience.advice.stages import stages
    from render.scene import Scene
    from render.text import board_text

    parts = [
        [
            f"Review: {game.title}",
            words.sparkline(report),
            *words.summary(report, game.status(views[-1]) is Status.WON, however_short=True),
            words.chart_text(report),
            words.JUDGED_FAIRLY,
        ]
    ]
    for moment in report.shown_moments:
        view = views[moment.played]
        table = board_text(Scene(game, view)).partition("\n")[2]
        parts.append(
            [
                table,
                *moment_lines(report, moment, report.ways(game, view, moment)),
                typed_stages(game, stages(game, view, moment.better)),
            ]
        )
    return "\n\n".join("\n".join(filter(None, lines)) for lines in parts).replace("**", "")
