"""/learn, and the buttons that lead a newcomer from one game to the next."""

from bot.core.taps import Action, Tap
from bot.discord.board.showing import send_board, update_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.features.lessons.service import game_offered
from bot.features.play.new_games import start
from patience.games import DEFAULT_GAME
from patience.lessons import lessons
from patience.messages import msg


@slash("learn", msg("Learn to play, in about three minutes"))
async def learn(call: Call) -> None:
    key = (await call.service.lobby.game_at_hand(call.actor)).key
    opening = call.service.lessons.open(call.actor, key if key in lessons() else DEFAULT_GAME)
    await send_board(call, await call.in_order(opening))


async def _open(call: Call, tap: Tap) -> None:
    """Learn to play names only a game. The others sit on an exercise, whose message they take over."""
    key, number = tap.text(0) or call.value, tap.number(1) if tap.text(1) else 1
    board = await call.in_order(call.service.lessons.open(call.actor, key, number))
    await (send_board if tap.text(0) and not tap.text(1) else update_board)(call, board)


async def _start(call: Call, tap: Tap) -> None:
    await start(call, game_offered(tap, tap.text(0) or call.value, call.service.pool.enabled))


COMMANDS = [learn]
TAPS: dict[Action, TapHandler] = {Action.LEARN: _open, Action.START: _start}
