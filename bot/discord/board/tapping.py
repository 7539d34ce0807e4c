"""The path of a tap under a board: played in its turn, and shown in the same message."""

from bot.actions import BOARD_ACTIONS
from bot.core.taps import Action, Tap
from bot.discord.board.showing import send_board, update_board
from bot.discord.call import Call, TapHandler
from patience.messages import msg

_SCREENS = (Action.CHOOSE, Action.PICK, Action.CANCEL, Action.NOTHING)
"""These play nothing, and only change which buttons are shown."""


async def _tapped(call: Call, tap: Tap) -> None:
    service, actor = call.service, call.actor
    action = BOARD_ACTIONS.get(tap.action)
    board = await call.in_order(action(service, actor, tap) if action else service.play.board(actor, tap.ref))
    if not tap.is_on_a_question:
        await update_board(call, board, tap)
    elif board.outdated:
        await call.close_question(msg("Your game has moved on since that offer, so this tap played nothing."))
    else:
        await call.close_question(board.note or msg("Here is your game."))
        await send_board(call, board)


BOARD_TAPS: dict[Action, TapHandler] = dict.fromkeys([*BOARD_ACTIONS, *_SCREENS], _tapped)
