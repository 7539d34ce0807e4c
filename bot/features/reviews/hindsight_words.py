"""A review in hindsight, in words."""

from bot.core.board import Board
from bot.core.words.boards import title
from bot.features.reviews.history import Review
from patience.messages import joined, msg, plural
from patience.state import DEAL, Status

MAKES_IT_FINAL = msg("A review makes this loss final: you won't be able to undo or restart.")


def heading(board: Board) -> str:
    return msg("**Review: {title}**", title=title(board))


def review_text(review: Review) -> str:
    saved, peeking = review.past.board.saved, msg("**In hindsight**, with every card known:")
    return joined(
        "\n", [heading(review.past.board), "" if saved.status is Status.WON else peeking, *_verdict(review)]
    )


def _verdict(review: Review) -> list[str]:
    saved, finding, scene = review.past.board.saved, review.finding, review.scene
    if finding is None:
        return [msg("No win found, even from the first position. That doesn't prove that there is none.")]
    winning = saved.game.describe(scene.view, finding.winning)
    if saved.status is Status.WON:
        return [msg("You won, so it never slipped away. Your last move: {move}.", move=winning)]
    when = _when(scene.moves, review.past.moves[: finding.played].count(DEAL))
    if scene.mistake is None:
        return [
            msg("It could still be won where you stopped, {when}.", when=when),
            msg("The solver goes on: {move}.", move=winning),
        ]
    played = saved.game.describe(scene.view, scene.mistake)
    return [
        msg("The last win found is {when}.", when=when),
        msg("You played: {move}. After that, it couldn't be won.", move=played)
        if finding.lost_after
        else msg("You played: {move}. After that, no win found.", move=played),
        msg("The solver, which sees every card, plays: {move}.", move=winning),
    ]


def _when(moves: int, deals: int) -> str:
    if moves and deals:
        # A message has one plural, and this phrase has two counts.
        and_deals = plural("and {n} deal", "and {n} deals", deals)
        return plural("after {n} move {and_deals}", "after {n} moves {and_deals}", moves, and_deals=and_deals)
    if deals:
        return plural("after {n} deal", "after {n} deals", deals)
    return plural("after {n} move", "after {n} moves", moves) if moves else msg("from the first position")
