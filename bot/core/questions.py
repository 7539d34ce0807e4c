"""What a player is asked before an action that gives up a result."""

from bot.core.board import Board, Question
from bot.core.taps import Action, UnknownButton
from bot.core.words.boards import title
from patience.messages import msg


def asking(board: Board, action: Action) -> Board:
    """The board with the question on it. It names the game, as a typed command may have meant another."""
    game = title(board)
    match action:
        case Action.RESIGN:
            text = msg("**Resign {game}?** It is a loss, and can't be undone.", game=game)
            board.question = Question(action, text, msg("Yes, resign"))
        case Action.FINISH:
            text = msg("**Let the solver finish {game}?** That counts as a hint.", game=game)
            board.question = Question(action, text, msg("Yes, finish"))
        case Action.HINT:
            text = msg(
                "**Take a hint in {game}?** In rankings, a win with a hint counts as played, not as won.",
                game=game,
            )
            board.question = Question(action, text, msg("Yes, hint"))
        case _:
            raise UnknownButton
    return board
