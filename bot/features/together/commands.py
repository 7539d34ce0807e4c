"""/together: one board for a whole channel."""

from bot.core.taps import Action
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from patience.messages import msg


@slash("together", msg("Play one board with everyone in this channel"))
@game_choices
@describe(game=msg("Which game, if the channel has none going"))
async def together(call: Call, game: str | None = None) -> None:
    await _open(call, game)


async def _open(call: Call, key: str | None) -> None:
    await call.require_public()
    board = await call.service.together.open(call.actor, call.interaction.channel_id or 0, key)
    await send_board(call, board)


COMMANDS = [together]
TAPS: dict[Action, TapHandler] = {Action.TOGETHER: lambda call, tap: _open(call, tap.text(0))}
