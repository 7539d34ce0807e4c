"""How far a game has got, and the points that a result earns."""

from itertools import pairwise

from patience.families.runs import RunGame, follows_in_suit
from patience.places import Kind
from patience.rules import Game
from patience.state import View

LINKS_IN_A_RUN = 12
KEEPS_A_STREAK = 20
"""How far a daily has to get, in percent."""
MOST_FOR_PLACE = 3
"""A result with points earns one more for each player below it, up to this many."""

_USUAL_WORTH = 10
_WORTH = {
    **dict.fromkeys(("spider2", "klondike3", "josephine", "golf"), 20),
    **dict.fromkeys(("spider4", "fortythieves", "scorpion"), 30),
}


def how_far(game: Game, start: View, view: View) -> int:
    """A percentage, rounded down: 0 in the first position, and 100 only for a win."""
    at_first, now = _left_to_do(game, start), _left_to_do(game, view)
    return 100 * max(0, at_first - now) // at_first if at_first else 100


def worth(key: str) -> int:
    return _WORTH.get(key, _USUAL_WORTH)


def points(key: str, far: int, *, clean: bool, hinted: bool) -> int:
    """What a game earns before its place is known. It was won if `far` is 100."""
    if hinted:
        return 0
    if far < 100:
        return worth(key) * far // 200
    return worth(key) * 3 // 2 if clean else worth(key)


def for_place(earned: int, players_below: int) -> int:
    return min(players_below, MOST_FOR_PLACE) if earned else 0


def _left_to_do(game: Game, view: View) -> int:
    """Cards to turn, and cards to clear or links in suit to make. Dealing from the stock is none of these."""
    done, needed = game.progress(view)
    columns = [view.piles[pile] for pile in game.piles_of(Kind.COLUMN)] if game.hidden_in_columns else []
    to_turn = sum(column.hidden for column in columns)
    if not isinstance(game, RunGame):
        return to_turn + needed - done
    links = sum(follows_in_suit(*pair) for column in columns for pair in pairwise(column.cards))
    return to_turn + LINKS_IN_A_RUN * (needed - done) - links
