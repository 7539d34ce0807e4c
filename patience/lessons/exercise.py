"""One position of a lesson. Progress follows from where the cards lie, so none is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from patience.advice.choices import resolve
from patience.errors import IllegalMove
from patience.messages import msg, wordless
from patience.rules import Game
from patience.state import Move, State
from patience.text.notation import parse_moves


class Task(NamedTuple):
    ask: str
    right: tuple[str, ...]
    """Each is a typed command that does it."""
    wrong: str
    """Why any other move is wrong, unless it is among the typed `mistakes`."""
    mistakes: Mapping[str, str]


class Standing(NamedTuple):
    """With neither a task nor a mistake, the exercise is done."""

    task: Task | None = None
    answer: Move | None = None
    mistake: str = ""

    @property
    def done(self) -> bool:
        return not (self.task or self.mistake)


_ASTRAY = Standing(mistake=msg("That has left the lesson's path."))


@dataclass(frozen=True)
class Exercise:
    title: str
    number: int
    of: int
    game: Game
    start: State
    tasks: tuple[Task, ...]
    done: str

    @property
    def sentences(self) -> list[str]:
        """All that needs translating."""
        of_tasks = (text for task in self.tasks for text in (task.ask, task.wrong, *task.mistakes.values()))
        return [self.title, *of_tasks, self.done]

    def standing(self, state: State) -> Standing:
        return self.path.get(state) or self._mistakes.get(state) or _ASTRAY

    def remark(self, state: State) -> str:
        """What to do next, or why the last move was wrong."""
        task, _, mistake = self.standing(state)
        if mistake:
            return msg("❌ {reason} Tap **Undo** for another try.", reason=mistake)
        if task:
            return wordless("**{title}** · {ask}", title=self.title, ask=task.ask)
        return wordless("**{title}** ✅ {done}", title=self.title, done=self.done)

    @cached_property
    def path(self) -> dict[State, Standing]:
        """Every position that right moves lead to."""
        path: dict[State, Standing] = {}
        reached = {self.start}
        for task in self.tasks:
            lines = [(state, self.line(state, typed)) for state in reached for typed in task.right]
            reached = set()
            for state, moves in lines:
                for move in moves:
                    path.setdefault(state, Standing(task, move))
                    state = self.game.apply(state, move)
                reached |= {state} if moves else set()
        return path | dict.fromkeys(reached, Standing())

    def line(self, state: State, typed: str) -> list[Move]:
        """None of a command's moves if one is illegal, as it may be after another right answer."""
        moves = []
        try:
            for request in parse_moves(self.game, typed):
                moves.append(resolve(self.game, state.view, request))
                state = self.game.apply(state, moves[-1])
        except IllegalMove:
            return []
        return moves

    @cached_property
    def _mistakes(self) -> dict[State, Standing]:
        """Every position that one move from the path leads to."""
        found: dict[State, Standing] = {}
        for state, (task, _, _) in self.path.items():
            if task:
                named = {
                    move: why for typed, why in task.mistakes.items() for move in self.line(state, typed)
                }
                for move in self.game.moves(state.view):
                    found.setdefault(
                        self.game.apply(state, move), Standing(mistake=named.get(move, task.wrong))
                    )
        return found
