"""What each button under a board does to its game, for every front end that has buttons."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

from bot.core.board import Actor, Board
from bot.core.lobby import NewGame
from bot.core.questions import asking
from bot.core.taps import Action, Tap, read_day_number
from bot.features.lessons.service import game_offered
from bot.service import Service
from patience.state import DEAL

BoardAction: TypeAlias = Callable[[Service, Actor, Tap], Awaitable[Board]]


async def _confirm(service: Service, actor: Actor, tap: Tap) -> Board:
    board = await service.play.board(actor, tap.ref)
    return board if board.outdated else asking(board, tap.choice(0, Action))


BOARD_ACTIONS: dict[Action, BoardAction] = {
    Action.MOVE: lambda service, actor, tap: service.play.move(actor, tap.move(), tap.ref),
    Action.SUPERMOVE: lambda service, actor, tap: service.play.supermove(actor, tap.move(), tap.ref),
    Action.OFFER: lambda service, actor, tap: service.play.supermove(actor, tap.move(), tap.ref),
    Action.SWAP: lambda service, actor, tap: service.play.swap(actor, tap.swap(), tap.ref),
    Action.DEAL: lambda service, actor, tap: service.play.move(actor, DEAL, tap.ref),
    Action.FILL: lambda service, actor, tap: service.play.fill_and_deal(actor, tap.ref),
    Action.KEEP_DEALING: lambda service, actor, tap: service.play.keep_dealing(actor, tap.ref),
    Action.UNDO: lambda service, actor, tap: service.play.undo(actor, 1, tap.ref),
    Action.REDO: lambda service, actor, tap: service.play.redo(actor, 1, tap.ref),
    Action.RESTART: lambda service, actor, tap: service.play.restart(actor, tap.ref),
    Action.CONFIRM: _confirm,
    Action.RESIGN: lambda service, actor, tap: service.play.resign(actor, tap.ref, tap.is_agreed),
    Action.HINT: lambda service, actor, tap: service.assist.hint(actor, tap.ref, tap.is_agreed),
    Action.PLAN: lambda service, actor, tap: service.assist.play_plan(
        actor, tap.ref, tap.number(0) if tap.text(0) else None
    ),
    Action.FINISH: lambda service, actor, tap: service.assist.finish(actor, tap.ref, tap.is_agreed),
    Action.SOLUTION: lambda service, actor, tap: service.puzzles.solution(actor, tap.ref),
    Action.AGREE: lambda service, actor, tap: service.together.agree(actor, tap.ref, tap.number(0)),
}


async def _daily(service: Service, actor: Actor, tap: Tap) -> Board:
    key, day = tap.text(0) or None, read_day_number(tap.text(1)) if tap.text(1) else None
    if day and day != await service.daily.today(actor):
        return await service.past_dailies.open(actor, day, key)
    return await service.daily.open(actor, key)


async def _start(service: Service, actor: Actor, tap: Tap) -> NewGame:
    return game_offered(tap, tap.text(0), service.pool.enabled)


NEXT_GAME_ACTIONS: dict[Action, Callable[[Service, Actor, Tap], Awaitable[Board | NewGame]]] = {
    Action.AGAIN: lambda service, actor, tap: service.lobby.same_again(actor, tap.game),
    Action.START: _start,
    Action.RESUME: lambda service, actor, tap: service.lobby.resume(actor),
    Action.DAILY: _daily,
    Action.PUZZLE: lambda service, actor, tap: service.puzzles.open(actor, tap.text(0) == "daily"),
    Action.LEARN: lambda service, actor, tap: service.lessons.open(actor, tap.text(0), int(tap.text(1) or 1)),
}
"""The buttons that lead to another game: its board, or the game to start. The live table offers these."""
