"""Who has played a shared game, in words."""

from bot.core.board import Board
from bot.core.words.counts import won_of
from bot.features.together.service import Crew, Share
from data.queries.stats import Tally
from data.records import SavedGame
from patience.families.runs import RunGame
from patience.messages import joined, listed, msg, percent, plural, wordless

MOST_NAMED = 15


def crew_lines(board: Board, crew: Crew) -> list[str]:
    # The board that the deciding vote brings has said it already.
    by_vote = (
        msg("Decided by {players}.", players=listed(crew.ended_by))
        if crew.ended_by and not board.note
        else ""
    )
    if not crew.shares:
        if board.is_over:
            return [by_vote]
        if not crew.last:
            return [msg("Anyone here may play.")]
        return [msg("Last moves: {players}", players=joined(" ← ", crew.last))]
    total, unnamed = sum(share.moves for share in crew.shares), len(crew.shares) - MOST_NAMED
    shares = [
        wordless(
            "{name} {share} ({gain})",
            name=share.name,
            share=percent(share.moves / total, 0),
            gain=_gain(board.saved, share),
        )
        for share in crew.shares[:MOST_NAMED]
    ]
    more = plural("And {n} more player.", "And {n} more players.", unnamed) if unnamed > 0 else ""
    return [by_vote, joined(" · ", [*shares, more])]


def _gain(saved: SavedGame, share: Share) -> str:
    if isinstance(saved.game, RunGame):
        return plural("{n} run", "{n} runs", share.gained)
    return plural("{n} card", "{n} cards", share.gained)


def shared_wins(tally: Tally) -> str:
    return msg("Shared games here: {record}", record=won_of(tally)) if tally.played else ""
