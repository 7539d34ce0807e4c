"""What is said beside a board."""

from bot.core.board import Board
from bot.core.words.plans import plan_text, step_text
from bot.core.words.wins import par_of
from data.records import Ending
from patience.messages import joined, msg, percent, plural
from patience.state import Status

_ENDINGS = {
    Ending.STUCK: msg("No move was left, and the game is lost."),
    Ending.RESIGNED: msg("You resigned."),
    Ending.REPLACED: msg("This game was replaced by a newer one."),
    Ending.VOID: msg("This game was set aside, and doesn't count."),
}


def title(board: Board, any_par: bool = False) -> str:
    """The game's name, kind of deal and par. `any_par`, for scripts, shows even a par that `par_of` hides."""
    saved = board.saved
    par = msg("par {moves}", moves=saved.par) if par_of(saved) or (any_par and saved.par) else ""
    return joined(" · ", [saved.game.title, board.mode.label(saved), par])


def remarks(board: Board) -> list[str]:
    """What has just happened, and where that leaves the game."""
    game, lines = board.saved.game, [board.note]
    if (step := board.hinted_step) and board.mode.allows_hints and step_text(game, step) not in board.note:
        lines.append(msg("Hint: {plan}.", plan=plan_text(game, board.stages)))
    lines.append(board.mode.standing(board))
    if board.skip_counts and not board.leaves_freely:
        lines.append(
            msg("Your free skip is used, so leaving this deal counts as a game played in the rate rankings.")
        )
    return [line for line in lines if line]


def usual_standing(board: Board) -> str:
    saved, scene = board.saved, board.scene
    if scene.status is Status.WON:
        won = plural(
            "**You won** in {n} move, with a score of {score}.",
            "**You won** in {n} moves, with a score of {score}.",
            scene.moves,
            score=scene.score,
        )
        return joined(" ", [won, msg("A clean win!") if saved.is_clean_win else ""])
    far = msg("It got {far} of the way.", far=percent(saved.how_far / 100, 0)) if saved.result else ""
    if saved.ending:
        return joined(
            " ", [board.mode.expired if saved.ending is Ending.EXPIRED else _ENDINGS[saved.ending], far]
        )
    if scene.status is Status.LOST:
        return joined(" ", [msg("**No move is left.** Undo or restart to try another way."), far])
    if board.dead_end:
        return msg("**Moves remain, but none leads anywhere.** Undo to try another way, or resign.")
    if board.no_hint:
        return msg("I see no move that leads anywhere. Undo to try another way, or resign.")
    return ""
