"""One open table: its orders are played in turn, and each is answered with the game as it stands."""

import asyncio
import json
from contextlib import suppress
from enum import IntEnum

import structlog
from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import ValidationError

from bot.core.board import Actor, Board, FillOffer
from bot.core.controls import Button
from bot.core.current import look
from bot.core.limits import Busy, Limits, TooFast
from bot.core.lobby import GameInTheWay
from bot.core.taps import AGREED, Action
from bot.languages import language_for
from bot.service import Service
from bot.table import news, orders, review
from bot.table.files import Files
from bot.table.news import Json
from bot.table.orders import Order
from data.errors import UnreadableGame
from data.queries.table_sessions import TableSession
from patience.errors import Refusal
from patience.messages import joined, msg

log = structlog.get_logger(__name__)

MAX_WAITING = 48
"""Orders. The page itself keeps to 40."""
SIGN_OF_LIFE_SECONDS = 3
_TOO_LATE = msg("The game changed elsewhere, so your last move wasn't played.")
_UNREADABLE = msg("I can't read this saved game. /new starts another, and this one won't count against you.")


class Closing(IntEnum):
    SIGNED_OUT = 4401
    FULL = 4429


class Seat:
    def __init__(
        self,
        service: Service,
        limits: Limits,
        files: Files,
        socket: web.WebSocketResponse,
        session: TableSession,
    ) -> None:
        self._service, self._limits, self._files, self._socket = service, limits, files, socket
        self.session, self._actor = session, Actor(session.player_id, session.guild_id)
        self._language = language_for(session.locale)
        self._waiting: asyncio.Queue[Order | None] = asyncio.Queue()
        """None stands for a look at what has changed elsewhere."""
        self._closing: int | None = None
        self._board: Board | None = None
        self._has_new_looks = False
        """The player has changed their deck or language."""
        self._own_since = 0
        """The revision since which only this table has changed the game."""
        self._broken_line: int | None = None
        self._offered: set[str] = set()
        """The buttons that the page was given. It may press no other, as an id can name any shared game."""
        self._reviewing: asyncio.Task[None] | None = None

    async def run(self) -> None:
        listening = asyncio.create_task(self._listen())
        try:
            await self._work()
        except (Busy, TooFast):
            self.stop(Closing.FULL)
        except Exception:
            log.exception("a live table failed", player=self._actor.player)
        finally:
            for task in filter(None, (listening, self._reviewing)):
                task.cancel()
        await asyncio.wait([listening])  # or the socket would close without waiting for the page's goodbye
        await self._socket.close(code=self._closing or WSCloseCode.INTERNAL_ERROR, drain=False)

    def stop(self, code: int) -> None:
        """Close after the order under way. The page sends the others again if it comes back."""
        self._closing = self._closing or code
        self._waiting.put_nowait(None)

    def notice(self, session: TableSession | None) -> None:
        """Take in what the watch has read, which may be older than this table's last move."""
        if session is None:
            self.stop(Closing.SIGNED_OUT)
            return
        self._has_new_looks |= (session.locale, session.deck) != (self.session.locale, self.session.deck)
        if self._waiting.empty() and (self._has_new_looks or self._is_behind(session)):
            self.session = session
            self._waiting.put_nowait(None)

    def _is_behind(self, session: TableSession) -> bool:
        if not (board := self._board):
            return session.game_id != self.session.game_id
        if session.game_id != board.saved.id:
            # A game that was resigned unplayed is deleted, but its last board stays.
            return not (session.game_id is None and board.is_over)
        has_expired = session.game_expires_at is not None and session.game_expires_at <= self._service.clock()
        return (session.revision or 0) > board.saved.revision or (has_expired and not board.is_over)

    async def _listen(self) -> None:
        while not self._closing:
            try:
                message = await self._socket.receive(SIGN_OF_LIFE_SECONDS)
                if message.type is not WSMsgType.TEXT:
                    self.stop(WSCloseCode.UNSUPPORTED_DATA)
                elif self._waiting.qsize() >= MAX_WAITING:
                    self.stop(WSCloseCode.POLICY_VIOLATION)
                else:
                    self._waiting.put_nowait(Order.model_validate_json(message.data))
            except TimeoutError:
                await self._send({})
            except ValidationError:
                self.stop(WSCloseCode.INVALID_TEXT)

    async def _work(self) -> None:
        async with self._limits.admit(self._actor.player):
            first = await self._look(afresh=True)
        await self._send(first | {"isFirst": True})
        while True:
            order = await self._waiting.get()
            if self._closing:
                return
            await self._send(await (self._answer(order) if order else self._look()))

    async def _look(self, afresh: bool = False) -> Json:
        """The current game, if it isn't as the page has it."""
        before, told = self._board, {}
        if afresh or language_for(self.session.locale) is not self._language:
            self._language, self._board = language_for(self.session.locale), None
            told["greeting"] = self._files.greetings[self._language.locale]
        try:
            board = await look(self._service.core, self._actor)
        except (Refusal, UnreadableGame) as problem:
            self._board, self._offered, self._has_new_looks = None, set(), False
            why = {} if isinstance(problem, Refusal) else {"note": self._language.say(_UNREADABLE)}
            return told | why | {"state": None}
        if not before or before.ref != board.ref:
            self._own_since = board.saved.revision
        elif not (told or self._has_new_looks) and before.is_over == board.is_over:
            return told  # the watch has seen this table's own move
        self._has_new_looks = False
        return told | await self._tell(board, with_past=True)

    async def _answer(self, order: Order) -> Json:
        told: Json = {}
        try:
            async with self._limits.admit(self._actor.player):
                if order.line == self._broken_line and order.needs_a_position:
                    return {"answers": order.n}
                told = await self._outcome(order, await self._carry_out(order))
        except FillOffer as offer:
            assert self._board
            yes = Button(msg("Fill and deal"), self._board.tap(Action.FILL))
            told = self._question(joined(" ", [offer.text, offer.offer]), yes)
        except Refusal as refusal:
            told = {"refusal": self._language.say(refusal.text)}
        except Exception:
            log.exception("an order at the live table failed", action=order.do, player=self._actor.player)
            told = {"refusal": self._language.say(msg("Something went wrong on my side. Your game is safe."))}
        if order.is_shown and ("refusal" in told or "question" in told):
            self._broken_line = order.line
        return told | {"answers": order.n}

    async def _carry_out(self, order: Order) -> Board | GameInTheWay:
        service, actor, board = self._service, self._actor, self._board
        if order.do == "tap" and order.tap not in self._offered:
            raise Refusal(_TOO_LATE)
        if not order.needs_a_position:
            return await orders.ask_for(service, actor, order, self._before_waiting)
        # The page names the last revision that it knew. Only its own moves may have come since.
        if (
            not board
            or order.game != str(board.saved.id)
            or not self._own_since <= order.revision <= board.saved.revision
        ):
            raise Refusal(_TOO_LATE)
        async with self._limits.turn(actor.player):
            return await orders.play(service, actor, board, order)

    async def _outcome(self, order: Order, board: Board | GameInTheWay) -> Json:
        if isinstance(board, GameInTheWay):
            again = order.model_dump(include={"do", "tap", "key", "winnable"}) | {"replaces": str(board.game)}
            yes = {"label": self._language.say(msg("Start new game")), "order": again}
            return {"question": {"text": self._language.say(board.text), "yes": yes}}
        before = self._board
        told: Json = {}
        is_next = before and before.saved.id == board.saved.id and not board.outdated
        if not (before and is_next and board.saved.revision <= before.saved.revision + 1):
            self._own_since = board.saved.revision
        if board.outdated:
            board.note, told = "", {"refusal": self._language.say(_TOO_LATE)}
        elif order.is_shown and before and _was_held_back(before, board):
            told = {"refusal": self._language.say(board.note or _TOO_LATE)}
        elif board.note and news.is_passing(board):
            told = {"note": self._language.say(board.note)}
        told |= await self._tell(board, with_past=order.do == "undo" or not is_next)
        if before and is_next and order.do == "tap":
            told["via"] = news.way_to(before, board)
        if question := board.question:
            yes_button = Button(question.yes, board.tap(question.action, AGREED))
            told |= self._question(news.question_text(board, self._language), yes_button)
        return told

    async def _tell(self, board: Board, with_past: bool) -> Json:
        service, before, told = self._service, self._board, {}
        if not before or before.saved.game is not board.saved.game:
            told["setup"] = await news.setup_of(board.saved.game, self._language)
        told["state"] = state = await news.state_of(service, self.session, board, self._language)
        if with_past:
            state["past"] = await news.past_of(service, board)
        self._board, self._offered = board, {offer["order"]["tap"] for offer in state["offers"]}
        if review.has_review(board) and not (before and before.is_over and before.saved.id == board.saved.id):
            if self._reviewing:
                self._reviewing.cancel()
            self._reviewing = asyncio.create_task(self._review(board))
        return told

    def _question(self, text: str, yes: Button) -> Json:
        self._offered.add(str(yes.tap))
        return {"question": {"text": self._language.say(text), "yes": news.offer(yes, self._language)}}

    async def _before_waiting(self) -> None:
        self._limits.step_aside()
        await self._send({"note": self._language.say(msg("Finding a winnable deal…"))})

    async def _review(self, board: Board) -> None:
        try:
            await self._send(
                {"review": await review.review_of(self._service, self._actor, board, self._language)}
            )
        except Exception:
            log.exception("couldn't review a game for its live table", game=board.saved.id)

    async def _send(self, told: Json) -> None:
        with suppress(ConnectionError):  # the listener sees that too, and ends the table
            await self._socket.send_str(json.dumps(told, ensure_ascii=False, separators=(",", ":")))


def _was_held_back(before: Board, after: Board) -> bool:
    """Whether a step was stored without being played, as one that a shared game puts to a vote."""
    return (
        after.saved is not before.saved and after.saved.session.here.depth == before.saved.session.here.depth
    )
