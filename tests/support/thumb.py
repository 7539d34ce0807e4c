"""Which button a player taps next, judging only by the table, the labels and the prompt."""

from patience.cards import card_name
from patience.places import Kind
from patience.state import DEAL, Move, Swap


def next_label(game, view, move, prompt, labels):
    """`labels` are those of the enabled buttons. `move` may be a swap, or a pile to carry."""
    if move == DEAL:
        return "Deal"
    if found := [label for label in labels if label in labels_for(game, view, move)]:
        return found[0]
    if "Cancel" not in labels:
        return "Choose"
    (key,) = (key.label for key in game.keypad(view) if key.pile == move.source)
    return key if "from where" in prompt and key in labels else "More…"


def labels_for(game, view, move):
    """Each way in which docs/playing.md allows its button to be written."""
    if isinstance(move, Swap):
        there, back = (_spellings(game, view, way) for way in (move, move.mirrored()))
        return {f"{a}, {b}" for x in there for y in back for a, b in ((x, y), (y, x))}
    if game.pair_total and game.places[move.target].kind is not Kind.FOUNDATION:
        return _spellings(game, view, move) | _spellings(game, view, Move(move.target, move.source))
    return _spellings(game, view, move)


def _spellings(game, view, move):
    plain = f"{card_name(view.piles[move.source].cards[-move.size])}→{_name(game, view, move.target)}"
    return {plain, f"{_name(game, view, move.source)}:{plain}"}


def _name(game, view, pile):
    if game.places[pile].kind is Kind.FOUNDATION:
        return "F"
    return card_name(view.piles[pile].cards[-1]) if game.pair_total else game.places[pile].name.upper()
