"""The compiled moves and the complete search, held against the rules."""

import random

import pytest

from patience.advice import Budget, Verdict
from patience.cards import full_suits, make_card, rank
from patience.families.runs import collect_run, put_away_runs
from patience.games import GAMES
from patience.session import replay
from patience.solver.dispatch import solve
from patience.solver.spider.beam import Attempt, Beam
from patience.solver.spider.complete import Complete
from patience.solver.spider.model import fitted
from patience.solver.spider.tableau import Tableau, unpack_move
from patience.state import DEAL, StateBuilder, Status

KEYS = (*(pytest.param(key, marks=pytest.mark.slow) for key in ("spider1", "spider2")), "spider4")
SPIDER = GAMES["spider4"]


def scattered(game, rng):
    """Pieces of runs anywhere: tall and empty columns, runs half face down or buried, any stock."""
    runs = [game.deck[i : i + 13][::-1] for i in range(0, 104, 13)]
    rng.shuffle(runs)
    kept, pieces = rng.randint(1, 8), []
    for run in runs[:kept]:
        cuts = sorted(rng.sample(range(1, 13), rng.choice([0, 1, 1, 3, 12])))
        pieces += [run[start:end] for start, end in zip([0, *cuts], [*cuts, 13], strict=True)]
    rng.shuffle(pieces)
    piles = [[] for _ in range(11)]
    used = [*rng.sample(range(10), rng.choice([1, 5, 9, 10, 10])), *[10] * rng.choice([0, 1, 5])]
    for piece in pieces:
        piles[rng.choice(used)] += piece
    table = StateBuilder.empty(len(game.places))
    put_away_runs(table, [card for run in runs[kept:] for card in run], range(11, 19))
    table.set(10, down=piles[10])
    for column, cards in enumerate(piles[:10]):
        hidden = rng.choice([0, rng.randrange(len(cards) or 1)])
        table.set(column, cards[:hidden], cards[hidden:])
        collect_run(table, column, range(11, 19))
    return table.state()


def cramped(rng):
    """The stock and the top cards are mostly of even rank, so there are few moves."""
    cards = sorted(SPIDER.deck, key=lambda card: (rank(card) % 2 == 0, rng.random()))
    table, stock = StateBuilder.empty(len(SPIDER.places)), rng.choice([0, 10, 20])
    for odd, even in enumerate(rng.sample(range(94 - stock, 104), 2)):
        cards[odd], cards[even] = cards[even], cards[odd]
    table.set(10, down=cards[104 - stock :])
    for column in range(10):
        pile = cards[column : 104 - stock : 10]
        table.set(column, pile[:4], pile[4:])
    return table.state()


def columns_by_rules(state):
    return [
        (pile.hidden, down + pile.cards)
        for pile, down in zip(state.view.piles[:10], state.face_down, strict=False)
    ]


def columns_by_solver(tableau, node):
    return [
        (
            column["hidden"],
            tuple(make_card(*divmod(card, 4)) for card in column["cards"][: column["height"]].tolist()),
        )
        for column in tableau.columns[node["columns"]]
    ]


def reachable(game, state, limit):
    """Every position that the rules can reach, or None if there are more than `limit`."""
    seen, waiting = {state}, [state]
    while waiting and len(seen) <= limit:
        here = waiting.pop()
        new = {game.apply(here, move) for move in game.moves(here.view)} - seen
        seen |= new
        waiting += new
    return None if waiting else seen


def finished(search):
    for _ in search.levels():
        pass
    return search


@pytest.mark.parametrize("key", KEYS)
def test_the_compiled_moves_agree_with_the_rules_on_random_positions(key):
    game, rng, deals, runs = GAMES[key], random.Random(key), 0, 0
    for walk in range(60):
        state = scattered(game, rng) if walk % 4 else game.numbered(1001 + walk)
        tableau = Tableau(state, fitted())
        search, node = Complete(tableau, 1), tableau.root()
        for _ in range(12):
            children = search.successors(node)
            moves = [unpack_move(move) for move in children["move"].tolist()]
            ours = {
                move: columns_by_solver(tableau, child) for move, child in zip(moves, children, strict=True)
            }
            after = {move: game.apply(state, move) for move in game.moves(state.view)}
            theirs = {move: columns_by_rules(result) for move, result in after.items()}
            if state.face_down[10]:
                assert ours == theirs
            else:
                # The solver leaves out moves that differ from another, or from none, only in column order.
                assert ours.items() <= theirs.items()
                made = [sorted(columns) for columns in (*ours.values(), columns_by_rules(state))]
                assert all(sorted(columns) in made for columns in theirs.values())
            if not moves:
                break
            deals += DEAL in moves
            runs += any(game.progress(result.view) > game.progress(state.view) for result in after.values())
            pick = rng.randrange(len(moves))
            state, node = after[moves[pick]], children[pick : pick + 1]
    assert deals > 30
    assert runs > 15


def test_a_score_worked_out_move_by_move_equals_the_score_from_scratch():
    rng = random.Random(1)
    for _ in range(20):
        state = scattered(SPIDER, rng)
        tableau = Tableau(state, fitted())
        for child in Complete(tableau, 1).successors(tableau.root())[-5:]:
            [fresh] = Tableau(SPIDER.apply(state, unpack_move(int(child["move"]))), fitted()).root()
            assert child["key"] == fresh["key"]
            assert child["family"] == fresh["family"]
            assert abs(child["score"] - fresh["score"]) <= (1 if fresh["score"] > 10**8 else 0)


def test_lost_is_said_after_exactly_the_positions_that_the_rules_can_reach():
    rng, checked, with_stock = random.Random(2), 0, 0
    for _ in range(60):
        state = cramped(rng)
        if (states := reachable(SPIDER, state, 300)) is None:
            continue
        assert all(SPIDER.status(each.view) is not Status.WON for each in states)
        search = finished(Complete(Tableau(state, fitted()), 1000))
        distinct = {
            (each.face_down[10], *(list if each.face_down[10] else sorted)(columns_by_rules(each)))
            for each in states
        }
        assert search.exhausted
        assert search.table["steps"] == len(distinct)
        assert solve(SPIDER, state, Budget()).verdict is Verdict.LOST
        checked += len(states) > 10
        with_stock += len(states) > 10 and bool(state.face_down[10])
    assert checked > 8
    assert with_stock > 3


def test_a_complete_search_that_runs_out_of_room_proves_nothing():
    rng, checked = random.Random(3), 0
    for _ in range(60):
        state = cramped(rng)
        whole = finished(Complete(Tableau(state, fitted()), 2000))
        if whole.exhausted and whole.table["steps"] > 100:
            assert not finished(Complete(Tableau(state, fitted()), int(whole.table["steps"]) - 1)).exhausted
            assert not finished(Complete(Tableau(state, fitted(), capacity=14), 2000)).exhausted
            checked += 1
    assert checked > 3


def test_the_complete_search_finds_the_shortest_win():
    cards = full_suits([1])[::-1]
    table = StateBuilder.empty(len(SPIDER.places))
    put_away_runs(table, GAMES["spider1"].deck[13:], range(11, 19))
    table.set(0, cards[:1], cards[1:6])
    table.set(1, up=cards[6:10])
    table.set(2, up=cards[10:])
    line = finished(Complete(Tableau(table.state(), fitted()), 100_000)).line()
    # The run has to come off the hidden King and go back, and each other piece has to join it.
    assert len(line) == 4
    assert SPIDER.status(replay(SPIDER, table.state(), line)[-1].view) is Status.WON


def test_forgetting_columns_does_not_change_a_search():
    state, attempt = SPIDER.numbered(1001), Attempt(64, cap=2, move_cost=300, idle_levels=4)
    small = Tableau(state, fitted(), capacity=2000)
    line = finished(Beam(small, attempt)).line()
    assert small.compactions > 3
    assert line
    assert line == finished(Beam(Tableau(state, fitted()), attempt)).line()


@pytest.mark.parametrize(("capacity", "wins"), [(40, False), (100, True), (600, True)])
def test_a_beam_with_too_small_a_table_proves_no_loss_and_any_line_that_it_finds_wins(capacity, wins):
    game, attempt, ends = GAMES["spider1"], Attempt(64, cap=2, move_cost=300, idle_levels=4), set()
    for state in map(game.numbered, range(1001, 1006)):
        beam = finished(Beam(Tableau(state, fitted(), capacity), attempt))
        assert beam.table["dropped"] and not beam.exhausted
        if line := beam.line():
            ends.add(game.status(replay(game, state, line)[-1].view))
    assert ends == ({Status.WON} if wins else set())


@pytest.mark.parametrize("key", KEYS)
def test_odd_positions_are_won_with_lines_that_replay(key):
    game, rng, won = GAMES[key], random.Random(key), 0
    for _ in range(60):
        state = scattered(game, rng)
        if moves := solve(game, state, Budget(nodes=300_000, shorten=False)).moves:
            assert game.status(replay(game, state, moves)[-1].view) is Status.WON
            won += 1
    assert won > 35
