"""A rated puzzle, and the puzzle of the day."""

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Button, Colour, Controls, green_if
from bot.core.modes import SetPiece
from bot.core.taps import Action, Tap
from bot.core.turns import Turn
from bot.core.usual_controls import back_to_own_game, restart, stepping, undo
from bot.core.words.plans import stage_text
from bot.features.puzzles.service import result_of, show_solution
from bot.features.puzzles.tries import record_try
from bot.features.puzzles.words import rating_line
from bot.features.rankings.service import Period, Ranking
from data.records import SavedGame
from patience.messages import dated, joined, msg
from patience.puzzles import Puzzle
from patience.state import Move, Status


class PuzzleMode(SetPiece):
    allows_hints = False
    has_own_goal = True
    offers_supermoves = False  # one of them could be the whole solution

    def check_move(self, saved: SavedGame, moves: tuple[Move, ...]) -> None:
        _puzzle(saved).require(saved.session.here.moves, moves)

    async def intercept(self, turn: Turn, action: Action) -> Board | None:
        return await show_solution(turn) if action is Action.RESIGN else None

    async def before_save(self, turn: Turn) -> None:
        await record_try(turn.connection, turn.saved, _puzzle(turn.saved))

    def status(self, saved: SavedGame) -> Status:
        return Status.WON if _puzzle(saved).is_solved(saved.session.view) else Status.PLAYING

    def label(self, saved: SavedGame) -> str:
        return msg("puzzle")

    def standing(self, board: Board) -> str:
        saved = board.saved
        moves = ", ".join(map(saved.game.move_text, saved.hint_memory.hinted if board.plan else ()))
        solution = msg("**Solution:** `{moves}`", moves=moves) if moves else ""
        if board.stages[1:]:
            solution = joined(" · ", [solution, stage_text(board.stages, 1)])
        return joined(" · ", [_puzzle(saved).standing(saved.session), solution])

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        result = await result_of(core, board.saved)
        return [rating_line(result, board)] if result else []

    def controls(self, board: Board) -> Controls:
        session, stopped = board.saved.session, _is_stopped(board.saved)
        can_show = not board.plan or session.here.depth > 0
        main = [
            undo(board),
            restart(board)._replace(colour=green_if(stopped)),
            Button(msg("Solution"), board.tap(Action.SOLUTION), enabled=can_show),
        ]
        whole = Button(msg("Play it"), board.tap(Action.PLAN), Colour.GREEN)
        extras = [*stepping(board), whole] if board.plan else []
        if session.undos or session.restarts or session.hints or stopped:
            extras += self._after_a_first_try(board)
        return Controls(main, extras, takes_moves=not stopped)

    def when_over(self, board: Board) -> list[Button]:
        ranking = Tap(Action.RANKS).with_arguments("here", Ranking.PUZZLES, Period.ALL_TIME, "", 0)
        return [*self._ways_on(board), Button(msg("Ranking"), ranking), *back_to_own_game(board)]

    def _after_a_first_try(self, board: Board) -> list[Button]:
        return [Button(msg("Next puzzle"), board.tap(Action.PUZZLE))]

    def _ways_on(self, board: Board) -> list[Button]:
        return [
            Button(msg("Next puzzle"), board.tap(Action.PUZZLE), Colour.GREEN),
            Button(msg("Today's puzzle"), board.tap(Action.PUZZLE, "daily")),
        ]


class DailyPuzzleMode(PuzzleMode):
    def label(self, saved: SavedGame) -> str:
        return msg("puzzle of {day}", day=dated(saved.dealt_on, "yMd", "%Y-%m-%d"))

    def _after_a_first_try(self, board: Board) -> list[Button]:
        return []

    def _ways_on(self, board: Board) -> list[Button]:
        # More puzzles sends a new message, so that this one keeps its Share.
        return [
            Button(msg("Share"), board.tap(Action.SHARE_PUZZLE), Colour.GREEN),
            Button(msg("More puzzles"), board.tap(Action.PUZZLE, "rated")),
        ]


def _puzzle(saved: SavedGame) -> Puzzle:
    assert saved.puzzle
    return saved.puzzle


def _is_stopped(saved: SavedGame) -> bool:
    """Whether the puzzle's moves are used up, or none is left to make."""
    return saved.session.here.moves >= len(_puzzle(saved).solution) or saved.session.status is Status.LOST
