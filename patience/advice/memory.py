"""What a player knows of the face-down cards: which they are, and the order of a stock seen before."""

from collections.abc import Sequence
from itertools import chain, islice

from patience.cards import Card
from patience.places import Kind
from patience.rules import Game
from patience.state import State, View

Stock = tuple[Card, ...]
"""The stock's face-down cards, the next one last, if the player has been shown them. Otherwise empty."""


def remembered(game: Game, start: State, state: State) -> Stock:
    """A stock that was turned over in play has been seen. One that began face down in a later pass hasn't."""
    if state.view.redeals <= start.view.redeals:
        return ()
    return state.face_down[game.piles_of(Kind.STOCK)[0]]


def unseen(game: Game, view: View, stock: Stock = ()) -> list[Card]:
    """The cards that have never been shown, sorted."""
    left = [0] * 52
    for card in game.deck:
        left[card] += 1
    for card in chain(stock, *(pile.cards for pile in view.piles)):
        left[card] -= 1
    return [card for card, copies in enumerate(left) if copies for _ in range(copies)]


def imagined(game: Game, view: View, stock: Stock = (), guess: Sequence[Card] = ()) -> State:
    """A position that fits what was seen, with the unseen cards in the order of `guess`, or else sorted."""
    cards = iter(guess or unseen(game, view, stock))
    face_down = (
        stock if stock and place.kind is Kind.STOCK else tuple(islice(cards, pile.hidden))
        for place, pile in zip(game.places, view.piles, strict=True)
    )
    return State(view, tuple(face_down))


def all_seen(view: View, stock: Stock = ()) -> bool:
    """Whether the player knows where every card lies. One unseen card follows from the others."""
    return sum(pile.hidden for pile in view.piles) - len(stock) <= 1
