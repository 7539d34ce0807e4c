"""The path of a tap under a board: played in its turn, and shown in the same message."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from bot.core.board import AskFirst, Board, NoHint, Outdated, Ref
from bot.core.taps import Action, Tap
from bot.discord.board.keypad import Stage
from bot.discord.board.showing import keypad_for, send_board, update_board, update_keypad
from bot.discord.call import Call, TapHandler
from patience.messages import msg

KeypadAction: TypeAlias = Callable[[Call, Tap, Ref], Awaitable[Board]]
_QUESTIONS = (Action.PICK, Action.CHOOSE, Action.CONFIRM, Action.CANCEL, Action.NOTHING)


def keypad_taps(actions: dict[Action, KeypadAction]) -> dict[Action, TapHandler]:
    handlers = dict.fromkeys(_QUESTIONS) | actions
    return {action: partial(_tapped, handler) for action, handler in handlers.items()}


async def _tapped(action: KeypadAction | None, call: Call, tap: Tap) -> None:
    stage: Stage | None = None
    try:
        board = await call.in_order(
            action(call, tap, tap.ref) if action else call.service.play.board(call.actor, tap.ref)
        )
        stage = None if action else keypad_for(call, board).opened_by(tap)
    except Outdated as outdated:
        if tap.is_on_a_question:
            await call.close_question(
                msg("Your game has moved on since that offer, so this tap played nothing.")
            )
            return
        board = outdated.board
        board.note = msg("That tap was for an earlier position, so it played nothing.")
    except AskFirst as ask:
        board, stage = ask.board, keypad_for(call, ask.board).confirming(tap.action, ask.question)
    except NoHint as stuck:
        board, stage = stuck.board, keypad_for(call, stuck.board).playing()
    if tap.is_on_a_question:
        await call.close_question(board.note or msg("Here is your game."))
        await send_board(call, board, stage=stage)
    elif stage:
        await update_keypad(call, board, stage)
    else:
        await update_board(call, board)
