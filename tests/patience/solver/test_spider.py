"""The Spider solver, as its callers see it."""

import itertools

import pytest

from patience.advice import Budget, Solution, Verdict
from patience.games import GAMES
from patience.session import replay
from patience.solver.spider import schedule, solve
from patience.state import DEAL, Status
from patience.text.positions import read_position

SPIDER = GAMES["spider4"]
FIRST_LINE = Budget(shorten=False)


def wins(game, state, solution):
    end = replay(game, state, solution.moves)[-1]
    return solution.verdict is Verdict.WON and game.status(end.view) is Status.WON


def expires_after(polls):
    count = itertools.count()
    return lambda: next(count) >= polls


def position(columns, stock=""):
    lines = [f"{i + 1}: {cards}" for i, cards in enumerate([*columns, *[""] * (10 - len(columns))])]
    return read_position("\n".join(["game: spider1", *lines, f"stock: {stock}"]))


def dealt_out(number):
    return replay(SPIDER, SPIDER.numbered(number), [DEAL] * 5)[-1]


@pytest.mark.parametrize("key", ["spider1", "spider2", "spider4"])
def test_deals_are_won_with_lines_that_replay(key):
    game = GAMES[key]
    for number in range(1001, 1021):
        assert wins(game, game.numbered(number), solve(game, game.numbered(number), FIRST_LINE))


def test_a_win_is_found_from_the_positions_along_a_winning_line():
    start = SPIDER.numbered(1002)
    for state in replay(SPIDER, start, solve(SPIDER, start, FIRST_LINE).moves)[::6]:
        assert wins(SPIDER, state, solve(SPIDER, state, FIRST_LINE))


def test_a_won_position_needs_no_move_and_no_budget():
    start = SPIDER.numbered(1001)
    end = replay(SPIDER, start, solve(SPIDER, start, FIRST_LINE).moves)[-1]
    assert solve(SPIDER, end, Budget(nodes=0)) == Solution(Verdict.WON)


def test_a_position_with_no_move_is_lost():
    states = (dealt_out(number) for number in itertools.count(1001))
    stuck = next(state for state in states if SPIDER.status(state.view) is Status.LOST)
    assert solve(SPIDER, stuck, Budget()).verdict is Verdict.LOST


def test_a_deal_goes_through_with_under_ten_cards_on_the_table():
    game, state = position(["KS QS", "JS"], "10S 9S 8S 7S 6S 5S 4S 3S 2S AS")
    assert wins(game, state, solve(game, state, Budget()))


def test_a_run_is_split_over_the_empty_columns_to_allow_a_deal():
    game, state = position(
        ["KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S", "KS QS JS 10S"], "AS 9S 8S 7S 6S 5S 4S 3S 2S AS"
    )
    assert wins(game, state, solve(game, state, Budget()))


def test_shortening_shortens_and_stops_by_itself():
    state = SPIDER.numbered(1003)
    short = solve(SPIDER, state, Budget())
    assert wins(SPIDER, state, short)
    assert len(short.moves) < len(solve(SPIDER, state, FIRST_LINE).moves)


def test_a_budget_that_ends_while_shortening_keeps_the_line():
    state = SPIDER.numbered(1003)
    polls = itertools.count()
    first = solve(SPIDER, state, Budget(expired=lambda: next(polls) < 0, shorten=False))
    first_polls = next(polls)
    for budget in Budget(nodes=first.nodes + 5000), Budget(expired=expires_after(first_polls + 50)):
        solution = solve(SPIDER, state, budget)
        assert wins(SPIDER, state, solution)
        assert first.nodes < solution.nodes < first.nodes + 1_000_000
        assert len(solution.moves) <= len(first.moves)


def test_a_budget_that_runs_out_on_a_winnable_deal_never_yields_lost():
    for number in range(1001, 1006):
        for limit in 0, 1, 2, 7, 30, 90:
            for budget in Budget(nodes=limit * 20), Budget(expired=expires_after(limit)):
                assert solve(SPIDER, SPIDER.numbered(number), budget)[:2] == (Verdict.UNKNOWN, ())


@pytest.mark.slow
def test_a_proof_that_is_cut_short_anywhere_never_yields_lost():
    proofs = 0
    for state in map(dealt_out, range(1001, 1061)):
        polls = itertools.count()
        if solve(SPIDER, state, Budget(20_000, lambda polls=polls: next(polls) < 0)).verdict is Verdict.LOST:
            proofs += 1
            for limit in range(next(polls)):
                assert solve(SPIDER, state, Budget(expired=expires_after(limit))).verdict is Verdict.UNKNOWN
    assert proofs > 5


def test_a_search_stops_close_to_its_node_budget():
    verdict, _, nodes = solve(SPIDER, SPIDER.numbered(14934), Budget(nodes=500_000))
    assert verdict is Verdict.UNKNOWN
    assert 500_000 <= nodes < 525_000


def test_a_search_goes_on_for_as_long_as_its_budget_lasts(monkeypatch):
    monkeypatch.setattr(schedule, "FINDING", schedule.FINDING[:1])
    monkeypatch.setattr(schedule, "RETRYING", schedule.FINDING[:1])
    state = SPIDER.numbered(14934)
    assert solve(SPIDER, state, Budget()).nodes < 100_000
    assert solve(SPIDER, state, Budget(nodes=300_000)).nodes >= 300_000


@pytest.mark.slow
def test_a_node_budget_gives_the_same_answer_whatever_ran_before():
    numbers, budget = range(1001, 1005), Budget(nodes=700_000)
    forwards = [solve(SPIDER, SPIDER.numbered(number), budget) for number in numbers]
    assert forwards[::-1] == [solve(SPIDER, SPIDER.numbered(number), budget) for number in numbers[::-1]]
