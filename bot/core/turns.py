"""One player's action on one game: lock, load, change, commit."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.board import Actor, Board, Ref
from bot.core.current import find_board, make_current
from bot.core.endings import end_game
from bot.core.modes import Mode
from bot.core.taps import Action
from data.queries import games, players, wins
from data.records import Ending, HintMemory, Player, SavedGame
from patience.advice.how_far import how_far
from patience.advice.unseen import fewest_hidden
from patience.errors import Refusal
from patience.messages import joined, msg
from patience.session import Step
from patience.state import Move, Status

LONGEST_THOUGHT = timedelta(minutes=5)
"""Whatever a pause lasts beyond this is a break, and no part of the time played."""


@dataclass
class Turn:
    core: Core
    connection: AsyncConnection
    actor: Actor
    player: Player
    saved: SavedGame
    played: list[Step] = field(default_factory=list)
    preface: str = ""
    """What the mode has to say about the action, before the action's own note."""

    def __post_init__(self) -> None:
        self.now: datetime = self.core.clock()
        self.mode: Mode = self.core.modes[self.saved.origin]
        self.first_step = self.saved.session.here

    def board(self, note: str = "") -> Board:
        return Board(self.saved, self.player, self.mode, joined(" ", [self.preface, note]))

    def play(self, *moves: Move) -> None:
        """Play moves as one step."""
        self.mode.check_move(self.saved, moves)
        saved = self.saved
        self.played.append(saved.session.play(*moves))
        saved.how_far = max(saved.how_far, how_far(saved.game, saved.start.view, saved.session.view))
        saved.never_shown = fewest_hidden(saved.session.view, saved.never_shown)
        for move in moves:
            self.saved.hint_memory = self.saved.hint_memory.after(move)

    async def load_step(self, steps: int) -> None:
        """Read the step that an undo (if negative) or a redo of that many steps leads to."""
        await games.fetch_step(self.connection, self.saved, self.saved.session.depth_after(steps))
        self.saved.hint_memory = HintMemory()

    async def discard(self) -> None:
        """Forget what has been played in this turn."""
        _, saved = await games.load(self.connection, self.actor.player, self.saved.id)
        assert saved
        self.saved, self.played = saved, []

    async def save(self, note: str = "") -> Board:
        """Write the game, with its result if the position has one."""
        if self.played and (instead := await self.mode.intercept(self, Action.MOVE)):
            return instead
        saved, board = self.saved, self.board(note)
        pause = min(self.now - (saved.acted_at or saved.created_at), LONGEST_THOUGHT)
        saved.played_ms += max(0, pause // timedelta(milliseconds=1))
        saved.acted_at = self.now
        if not self.player.welcomed:
            self.player.welcomed = True
            await players.change(self.connection, self.player.id, welcomed=True)
        await self.mode.before_save(self)
        if (status := self.mode.status(saved)) is Status.WON:
            board.earlier_bests = await wins.earlier_bests(self.connection, saved)
            await end_game(self.connection, saved, Ending.WON, self.now, self.played)
            return board
        if status is Status.LOST:
            # The loss is recorded now, and stays after an undo unless the player goes on to win.
            saved.result, saved.ended_at = Status.LOST, self.now
        await games.save(self.connection, saved, self.played)
        return board


async def take_turn(
    core: Core, actor: Actor, ref: Ref | None, action: Callable[[Turn], Awaitable[Board]]
) -> Board:
    """Do `action` in the game that `ref` names, or else in the current one, unless the board is outdated."""
    async with core.database.write(actor.player) as connection:
        board = await find_board(core, connection, actor, ref, lock=True)
        await make_current(connection, actor, board)
        if board.outdated:
            return board
        require_open(board)
        return await action(Turn(core, connection, actor, board.player, board.saved))


def require_open(board: Board) -> None:
    saved = board.saved
    if saved.ending or saved.status is Status.WON:
        if saved.kind.is_free_play:
            raise Refusal(msg("That game is over. /new starts another, and /review looks back at it."))
        over = board.mode.expired if saved.ending is Ending.EXPIRED else msg("That game is over.")
        raise Refusal(joined(" ", [over, msg("/new starts another.")]))


def require_moves(saved: SavedGame) -> None:
    if saved.status is Status.LOST:
        raise Refusal(msg("No move is left. You can /undo, /restart, or start another game with /new."))
