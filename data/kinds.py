"""The kinds of game, as far as queries need to know them. Each one's behaviour is its `Mode`, in bot/."""

from enum import Flag, StrEnum, auto
from typing import NamedTuple


class Origin(StrEnum):
    """The name under which a game's kind is stored."""

    RANDOM = "random"
    WINNABLE = "winnable"
    DAILY = "daily"
    PRACTICE = "practice"
    LATE = "late"
    SHARED = "shared"
    RACE = "race"
    LESSON = "lesson"
    SECOND_TRY = "second_try"
    PUZZLE = "puzzle"
    DAILY_PUZZLE = "daily_puzzle"


class Figures(Flag):
    """What a game can count in."""

    NONE = 0
    OWN_RECORD = auto()
    """The player's /stats in a DM, and their list of games to look back at."""
    SERVER_RECORD = auto()
    """Their /stats in the server where it began."""
    WIN_RATES = auto()
    """That server's win rates, and the rankings by them."""
    DAILY_RANKING = auto()
    """Its day's ranking, and the streaks."""
    LATE_CALENDAR = auto()
    """The player's calendar, as played late."""
    SHARED_WINS = auto()
    """The server's count of shared games won and played."""
    RACES = auto()
    """The player's race record in /stats, and their list of games to look back at."""


HISTORY = Figures.OWN_RECORD | Figures.RACES


class GameKind(NamedTuple):
    counts_in: Figures = Figures.NONE
    is_free_play: bool = False
    """A player has one such game at a time: /new replaces it, and /resume goes back to it."""
    one_attempt: bool = False
    """It can't be swapped for another, so resigning it is a loss even before the first move."""
    anyone_plays: bool = False
    """Without this, only its owner may act on it or ask to see it."""
    kept_unplayed: bool = False
    """It stays even if it ends before its first move, so that its board can say why it ended."""

    @property
    def ranked(self) -> bool:
        """Whether a hint costs such a game its place as a win."""
        return bool(self.counts_in & (Figures.WIN_RATES | Figures.DAILY_RANKING))

    @property
    def is_compared(self) -> bool:
        """Whether others see its result beside their own, so that it has to be played fairly."""
        return bool(self.counts_in & ~(Figures.OWN_RECORD | Figures.LATE_CALENDAR))

    @property
    def counts_skips(self) -> bool:
        """Whether leaving it unplayed is recorded. Keeping only the best openings would lift a win rate."""
        return bool(self.counts_in & Figures.WIN_RATES)

    @property
    def can_challenge(self) -> bool:
        """Whether a win can become a race, which needs a deal that nobody else has had."""
        return bool(self.counts_in & Figures.SERVER_RECORD)

    @property
    def in_history(self) -> bool:
        """Whether it is among the games that its player can replay and review."""
        return bool(self.counts_in & HISTORY)


_RECORDS = Figures.OWN_RECORD | Figures.SERVER_RECORD

KINDS = {
    Origin.RANDOM: GameKind(_RECORDS | Figures.WIN_RATES, is_free_play=True),
    Origin.WINNABLE: GameKind(_RECORDS, is_free_play=True),
    Origin.PRACTICE: GameKind(Figures.OWN_RECORD, is_free_play=True),
    Origin.DAILY: GameKind(Figures.OWN_RECORD | Figures.DAILY_RANKING, one_attempt=True),
    Origin.LATE: GameKind(Figures.OWN_RECORD | Figures.LATE_CALENDAR),
    Origin.SHARED: GameKind(Figures.SHARED_WINS, anyone_plays=True),
    Origin.RACE: GameKind(Figures.RACES, one_attempt=True, kept_unplayed=True),
    Origin.LESSON: GameKind(),
    Origin.SECOND_TRY: GameKind(),
    Origin.PUZZLE: GameKind(),
    Origin.DAILY_PUZZLE: GameKind(),
}


def counting_in(figures: Figures) -> list[Origin]:
    return [origin for origin, kind in KINDS.items() if kind.counts_in & figures]
