"""One player's action on one game: lock, load, change, commit."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.board import Actor, Board, Outdated, Ref, as_anyone
from bot.core.clock import Clock
from bot.core.endings import end_game
from bot.features.puzzles.modes import judge
from bot.features.together.mode import credit
from data.database import Database
from data.queries import games, players, skips, wins
from data.records import Coaching, Ending, Player, SavedGame
from patience.errors import Refusal
from patience.messages import joined, msg
from patience.session import Step
from patience.state import Move, Status

LONGEST_THOUGHT = timedelta(minutes=5)
"""Whatever a pause lasts beyond this is a break, and no part of the time played."""
_WAYS_ON = msg("/new starts another, and /resume goes back to your own game.")


@dataclass
class Turn:
    connection: AsyncConnection
    player: Player
    saved: SavedGame
    now: datetime
    played: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._before = self.saved.session.here

    def play(self, *moves: Move) -> None:
        """Play moves as one step."""
        if self.saved.puzzle:
            self.saved.puzzle.require(self.saved.session.here.moves, moves)
        self.played.append(self.saved.session.play(*moves))
        for move in moves:
            self.saved.coaching = self.saved.coaching.after(move)

    async def fetch(self, steps: int) -> None:
        """Get ready to undo (if negative) or redo that many steps."""
        await games.fetch_step(self.connection, self.saved, self.saved.session.depth_after(steps))
        self.saved.coaching = Coaching()

    async def save(self, note: str = "") -> Board:
        """Record the result, if the position has one, and write the game."""
        saved, bests = self.saved, None
        pause = min(self.now - (saved.acted_at or saved.created_at), LONGEST_THOUGHT)
        saved.played_ms += max(0, pause // timedelta(milliseconds=1))
        saved.acted_at = self.now
        if saved.kind.anyone_plays and self.played:
            await credit(self.connection, saved, self.player.id, self._before, self.played, self.now)
        if saved.puzzle and await judge(self.connection, saved, saved.puzzle):
            await end_game(self.connection, saved, Ending.WON, self.now, self.played)
        elif saved.status is Status.WON:
            bests = await wins.earlier_bests(self.connection, saved)
            await end_game(self.connection, saved, Ending.WON, self.now, self.played)
        else:
            if saved.status is Status.LOST and not saved.puzzle:
                # A loss stands while an undo has the game reopened, so that no undo can hide it.
                saved.result, saved.ended_at = Status.LOST, self.now
            await games.save(self.connection, saved, self.played)
        return Board(saved, self.player, note, earlier_bests=bests)


class Turns:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.database, self.clock = database, clock

    @asynccontextmanager
    async def take(
        self, actor: Actor, ref: Ref | None = None, moving_on: bool = False
    ) -> AsyncIterator[Turn]:
        """Act on the game that a button names, or else on the current one. It must not be final.

        With `moving_on`, a current game such as a daily gives way to the player's own once it is over.
        """
        # The game's row is what is locked. A typed command also holds which game is the player's current one.
        async with self.database.write(ref.game if ref else actor.player) as connection:
            board = await self._load(connection, actor, ref, lock=True)
            if moving_on and ref is None and _gives_way(board):
                board = await _own_game(connection, board)
            require_open(board.saved)
            yield Turn(connection, board.player, board.saved, self.clock())

    async def look(self, actor: Actor, ref: Ref | None = None, moving_on: bool = False) -> Board:
        async with self.database.read() as connection:
            board = await self._load(connection, actor, ref, lock=False)
            board.skip_counts = await skip_would_count(connection, board.saved)
        if moving_on and ref is None and _gives_way(board):
            with suppress(Refusal):
                async with self.take(actor, moving_on=True) as turn:
                    return Board(turn.saved, turn.player)
        return board

    async def _load(self, connection: AsyncConnection, actor: Actor, ref: Ref | None, lock: bool) -> Board:
        player, saved = await games.load(connection, actor.player, ref.game if ref else None, lock)
        if saved is None:
            if ref is None and player.free_game not in (None, player.current_game):
                raise Refusal(joined(" ", [msg("That game is over."), _WAYS_ON]))  # and was dropped unplayed
            if ref is None:
                raise Refusal(
                    msg("You have no game in progress. Start one with /new, or try today's /daily.")
                )
            if player.current_game in (None, ref.game):
                raise Refusal(msg("That game is gone. Start one with /new, or try today's /daily."))
            raise Refusal(msg("That game is gone. /board shows your current one."))
        player = as_anyone(player) if saved.kind.anyone_plays else player
        saved.private = saved.kind.is_private(saved, self.clock())
        if saved.expires_at and not saved.ending and self.clock() >= saved.expires_at:
            # Only shown so; `expire_games` is what stores it.
            saved.ending = Ending.EXPIRED
        if ref and ref.revision is not None and (ref.revision != saved.revision or saved.ending):
            raise Outdated(Board(saved, player))
        return Board(saved, player)


def _gives_way(board: Board) -> bool:
    """Not after an expiry, which the player may not know of: their move would be meant for that game."""
    over = board.saved.ending not in (None, Ending.EXPIRED)
    return over and board.saved.kind.gives_way and board.player.free_game is not None


async def _own_game(connection: AsyncConnection, board: Board) -> Board:
    player, own = await games.load(connection, board.player.id, board.player.free_game, lock=True)
    if own is None or own.ending:
        return board
    player.current_game = own.id
    await players.save(connection, player)
    return Board(own, player)


async def skip_would_count(connection: AsyncConnection, saved: SavedGame) -> bool:
    skippable = saved.kind.counts_skips and saved.guild_id is not None and not saved.session.started
    return skippable and await skips.next_one_counts(connection, saved.player_id)


def require_open(saved: SavedGame) -> None:
    if saved.ending or saved.status is Status.WON:
        if saved.kind.is_free_play:
            raise Refusal(msg("That game is over. /new starts another, and /review looks back at it."))
        over = saved.kind.expired if saved.ending is Ending.EXPIRED else msg("That game is over.")
        raise Refusal(joined(" ", [over, _WAYS_ON]))


def require_moves(saved: SavedGame) -> None:
    if saved.status is Status.LOST:
        raise Refusal(msg("No move is left. You can /undo, /restart, or start another game with /new."))
