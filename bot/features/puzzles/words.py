"""What is said of a puzzle's result."""

from bot.core.board import Board
from bot.features.puzzles.service import PuzzleResult
from bot.features.rankings.words import how_solved
from data.queries.puzzle_tries import Try, TryState
from patience.messages import joined, msg, wordless

_SQUARES = 5


def rating_line(result: PuzzleResult, board: Board) -> str:
    """What is at stake in the first try, and then what came of it."""
    attempt, rating = result.attempt, result.record.rating
    if attempt.change is not None:
        change = f"{attempt.change:+}".replace("-", "−")
        if attempt.change > 0:
            return msg("Your rating: **{rating}** ({change}).", rating=rating, change=change)
        return msg("Your first try left your rating at {rating} ({change}).", rating=rating, change=change)
    if board.saved.session.started:
        return ""
    if attempt.rated:
        return msg("Your rating: {rating}. Only the first try counts, and Undo ends it.", rating=rating)
    if not attempt.day:
        return msg("You have had every puzzle in stock, so this one isn't rated.")
    if attempt.outcome == TryState.OPEN:
        return msg("The same for everyone today. The fewest undos rank first.")
    return ""


def shared_puzzle(board: Board, attempt: Try) -> list[str]:
    """The lines of a shared result. They name no card and no move."""
    saved, solved = board.saved, attempt.outcome == TryState.SOLVED
    return [
        wordless("**{title}**", title=board.mode.label(saved)),
        joined(" · ", [saved.game.title, saved.puzzle.task if saved.puzzle else ""]),
        joined(
            " ",
            [
                "🟥" * min(attempt.undos, _SQUARES) + ("🟩" if solved else "⬛"),
                how_solved(attempt) if solved else msg("saw the solution"),
            ],
        ),
    ]
