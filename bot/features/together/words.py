"""Who has played a shared game, in words."""

from collections.abc import Mapping

from bot.core.words.counts import won_of
from bot.features.together.service import Crew, Share
from data.queries.stats import Tally
from data.records import SavedGame
from patience.families.runs import RunGame
from patience.messages import joined, msg, percent, plural

MOST_NAMED = 15
"""With a line each. The others are only named, as far as a message has room."""
MOST_LISTED = 40


def crew_lines(saved: SavedGame, crew: Crew, names: Mapping[int, str]) -> list[str]:
    def name(player: int | None) -> str:
        return msg("a former player") if player is None else names[player]

    if not crew.shares:
        if not crew.last:
            return [] if saved.ending else [msg("Anyone here may tap a key.")]
        return [msg("Last moves: {players}", players=joined(" ← ", map(name, crew.last)))]
    total = sum(share.moves for share in crew.shares)
    lines: list[str] = [
        joined(" · ", [name(share.player), _moves(share, total), _gain(saved, share)])
        for share in crew.shares[:MOST_NAMED]
    ]
    if rest := crew.shares[MOST_NAMED:MOST_LISTED]:
        lines.append(msg("Also: {players}", players=joined(", ", (name(share.player) for share in rest))))
    if (unnamed := len(crew.shares) - MOST_LISTED) > 0:
        lines.append(plural("And {n} more player.", "And {n} more players.", unnamed))
    return lines


def _moves(share: Share, total: int) -> str:
    return plural(
        "{n} move ({share})", "{n} moves ({share})", share.moves, share=percent(share.moves / total, 0)
    )


def _gain(saved: SavedGame, share: Share) -> str:
    if isinstance(saved.game, RunGame):
        return plural("{n} run", "{n} runs", share.gained)
    return plural("{n} card", "{n} cards", share.gained)


def shared_wins(tally: Tally) -> str:
    return msg("Shared games here: {record}", record=won_of(tally)) if tally.played else ""
