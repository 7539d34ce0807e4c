"""Which move a player means by a typed request or a tap."""

from collections.abc import Iterable
from typing import NamedTuple, NoReturn

from patience.cards import card_name, rank
from patience.errors import IllegalMove, Rule
from patience.messages import listed, msg
from patience.phrases import ranks, refusals
from patience.phrases.places import has_nowhere_to_go
from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, View
from patience.text.notation import Reference, Request


class Start(NamedTuple):
    pile: int
    size: int | None
    """For a named card, how many cards go with it."""


def distinct_moves(game: Game, view: View, moves: Iterable[Move]) -> list[Move]:
    """These moves, leftmost first. Empty places of one kind count as one."""
    distinct: dict[object, Move] = {}
    for move in sorted(moves):
        empty = move != DEAL and not view.piles[move.target].size
        distinct.setdefault((move.source, game.places[move.target].kind, move.size) if empty else move, move)
    return list(distinct.values())


def resolve(game: Game, view: View, request: Request) -> Move:
    """The legal move that was asked for, or IllegalMove with the reason."""
    if request.source is None:
        game.require(view, DEAL)
        return DEAL
    starts = _find(game, view, request.source)
    targets = _targets(game, view, request.target) if request.target else None
    legal, found = game.moves(view), []
    for pile, size in starts:
        fitting = (
            move
            for move in legal
            if move.source == pile
            and size in (None, move.size)
            and request.size in (None, move.size)
            and (targets is None or move.target in targets)
        )
        best = _most_preferred(game, view, distinct_moves(game, view, fitting))
        found += best[:1] if game.leftmost_of_equals else best
    if not found:
        _explain(game, view, starts, targets, request.size)
    if len(found) > 1:
        choices = listed((f"`{game.typed(view, move)}`" for move in found), "or")
        text = msg("That could be more than one move. Type {choices}.", choices=choices)
        raise IllegalMove(Rule.AMBIGUOUS, text)
    return found[0]


def _most_preferred(game: Game, view: View, moves: list[Move]) -> list[Move]:
    top = max((game.typed_preference(view, move) for move in moves), default=0)
    return [move for move in moves if game.typed_preference(view, move) == top]


def _find(game: Game, view: View, reference: Reference) -> list[Start]:
    if reference.piles:
        return [Start(pile, None) for pile in reference.piles]
    if reference.card is None:
        return _find_rank(game, view, reference.rank)
    found = [
        Start(i, len(pile.cards) - at)
        for i, pile in enumerate(view.piles)
        for at, card in enumerate(pile.cards)
        if card == reference.card and (game.places[i].kind is not Kind.FOUNDATION or card == pile.cards[-1])
    ]
    if not found:
        text = msg("{card} isn't face up on the table.", card=card_name(reference.card))
        raise IllegalMove(Rule.NO_SUCH_CARD, text)
    return found


def _find_rank(game: Game, view: View, value: int) -> list[Start]:
    found = [
        Start(key.pile, 1)
        for key in game.keypad(view)
        if key.pile is not None and rank(view.piles[key.pile].cards[-1]) == value
    ]
    if not found:
        raise IllegalMove(Rule.NO_SUCH_CARD, ranks.none_uncovered(value))
    return found


def _targets(game: Game, view: View, reference: Reference) -> tuple[int, ...]:
    if reference.piles:
        return game.targets(view, reference.piles)
    found = _find(game, view, reference)
    if free := tuple(pile for pile, size in found if size == 1):
        return free
    pile, size = found[0]
    raise refusals.covered(*view.piles[pile].cards[-(size or 1) :][:2])


def _explain(
    game: Game, view: View, starts: list[Start], targets: tuple[int, ...] | None, size: int | None
) -> NoReturn:
    """Refuse the likeliest reading: of twin cards, the one that is in play and least covered."""
    wanted = [rank(card) - 1 for pile in (targets or ())[:1] for card in view.piles[pile].cards[-1:]]

    def unlikeliness(start: Start) -> tuple[bool, int, bool, bool]:
        top = [rank(card) for card in view.piles[start.pile].cards[-1:]]
        return game.places[start.pile].kind is Kind.FOUNDATION, start.size or 0, not top, top != wanted

    source, named = min(starts, key=unlikeliness)
    cards = view.piles[source].cards
    if not cards:
        game.require(view, Move(source, source))
    if named and size and named != size:
        figures = {"card": card_name(cards[-named]), "right": named, "typed": size}
        text = msg("A move of {card} takes {right}, not {typed}: leave out the number.", **figures)
        raise IllegalMove(Rule.NO_SUCH_CARD, text)
    size = size or named
    target = targets[0] if targets else game.usual_target(view, source)
    if target is not None:
        game.require(view, Move(source, target, size or game.meant_size(view, source, target)))
    movable = game.movable(view, source) or 1
    card = card_name(cards[-(named or movable)])
    if named and named > movable:
        text = msg("{card} is covered, and can't move with the cards that lie on it.", card=card)
        raise IllegalMove(Rule.COVERED, text)
    raise IllegalMove(Rule.NO_TARGET, has_nowhere_to_go(card, game.places[source]))
