"""How a race's players are ranked, and when it closes by itself."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from bot.features.rankings.service import places_by
from data.queries.race_entries import Entry, EntryStatus
from data.queries.races import Format, Race, RankedBy
from patience.advice.how_far import for_place, points

TIME_TO_UNDO = timedelta(minutes=2)
"""A duel waits this long for its last player, if they finished by running out of moves."""

_WINS_IN_ORDER = {EntryStatus.HINTED: 1, EntryStatus.WON: 2, EntryStatus.CLEAN: 3}


class Racer(NamedTuple):
    """A player in the ranking."""

    place: int
    attempts: list[Entry]
    """Their attempts that count, best first."""
    points: dict[int, int]
    """What each of an event's deals has earned them. Other races have no points."""

    @property
    def best(self) -> Entry:
        return self.attempts[0]

    @property
    def player_id(self) -> int | None:
        return self.best.player_id

    @property
    def total(self) -> int:
        return sum(self.points.values())


@dataclass
class Standings:
    race: Race
    entries: list[Entry]
    """In the order of their seats, and then of their deals."""

    @cached_property
    def seats(self) -> dict[int, list[Entry]]:
        """Each player's entries, whether or not they count."""
        seats = defaultdict(list)
        for entry in self.entries:
            seats[entry.seat].append(entry)
        return dict(seats)

    @cached_property
    def ranked(self) -> list[Racer]:
        """Those who have joined and whose results count, best first. A void race ranks nobody."""
        if self.race.void:
            return []
        counted = [each for each in self.entries if each.counts and each.status is not EntryStatus.INVITED]
        attempts = defaultdict(list)
        for entry in sorted(counted, key=self._merit, reverse=True):
            attempts[entry.seat].append(entry)
        earned = self._points(counted) if self.race.is_event else {}
        orders = {
            seat: sum(earned[seat].values()) if earned else self._merit(attempts[seat][0])
            for seat in sorted(attempts)
        }
        return [
            Racer(place, attempts[seat], earned.get(seat, {})) for seat, place in places_by(orders).items()
        ]

    @property
    def leaders(self) -> list[Racer]:
        """Those in first place, if they got anywhere at all."""
        return [racer for racer in self.ranked if racer.place == 1 and self.has_scored(racer)]

    @property
    def game_to_watch(self) -> Entry | None:
        """The winner's best attempt, once the race has closed."""
        watchable = (racer.best for racer in self.leaders if racer.best.game_id)
        return next(watchable, None) if self.race.closed_at else None

    @property
    def absent(self) -> list[Entry]:
        """A duel's players who haven't joined."""
        invited = (entries[0] for entries in self.seats.values() if not any(map(_has_begun, entries)))
        return [entry for entry in invited if entry.counts]

    @property
    def unfinished(self) -> int:
        """How many players the race is waiting for. Only a duel waits for one whose result won't count."""
        is_duel = self.race.format is Format.DUEL
        return sum(
            sum(entry.is_finished for entry in entries) < self.race.deals
            for entries in self.seats.values()
            if entries[0].player_id and (is_duel or any(entry.counts for entry in entries))
        )

    @property
    def closes_at(self) -> datetime:
        """When it closes unless something changes. A duel closes once both players have finished."""
        race = self.race
        if race.format is not Format.DUEL or self.unfinished:
            return race.closes_at
        ends = [(e.finished_at, e.status is not EntryStatus.STUCK) for e in self.entries if e.finished_at]
        last, is_final = max(ends, default=(race.created_at, True))
        return min(race.closes_at, last if is_final else last + TIME_TO_UNDO)

    @property
    def misplaced(self) -> dict[tuple[int, int], int | None]:
        """By seat and deal, the places that differ from those stored."""
        places = {(racer.best.seat, racer.best.deal): racer.place for racer in self.ranked}
        stored = {(entry.seat, entry.deal): entry.place for entry in self.entries}
        return {key: places.get(key) for key, place in stored.items() if place != places.get(key)}

    def is_due(self, now: datetime) -> bool:
        return not self.race.closed_at and now >= self.closes_at

    def has_scored(self, racer: Racer) -> bool:
        return bool(racer.total if self.race.is_event else racer.best.how_far)

    def racer(self, player: int) -> Racer | None:
        return next((racer for racer in self.ranked if racer.player_id == player), None)

    def entries_of(self, player: int) -> list[Entry]:
        return [entry for entry in self.entries if entry.player_id == player]

    def next_deal(self, player: int) -> int | None:
        """The first deal that the player has yet to finish, while the race is open."""
        finished = {entry.deal for entry in self.entries_of(player) if entry.is_finished}
        return None if self.race.closed_at else min(set(range(self.race.deals)) - finished, default=None)

    def _merit(self, entry: Entry) -> tuple[int, int]:
        """Higher is better. Score and moves never order what wasn't won, so playing on costs no place."""
        if not entry.won:
            return 0, entry.how_far
        if self.race.ranked_by is RankedBy.TIME:
            return 1, -entry.ms
        return _WINS_IN_ORDER[entry.status], entry.score

    def _points(self, counted: list[Entry]) -> dict[int, dict[int, int]]:
        """Each seat's points for each deal: what a daily would earn in a server of these players."""
        merits = defaultdict(list)
        for entry in counted:
            merits[entry.deal].append(self._merit(entry))
        for of_one_deal in merits.values():
            of_one_deal.sort()
        earned: dict[int, dict[int, int]] = defaultdict(dict)
        for entry in counted:
            own = points(
                self.race.game_key, entry.how_far, clean=entry.status is EntryStatus.CLEAN, hinted=False
            )
            below = bisect_left(merits[entry.deal], self._merit(entry))
            earned[entry.seat][entry.deal] = own + for_place(own, below)
        return earned


def _has_begun(entry: Entry) -> bool:
    return entry.status is not EntryStatus.INVITED
