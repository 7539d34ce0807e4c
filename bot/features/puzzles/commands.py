"""/puzzle, its solution, and sharing the day's."""

from discord import app_commands

from bot.core.controls import Button, Colour
from bot.core.markup import mention
from bot.core.taps import Action, Tap
from bot.discord.board.showing import send_board, update_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.replies.reply import Reply
from bot.features.puzzles.words import shared_puzzle
from patience.errors import Refusal
from patience.messages import joined, msg

_KINDS = {"rated": msg("Rated, to fit you"), "daily": msg("Puzzle of the day")}


@slash("puzzle", msg("Solve a short Spider puzzle"))
@app_commands.choices(kind=[app_commands.Choice(name=name, value=kind) for kind, name in _KINDS.items()])
@describe(kind=msg("One that fits your rating, or today's, which is the same for everyone"))
async def puzzle(call: Call, kind: str = "rated") -> None:
    if kind not in _KINDS:
        raise Refusal(msg("There is no such kind of puzzle. Type /puzzle again, and choose from its list."))
    await send_board(call, await call.in_order(call.service.puzzles.open(call.actor, kind == "daily")))


async def _open(call: Call, tap: Tap) -> None:
    """Next puzzle names no kind, and takes over the message of the last."""
    board = await call.in_order(call.service.puzzles.open(call.actor, tap.text(0) == "daily"))
    await (send_board if tap.text(0) else update_board)(call, board)


async def _share(call: Call, tap: Tap) -> None:
    board, attempt = await call.service.puzzles.to_share(call.actor, tap.game)
    await call.require_public(sharing=True)
    heading, *rest = shared_puzzle(board, attempt)
    text = joined("\n", [joined(" · ", [mention(call.actor.player), heading]), *rest])
    play = Button(msg("Today's puzzle"), Tap(Action.PUZZLE).with_arguments("daily"), Colour.BLUE)
    async with call.service.daily.sharing(board.saved, call.interaction.channel_id or 0):
        await call.responder.send(Reply(text, [[play]], private=False, shared=True))


COMMANDS = [puzzle]
TAPS: dict[Action, TapHandler] = {
    Action.PUZZLE: _open,
    Action.SHARE_PUZZLE: _share,
}
