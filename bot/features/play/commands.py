"""Playing: the typed commands, and the buttons under a board."""

from collections.abc import Awaitable

from discord import app_commands

from bot.core.board import Board
from bot.discord.board.showing import send_board
from bot.discord.board.tapping import BOARD_TAPS
from bot.discord.call import Call
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from patience.messages import msg
from patience.session import MAX_ACTIONS
from patience.state import DEAL
from patience.text.standard_notation import MAX_CHARACTERS

Steps = app_commands.Range[int, 1, MAX_ACTIONS]


@slash("move", msg("Move cards, such as 3 7"))
@describe(move=msg("From and to, such as 3 7. Several moves: 3 7, 4 1, deal"))
async def move(call: Call, move: app_commands.Range[str, 1, MAX_CHARACTERS]) -> None:
    await _typed(call, call.service.play.typed(call.actor, move, call.language))


@slash("deal", msg("Deal from the stock"))
async def deal(call: Call) -> None:
    await _typed(call, call.service.play.move(call.actor, DEAL))


@slash("undo", msg("Take back a move or a deal"))
@describe(steps=msg("How many to take back"))
async def undo(call: Call, steps: Steps = 1) -> None:
    await _typed(call, call.service.play.undo(call.actor, steps))


@slash("redo", msg("Play again what you took back"))
@describe(steps=msg("How many to play again"))
async def redo(call: Call, steps: Steps = 1) -> None:
    await _typed(call, call.service.play.redo(call.actor, steps))


@slash("hint", msg("Show a good move, and why"))
async def hint(call: Call) -> None:
    await _typed(call, call.service.assist.hint(call.actor))


@slash("board", msg("Show your game again"))
async def board(call: Call) -> None:
    await _typed(call, call.service.play.board(call.actor))


@slash("restart", msg("Go back to the first position"))
async def restart(call: Call) -> None:
    await _typed(call, call.service.play.restart(call.actor))


@slash("resign", msg("Give up this game"))
async def resign(call: Call) -> None:
    await _typed(call, call.service.play.resign(call.actor))


@slash("finish", msg("Play out a game in which no card is hidden"))
async def finish(call: Call) -> None:
    await _typed(call, call.service.assist.finish(call.actor), in_order=False)


async def _typed(call: Call, action: Awaitable[Board], in_order: bool = True) -> None:
    await send_board(call, await (call.in_order(action) if in_order else action))


COMMANDS = [move, deal, undo, redo, hint, board, restart, resign, finish]
TAPS = BOARD_TAPS
