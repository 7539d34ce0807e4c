"""What the coach can do after the next card or deal, at the end of each of two ways."""

import math
import random
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from patience.advice.claims import Claim, Measure
from patience.advice.memory import unseen
from patience.advice.ways import Way, Ways
from patience.cards import KING, Card, rank
from patience.rules import Game
from patience.solver.coach.board import COLUMNS, STOCK, board_of
from patience.solver.coach.layout import TURN, WIN
from patience.solver.coach.lookahead import Draws
from patience.solver.coach.planner import plans
from patience.solver.coach.spaces import QUICK, spaces, survey
from patience.solver.machinery.compiling import Record
from patience.state import DEAL, State, StateBuilder, View

_DEALS, _PLAYOUTS = 128, 128
_ERRORS = 2.5
"""Deals and playouts are only a sample, so a difference must be this many standard errors."""


class Prospects(NamedTuple):
    """What a quick search finds before the card after next."""

    space: bool
    turn: bool
    """Or, once no card is hidden, a win."""
    run: bool
    links: int
    """At the end of the plan that it likes best."""


_MEASURES = (Measure.NEXT_SPACE, Measure.NEXT_TURN, Measure.NEXT_RUN, Measure.NEXT_LINKS)
"""In the order of `Prospects`."""


def sampled(ways: Ways) -> list[Claim]:
    """Those that favour the better way, when both meet the same cards. Both must turn, or both deal."""
    game, turns = ways.game, ways.better.turns is not None and ways.played.turns is not None
    if not (turns or (ways.better.deals and ways.played.deals)):
        return []
    draws, faces = Draws(board_of(game.deck, ways.start)), sorted(set(game.deck))
    numbered, weights = draws.turns(4) if turns else draws.deals(_DEALS)
    rows = [tuple(faces[number] for number in row) for row in numbered]
    better, played = (
        np.array([prospects(game, after_cards(game, way, row)) for row in rows], float).T
        for way in (ways.better, ways.played)
    )
    claims = {}
    for measure, ours, theirs in zip(_MEASURES, better, played, strict=True):
        digits = 0 if measure is Measure.NEXT_LINKS else 2
        means = round(float(ours @ weights), digits), round(float(theirs @ weights), digits)
        error = 0 if turns else np.std(ours - theirs) / math.sqrt(len(rows))
        if (ours - theirs) @ weights > _ERRORS * error:
            ranks = _ranks(rows, (ours > theirs).tolist()) if turns and digits else ()
            claims[measure] = Claim(measure, *means, tuple(ranks))
    if behind := game.progress(ways.played.end)[0] - game.progress(ways.better.end)[0]:
        claims.pop(Measure.NEXT_RUN, None)  # the two would be about different runs
    if behind == 1:
        in_hand = better[_MEASURES.index(Measure.NEXT_RUN)] @ weights
        claims[Measure.KEPT_RUN] = Claim(Measure.KEPT_RUN, round(float(in_hand), 2), 0)
    return list(claims.values())


def later_turns(ways: Ways, poll: Callable[[], object]) -> list[Claim]:
    """How many cards the coach goes on to turn before its next deal. It takes a second, and `poll`s often."""
    if not (ways.better.shows_a_card and ways.played.shows_a_card):
        return []
    cards, dice = unseen(ways.game, ways.start), random.Random(repr(ways.start))
    counts = []
    for _ in range(_PLAYOUTS):
        poll()
        cards.sort(key=lambda _: dice.random())
        counts.append([turns_until_a_deal(ways.game, way, cards) for way in (ways.better, ways.played)])
    better, played = np.array(counts).T
    is_clear = np.mean(better - played) > _ERRORS * np.std(better - played) / math.sqrt(_PLAYOUTS)
    return [Claim(Measure.LATER_TURNS, round(better.mean()), round(played.mean()))] if is_clear else []


def turns_until_a_deal(game: Game, way: Way, cards: list[Card]) -> int:
    """With the way's own turn or after its own deal, where the unseen cards come up in this order."""
    coming, turns = iter(cards), 0
    while True:
        turns += way.turns is not None
        view = after_cards(game, way, tuple(islice(coming, COLUMNS if way.turns is None else 1)))
        if (way := Way.of(game, view, next(plans(game, view, quick=True), ()))).turns is None:
            return turns


def after_cards(game: Game, way: Way, cards: tuple[Card, ...]) -> View:
    """The end of a way once it has turned this card, or dealt these."""
    pile = STOCK if way.turns is None else way.turns
    # Any card will do for those that stay hidden.
    face_down = [cards[:1] * each.hidden for each in way.end.piles]
    face_down[pile] = (*face_down[pile][len(cards) :], *reversed(cards))
    if way.turns is None:
        return game.apply(State(way.end, tuple(face_down)), DEAL).view
    table = StateBuilder(State(way.end, tuple(face_down)))
    table.turn(pile)
    return table.view()


def prospects(game: Game, view: View) -> Prospects:
    survey(board_of(game.deck, view), QUICK)
    nodes = spaces.main["nodes"][: spaces.main["node_count"]]
    goes_on = (nodes["end"] == TURN) | (nodes["end"] == WIN)
    can_complete = nodes["cards"].min() < nodes["cards"][0]
    best = spaces.main["columns"][nodes[max(0, spaces.main["best"])]["columns"]]
    runs = (len(game.deck) - sum(pile.hidden for pile in view.piles) - int(best["size"].sum())) // KING
    return Prospects(nodes["empty"].any(), goes_on.any(), can_complete, _links(best) + (KING - 1) * runs)


def _links(columns: Record) -> int:
    below, above = columns["cards"][:, :-1], columns["cards"][:, 1:]
    is_held = np.arange(1, above.shape[1] + 1) < columns["size"][:, None]
    return int(np.sum(is_held & (below == above + 1) & (below % KING != 0)))


def _ranks(rows: list[tuple[Card, ...]], holds: list[bool]) -> Iterator[int]:
    """The ranks for whose every suit it holds."""
    for value in sorted({rank(card) for (card,) in rows}):
        if all(held for (card,), held in zip(rows, holds, strict=True) if rank(card) == value):
            yield value
