"""Short Spider puzzles. `patience.solver.puzzles` finds them; playing one needs no solver."""

import json
from enum import StrEnum
from importlib.resources import files
from typing import NamedTuple, Self

from patience.errors import Refusal
from patience.messages import joined, msg, plural, wordless
from patience.places import Kind
from patience.rules import Game
from patience.session import Session
from patience.state import DEAL, Move, State, Status, View
from patience.text.notation import read_move
from patience.text.positions import read_position, write_position

LENGTHS = range(3, 13)


class Goal(StrEnum):
    RUN = "run"
    SPACE = "space"

    def held(self, game: Game, view: View) -> int:
        """The runs or spaces in a position. A puzzle asks for one more than it starts with."""
        if self is Goal.RUN:
            return game.progress(view)[0]
        return sum(not view.piles[column].size for column in game.piles_of(Kind.COLUMN))


class Puzzle(NamedTuple):
    game: Game
    start: State
    goal: Goal
    solution: tuple[Move, ...]
    """It uses no hidden card, and no line is shorter, whatever those cards are."""

    @property
    def task(self) -> str:
        moves = len(self.solution)
        if self.goal is Goal.RUN:
            return plural("Complete a run in {n} move", "Complete a run in {n} moves", moves)
        if self.goal.held(self.game, self.start.view):
            return plural("Win one more space in {n} move", "Win one more space in {n} moves", moves)
        return plural("Win a space in {n} move", "Win a space in {n} moves", moves)

    def is_solved(self, view: View) -> bool:
        return self.goal.held(self.game, view) > self.goal.held(self.game, self.start.view)

    def standing(self, session: Session) -> str:
        """The task and how the player stands with it."""
        played = session.here.moves
        if self.is_solved(session.view):
            return msg("That was the solution.") if session.hints else msg("**Solved!**")
        state = plural("{n} move left", "{n} moves left", len(self.solution) - played) if played else ""
        task = joined(" · ", [wordless("**{task}**", task=self.task), state])
        if played == len(self.solution) or session.status is Status.LOST:
            return joined(" · ", [task, msg("That didn't do it. Restart to try again, or see the solution.")])
        return wordless("{task}.", task=task)

    def require(self, played: int, moves: tuple[Move, ...]) -> None:
        """Refuse a step that a puzzle doesn't allow after so many moves."""
        left = len(self.solution) - played
        if DEAL in moves:
            raise Refusal(msg("A puzzle is solved without dealing."))
        if not left:
            raise Refusal(msg("This puzzle's moves are used up. /restart tries it again."))
        if len(moves) > left:
            raise Refusal(
                plural(
                    "That takes more than the {n} move that you have left.",
                    "That takes more than the {n} moves that you have left.",
                    left,
                )
            )

    def to_json(self) -> str:
        position, moves = write_position(self.game, self.start), list(map(self.game.move_text, self.solution))
        return json.dumps({"goal": self.goal, "position": position, "moves": moves})

    @classmethod
    def from_json(cls, line: str) -> Self:
        fields = json.loads(line)
        game, start = read_position(fields["position"])
        return cls(game, start, Goal(fields["goal"]), tuple(read_move(game, m) for m in fields["moves"]))


def shipped() -> list[Puzzle]:
    """The first stock, as `spiderbot puzzles --json` printed it."""
    return list(map(Puzzle.from_json, (files(__name__) / "stock.jsonl").read_text("utf-8").splitlines()))
