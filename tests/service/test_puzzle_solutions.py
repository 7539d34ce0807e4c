"""A puzzle's solution, once it has been asked for."""

from bot.core.board import Actor
from data.queries import puzzles
from patience.advice.stages import stages
from patience.puzzles import shipped
from patience.state import Status


def moves_told(puzzle):
    return sum(len(stage.moves) for stage in stages(puzzle.game, puzzle.start.view, puzzle.solution))


async def test_a_solution_that_turns_a_card_on_the_way_is_shown_and_stepped_to_its_end(service):
    interrupted = [puzzle for puzzle in shipped() if moves_told(puzzle) < len(puzzle.solution)]
    async with service.database.write() as connection:
        await puzzles.add(connection, interrupted)
    for player in map(Actor, range(1, 9)):
        await service.puzzles.open(player)
        board = await service.puzzles.solution(player)
        puzzle = board.saved.puzzle
        assert moves_told(puzzle) < len(puzzle.solution)
        assert ", ".join(map(puzzle.game.move_text, puzzle.solution)) in board.mode.standing(board)
        while board.plan:
            board = await service.assist.play_plan(player, count=len(board.stages[0].moves))
        assert board.saved.status is Status.WON
