"""How a race is ranked, and how its results become final: at the close, or when a player is forgotten."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.dealer import Dealer
from bot.core.endings import end_game
from bot.features.rankings.service import places_by
from data.queries import games, race_entries, races
from data.queries.race_entries import Entry, Outcome
from data.queries.races import Format, Race, RankedBy
from data.queries.stats import Tally
from data.records import Ending


class Standings(NamedTuple):
    race: Race
    entries: list[Entry]
    """By seat."""

    @property
    def ranked(self) -> list[Entry]:
        """Those who have joined, best first, each with their place so far."""
        joined = {entry.seat: entry for entry in self.entries if entry.outcome is not Outcome.INVITED}
        places = places_by({seat: self._order(entry) for seat, entry in joined.items()})
        return [joined[seat]._replace(place=place) for seat, place in places.items()]

    @property
    def winner(self) -> Entry | None:
        """Whose game there is to watch, once it has closed."""
        first = (each for each in self.ranked if each.place == 1 and each.outcome is not Outcome.UNTRIED)
        return next((each for each in first if each.game_id), None) if self.race.closed_at else None

    @property
    def playing(self) -> int:
        return sum(entry.is_open for entry in self.entries)

    def of(self, player: int) -> Entry | None:
        return next((entry for entry in self.entries if entry.player_id == player), None)

    def is_due(self, now: datetime) -> bool:
        awaited = self.playing or any(e.outcome is Outcome.INVITED and e.player_id for e in self.entries)
        decided = self.race.format is Format.DUEL and not awaited
        return not self.race.closed_at and (decided or now >= self.race.closes_at)

    def _order(self, entry: Entry) -> tuple[int, ...]:
        if self.race.ranked_by is RankedBy.TIME and entry.won:
            return 1, -entry.ms
        return 0, *entry.as_daily.order


class Rivalry(NamedTuple):
    ahead: int
    behind: int
    level: int


class RaceRecord(NamedTuple):
    tally: Tally
    rivals: dict[int, Rivalry]
    """The most raced first."""


def spent_mark(dealer: Dealer, race: Race, player: int) -> str:
    return dealer.keyed_hash("raced", race.id, player).hex()


async def close(connection: AsyncConnection, standings: Standings, now: datetime) -> None:
    """The race's row must be locked. A move that is under way is waited for, and counts."""
    race, when = standings.race, min(now, standings.race.closes_at)
    for entry in standings.entries:
        if entry.player_id and entry.game_id and entry.game_id != race.follows:
            await _end_attempt(connection, entry.player_id, entry.game_id, when)
    final = Standings(race, await race_entries.of_race(connection, race.id))
    for entry in (*final.ranked, *(e for e in final.entries if e.outcome is Outcome.INVITED)):
        await race_entries.put(connection, race.id, entry._replace(mark=None))
    await races.change(connection, race.id, closed_at=when)


async def forget(connection: AsyncConnection, dealer: Dealer, player: int, now: datetime) -> None:
    """Their place stays, without a name."""
    for race_id in await race_entries.races_of(connection, player):
        race = await races.load(connection, race_id, lock=True)
        assert race
        entry = Standings(race, await race_entries.of_race(connection, race_id)).of(player)
        if entry and entry.game_id and entry.is_open:
            await _end_attempt(connection, player, entry.game_id, now)
            entry = Standings(race, await race_entries.of_race(connection, race_id)).of(player)
        if entry:
            mark = None if race.closed_at else spent_mark(dealer, race, player)
            await race_entries.put(
                connection, race_id, entry._replace(player_id=None, game_id=None, mark=mark)
            )
        await races.change(connection, race_id, starter=None if race.starter == player else race.starter)


def record_of(player: int, fields: Sequence[Sequence[Entry]]) -> RaceRecord:
    """A race is won by coming first, with the deal won or with somebody behind."""
    won, meetings = 0, defaultdict[int, Counter[int]](Counter)
    for field in fields:
        mine = next(entry for entry in field if entry.player_id == player)
        won += mine.place == 1 and (mine.won or any(entry.place != 1 for entry in field))
        for other in field:
            if other is not mine and other.player_id and other.place and mine.place:
                meetings[other.player_id][(mine.place < other.place) - (mine.place > other.place)] += 1
    most_first = sorted(meetings.items(), key=lambda met: (-met[1].total(), met[0]))
    return RaceRecord(Tally(won, len(fields)), {who: Rivalry(n[1], n[-1], n[0]) for who, n in most_first})


async def _end_attempt(connection: AsyncConnection, player: int, game_id: int, when: datetime) -> None:
    saved = await games.load_or_void(connection, player, game_id, lock=True)
    if saved and not saved.ending:
        await end_game(connection, saved, Ending.EXPIRED, when)
