"""What a step in a puzzle does to the player's try, and to their rating."""

from sqlalchemy.ext.asyncio import AsyncConnection

from data.queries import puzzle_tries, puzzles
from data.queries.puzzle_tries import PuzzleRecord, Try, TryState
from data.records import SavedGame
from patience.puzzles import Puzzle
from patience.puzzles.ratings import Rating, after_a_try
from patience.state import Status


async def record_try(connection: AsyncConnection, saved: SavedGame, puzzle: Puzzle) -> None:
    """Store how the try stands. The end of a first try changes the ratings."""
    session = saved.session
    solved, outcome = puzzle.is_solved(session.view), TryState.OPEN
    undos = session.undos + session.restarts
    if session.hints:
        outcome = TryState.SHOWN
    elif solved:
        outcome = TryState.SOLVED
    elif undos or session.here.moves == len(puzzle.solution) or session.status is Status.LOST:
        outcome = TryState.MISSED
    if outcome is not TryState.OPEN and (attempt := await puzzle_tries.of_game(connection, saved.id)):
        if attempt.rated and attempt.outcome == TryState.OPEN:
            attempt.change = await _rate(connection, attempt, outcome is TryState.SOLVED)
        attempt.outcome, attempt.undos = outcome, undos
        await puzzle_tries.save(connection, attempt)


async def _rate(connection: AsyncConnection, attempt: Try, solved: bool) -> int:
    before = await puzzle_tries.record_of(connection, attempt.player_id)
    puzzle = await puzzles.lock_rating(connection, attempt.puzzle_id)
    player, puzzle = after_a_try(Rating(before.rating, before.deviation), puzzle, solved)
    await puzzles.set_rating(connection, attempt.puzzle_id, puzzle)
    after = PuzzleRecord(*player, before.played + 1, before.solved + solved)
    await puzzle_tries.save_record(connection, attempt.player_id, after)
    return after.rating - before.rating
