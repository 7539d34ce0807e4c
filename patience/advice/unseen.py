"""Following the cards that a player hadn't been shown when they typed a list of moves."""

from collections.abc import Sequence

from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, View


def fewest_hidden(view: View, so_far: Sequence[int]) -> tuple[int, ...]:
    """For each pile, how many of its lowest cards have never been shown, even in a line that was undone."""
    now = [pile.hidden for pile in view.piles]
    return tuple(map(min, now, so_far or now))


class UnseenCards:
    """They are followed by place, as the pile and the height in it, since a double deck has twins."""

    def __init__(self, game: Game, view: View, never_shown: Sequence[int]) -> None:
        self._view, self._stocks = view, game.piles_of(Kind.STOCK)
        counts = fewest_hidden(view, never_shown)
        self._places = {(pile, height) for pile, count in enumerate(counts) for height in range(count)}

    def are_used_by(self, move: Move) -> bool:
        """Whether the move takes one of them, or builds on one."""
        if move == DEAL:
            return False
        source, target = (self._view.piles[pile].size for pile in (move.source, move.target))
        taken = [(move.source, height) for height in range(source - move.size, source)]
        return not self._places.isdisjoint([*taken, (move.target, target - 1)])

    def follow(self, after: View) -> None:
        """A move has been played that used none of them."""
        sizes = [(old.size, new.size) for old, new in zip(self._view.piles, after.piles, strict=True)]
        if any(
            (stock, sizes[stock][1]) in self._places and sizes[stock][1] < sizes[stock][0]
            for stock in self._stocks
        ):
            self._places |= {
                (pile, height) for pile, (old, new) in enumerate(sizes) for height in range(old, new)
            }
        # The stock's places are kept, as its cards come back to them when the waste is turned over.
        self._places = {
            (pile, at) for pile, at in self._places if at < sizes[pile][1] or pile in self._stocks
        }
        self._view = after
