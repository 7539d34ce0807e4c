"""What is said beside a board."""

from bot.core.board import Board
from bot.core.words.plans import plan_line
from bot.core.words.wins import par_of
from bot.features.daily.service import SharedResult
from data.records import Ending, SavedGame
from patience.messages import joined, msg, plural, wordless
from patience.state import Status

SQUARES = 8

_ENDINGS = {
    Ending.STUCK: msg("No move was left, and the game is lost."),
    Ending.RESIGNED: msg("You resigned."),
    Ending.REPLACED: msg("This game was replaced by a newer one."),
    Ending.VOID: msg("This game was set aside, and doesn't count."),
}


def title(saved: SavedGame, any_par: bool = False) -> str:
    """The game, and what kind of deal it is. Scripts get `any_par`, also one that means nothing."""
    par = msg("par {moves}", moves=saved.par) if par_of(saved) or (any_par and saved.par) else ""
    return joined(" · ", [saved.game.title, saved.kind.label(saved), par])


def remarks(board: Board) -> list[str]:
    """What has just happened, and where that leaves the game."""
    saved = board.saved
    lines = [board.note]
    if saved.puzzle and board.plan:
        moves = ", ".join(map(saved.game.move_text, board.plan))
        return [saved.kind.standing(saved), msg("**Solution:** `{moves}`", moves=moves)]
    if board.hint and (hint := saved.game.describe(board.scene.view, board.hint)) not in board.note:
        lines.append(msg("Hint: {move}.", move=hint))
    lines.append(plan_line(saved.game, board.scene.view, board.plan))
    lines.append(saved.kind.standing(saved) or _standing(board))
    if board.skip_counts and not board.leaves_freely:
        lines.append(
            msg("Your free skip is used, so leaving this deal counts as a game played in the rate rankings.")
        )
    if not board.is_current and not saved.ending and (command := saved.kind.way_back):
        lines.append(
            msg("Typed commands go to your other game; {command} switches to this one.", command=command)
        )
    return [line for line in lines if line]


def _standing(board: Board) -> str:
    saved, scene = board.saved, board.scene
    if scene.status is Status.WON:
        won = plural(
            "**You won** in {n} move, with a score of {score}.",
            "**You won** in {n} moves, with a score of {score}.",
            scene.moves,
            score=scene.score,
        )
        return joined(" ", [won, msg("A clean win!") if saved.is_clean_win else ""])
    if saved.ending:
        return saved.kind.expired if saved.ending is Ending.EXPIRED else _ENDINGS[saved.ending]
    if scene.status is Status.LOST and saved.kind.is_free_play:
        return msg("**No move is left.** Undo or restart to try another way, or start a new game.")
    if scene.status is Status.LOST:
        return msg("**No move is left.** Undo or restart to try another way, or resign to end this attempt.")
    if board.dead_end:
        return msg("**Moves remain, but none leads anywhere.** Undo to try another way, or resign.")
    return ""


def shared_result(result: SharedResult) -> list[str]:
    """A daily's result, with no card in it."""
    saved, session = result.saved, result.saved.session
    done, needed = saved.game.progress(session.view)
    filled = SQUARES * done // needed
    figures = [
        msg("won") if saved.status is Status.WON else msg("lost"),
        msg("score {score}", score=session.score),
        plural("{n} move", "{n} moves", session.here.moves),
        plural("{n} undo", "{n} undos", session.undos),
        plural("{n} restart", "{n} restarts", session.restarts) if session.restarts else "",
        plural("{n} hint", "{n} hints", session.hints),
        msg("streak {days}", days=result.streak),
    ]
    return [
        wordless("**{title}**", title=title(saved)),
        joined(" · ", figures),
        "🟩" * filled + "⬛" * (SQUARES - filled),
    ]
