"""Plans as steps and stages."""

import random
import re
from itertools import pairwise

import pytest

from patience.advice.hints import suggest
from patience.advice.memory import remembered
from patience.advice.stages import outline, stages
from patience.advice.steps import steps
from patience.advice.ways import foreseen
from patience.cards import card_name, parse_card
from patience.games import GAMES
from patience.session import replay
from patience.state import DEAL, Move, StateBuilder, Swap

COLUMNS = ["9S 8H 7S 6H", "10D", "5H 4S 3S", "5S 4H", "KD", "KD", "KC", "KC", "", ""]


def two_spaces():
    table = StateBuilder.empty(len(GAMES["spider4"].places))
    for column, cards in enumerate(COLUMNS):
        table.set(column, up=map(parse_card, cards.split()))
    return table.state()


def test_a_carry_and_a_swap_are_one_step_each():
    game, state = GAMES["spider4"], two_spaces()
    carry = game.supermove(state.view, Move(0, 1, 4))
    swap = game.swaps(foreseen(game, state.view, carry))[Swap(2, 3, 2, 1)]
    found = list(steps(game, state.view, carry + swap))
    assert [(step.action, step.moves) for step in found] == [(Move(0, 1, 4), carry), (Swap(2, 3, 2, 1), swap)]
    assert len(carry) > 4 and outline(stages(game, state.view, carry)) == "empties column 1"


def wandering(game, seed):
    """A position from a random game, and random moves from it up to the next new card."""
    dice = random.Random(seed)
    state = two_spaces() if seed % 2 else game.numbered(seed + 1)
    for _ in range(dice.randrange(20)):
        later = game.apply(state, dice.choice(game.moves(state.view)))
        state = later if game.moves(later.view) else state
    view, line, ended = state.view, [], False
    while len(line) < 30 and not ended and (legal := game.moves(view)):
        line.append(dice.choice(legal))
        view, ended = (view, True) if line[-1] == DEAL else game.foresee(view, line[-1])
    return state.view, tuple(line)


def is_true(purpose, before, after, moves):
    old, new = before.piles[:10], after.piles[:10]
    column = int(named[1]) - 1 if (named := re.search(r"column (\d+)", purpose)) else None
    card = purpose.split()[1] if " " in purpose else ""

    def links(piles):
        return sum(a == b + 1 and card_name(b) == card for pile in piles for a, b in pairwise(pile.cards))

    checks = {
        "turns": lambda: new[column].hidden and not new[column].cards,
        "empties": lambda: not new[column].size,
        "joins": lambda: links(new) > links(old),
        "uncovers": lambda: any(
            b.size < a.size and b.cards and card_name(b.cards[-1]) == card
            for a, b in zip(old, new, strict=True)
        ),
        "rearranges": lambda: any(column in move[:2] for move in moves),
        "fills": lambda: moves[-1] == DEAL and new[column].size and not old[column].size,
        "tidies": lambda: moves[-1] == DEAL,
        "deals": lambda: moves == (DEAL,),
    }
    return checks[purpose.split()[0]]()


@pytest.mark.parametrize("seed", range(60))
def test_stages_hold_every_move_say_what_is_true_and_stay_as_they_are_while_they_are_played(seed):
    game = GAMES["spider4"]
    view, line = wandering(game, seed)
    plan = stages(game, view, line)
    assert sum((stage.moves for stage in plan), ()) == line
    for number, stage in enumerate(plan):
        assert 1 <= len(stage.steps) <= 3 and stages(game, view, line) == plan[number:]
        before, view, line = view, foreseen(game, view, stage.moves), line[len(stage.moves) :]
        assert is_true(stage.purpose, before, view, stage.moves), stage


@pytest.mark.parametrize("key", ["klondike3", "pyramid", "freecell", "scorpion", "golf"])
def test_another_games_stages_begin_its_hint_and_pass_only_through_real_positions(key):
    game, plan = GAMES[key], ()
    start = state = game.numbered(2)
    for _ in range(40):
        stock = remembered(game, start, state)
        if not (hints := suggest(game, state.view, plan, stock)):
            break
        line, plan = (hints[0].move, *hints[0].plan), hints[0].plan
        told, real = stages(game, state.view, line, stock), [each.view for each in replay(game, state, line)]
        moves = sum((stage.moves for stage in told), ())
        assert moves and moves == line[: len(moves)]
        assert all(step.view in real for stage in told for step in stage.steps)
        state = game.apply(state, line[0])


def test_a_plan_isnt_told_past_cards_that_havent_been_seen():
    game = GAMES["klondike1"]
    assert [stage.moves for stage in stages(game, game.numbered(1).view, (DEAL,) * 5)] == [(DEAL,)]
