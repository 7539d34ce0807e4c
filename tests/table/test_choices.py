"""What the page is told it can play, and where it lays the piles."""

from itertools import combinations

import pytest

from bot.table.choices import choices, tapped
from bot.table.guesses import guesses
from patience.errors import Refusal
from patience.families.runs import follows_in_suit
from patience.games.freecell import FreeCell
from patience.places import Kind
from patience.state import DEAL, Move, StateBuilder
from patience.text.positions import read_position
from render.art.cards import HEIGHT, WIDTH
from render.screens import screens
from tests.support.playing import every_game, sample


@every_game
def test_the_choices_are_the_legal_moves_and_supermoves_with_all_that_follows(game):
    for view in (state.view for state in sample(game)[::3]):
        legal = {move: (move,) for move in game.moves(view) if move != DEAL}
        for source in game.piles_of(Kind.COLUMN):
            legal |= game.supermoves(view, source)
        found = choices(game, view)
        assert {Move(*choice[:3]) for choice in found} == set(legal)
        for choice in found:
            after, drawn = view, StateBuilder.blind(view)
            for step in legal[Move(*choice[:3])]:
                after, _ = game.foresee(after, step)
            if choice.effects:
                drawn.piles = [choice.effects.get(i, pile) for i, pile in enumerate(view.piles)]
            else:
                drawn.move(*choice[:3])
            assert drawn.view() == after


@every_game
def test_a_tap_on_any_card_plays_its_one_best_move_or_is_told_why_not(game):
    for view in (state.view for state in sample(game)[::12]):
        best = [Move(*choice[:3]) for choice in choices(game, view) if choice.is_best]
        by_card = {(move.source, move.size): move for move in best}
        assert len(by_card) == len(best)
        for source, pile in enumerate(view.piles):
            for size in range(1, min(4, len(pile.cards)) + 1):
                if (source, size) in by_card:
                    assert tapped(game, view, source, size, None, True) == by_card[source, size]
                else:
                    with pytest.raises(Refusal):
                        tapped(game, view, source, size, None, True)


def test_a_tap_prefers_the_hint_then_its_suit_then_the_longer_run_and_leaves_a_lone_king():
    game, state = read_position(
        "game: spider2\n1: 7H\n2: 7S\n3: KS QS JS 10S 9S 8S 7S\n4: 6S 5S 4S 3S 2S AS\n5: KH\n"
        "6: QH JH 10H 9H 8H 6H 5H 4H 3H 2H AH\n7: AS 2S 3S 4S 5S 6S 8S 9S 10S JS QS KS"
    )
    assert tapped(game, state.view, 3, 6, None, True) == Move(3, 2, 6)
    assert tapped(game, state.view, 3, 6, Move(3, 0, 6), True) == Move(3, 0, 6)
    with pytest.raises(Refusal, match="nowhere to go"):
        tapped(game, state.view, 4, 1, None, True)


@pytest.mark.slow
@every_game
def test_the_tables_for_guessing_know_every_legal_move(game):
    tables = guesses(game)
    for view in (state.view for state in sample(game)):
        for source, target, size in set(game.moves(view)) - {DEAL}:
            onto, kind = view.piles[target].cards, game.places[target].kind
            liking = tables.on_card[kind][onto[-1]] if onto else tables.on_empty[target]
            assert view.piles[source].cards[-size] in liking


@every_game
def test_on_every_screen_the_piles_are_inside_and_only_slots_and_foundations_overlap(game):
    for screen in screens(game):
        assert all(
            0 <= spot.x <= screen.width - WIDTH and spot.y + HEIGHT <= screen.height for spot in screen.spots
        )
        for (one, a), (other, b) in combinations(zip(game.places, screen.spots, strict=True), 2):
            if abs(a.x - b.x) < WIDTH and abs(a.y % screen.height - b.y % screen.height) < HEIGHT:
                assert one.kind is other.kind in (Kind.SLOT, Kind.FOUNDATION)


def test_a_new_game_needs_no_work_for_the_table():
    class InSuit(FreeCell):
        key = "insuit"

        def fits(self, below, above):
            return follows_in_suit(below, above)

    game = InSuit()
    view = game.numbered(1).view
    assert guesses(game).on_card[Kind.COLUMN][5] == {4: 100}
    assert len(screens(game)[0].spots) == len(game.places)
    assert {Move(*choice[:3]) for choice in choices(game, view)} == set(game.moves(view))
