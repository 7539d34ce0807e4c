"""What every game promises. A new game in GAMES is tested here without further work."""

import re
from collections import Counter
from itertools import product

import pytest

from patience.advice.choices import distinct_moves
from patience.advice.hints import MAX_HINTS, is_dead_end, suggest
from patience.cards import card_name
from patience.errors import IllegalMove
from patience.families.building import BuildingGame
from patience.games import GAMES
from patience.places import Kind
from patience.session import Session, replay
from patience.state import DEAL, Move, State, Status
from patience.text.notation import parse_moves, read_move
from patience.text.positions import read_position, write_position
from render.scene import Scene
from render.text import MAX_ALT_TEXT, board_text
from tests.support.playing import Board, every_game, reshuffled, sample, wander, winning_line

pytestmark = every_game


def playing(game):
    return [state for state in sample(game) if game.status(state.view) is Status.PLAYING]


def is_legal(game, view, move):
    try:
        game.require(view, move)
    except IllegalMove as error:
        assert str(error).endswith(".")
        return False
    return True


def is_spent(game, state):
    """Whether a stock that can be turned for ever brings no card that plays."""
    (waste,) = game.piles_of(Kind.WASTE)
    for _ in range(60):
        state = game.apply(state, DEAL)
        if any(move.source == waste for move in game.moves(state.view)):
            return False
    return True


def test_every_move_conserves_the_cards(game):
    for state in sample(game):
        for after in [state, *(game.apply(state, move) for move in game.moves(state.view))]:
            piles = [down + pile.cards for down, pile in zip(after.face_down, after.view.piles, strict=True)]
            assert Counter(card for pile in piles for card in pile) == Counter(game.deck)
            assert list(map(len, after.face_down)) == [pile.hidden for pile in after.view.piles]


def test_the_listed_moves_are_exactly_the_accepted_ones(game):
    piles = range(-1, len(game.places) + 1)
    for view, _ in sample(game)[::5]:
        tried = [
            Move(source, target, size)
            for source, target in product(piles, piles)
            for size in range(min(15, len(view.piles[source % len(view.piles)].cards)) + 2)
        ]
        listed = game.moves(view)
        assert len(set(listed)) == len(listed)
        assert {move for move in {*tried, *listed} if is_legal(game, view, move)} == set(listed)


def test_undo_takes_back_every_move_and_redo_repeats_it(game):
    for state in playing(game)[::2]:
        session = Session.begin(game, state)
        for move in game.moves(state.view):
            after = session.play(move).state
            assert after != state
            session.undo()
            assert session.here.state == state
            session.redo()
            assert session.here.state == after
            session.undo()


def test_foreseeing_a_move_differs_from_playing_it_only_where_a_card_turns(game):
    for state in sample(game):
        for move in set(game.moves(state.view)) - {DEAL}:
            foreseen, turned = game.foresee(state.view, move)
            real = game.apply(state, move).view
            assert turned == (foreseen != real)
            if isinstance(game, BuildingGame) and game.progress(real) > game.progress(foreseen):
                continue  # The card that turned went up by itself.
            assert all(
                a == b or a.hidden == b.hidden + 1 for a, b in zip(foreseen.piles, real.piles, strict=True)
            )


def test_a_position_file_reads_back_as_the_same_position(game):
    for state in sample(game):
        same_game, read = read_position(write_position(game, state))
        assert same_game is game
        # A file doesn't say in which order runs were finished.
        assert sorted(read.view.piles) == sorted(state.view.piles)
        assert (read.face_down, read.view.redeals) == (state.face_down, state.view.redeals)
        assert game.board_lines(read.view) == game.board_lines(state.view)


def test_every_move_can_be_saved_and_typed(game):
    for state in sample(game)[::2]:
        board = Board(game, state)
        for move in game.moves(state.view):
            assert read_move(game, game.move_text(move)) == move
            assert board.meaning(game.move_text(move)) == move
            assert board.meaning(game.typed(state.view, move)) == move
            assert game.describe(state.view, move)


def test_a_move_does_the_same_however_the_cards_lie_that_it_leaves_face_down(game):
    differed = False
    for state in playing(game)[::2]:
        for move in game.moves(state.view)[-4:]:
            after = game.apply(state, move)
            if sum(map(len, after.face_down)) > sum(map(len, state.face_down)):
                continue  # The waste was turned over.
            twin_after = reshuffled(after)
            piles = zip(twin_after.face_down, state.face_down, strict=True)
            twin = State(state.view, tuple(kept + down[len(kept) :] for kept, down in piles))
            assert game.apply(twin, move) == twin_after
            differed |= twin != state
    assert differed == game.hides_cards(game.numbered(1).view)


def test_the_text_and_the_hints_name_no_card_that_is_still_face_down(game):
    for view, face_down in playing(game)[::8]:
        shown = {card for pile in view.piles for card in pile.cards}
        secret = set(map(card_name, {card for pile in face_down for card in pile} - shown))
        hints = [f"{game.describe(view, hint.move)} {hint.reason}" for hint in suggest(game, view)]
        named = set(re.findall("[0-9AJQK]+[♣♠♥♦]", " ".join([board_text(Scene(game, view)), *hints])))
        assert named and not named & secret


@pytest.mark.parametrize("deal", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_following_hints_ends(game, deal):
    state, plan, seen = game.numbered(deal), (), set()
    while hints := suggest(game, state.view, plan):
        assert (state, plan) not in seen
        assert len(seen) < 600
        seen.add((state, plan))
        assert len({hint.move for hint in hints}) == len(hints) <= MAX_HINTS
        assert all(hint.move in game.moves(state.view) and hint.reason for hint in hints)
        move, _, plan = hints[0]
        state = game.apply(state, move)
    assert (
        game.status(state.view) is Status.WON
        or DEAL not in game.moves(state.view)
        or is_dead_end(game, state.view)
        or is_spent(game, state)
    )


def test_the_keypad_fits_and_reaches_every_move(game):
    sizes = set()
    for view, _ in sample(game):
        keys = game.keypad(view)
        sizes.add(len(keys))
        assert all(1 <= len(key.label) <= 6 for key in keys)
        piles = [key.pile for key in keys if key.pile is not None]
        assert len(set(piles)) == len(piles)
        assert {move.source for move in game.moves(view) if move != DEAL} <= set(piles)
        for pile in piles:
            moves = [move for move in game.moves(view) if move.source == pile]
            assert bool(distinct_moves(game, view, moves)) == bool(moves)
            assert len(distinct_moves(game, view, moves)) <= (1 if game.one_place_moves else 25)
            assert all(move.size <= game.movable(view, pile) for move in moves)
    assert len(sizes) == 1
    assert sizes.pop() <= 15


def test_deals_are_left_whenever_one_is_legal_or_becomes_so(game):
    for seed in range(5):
        views = [state.view for state in wander(game, game.numbered(seed + 1), 200, seed)]
        last = max((i for i, view in enumerate(views) if DEAL in game.moves(view)), default=-1)
        assert all(game.deals_left(view) for view in views[: last + 1])
        assert (game.deals_left(views[0]) is None) == (not game.piles_of(Kind.STOCK))


def test_the_board_as_text_fits_an_alt_text(game):
    for view, _ in sample(game):
        assert len(board_text(Scene(game, view, score=-99999, moves=99999))) <= MAX_ALT_TEXT * 3 // 4


def test_a_recorded_win_is_won_at_its_last_move_and_no_sooner(game):
    views = [state.view for state in replay(game, *winning_line(game))]
    assert [game.status(view) for view in views] == [Status.PLAYING] * (len(views) - 1) + [Status.WON]
    assert game.progress(views[0])[0] == 0
    assert game.points(views[0]) == 500 < game.points(views[-1])
    assert not game.nearly_won(views[0])
    assert suggest(game, views[-1]) == []


def test_the_help_fits_and_its_examples_can_be_read(game):
    examples = "".join(f"`/move {typed}`: {meaning}\n" for typed, meaning in game.examples)
    assert len(game.rules + game.scoring + game.advice + examples) < 1500
    assert all(parse_moves(game, typed) for typed, _ in game.examples)


def test_places_have_names_of_their_own(game):
    assert GAMES[game.key] is game
    assert [game.names[place.name] for place in game.places] == [(i,) for i in range(len(game.places))]
