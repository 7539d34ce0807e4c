"""/table, its button under a board, and signing out of it."""

from bot.core.board import Ref
from bot.core.taps import SIGN_OUT, Action, Tap
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.replies.reply import Link, Reply
from patience.messages import msg


@slash("table", msg("Play your game in a browser, with cards that you touch"))
async def table(call: Call) -> None:
    await _send_link(call)


async def _tapped(call: Call, tap: Tap) -> None:
    if tap.text(0) == SIGN_OUT:
        await call.service.table_sessions.end_all(call.actor.player)
        await call.responder.send(Reply(msg("Every browser is signed out of your live table.")))
        return
    # The table shows the current game, which this board's now becomes.
    await call.in_order(call.service.play.board(call.actor, Ref(tap.game)))
    await _send_link(call)


async def _send_link(call: Call) -> None:
    url = await call.service.table_sessions.new_link(call.actor, call.language.locale)
    text = msg("This link is yours alone. It works once, within five minutes.")
    await call.responder.send(Reply(text, [[Link(msg("Open the table"), url)]]))


COMMANDS = [table]
TAPS: dict[Action, TapHandler] = {Action.TABLE: _tapped}
