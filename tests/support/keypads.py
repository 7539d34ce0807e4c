"""A position's keypad without a bot around it, and every screen that it leads to."""

from collections import deque

from bot.core.board import Board
from bot.core.controls import Button
from bot.core.taps import Action, read_tap
from bot.discord.board.keypad import Keypad
from bot.modes import MODES
from data.records import HintMemory, Origin, Player, SavedGame
from patience.messages import ENGLISH
from patience.session import Session
from patience.state import DEAL
from tests.support.clock import NOON

LARGEST_ID = 2**63 - 1


def board_at(game, state, hint=None, first=False):
    saved = SavedGame(LARGEST_ID, LARGEST_ID, None, Origin.RANDOM, Session.begin(game, state), NOON)
    saved.revision, saved.hint_memory = 99_999, HintMemory(hinted=(hint,) if hint else ())
    return Board(saved, Player(LARGEST_ID, first_game=LARGEST_ID if first else None), MODES[Origin.RANDOM])


def enabled(screen):
    return [part for row in screen.rows for part in row if isinstance(part, Button) and part.enabled]


def step_of(button):
    """The move or swap that a button plays, if it plays one."""
    tap = read_tap(str(button.tap))
    if tap.action in (Action.MOVE, Action.SUPERMOVE):
        return tap.move()
    return tap.swap() if tap.action is Action.SWAP else DEAL if tap.action is Action.DEAL else None


def explore(board, language=ENGLISH, most_taps=99):
    """Every screen, and the fewest taps for each step."""
    keypad, screens, taps = Keypad(board, language), [], {}
    waiting = deque([(keypad.screen(), 1)])
    while waiting:
        screen, depth = waiting.popleft()
        if any(_moves(screen) == _moves(seen) and screen.prompt == seen.prompt for seen in screens):
            continue
        screens.append(screen)
        for button in enabled(screen):
            if button.tap.action in (Action.CHOOSE, Action.PICK) and depth < most_taps:
                waiting.append((keypad.screen(button.tap), depth + 1))
            elif step := step_of(button):
                taps.setdefault(step, depth)
    return screens, taps


def _moves(screen):
    return [button.tap for button in enabled(screen) if button.label != "More…"]
