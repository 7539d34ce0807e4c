"""What the keypad promises, in every game and in positions from every stage of it."""

from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from bot.core.controls import Colour
from bot.core.taps import Action
from bot.discord.board.keypad import Keypad
from bot.discord.replies.reply import Reply
from bot.preview.standin.limits import check_message
from patience.advice.choices import distinct_moves
from patience.families.runs import run_length
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.places import Kind
from patience.state import DEAL, Move, Status, Swap
from patience.text.positions import read_position
from tests.support.keypads import board_at, enabled, explore, step_of
from tests.support.playing import every_game, sample
from tests.support.tables import spider_table
from tests.support.thumb import labels_for

# Long runs beside empty columns, where a pile has more moves than there are buttons.
CROWDED = [
    spider_table("KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S", "KH QS JH 10H 9S 8H", "9H", "QH"),
    "game: josephine\n1: KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S\n2: QS 9S 6S\n3: KS JS 10S 8S 7S 5S 3S 4S 2S",
    "game: freecell\n1: KS QH JS 10H 9S 8H 7S 6H 5S\n2: KH QS JH 10S 9H 8S 7H 6S\n3: 4S 5H",
]


def positions(game):
    crowded = [state for its_game, state in map(read_position, CROWDED) if its_game is game]
    return [state for state in [*sample(game)[::2], *crowded] if game.status(state.view) is not Status.WON]


def moves_with_supermoves(game, view):
    legal = {move for move in game.moves(view) if move != DEAL}
    return legal.union(*(game.supermoves(view, source) for source in {move.source for move in legal}))


@cache
def variants(game):
    """(position, screens, taps) for plain boards, and for some with a hint or a newcomer's offers."""
    dice, found = Random(game.key), []
    for state in positions(game):
        hint = dice.choice(game.moves(state.view) or [None]) if dice.random() < 0.3 else None
        found.append((state, *explore(board_at(game, state, hint, first=dice.random() < 0.2))))
    return found


def first_screen(game, state):
    """The step of each button that plays one, with its colour."""
    buttons = enabled(Keypad(board_at(game, state), ENGLISH).screen())
    return {step_of(button): button.colour for button in buttons if step_of(button)}


@every_game
def test_the_keypad_reaches_every_legal_move_and_offers_no_other(game):
    for state, _, taps in variants(game):
        swaps = {min(step, step.mirrored()) for step in taps if isinstance(step, Swap)}
        assert swaps == game.swaps(state.view).keys()
        assert {step for step in taps if len(step) == 3} - {DEAL} == moves_with_supermoves(game, state.view)
        assert DEAL in taps or DEAL not in game.moves(state.view)


@every_game
def test_no_move_takes_more_than_choose_its_pile_and_a_few_pages(game):
    for state in positions(game):
        _, taps = explore(board_at(game, state))
        assert all(
            taps[move] <= (5 if game.key.startswith("spider") else 4)
            for move in distinct_moves(game, state.view, game.moves(state.view))
        )


@every_game
def test_a_label_says_which_move_its_button_plays_and_no_move_has_two(game):
    for state, screens, _ in variants(game):
        for screen in screens:
            moves = [
                (each.label, step) for each in enabled(screen) if (step := step_of(each)) not in (None, DEAL)
            ]
            assert len({label for label, _ in moves}) == len({step for _, step in moves}) == len(moves)
            assert all(label in labels_for(game, state.view, step) for label, step in moves)


@every_game
def test_the_moves_follow_the_table(game):
    for state in positions(game):
        sources = [step.source for step in first_screen(game, state) if step != DEAL]
        assert sources == sorted(sources)


@every_game
async def test_every_screen_keeps_discords_limits_and_its_controls_in_one_place(game):
    layouts = set()
    for state, screens, _ in variants(game):
        for rows, prompt, _ in screens:
            view = Reply(prompt, rows).for_sending(SimpleNamespace(command_ids={}), ENGLISH)["view"]
            check_message({"content": prompt, "components": view.to_components()}, {}, 0)
            assert rows[-2][0].label in ("Choose", "Cancel")
        rows = Keypad(board_at(game, state), ENGLISH).screen().rows
        layouts.add((len(rows), *(button.label for button in rows[-1])))
    (layout,) = layouts
    assert layout[-3:] == ("Undo", "Redo", "Hint")


@every_game
def test_no_single_tap_gives_up_a_game_or_its_clean_win(game):
    for state, screens, _ in variants(game):
        actions = {button.tap.action for button in enabled(screens[0])}
        assert Action.RESIGN not in actions
        assert Action.FINISH not in actions or game.nearly_won(state.view)


@every_game
def test_green_turns_a_card_and_never_takes_one_back_down_and_deal_is_green_only_alone(game):
    for state in positions(game):
        view, colours = state.view, first_screen(game, state)
        green = {step for step in colours if colours[step] is Colour.GREEN}
        for move in set(colours) & set(game.moves(view)) - {DEAL}:
            hidden, cards = view.piles[move.source]
            assert move in green or not (hidden and move.size == len(cards) and game.hidden_in_columns)
            assert move not in green or game.places[move.source].kind is not Kind.FOUNDATION
        if DEAL in colours and not board_at(game, state).dead_end:
            assert green == {DEAL} if len(colours) == 1 else green == {DEAL} or DEAL not in green


@pytest.mark.parametrize("key", ["spider1", "spider2", "spider4", "josephine", "fortythieves"])
def test_no_single_tap_breaks_up_a_run_in_suit_unless_it_joins_another_of_that_suit(key):
    game, splits = GAMES[key], 0
    for state in positions(game):
        piles = state.view.piles
        for move in first_screen(game, state):
            if isinstance(move, Move) and move in game.moves(state.view) and move != DEAL:
                cards = piles[move.source].cards
                if move.size < run_length(cards) and max(move[:2]) < 10:
                    splits += 1
                    assert run_length(piles[move.target].cards + cards[-move.size :]) > move.size
    assert splits
