"""Playing: the typed commands, and the keypad."""

from collections.abc import Awaitable

from discord import app_commands

from bot.core.board import AskFirst, Board, NoHint, Outdated, Ref
from bot.core.taps import Action, Tap
from bot.discord.board.showing import keypad_for, send_board
from bot.discord.board.tapping import keypad_taps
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
    await _typed(call, call.service.assist.hint(call.actor, ask_first=True))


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
    await _typed(
        call, call.service.assist.finish(call.actor, ask_first=True), in_order=False, asks=Action.FINISH
    )


async def _typed(
    call: Call, action: Awaitable[Board], in_order: bool = True, asks: Action = Action.HINT
) -> None:
    stage = None
    try:
        shown = await (call.in_order(action) if in_order else action)
    except Outdated as outdated:
        shown = outdated.board
        shown.note = msg("Your game changed while I was thinking, so nothing was played.")
    except AskFirst as ask:
        shown, stage = ask.board, keypad_for(call, ask.board).confirming(asks, ask.question)
    except NoHint as stuck:
        shown = stuck.board
    await send_board(call, shown, stage=stage)


def _hint(call: Call, tap: Tap, ref: Ref) -> Awaitable[Board]:
    return call.service.assist.hint(call.actor, ref, ask_first=not tap.is_agreed)


def _carry(call: Call, tap: Tap, ref: Ref) -> Awaitable[Board]:
    return call.service.play.supermove(call.actor, tap.move(), ref)


COMMANDS = [move, deal, undo, redo, hint, board, restart, resign, finish]
TAPS = keypad_taps(
    {
        Action.MOVE: lambda call, tap, ref: call.service.play.move(call.actor, tap.move(), ref),
        Action.SUPERMOVE: _carry,
        Action.OFFER: _carry,
        Action.SWAP: lambda call, tap, ref: call.service.play.swap(call.actor, tap.swap(), ref),
        Action.DEAL: lambda call, _, ref: call.service.play.move(call.actor, DEAL, ref),
        Action.FILL: lambda call, _, ref: call.service.play.fill_and_deal(call.actor, ref),
        Action.KEEP_DEALING: lambda call, _, ref: call.service.play.keep_dealing(call.actor, ref),
        Action.UNDO: lambda call, _, ref: call.service.play.undo(call.actor, 1, ref),
        Action.REDO: lambda call, _, ref: call.service.play.redo(call.actor, 1, ref),
        Action.HINT: _hint,
        Action.PLAN: lambda call, _, ref: call.service.assist.play_plan(call.actor, ref),
        Action.RESTART: lambda call, _, ref: call.service.play.restart(call.actor, ref),
        Action.RESIGN: lambda call, _, ref: call.service.play.resign(call.actor, ref),
        Action.FINISH: lambda call, _, ref: call.service.assist.finish(call.actor, ref),
    }
)
