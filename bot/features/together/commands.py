"""/together: one board for a whole channel."""

from discord import ButtonStyle

from bot.core.taps import Action, Tap
from bot.discord.board.keypad.controls import WHEN_OVER
from bot.discord.board.keypad.pad import Pad
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.reply import Button
from data.kinds import Origin
from patience.messages import msg


@slash("together", msg("Play one board with everyone in this channel"))
@game_choices
@describe(game=msg("Which game, if the channel has none going"))
async def together(call: Call, game: str | None = None) -> None:
    await _open(call, game, joining=True)


async def _open(call: Call, key: str | None, joining: bool) -> None:
    await call.require_public()
    board = await call.service.together.open(call.actor, call.interaction.channel_id or 0, key, joining)
    await send_board(call, board)


def _when_over(pad: Pad) -> list[Button]:
    again = Button(msg("Play again"), Tap(Action.TOGETHER).with_arguments(pad.game.key), ButtonStyle.primary)
    return [again, Button(msg("Replay"), pad.tap(Action.REPLAY))] if pad.saved.result else [again]


WHEN_OVER[Origin.SHARED] = _when_over

COMMANDS = [together]
TAPS: dict[Action, TapHandler] = {Action.TOGETHER: lambda call, tap: _open(call, tap.text(0), joining=False)}
