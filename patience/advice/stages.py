"""A plan in stages, each of at most three steps and with one purpose, so that a picture can show it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from patience.advice.grades import is_graded
from patience.advice.measures import pairs
from patience.advice.memory import Stock, all_seen, imagined
from patience.advice.steps import Step, steps
from patience.advice.ways import foreseen, turning_column
from patience.cards import Card, card_name, suit
from patience.errors import IllegalMove
from patience.families.runs import follows_in_suit
from patience.messages import msg, plural
from patience.phrases import reasons
from patience.places import Kind
from patience.rules import Game
from patience.session import replay
from patience.state import DEAL, Move, View

MOST_STEPS = 3
_DEALT_TO = (Kind.WASTE, Kind.STOCK)


class Stage(NamedTuple):
    steps: tuple[Step, ...]
    purpose: str
    """What it achieves, as in "empties column 4"."""

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(move for step in self.steps for move in step.moves)


class _Worth(IntEnum):
    """A stage ends where it has achieved most."""

    PREPARATION = 0
    LINK = 1
    SPACE = 2
    GOAL = 3


def stages(game: Game, view: View, line: Sequence[Move], stock: Stock = ()) -> list[Stage]:
    """The stages of a legal line, as far as the cards that were seen foretell them.

    Outside Spider a line may run on to the end of the game. Unless it turns a card, it is told up to its
    first gain.
    """
    if is_graded(game):
        return list(_spider_plan(game, view, tuple(line)))
    try:
        return list(_stages_to_a_gain(game, view, tuple(line), stock))
    except IllegalMove:  # a stored plan can outlive a change of the rules
        return []


def outline(plan: Sequence[Stage]) -> str:
    """The purpose of a whole plan, to follow its first step in brackets."""
    first, last = plan[0].purpose, plan[-1].purpose
    if len(plan) == 1:
        return msg("the plan {purpose}", purpose=first) if plan[0].steps[1:] else first
    if len(plan) == 2:
        return msg("the plan {first}, then {last}", first=first, last=last)
    return msg("stage 1 of {count} {first}, and the last {last}", count=len(plan), first=first, last=last)


@lru_cache(maxsize=64)
def _spider_plan(game: Game, view: View, line: tuple[Move, ...]) -> tuple[Stage, ...]:
    """Cached, as a long one takes milliseconds, and each look at its board asks again."""
    plan, left = [], list(steps(game, view, line))
    while left:
        sizes = range(min(MOST_STEPS, len(left)), 0, -1)
        feats = {size: _spider_feat(game, left[:size], left[size:]) for size in sizes}
        size = max(sizes, key=lambda size: feats[size][0])
        plan.append(Stage(tuple(left[:size]), feats[size][1]))
        left = left[size:]
    return tuple(plan)


def _spider_feat(game: Game, taken: list[Step], later: list[Step]) -> tuple[_Worth, str]:
    """The most that these steps achieve, by what has changed from before the first to after the last."""
    before, last = taken[0].view, taken[-1]
    after, columns = foreseen(game, last.view, last.moves), game.piles_of(Kind.COLUMN)
    done, needed = game.progress(after)
    if done > game.progress(before)[0]:
        return _Worth.GOAL, msg("wins the game") if done == needed else reasons.COMPLETES_A_RUN
    if (turned := turning_column(game, after)) is not None:
        return _Worth.GOAL, msg("turns a card in column {name}", name=game.places[turned].name)
    emptied = [i for i in columns if before.piles[i].size and not after.piles[i].size]
    filled = [i for i in columns if after.piles[i].size and not before.piles[i].size]
    if last.action == DEAL:
        if filled:
            return _Worth.LINK, msg("fills column {name} for a deal", name=game.places[filled[0]].name)
        return _Worth.PREPARATION, msg("tidies up and deals") if taken[1:] else _deals(1)
    if len(emptied) > len(filled):
        return _Worth.SPACE, reasons.empties(game.places[emptied[0]])
    if joined := _linked_cards(game, after) - _linked_cards(game, before):
        is_one_suit = len(set(map(suit, game.deck))) == 1
        return _Worth.LINK, (reasons.adds_to_a_run if is_one_suit else reasons.joins_its_suit)(max(joined))
    return _Worth.PREPARATION, _preparation(game, before, after, last, later)


def _linked_cards(game: Game, view: View) -> Counter[Card]:
    return Counter(card for below, card in pairs(game, view).elements() if follows_in_suit(below, card))


def _preparation(game: Game, before: View, after: View, last: Step, later: list[Step]) -> str:
    """Names the uncovered card that the plan needs soonest."""
    lowered = [i for i in game.piles_of(Kind.COLUMN) if after.piles[i].size < before.piles[i].size]
    needed = [pile for step in later for pile in step.action[:2] if pile in lowered]
    column = next(iter([*needed, *lowered]), last.action.source)
    cards = after.piles[column].cards
    if cards and before.piles[column].cards[: len(cards)] == cards:
        return reasons.uncovers(cards[-1])
    if not cards:
        return reasons.empties(game.places[column])
    return msg("rearranges column {name}", name=game.places[column].name)


def _stages_to_a_gain(game: Game, view: View, line: tuple[Move, ...], stock: Stock) -> Iterator[Stage]:
    state, is_open = imagined(game, view, stock), all_seen(view, stock)
    merit: float = game.merit(view)
    knows_the_stock = is_open or stock or not any(view.piles[i].hidden for i in game.piles_of(Kind.STOCK))
    has_columns = bool(game.piles_of(Kind.COLUMN))  # without them, a picture has room for one arrow
    if (
        has_columns
        and not is_open
        and _unturned(game, replay(game, state, line)[-1].view) < _unturned(game, view)
    ):
        merit = math.inf  # the card that it turns is its purpose
    while line:
        taken, is_last = [], False
        for step in islice(steps(game, state.view, line), MOST_STEPS if has_columns else 1):
            if step.action == DEAL and not knows_the_stock:
                step = step._replace(moves=(DEAL,))
            taken.append(step)
            state, line = replay(game, state, step.moves)[-1], line[len(step.moves) :]
            if step.action == DEAL:
                is_last = not knows_the_stock
            else:
                is_blind = not is_open and _unturned(game, state.view) < _unturned(game, step.view)
                if is_last := is_blind or game.merit(state.view) > merit:
                    break
        yield Stage(tuple(taken), _purpose(game, taken[-1], () if is_last else line, state.view))
        if is_last:
            return


def _unturned(game: Game, view: View) -> int:
    return sum(pile.hidden for i, pile in enumerate(view.piles) if game.places[i].kind is not Kind.STOCK)


def _purpose(game: Game, last: Step, later: tuple[Move, ...], after: View) -> str:
    if last.action != DEAL:
        source, target = (game.places[pile] for pile in last.action[:2])
        if (source.kind, target.kind) == (Kind.WASTE, Kind.COLUMN):
            card = card_name(last.view.piles[last.action.source].cards[-1])
            return msg("puts {card} on column {name}", card=card, name=target.name)
        return game.reason(last.view, last.lead) or reasons.MAKES_ROOM
    count = len(last.moves)
    dealt = [pile for pile in (later[0][:2] if later else ()) if game.places[pile].kind in _DEALT_TO]
    if dealt and (cards := after.piles[dealt[0]].cards):
        return msg("{deals} to reach {card}", deals=_deals(count), card=card_name(cards[-1]))
    return _deals(count)


def _deals(count: int) -> str:
    return plural("deals {n} time", "deals {n} times", count) if count > 1 else msg("deals")
