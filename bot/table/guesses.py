"""Tables from which the page guesses a move while it waits for the server.

They are found by trying cards on a game's own rules, so no game writes them. A wrong guess costs only
a card that glides back, as the server judges every move.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from patience.cards import ACE, Card, make_card, rank, suit
from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, Pile, View

Liking = dict[Card, int]
"""The cards that a pile takes, each with a tap's preference for putting it there."""


class Guesses(NamedTuple):
    on_card: dict[Kind, dict[Card, Liking]]
    """By a pile's kind, and then by its top card."""
    on_empty: list[Liking]
    """By pile."""
    carries: dict[Card, list[Card]]
    """The cards that come along when a card under them is lifted."""
    pairs_to: int | None
    """The pile that takes both cards, where one is played on another to remove them."""
    deals_to: list[int]
    """The piles that a deal serves, in order."""


@cache
def guesses(game: Game) -> Guesses:
    """It takes up to a quarter of a second, once for each game."""
    deck = sorted(set(game.deck))
    source = (game.piles_of(Kind.COLUMN) or game.piles_of(Kind.SLOT))[-1]
    on_empty = [_on_empty(game, deck, source, pile) for pile in range(len(game.places))]
    on_card: dict[Kind, dict[Card, Liking]] = {}
    pairs_to = None
    for top in deck:
        piles = _topped_by(game, top, on_empty)
        for card in deck:
            view = _with(piles, source, card)
            for move in _moves_from(game, view, source):
                if piles[move.target].cards:
                    liking = on_card.setdefault(game.places[move.target].kind, {}).setdefault(top, {})
                    liking[card] = game.typed_preference(view, move)
                    if game.pair_total:
                        pairs_to = game.piles_of(Kind.FOUNDATION)[0]
    carries = {below: [card for card in deck if _carries(game, source, below, card)] for below in deck}
    return Guesses(on_card, on_empty, carries, pairs_to, _deals_to(game))


def _on_empty(game: Game, deck: list[Card], source: int, target: int) -> Liking:
    if target == source:  # any other of its kind stands in for it
        return _on_empty(game, deck, source, source - 1)
    if game.places[target].kind is Kind.WASTE:
        return {}
    liking = {}
    for card in deck:
        piles = [Pile(0, (card,))] * len(game.places)
        piles[target] = Pile()
        view = _with(piles, source, card)
        if (move := Move(source, target)) in _moves_from(game, view, source):
            liking[card] = game.typed_preference(view, move)
    return liking


def _topped_by(game: Game, top: Card, on_empty: list[Liking]) -> list[Pile]:
    """Every pile shows this card, but for the foundations that are kept for another suit."""
    piles, ace = [Pile(0, (top,))] * len(game.places), make_card(ACE, suit(top))
    for pile in game.piles_of(Kind.FOUNDATION):
        for_another = ace not in on_empty[pile] and any(rank(card) == ACE for card in on_empty[pile])
        piles[pile] = Pile() if for_another else Pile(0, tuple(range(ace, top + 1)))
    return piles


def _with(piles: list[Pile], source: int, *cards: Card) -> View:
    return View((*piles[:source], Pile(0, cards), *piles[source + 1 :]))


def _moves_from(game: Game, view: View, source: int) -> Iterator[Move]:
    return (move for move in game.moves(view) if move.source == source)


def _carries(game: Game, source: int, below: Card, above: Card) -> bool:
    return game.movable(_with([Pile()] * len(game.places), source, below, above), source) == 2


def _deals_to(game: Game) -> list[int]:
    """Seen in the first numbered deal whose first deal from the stock sends no card home."""
    if not game.piles_of(Kind.STOCK):
        return []
    starts = (game.numbered(number) for number in range(1, 50))
    views = ((start.view, game.apply(start, DEAL).view) for start in starts if DEAL in game.moves(start.view))
    for before, after in views:
        if game.progress(before) == game.progress(after):
            return [i for i, pile in enumerate(after.piles) for _ in range(pile.size - before.piles[i].size)]
    return []
