"""All that a picture of the table is made from. It holds a View, so no hidden card is in it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from patience.advice.stages import Stage
from patience.marks import Marks
from patience.messages import ENGLISH, Language
from patience.rules import Game
from patience.state import Move, Status, View


class Deck(StrEnum):
    FOUR_COLOUR = "four-colour"
    CLASSIC = "classic"
    HIGH_CONTRAST = "high-contrast"


@dataclass(frozen=True)
class Scene:
    game: Game
    view: View
    status: Status = Status.PLAYING
    """A resigned or expired game is lost, even where moves remain."""
    score: int = 0
    moves: int = 0
    marks: Marks = field(default_factory=Marks)
    hint: Move | None = None
    mistake: Move | None = None
    """For a review: the move that was played, shown beside the solver's in `hint`."""
    language: Language = ENGLISH
    """Of the words in the picture."""
    plan: tuple[Move, ...] = ()
    """The hint and the moves that follow it. Their first three steps are drawn as numbered arrows."""
    chosen: tuple[Move, ...] = ()
    """Moves of one pile that the player is choosing between. Their cards and targets are marked."""

    def showing(self, stage: Stage) -> "Scene":
        """With a stage of a plan that starts here. A single move needs no number."""
        return replace(self, hint=stage.steps[0].lead, plan=stage.moves if stage.moves[1:] else ())
