"""One live board a game: when a newer one is sent, the one before it is removed."""

from typing import NamedTuple

from cachetools import TTLCache

from bot.core.board import Board, Ref
from bot.discord.replies.responder import TOKEN_SECONDS, Sent

MAX_BOARDS = 10_000


class _Live(NamedTuple):
    ref: Ref
    sent: Sent


class LiveBoards:
    def __init__(self) -> None:
        self._boards: TTLCache[tuple[int, int], _Live] = TTLCache(MAX_BOARDS, TOKEN_SECONDS)

    def note(self, board: Board, sent: Sent) -> Sent | None:
        """Remember which message shows the board, and return the message that is now out of date.

        That may be `sent` itself, as replies can arrive in any order.
        """
        slot = _slot(board)
        before = self._boards.get(slot)
        if before and before.ref > board.ref:
            return sent
        if board.saved.ending:  # a finished game's board stays in the channel
            self._boards.pop(slot, None)
        else:
            self._boards[slot] = _Live(board.ref, sent)
        return before.sent if before else None


def _slot(board: Board) -> tuple[int, int]:
    """Free-play games share a slot, so a new game's board replaces the old one's. Others have one each."""
    saved = board.saved
    return saved.player_id, 0 if saved.kind.is_free_play else saved.id
