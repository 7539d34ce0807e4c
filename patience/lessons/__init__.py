"""The lessons: a TOML file for each game, in this folder. docs/api.md has the format."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from patience.lessons.exercise import Exercise, Task
from patience.messages import msg
from patience.state import State
from patience.text.positions import read_position


class Lesson(NamedTuple):
    games: tuple[str, ...]
    """The keys of the games that it teaches. It ends at the first."""
    exercises: tuple[Exercise, ...]
    winnable_deal: int | None = None
    """Where it ends if the solver can't prove a fresh deal."""
    rule: str = ""
    """How cards move, in a line, for a newcomer's first board."""


@cache
def lessons() -> dict[str, Lesson]:
    """By game key."""
    found = (file for file in files(__name__).iterdir() if file.name.endswith(".toml"))
    read = [_lesson(tomllib.loads(file.read_text("utf-8"))) for file in found]
    return {key: lesson for lesson in read for key in lesson.games}


def exercise_at(key: str, start: State) -> Exercise | None:
    """A saved exercise is known by its first position, so a release may add to a lesson or reorder it."""
    exercises = lessons()[key].exercises if key in lessons() else ()
    return next((exercise for exercise in exercises if exercise.start == start), None)


def _lesson(file: dict[str, Any]) -> Lesson:
    exercises = []
    for number, table in enumerate(file["exercise"], 1):
        game, start = read_position(table["position"])
        title, done, tasks = msg(table["title"]), msg(table["done"]), tuple(map(_task, table["step"]))
        exercises.append(Exercise(title, number, len(file["exercise"]), game, start, tasks, done))
    rule = msg(file["rule"]) if "rule" in file else ""
    return Lesson(tuple(file["games"]), tuple(exercises), file.get("winnable_deal"), rule)


def _task(table: dict[str, Any]) -> Task:
    mistakes = {typed: msg(reason) for typed, reason in table.get("mistakes", {}).items()}
    return Task(msg(table["ask"]), tuple(table["right"]), msg(table["wrong"]), mistakes)
