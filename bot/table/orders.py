"""What a page may ask for, and the call to the service that each request comes to."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from bot.actions import BOARD_ACTIONS, NEXT_GAME_ACTIONS
from bot.core.board import Actor, Board
from bot.core.lobby import GameInTheWay, NewGame
from bot.core.taps import Action, Tap, read_tap
from bot.service import Service
from bot.table.choices import tapped
from patience.cards import card_name
from patience.errors import Refusal
from patience.messages import msg
from patience.places import Kind
from patience.state import Move

MAX_ORDER_BYTES = 512

_Count = Annotated[int, Field(ge=0, lt=2**31)]
_Id = Annotated[str, Field(pattern=r"^[0-9]{1,18}$|^[1-8][0-9]{18}$")]
"""As text, because JavaScript's numbers are too short for it."""


class Order(BaseModel):
    """page/protocol.d.ts describes the fields."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    do: Literal["move", "deal", "undo", "redo", "hint", "restart", "resign", "tap", "new", "daily", "resume"]
    n: _Count
    line: _Count = 0
    game: _Id | None = None
    revision: _Count = 0
    is_shown: bool = Field(default=False, alias="isShown")
    source: _Count = 0
    at: _Count = 0
    card: _Count = 0
    target: _Count | None = None
    tap: str = ""
    key: str | None = None
    winnable: bool = False
    replaces: _Id | None = None

    @property
    def needs_a_position(self) -> bool:
        return self.do not in ("tap", "new", "daily", "resume")


async def play(service: Service, actor: Actor, board: Board, order: Order) -> Board:
    """Carry out an order in the position that `board` shows."""
    if order.do == "move":
        return await _move(service, actor, board, order)
    tap = board.tap(Action.CONFIRM, Action.RESIGN) if order.do == "resign" else board.tap(Action(order.do))
    return await BOARD_ACTIONS[tap.action](service, actor, tap)


async def ask_for(
    service: Service, actor: Actor, order: Order, before_waiting: Callable[[], Awaitable[None]]
) -> Board | GameInTheWay:
    """Carry out a button's order, or one that leaves the game on the table for another."""
    found: Board | NewGame = NewGame(order.key, winnable=order.winnable)
    if order.do != "new":
        tap = read_tap(order.tap) if order.do == "tap" else Tap(Action(order.do))
        found = await (BOARD_ACTIONS.get(tap.action) or NEXT_GAME_ACTIONS[tap.action])(service, actor, tap)
    if isinstance(found, Board):
        return found
    wanted = replace(found, replaces=int(order.replaces or 0) or None)
    return await service.lobby.new(actor, wanted, before_waiting)


def can_press(tap: Tap) -> bool:
    """Whether a button leads to a board. The others, such as Share, are for chat."""
    return tap.action in BOARD_ACTIONS or tap.action in NEXT_GAME_ACTIONS


async def _move(service: Service, actor: Actor, board: Board, order: Order) -> Board:
    game, view = board.saved.game, board.saved.session.view
    if max(order.source, order.target or 0) >= len(view.piles) or order.card >= 52:
        raise Refusal(msg("This game has no such place."))
    pile = view.piles[order.source]
    if not (pile.hidden <= order.at < pile.size and pile.cards[order.at - pile.hidden] == order.card):
        homes = game.piles_of(Kind.FOUNDATION)
        if order.target in (None, *homes) and any(order.card in view.piles[home].cards for home in homes):
            return replace(board, note="", question=None)  # it went up by itself before the page knew
        raise Refusal(msg("{card} isn't there any more.", card=card_name(order.card)))
    size = pile.size - order.at
    if order.target is None:
        move = tapped(game, view, order.source, size, board.hint, board.mode.offers_supermoves)
    else:
        move = Move(order.source, order.target, size)
    if board.mode.offers_supermoves and size > 1 and move in game.supermoves(view, move.source):
        return await service.play.supermove(actor, move, board.ref)
    return await service.play.move(actor, move, board.ref)
