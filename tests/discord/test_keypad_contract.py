"""What the keypad promises, in every game and in positions from every stage of it."""

from collections import deque
from functools import cache, lru_cache
from random import Random

import pytest
from discord import ButtonStyle

from bot.core.board import Board
from bot.core.taps import Action, read_tap
from bot.discord.board.keypad import Keypad
from bot.discord.board.keypad.widths import fits
from bot.discord.replies.reply import Reply
from bot.preview.standin.limits import check_message
from data.records import Coaching, Origin, Player, SavedGame
from patience.advice.choices import distinct_moves
from patience.cards import suit
from patience.families.runs import run_length
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.session import Session
from patience.state import DEAL, Move, Status, Swap
from patience.text.positions import read_position
from tests.support.clock import NOON
from tests.support.playing import every_game, reshuffled, sample
from tests.support.tables import spider_table
from tests.support.thumb import next_label

LARGEST_ID = 2**63 - 1
# Long runs beside empty columns, where a pile has more moves than there are buttons.
CROWDED = [
    spider_table("KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S 2S", "KH QS JH 10H 9S 8H", "9H", "QH"),
    "game: josephine\n1: KS QS JS 10S 9S 8S 7S 6S 5S 4S 3S\n2: QS 9S 6S\n3: KS JS 10S 8S 7S 5S 3S 4S 2S",
    "game: freecell\n1: KS QH JS 10H 9S 8H 7S 6H 5S\n2: KH QS JH 10S 9H 8S 7H 6S\n3: 4S 5H",
]


def positions(game):
    crowded = [state for its_game, state in map(read_position, CROWDED) if its_game is game]
    return [state for state in [*sample(game), *crowded] if game.status(state.view) is not Status.WON]


def keypad_for(game, state, hint=None, always_ask=False):
    saved = SavedGame(LARGEST_ID, LARGEST_ID, None, Origin.RANDOM, Session.begin(game, state), NOON)
    saved.revision, saved.coaching = 99_999, Coaching(hinted=(hint,) if hint else ())
    return Keypad(Board(saved, Player(LARGEST_ID, always_ask=always_ask)), ENGLISH)


def enabled(stage):
    return [button for row in stage.rows for button in row if button.enabled]


@lru_cache(maxsize=64)
def follow(keypad, button):
    """The move that a button plays, the stage that it opens, or None."""
    tap = read_tap(str(button.tap))
    if tap.action in (Action.MOVE, Action.SUPERMOVE, Action.DEAL):
        return DEAL if tap.action is Action.DEAL else tap.move()
    if tap.action is Action.SWAP:
        return tap.swap()
    if tap.action is Action.PICK:
        return keypad.picking(tap.number(0), int(tap.text(1) or 0))
    if tap.action is Action.CONFIRM:
        return keypad.confirming(tap.choice(0, Action))
    return keypad.choosing() if tap.action is Action.CHOOSE else None


def explore(keypad):
    """Every stage, and the fewest taps for each move."""
    stages, taps, seen = [], {}, set()
    waiting = deque([(keypad.playing(), 1)])
    while waiting:
        stage, depth = waiting.popleft()
        stages.append(stage)
        for button in enabled(stage):
            if button.tap not in seen:
                seen.add(button.tap)
                found = follow(keypad, button)
                if hasattr(found, "rows"):
                    waiting.append((found, depth + 1))
                elif found:
                    taps.setdefault(found, depth)
    return stages, taps


def moves_with_supermoves(game, view):
    legal = {move for move in game.moves(view) if move != DEAL}
    return legal.union(*(game.supermoves(view, source) for source in {move.source for move in legal}))


@cache
def variants(game):
    """(position, stages, taps) for plain keypads, and for some with a hint or "always ask"."""
    dice, found = Random(game.key), []
    for state in positions(game):
        hint = dice.choice(game.moves(state.view) or [None]) if dice.random() < 0.3 else None
        found.append((state, *explore(keypad_for(game, state, hint, always_ask=dice.random() < 0.3))))
    return found


@every_game
def test_the_keypad_reaches_every_legal_move_and_offers_no_other(game):
    for state, _, taps in variants(game):
        swaps = {min(step, step.mirrored()) for step in taps if isinstance(step, Swap)}
        assert swaps == game.swaps(state.view).keys()
        assert {step for step in taps if len(step) == 3} - {DEAL} == moves_with_supermoves(game, state.view)
        assert DEAL in taps or DEAL not in game.moves(state.view)


@every_game
def test_no_move_takes_more_taps_than_promised(game):
    # In Spider that is Choose, the key, and two pages of splits where the rows are as narrow as a phone.
    promised = 5 if game.key.startswith("spider") else 1 if game.key in ("golf", "tripeaks") else 2
    promised += game.builds_by_colour  # a key passes over a cell, or a King that would only change columns
    for state in positions(game):
        for always_ask in (False, True):
            _, taps = explore(keypad_for(game, state, always_ask=always_ask))
            for move in distinct_moves(game, state.view, game.moves(state.view)):
                assert taps[move] <= promised, (game.board_lines(state.view), move)


@every_game
def test_a_label_says_which_move_its_button_plays(game):
    for state in positions(game):
        keypad = keypad_for(game, state)
        first = keypad.playing()
        for move in sorted([*moves_with_supermoves(game, state.view), *game.swaps(state.view)]):
            found = first
            for _ in range(16):
                if hasattr(found, "rows"):
                    buttons = {button.label: button for button in enabled(found)}
                    assert len(buttons) == len(enabled(found))
                    blue = [label for label, button in buttons.items() if button.style is ButtonStyle.primary]
                    label = next_label(game, state.view, move, found.prompt, buttons, blue)
                    found = follow(keypad, buttons[label])
            assert move == found or move == found.mirrored()


@every_game
async def test_every_stage_keeps_discords_limits_and_its_controls_in_one_place(game):
    layouts = set()
    for state, stages, _ in variants(game):
        lost = game.status(state.view) is Status.LOST
        for rows, prompt in stages:
            view = Reply(prompt, rows).for_sending(ENGLISH)["view"]
            check_message({"content": prompt, "components": view.to_components()}, {}, 0)
            # A lost game's last row may wrap, as nothing is tapped in haste there.
            assert all(fits(row, ENGLISH) for row in rows[: -1 if lost else None]), rows
            layouts.add((len(rows), *(button.label.split()[0] for button in rows[-2])))
            assert rows[-1][0].label in ("Choose", "Cancel", "Rules")
    (layout,) = layouts
    assert layout[-3:] == ("Undo", "Redo", "Hint")


@every_game
def test_no_single_tap_gives_up_a_game_or_its_clean_win(game):
    for state, stages, _ in variants(game):
        actions = {button.tap.action for button in enabled(stages[0])}
        assert Action.RESIGN not in actions
        assert Action.FINISH not in actions or game.nearly_won(state.view)


@every_game
def test_hidden_cards_change_no_button(game):
    for state in positions(game)[::5]:
        assert explore(keypad_for(game, state)) == explore(keypad_for(game, reshuffled(state)))


@pytest.mark.parametrize("key", ["spider1", "spider2", "spider4", "josephine", "fortythieves"])
def test_no_single_tap_breaks_up_a_run_in_suit_unless_it_makes_a_longer_one(key):
    game, splits = GAMES[key], 0
    for state in positions(game):
        keypad, piles = keypad_for(game, state), state.view.piles
        for move in (follow(keypad, button) for button in enabled(keypad.playing())):
            if isinstance(move, Move) and move in game.moves(state.view) and move != DEAL:
                cards = piles[move.source].cards
                if move.size < run_length(cards) and max(move[:2]) < 10:
                    splits += 1
                    assert run_length(piles[move.target].cards + cards[-move.size :]) > run_length(cards)
    assert splits or not key.startswith("spider")


def test_a_spider_key_plays_the_single_best_target_and_otherwise_asks():
    outcomes = set()
    for game in (GAMES["spider1"], GAMES["spider2"], GAMES["spider4"]):
        for state in positions(game):
            keypad, piles = keypad_for(game, state), state.view.piles
            keys = [button for row in keypad.playing().rows[:2] for button in row]
            assert [key.label for key in keys] == [str(number) for number in range(1, 11)]
            for column, key in enumerate(keys):
                moves = [move for move in game.moves(state.view) if move.source == column]
                assert key.enabled == bool(moves)
                onto = [move for move in moves if piles[move.target].cards]
                in_suit = [
                    m for m in onto if suit(piles[m.target].cards[-1]) == suit(piles[column].cards[-1])
                ]
                best = in_suit or onto or sorted(moves, key=lambda move: (-move.size, move.target))[:1]
                offer = not onto and any(piles[m.target].cards for m in game.supermoves(state.view, column))
                if moves:
                    run = run_length(piles[column].cards)
                    splits = best[0].size < run
                    longer = (
                        run_length(piles[best[0].target].cards + piles[column].cards[-best[0].size :]) > run
                    )
                    could_turn = piles[column].hidden and any(
                        m.size == len(piles[column].cards) for m in moves
                    )
                    plays = len(best) == 1 and not offer and not (splits and (could_turn or not longer))
                    assert follow(keypad, key) == (best[0] if plays else keypad.picking(column))
                    outcomes.add((plays, offer))
    assert outcomes == {(True, False), (False, False), (False, True)}
