"""/replay, the menu of recent games, and practice from a review."""

from collections.abc import Callable
from dataclasses import replace

from bot.core.controls import Menu, Option
from bot.core.lobby import GameInTheWay
from bot.core.markup import mention
from bot.core.taps import Action, Tap, read_number
from bot.core.words.boards import title
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.replies.reply import Picture, Reply, Row
from bot.features.play.new_games import ask_to_replace
from bot.features.reviews.history import PastGame, ReviewClosed, in_utc, scenes
from data.kinds import Origin
from data.records import GameSummary
from patience.games import GAMES
from patience.messages import joined, msg, plural
from patience.state import Status
from render.replay import render_replay
from render.scene import Scene
from render.text import STATUSES, headline

MAX_REPLAY_BYTES = 8 * 2**20
"""Even where a server allows more, a phone shouldn't have to load it."""


@slash("replay", msg("Watch your last game as an animation"))
async def replay(call: Call) -> None:
    await _replay(call, None)


async def _replay(call: Call, game_id: int | None) -> None:
    try:
        past = await call.service.history.past_game(call.actor, game_id)
    except ReviewClosed as closed:
        await call.responder.send(Reply(closed.text, picker(call, closed.past, Action.REPLAY)))
        return
    is_repeat = call.is_repeat(Action.REPLAY, past.board.saved.id)
    private = past.spoils or is_repeat or await call.wants_privacy(past.board.player)
    if not private:
        await call.service.lobby.note_public(past.board.saved)
    await send_replay(call, past, picker(call, past, Action.REPLAY), private)


async def send_replay(call: Call, past: PastGame, rows: list[Row], private: bool) -> None:
    await call.responder.think(private)
    last = replace(past.board.scene, hint=None, plan=())
    text = msg("**Replay: {title}**", title=title(past.board))
    await send_animation(call, past, lambda: [*scenes(past)[:-1], last], text, rows, private)


async def send_animation(
    call: Call,
    past: PastGame,
    positions: Callable[[], list[Scene]],
    text: str,
    rows: list[Row],
    private: bool,
) -> None:
    """`positions` is called off the event loop."""
    limit = min(call.interaction.filesize_limit, MAX_REPLAY_BYTES)
    frames: list[Scene] = []

    def animate() -> bytes:
        frames.extend(replace(scene, language=call.language) for scene in positions())
        return render_replay(frames, past.board.deck, limit)

    gif = await call.painter.slowly(animate, call.actor.player)
    alt_text = msg("An animation of a whole game, which ends: {headline}", headline=headline(frames[-1]))
    text = joined(" · ", [mention(past.board.player.id), text])
    await call.responder.send(Reply(text, rows, Picture(gif, "replay.gif", alt_text), private))


def picker(call: Call, past: PastGame, action: Action) -> list[Row]:
    options = [_option(call, game) for game in past.recent if game.id != past.board.saved.id]
    return (
        [[Menu(msg("Another recent game…"), Tap(action, past.board.player.id), options)]] if options else []
    )


def _option(call: Call, game: GameSummary) -> Option:
    label = [
        GAMES[game.game_key].title,
        call.service.core.modes[Origin(game.origin)].tag,
        STATUSES[Status(game.result)],
    ]
    details = [
        in_utc(game.ended_at),
        msg("score {score}", score=game.score),
        plural("{n} move", "{n} moves", game.moves),
    ]
    return Option(joined(" · ", label), str(game.id), description=joined(" · ", details))


def game_of(call: Call, tap: Tap) -> int:
    return tap.game or read_number(call.value)


async def _practise(call: Call, tap: Tap) -> None:
    played, replaces = tap.number(0), tap.number(1) or None
    board = await call.service.history.practise(call.actor, tap.game, played, replaces)
    if isinstance(board, GameInTheWay):
        await ask_to_replace(call, board, tap.with_arguments(played, board.game))
        return
    if replaces:
        await call.close_question(msg("Practice started."))
    await send_board(call, board)


COMMANDS = [replay]
TAPS: dict[Action, TapHandler] = {
    Action.REPLAY: lambda call, tap: _replay(call, game_of(call, tap)),
    Action.PRACTISE: _practise,
}
