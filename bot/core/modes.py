"""The hooks through which a kind of game differs from the others. `bot/modes.py` lists each kind's mode."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from bot.core import Core, usual_controls
from bot.core.board import Actor, Board
from bot.core.controls import Button, Controls
from bot.core.taps import Action
from bot.core.words.boards import usual_standing
from data.records import SavedGame
from patience.messages import msg
from patience.state import Move, Status

if TYPE_CHECKING:
    from bot.core.turns import Turn


class Mode:
    """Each hook's default suits a player's own game, played at their own pace."""

    tag = ""
    """Marks the kind in a list of games."""
    expired: str = msg("This game has expired.")
    allows_hints = True
    has_own_goal = False
    """True for a puzzle or a lesson, whose goal is something other than winning the whole game."""
    offers_supermoves = True
    undoes_one_step_only = False

    # Who may see it

    def is_private(self, saved: SavedGame, now: datetime) -> bool:
        return saved.private

    def secret_until(self, saved: SavedGame) -> datetime | None:
        """The time until which others may be playing its cards, so that nothing public may show them."""
        return None

    def reviewable_from(self, saved: SavedGame) -> datetime | None:
        """The time before which nothing may show or play its hidden cards, as hindsight and practice do."""
        return None

    async def home_channel(self, core: Core, saved: SavedGame) -> int | None:
        """The only channel in which its board is public, if it has one."""
        return None

    # Playing it

    def check_move(self, saved: SavedGame, moves: tuple[Move, ...]) -> None:
        """Raise a Refusal for a step that the game's rules allow, but this kind doesn't."""

    async def intercept(self, turn: "Turn", action: Action) -> Board | None:
        """Return a board to do something else instead of the action, or None to let it go ahead.

        It is asked before UNDO, RESTART, RESIGN and FINISH, and with MOVE before played steps are saved.
        """
        return None

    async def before_save(self, turn: "Turn") -> None:
        """Store what the kind keeps about an action, in the same transaction."""

    def status(self, saved: SavedGame) -> Status:
        """Whether the position wins or loses this kind of game."""
        return saved.session.status

    def answer(self, saved: SavedGame) -> Move | None:
        """A fixed move for Hint to show, such as a lesson's answer. None leaves the hint to the coach."""
        return None

    async def plan(self, core: Core, saved: SavedGame) -> tuple[Move, ...]:
        """The rest of an earlier plan, which the next hint continues if its moves are still legal."""
        return saved.hint_memory.plan

    # Its board

    def label(self, saved: SavedGame) -> str:
        """What follows the game's title."""
        return ""

    def deadline(self, saved: SavedGame, now: datetime) -> str:
        return ""

    def standing(self, board: Board) -> str:
        """Where the game stands: won, lost, stuck, or what there is to do."""
        return usual_standing(board)

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        """Sentences that take a query, such as the place that a result has earned."""
        return []

    def controls(self, board: Board) -> Controls:
        return usual_controls.in_play(board)

    def when_over(self, board: Board) -> list[Button]:
        return usual_controls.when_over(board)


class SetPiece(Mode):
    """A given position, played in private beside the player's own games."""

    def secret_until(self, saved: SavedGame) -> datetime:
        # Its cards may be a daily's, or those of a puzzle that others have yet to try.
        return datetime.max.replace(tzinfo=UTC)
