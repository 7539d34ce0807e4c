"""The grades of a deal. `solver.coach.panel` gives them."""

from enum import StrEnum

from patience.messages import msg_in


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


PANEL = 6
WINS = {Difficulty.EASY: range(5, 7), Difficulty.MEDIUM: range(2, 5), Difficulty.HARD: range(1)}
"""How many of the panel's players win a deal of that grade."""

NAMES = {
    Difficulty.EASY: msg_in("a deal's difficulty", "easy"),
    Difficulty.MEDIUM: msg_in("a deal's difficulty", "medium"),
    Difficulty.HARD: msg_in("a deal's difficulty", "hard"),
}
