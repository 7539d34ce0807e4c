import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

from patience.advice import Verdict
from patience.cards import card_name, rank, suit
from patience.games import GAMES
from patience.messages import Message
from patience.solver.coach import advise, autoplay
from patience.state import DEAL, Move, State, Status
from patience.text.positions import read_position

CASES = json.loads((Path(__file__).parents[2] / "cases" / "rules.json").read_text("utf-8"))
POSITIONS = {c["position"]: c["name"] for c in CASES if c.get("position", "").startswith("game: spider")}
DEALS = [pytest.param("spider4", 1, marks=pytest.mark.slow), ("spider2", 2), ("spider1", 3)]
MOST_MOVES = 1500


def position(game, *columns, stock=""):
    lines = [f"{i + 1}: {column}" for i, column in enumerate([*columns, *[""] * (10 - len(columns))])]
    return read_position("\n".join([f"game: {game}", *lines, f"stock: {stock}"]))


def follow(game, state):
    """Each position on the way, with its hints. The last has none."""
    steps, plan = [], ()
    while hints := advise(game, state.view, plan):
        steps.append((state, hints))
        state, plan = game.apply(state, hints[0].move), hints[0].plan
        assert len(steps) < MOST_MOVES
    return [*steps, (state, [])]


@cache
def followed(key, number):
    return follow(GAMES[key], GAMES[key].numbered(number))


def joined(view, name):
    pairs = (pair for pile in view.piles for pair in pairwise(pile.cards))
    return sum(card_name(b) == name and suit(a) == suit(b) and rank(a) == rank(b) + 1 for a, b in pairs)


def achieves(game, words, before, after):
    """Whether the move between two views did what the words say, as "turns a card" or "turn a card"."""
    if re.fullmatch(r"wins? the game", words):
        return game.status(after) is Status.WON
    if re.fullmatch(r"completes? a run", words):
        return game.progress(after) > game.progress(before)
    if found := re.fullmatch(r"turns? a card(?: in column (\d+))?", words):
        columns = [int(found[1]) - 1] if found[1] else range(10)
        return any(after.piles[i].hidden < before.piles[i].hidden for i in columns)
    if found := re.fullmatch(r"empt(?:y|ies) column (\d+)", words):
        return before.piles[int(found[1]) - 1].size and not after.piles[int(found[1]) - 1].size
    joins = r"adds? (\S+) to a run" if game.key == "spider1" else r"joins? (\S+) to its suit"
    if found := re.fullmatch(joins, words):
        return joined(after, found[1]) > joined(before, found[1])
    if found := re.fullmatch(r"uncovers (\S+)", words):
        shrunk = [new for old, new in zip(before.piles, after.piles, strict=True) if new.size < old.size]
        return card_name(shrunk[0].cards[-1]) == found[1]
    return False


def achieves_anyway(game, words, state, moves):
    """Whether the rest of a plan does what the words say without its first move."""
    for move in moves:
        if move not in game.moves(state.view):
            return False
        before, state = state, game.apply(state, move)
    return achieves(game, words, before.view, state.view)


def check_hints(game, state, hints):
    assert len({hint.move for hint in hints}) == len(hints) <= 4
    for hint in hints:
        line, states = (hint.move, *hint.plan), [state]
        for move in line:
            states.append(game.apply(states[-1], move))
        views = [each.view for each in states]
        assert len({sum(pile.hidden for pile in view.piles) for view in views[:-1]}) == 1, "plans on blindly"
        if hint.move == DEAL:
            assert hint.reason == (
                "nothing else is worth doing first" if hint is hints[0] else "brings ten new cards"
            )
        elif found := re.fullmatch(r"fills column (\d+) so that you can deal", hint.reason):
            assert line[-1] == DEAL
            assert [bool(view.piles[int(found[1]) - 1].size) for view in views[:2]] == [False, True]
        elif found := re.fullmatch(r"borrows column (\d+) to uncover (\S+)", hint.reason):
            sizes = [view.piles[int(found[1]) - 1].size for view in views]
            assert sizes[0] == 0 < sizes[1]
            assert 0 in sizes[1:]
            assert achieves(game, f"uncovers {found[2]}", *views[:2]), hint
        elif found := re.fullmatch(r"(\d+) more moves? to (.+)", hint.reason):
            assert achieves(game, found[2], *views[int(found[1]) :][:2]), hint
            assert not achieves_anyway(game, found[2], state, hint.plan[: int(found[1])]), hint
        elif found := re.fullmatch(r"leaves column (\d+) with less to clear after the deal", hint.reason):
            assert line[-1] == DEAL
            assert views[-2].piles[int(found[1]) - 1].size < views[0].piles[int(found[1]) - 1].size
        else:
            assert achieves(game, hint.reason, *views[:2]), hint
        assert isinstance(hint.reason, Message)


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_every_hint_of_a_game_is_legal_and_its_reason_true(key, number):
    for state, hints in followed(key, number):
        check_hints(GAMES[key], state, hints)


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_a_plan_holds_from_one_hint_to_the_next(key, number):
    firsts = [hints[0] for _, hints in followed(key, number) if hints]
    planned = [(hint, later) for hint, later in pairwise(firsts) if hint.plan]
    assert planned
    assert all(hint.plan == (later.move, *later.plan) for hint, later in planned)


def test_a_count_of_moves_goes_down_by_one_towards_the_same_goal():
    reasons = [hints[0].reason for deal in DEALS[1:] for _, hints in followed(*deal) if hints]
    counts = [re.fullmatch(r"(\d+) more moves? to (.+)", reason) for reason in reasons]
    pairs = [(count, later) for count, later in pairwise(counts) if count and later]
    assert pairs
    assert all((int(count[1]) - 1, count[2]) == (int(later[1]), later[2]) for count, later in pairs)


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_autoplay_makes_the_moves_of_the_first_hints(key, number):
    game, steps = GAMES[key], followed(key, number)
    solution = autoplay(game, game.numbered(number))
    assert solution.moves == tuple(hints[0].move for _, hints in steps[:-1])
    assert (solution.verdict is Verdict.WON) == (game.status(steps[-1][0].view) is Status.WON)


@pytest.mark.parametrize(("key", "number"), DEALS)
def test_a_position_gets_the_same_hints_whatever_was_asked_before(key, number):
    steps = followed(key, number)
    fresh = [step for (_, earlier), step in pairwise(steps) if not earlier[0].plan]
    assert len(fresh) > 8
    for state, hints in fresh[::-4]:
        assert advise(GAMES[key], state.view) == hints


def test_autoplay_plays_alike_until_a_shuffled_card_shows():
    game = GAMES["spider2"]
    steps = followed("spider2", 2)
    state = steps[0][0]
    other_stock = list(state.face_down)
    other_stock[10] = other_stock[10][::-1]
    moves = autoplay(game, State(state.view, tuple(other_stock))).moves
    original = tuple(hints[0].move for _, hints in steps[:-1])
    assert moves[: moves.index(DEAL) + 1] == original[: original.index(DEAL) + 1]
    assert moves != original


@pytest.mark.parametrize("text", POSITIONS, ids=POSITIONS.values())
def test_following_hints_ends_from_every_rules_case(text):
    game, start = read_position(text)
    steps = follow(game, start)
    for state, hints in steps:
        check_hints(game, state, hints)
    assert not game.deals_left(steps[-1][0].view)


@pytest.mark.slow
def test_the_coach_wins_most_one_suit_games():
    game = GAMES["spider1"]
    assert sum(autoplay(game, game.numbered(n)).verdict is Verdict.WON for n in range(1, 7)) >= 5


def test_asking_again_offers_other_moves():
    game = GAMES["spider4"]
    assert len(advise(game, game.numbered(1).view)) > 1


@pytest.mark.parametrize(
    "plan",
    [
        (Move(0, 1, 1),),
        (Move(0, 99, 1),),
        (Move(7, 0, 5),),
        (Move(7, 0, 1), Move(9, 0, 1)),
        (DEAL, DEAL),
    ],
)
def test_a_plan_that_cannot_be_played_is_dropped(plan):
    game = GAMES["spider4"]
    view = game.numbered(1).view
    assert advise(game, view, plan) == advise(game, view)


def test_empty_columns_are_filled_before_the_deal_even_by_splitting_a_run():
    game, state = position(
        "spider1",
        "KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S",
        "KS QS JS 10S",
        stock="AS AS 2S 3S 4S 5S 6S 7S 8S 9S",
    )
    steps = follow(game, state)
    reasons = [hints[0].reason for _, hints in steps[:-1]]
    assert sum(reason.startswith("fills column") for reason in reasons) >= 8
    assert game.status(steps[-1][0].view) is Status.WON


def test_a_run_that_can_be_finished_is_finished_in_a_lost_game():
    buried = "(2S 4S 5S 6S 8S 9S 10S QS 2H 4H 5H 6H 8H 9H 10H QH) AS"
    rest = ["KS", "KH", "JS", "JH", "7S 7H", "3S", "3H AH"]
    game, state = position("spider2", buried, "KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S", "AS", *rest)
    end = follow(game, state)[-1][0]
    assert game.progress(end.view) > game.progress(state.view)


def test_a_plan_takes_the_short_way():
    game, state = position(
        "spider2", "KS QS JS 10S 9S 8S 7H 6H 5H 4H 3H 2H AH", "KH QH JH 10H 9H 8H 7S 6S 5S 4S 3S 2S AS"
    )
    assert [hints[0].reason for _, hints in follow(game, state)[:-1]] == [
        "1 more move to complete a run",
        "completes a run",
        "wins the game",
    ]


def test_a_position_whose_moves_lead_nowhere_has_no_hint():
    buried = "(2S 4S 5S 6S 8S 9S 10S QS 2H 4H 5H 8H 9H 10H QH) AS"
    game, state = position("spider2", buried, "7S 6H", "7H", "KS", "KH", "JS", "JH", "3S", "3H", "AH")
    assert game.moves(state.view)
    assert advise(game, state.view) == []
