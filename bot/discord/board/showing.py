"""Showing a board: who sees it, and which message it goes in."""

import aiohttp
import discord
import structlog

from bot.core.board import Board
from bot.core.taps import Tap
from bot.discord.board.reply import board_reply
from bot.discord.call import Call
from bot.discord.replies.refusals import refusal_reply
from bot.discord.replies.reply import Reply

log = structlog.get_logger(__name__)


async def send_board(call: Call, board: Board) -> None:
    """Show the board in a new message, and remove the game's previous one."""
    home = await board.mode.home_channel(call.service.core, board.saved)
    elsewhere = home not in (None, call.interaction.channel_id)
    private = elsewhere or board.saved.private or await call.wants_privacy(board.player)
    sent = await call.responder.send(await board_reply(call, board, private))
    outdated = None if elsewhere else call.live.note(board, sent)
    if board.refusal:
        await call.responder.send(refusal_reply(board.refusal, call.actor.player))
    if outdated:
        try:
            await outdated.delete()
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.debug("an old board stays", error=str(error))
    if call.has_an_audience and not private:
        await call.service.lobby.note_public(board.saved)


async def update_board(call: Call, board: Board, tap: Tap | None = None) -> None:
    """Show the board in the message that was tapped."""
    message, private, shared = (
        call.interaction.message,
        call.on_private_message,
        board.saved.kind.anyone_plays,
    )
    if not message or (board.saved.private and not private):
        await send_board(call, board)
        return
    # On a shared board another player's tap may have replaced the picture since this one was made.
    unchanged = tap is not None and tap.ref == board.ref and not (board.outdated or shared)

    async def make_reply(needs_picture: bool) -> Reply:
        return await board_reply(call, board, private, tap, may_keep_picture=unchanged and not needs_picture)

    sent = await call.edits.show(message.id, board.ref, make_reply, call.responder)
    if not (shared and private):  # a private copy doesn't take the place of the channel's board
        call.live.note(board, sent)
