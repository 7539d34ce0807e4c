"""What a game's buttons need to know: its piles' labels, its best moves, and its supermoves."""

from patience.places import Key, Kind
from patience.roles.rules import Rules
from patience.state import Move, Swap, View


class Keys(Rules):
    move_rows = 3
    """The rows of buttons that its moves get in chat. It never changes, so that no control moves."""

    def keypad(self, view: View) -> list[Key]:
        """The piles that cards can be moved from, each with a short label."""
        kinds = (Kind.COLUMN, Kind.CELL, Kind.WASTE)
        return [Key(place.name.upper(), i) for i, place in enumerate(self.places) if place.kind in kinds]

    def preference(self, view: View, move: Move) -> int:
        """Higher for the move of a pile that a player most likely means, when they name no target."""
        return 0

    def movable(self, view: View, pile: int) -> int:
        """How many of a pile's cards could be picked up; the others are drawn dimmed."""
        return min(1, len(view.piles[pile].cards))

    def supermove(self, view: View, move: Move) -> tuple[Move, ...] | None:
        """Legal moves that together do what this illegal one would."""
        return None

    def supermoves(self, view: View, source: int) -> dict[Move, tuple[Move, ...]]:
        """Every supermove from this pile, with its single moves."""
        return {}

    def swaps(self, view: View) -> dict[Swap, tuple[Move, ...]]:
        """The swaps of two columns' ends that are worth offering, with their single moves."""
        return {}
