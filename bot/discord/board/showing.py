"""Showing a board: who sees it, and which message it goes in."""

from collections.abc import Awaitable, Callable, Sequence

import aiohttp
import discord
import structlog

from bot.core.board import Board
from bot.discord.board.crews import is_elsewhere
from bot.discord.board.keypad import Keypad, Stage
from bot.discord.board.reply import board_reply, keypad_reply, language_of
from bot.discord.call import Call
from bot.discord.replies.refusals import refusal_reply
from bot.discord.replies.reply import Button, Reply

log = structlog.get_logger(__name__)


def keypad_for(call: Call, board: Board) -> Keypad:
    return Keypad(board, language_of(call, board))


async def send_board(
    call: Call, board: Board, extras: Sequence[Button] = (), stage: Stage | None = None
) -> None:
    """As a new message, in place of the game's previous one."""
    elsewhere = await is_elsewhere(call, board)
    private = elsewhere or board.saved.private or await call.wants_privacy(board.player)
    stage = stage or keypad_for(call, board).playing(extras)
    sent = await call.responder.send(await board_reply(call, board, private, stage))
    outdated = None if elsewhere else call.live.note(board, sent)
    if board.refusal:
        await call.responder.send(refusal_reply(board.refusal, call.actor.player))
    if outdated:
        try:
            await outdated.delete()
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.debug("an old board stays", error=str(error))
    if not private:
        await call.service.races.note_public(board.saved)
    user = call.interaction.user
    await call.service.preferences.remember_name(board.player, user.global_name or user.name)


async def update_board(call: Call, board: Board, stage: Stage | None = None) -> None:
    """Show the board in the message that was tapped."""
    stage = stage or keypad_for(call, board).playing()
    await _edit(call, board, lambda _: board_reply(call, board, call.on_private_message, stage))


async def update_keypad(call: Call, board: Board, stage: Stage) -> None:
    """Change the buttons, and leave the picture."""

    async def make(with_picture: bool) -> Reply:
        reply = board_reply if with_picture else keypad_reply
        return await reply(call, board, call.on_private_message, stage)

    await _edit(call, board, make)


async def _edit(call: Call, board: Board, make: Callable[[bool], Awaitable[Reply]]) -> None:
    message = call.interaction.message
    if not message or (board.saved.private and not call.on_private_message):
        await send_board(call, board)
        return
    sent = await call.edits.show(message.id, board.ref, make, call.responder)
    # A private copy of a shared board doesn't take the place of the channel's.
    if not (board.saved.kind.anyone_plays and call.on_private_message):
        call.live.note(board, sent)
