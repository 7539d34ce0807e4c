"""A move as a button: `7♠→3` takes 7♠, with what lies on it, to column 3."""

from bot.core.board import Board
from bot.core.controls import Button, Colour, green_if
from bot.core.taps import Action
from patience.advice.effects import Offer
from patience.cards import card_name
from patience.messages import joined, wordless
from patience.places import Kind
from patience.state import Swap


def move_button(board: Board, offer: Offer) -> Button:
    """While there is a hint, it alone is green."""
    offers = board.offers
    label: str
    if isinstance(offer, Swap):
        action, label = Action.SWAP, joined(", ", [_label(board, offer), _label(board, offer.mirrored())])
        useful = True
    else:
        action, label = Action.SUPERMOVE if offer in offers.carries else Action.MOVE, _label(board, offer)
        useful = offer in offers.useful
    if (step := board.hinted_step) and offer == step.action:
        # A carry or a swap is played by the plan's own moves, so that the plan holds.
        tap = board.tap(Action.PLAN, len(step.moves)) if step.moves[1:] else board.tap(action, *offer)
        return Button(label, tap, Colour.GREEN)
    return Button(label, board.tap(action, *offer), green_if(useful and not step))


def pile_label(board: Board, pile: int) -> str:
    """As the picture marks the pile, and as a typed move names it, in every language."""
    place, cards = board.saved.game.places[pile], board.scene.view.piles[pile].cards
    if place.kind is Kind.FOUNDATION:
        return "F"
    is_named_by_its_card = place.kind in (Kind.SLOT, Kind.STOCK) or board.saved.game.pair_total
    return card_name(cards[-1]) if is_named_by_its_card else place.name.upper()


def _label(board: Board, offer: Offer) -> str:
    """Where two cards of one name can move, each starts with its pile: `2:7♠→3`."""
    source = f"{pile_label(board, offer.source)}:" if board.offers.has_a_twin(offer) else ""
    card, target = card_name(board.offers.card(offer)), pile_label(board, offer.target)
    return wordless("{source}{card}→{target}", source=source, card=card, target=target)
