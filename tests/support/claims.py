"""A second opinion on a moment's reasons, for the tests and the benchmark.

Counts are taken again from the cards, with none of the product's measures. Sampled figures are tried on
fresh cards by the rules themselves, and a space, turn or run counts only with moves that reach it.
"""

import random
from collections import Counter
from itertools import islice, pairwise
from statistics import fmean

from patience.advice.claims import Measure, objection
from patience.advice.hints import suggest
from patience.advice.memory import imagined, unseen
from patience.advice.ways import foreseen
from patience.cards import rank
from patience.session import replay
from patience.solver.coach.board import board_of
from patience.solver.coach.lines import line_of
from patience.solver.coach.planner import plans, steps_to
from patience.solver.coach.spaces import QUICK, spaces, survey
from patience.state import DEAL, Status

FEWER_IS_BETTER = (Measure.BREAKS, Measure.NEAREST)
TRIALS = 200


def learner(game, state, seed=0, most=400):
    """Moves with a learner's kinds of slip: the simple hint's plans, and the quick coach's first three."""
    dice, moves = random.Random(seed), []
    while game.status(state.view) is Status.PLAYING and len(moves) < most:
        if dice.random() < 0.35:
            lines = [(hint.move, *hint.plan) for hint in suggest(game, state.view)[:1]]
        else:
            lines = list(islice(plans(game, state.view, quick=True), dice.choice([1, 1, 2, 3])))
        if not lines:
            break
        moves += lines[-1]
        state = replay(game, state, lines[-1])[-1]
    return moves


def faults(ways, reasons):
    """Each claim that is untrue, or that doesn't favour the better way."""
    found = []
    for claim in reasons:
        sign = -1 if claim.measure in FEWER_IS_BETTER else 1
        if sign * (claim.better - claim.played) <= 0:
            found.append(f"{claim} doesn't favour the better way")
        if claim.is_sampled:
            found += _sampled_faults(ways, claim)
    against = objection(ways)
    for claim in filter(None, [*(each for each in reasons if not each.is_sampled), against]):
        counted = [counts(ways.game, way.end)[claim.measure] for way in (ways.better, ways.played)]
        if counted != [claim.better, claim.played]:
            found.append(f"{claim} is really {counted}")
    return found


def counts(game, view):
    piles, runs = view.piles[:10], sum(pile.size for pile in view.piles[11:]) // 13
    pairs = [list(pairwise(pile.cards)) for pile in piles]
    in_suit = [sum(a == b + 1 and rank(b) < 13 for a, b in column) for column in pairs]
    in_order = [sum(rank(a) == rank(b) + 1 for a, b in column) for column in pairs]
    tops = {rank(pile.cards[-1]) for pile in piles if pile.cards}
    hidden = list(
        (Counter(game.deck) - Counter(card for pile in view.piles for card in pile.cards)).elements()
    )
    columns = list(zip(piles, pairs, in_suit, in_order, strict=True))
    return {
        Measure.WIN: runs == 8,
        Measure.RUNS: runs,
        Measure.TURN: any(pile.hidden and not pile.cards for pile in piles),
        Measure.SPACES: sum(not pile.size for pile in piles),
        Measure.LINKS: sum(in_suit) + 12 * runs,
        Measure.BREAKS: sum(map(len, pairs)) - sum(in_order),
        Measure.WELCOME: round(sum(rank(card) + 1 in tops for card in hidden) / max(1, len(hidden)), 2),
        Measure.NEAREST: min((pile.size - links for pile, _, links, _ in columns if pile.size), default=0),
        Measure.SORTED: sum(not pile.hidden and len(both) == ordered for pile, both, _, ordered in columns),
        Measure.READY: any(
            pile.hidden and pile.cards and len(both) == links and rank(pile.cards[0]) + 1 in tops
            for pile, both, links, _ in columns
        ),
    }


def _sampled_faults(ways, claim):
    """A figure for the next card is exact. Any other must still favour the better way on fresh cards."""
    game, cards, dice = ways.game, unseen(ways.game, ways.start), random.Random(1)
    is_exact = ways.better.turns is not None and claim.measure is not Measure.LATER_TURNS
    if is_exact:
        orders = [[card, *cards[:at], *cards[at + 1 :]] for card in set(cards) for at in [cards.index(card)]]
    else:
        orders = [dice.sample(cards, len(cards)) for _ in range(TRIALS)]
    weights = [cards.count(order[0]) if is_exact else 1 for order in orders]
    better, played = ([_outcome(game, way, order, claim.measure) for order in orders] for way in ways[:1:-1])
    if claim.measure is Measure.KEPT_RUN:
        played = [0] * len(orders)
    means, slack = (fmean(better, weights), fmean(played, weights)), 0.51 if claim.better > 1 else 0.011
    is_off = is_exact and max(abs(means[0] - claim.better), abs(means[1] - claim.played)) > slack
    outcomes = zip(orders, better, played, strict=True)
    wrong_rank = any(rank(order[0]) in claim.ranks and ours <= theirs for order, ours, theirs in outcomes)
    return [f"{claim} is really {means}"] if is_off or wrong_rank or means[0] <= means[1] else []


def _outcome(game, way, order, measure):
    coming = iter(order)
    view = _shown(game, way.end, coming)
    if measure is Measure.LATER_TURNS:
        turns = int(way.turns is not None)
        while counts(game, view := foreseen(game, view, next(plans(game, view, True), ())))[Measure.TURN]:
            view, turns = _shown(game, view, coming), turns + 1
        return turns
    survey(board_of(game.deck, view), QUICK)
    nodes = spaces.main["nodes"][: spaces.main["node_count"]]
    likeliest = {
        Measure.NEXT_SPACE: nodes["empty"].argmax(),
        Measure.NEXT_TURN: (nodes["end"] % 2).argmax(),
        Measure.NEXT_LINKS: max(0, spaces.main["best"]),
    }.get(measure, nodes["cards"].argmin())
    line = line_of(game, view, steps_to(nodes, likeliest), deals=False)
    before, after = counts(game, view), counts(game, foreseen(game, view, line))
    replay(game, imagined(game, view), line)  # it raises unless each move is legal
    return {
        Measure.NEXT_SPACE: after[Measure.SPACES] > 0,
        Measure.NEXT_TURN: after[Measure.TURN] or after[Measure.WIN],
        Measure.NEXT_LINKS: after[Measure.LINKS],
    }.get(measure, after[Measure.RUNS] > before[Measure.RUNS])


def _shown(game, end, coming):
    """Once the column that is due has turned the next card or, if none is, the next ten are dealt."""
    piles = list(end.piles)
    for i, pile in enumerate(piles[:10]):
        if pile.hidden and not pile.cards:
            piles[i] = pile._replace(hidden=pile.hidden - 1, cards=(next(coming),))
            return end._replace(piles=tuple(piles))
    state = imagined(game, end)
    stock = (*state.face_down[10][10:], *reversed(list(islice(coming, 10))))
    return game.apply(
        state._replace(face_down=(*state.face_down[:10], stock, *state.face_down[11:])), DEAL
    ).view
