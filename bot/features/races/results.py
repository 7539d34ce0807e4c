"""How a race's results become final: at its close, or when a player is forgotten."""

from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.dealer import Dealer
from bot.features.races.standings import Standings
from data.queries import race_entries, races
from data.queries.race_entries import Entry, EntryStatus
from data.queries.races import ClosedBy, Race


def spent_mark(dealer: Dealer, race: Race, player: int) -> str:
    """Stands for a forgotten player in an open race, so that they can't join it again."""
    return dealer.keyed_hash("raced", race.id, player).hex()


async def close(connection: AsyncConnection, standings: Standings, by: ClosedBy, now: datetime) -> Standings:
    """Fix the results of a race that is locked, with its games. Cutting anyone short makes it void."""
    race, when = standings.race, min(now, standings.race.closes_at)
    is_early = by in (ClosedBy.STARTER, ClosedBy.MODERATOR)
    # A race that a restore has reopened still records how it was closed, and closes the same way.
    void, by = race.void or (is_early and standings.unfinished > 0), race.closed_by or by
    race = race._replace(closed_at=when, closed_by=by, void=void, changes=race.changes + 1)
    entries = [_final(entry)._replace(mark=None) for entry in standings.entries]
    places = Standings(race, entries).misplaced
    entries = [entry._replace(place=places.get((entry.seat, entry.deal))) for entry in entries]
    await race_entries.expire_games(connection, race.id, when)
    await race_entries.put(connection, race.id, entries)
    await races.change(connection, race.id, closed_at=when, closed_by=by, void=void)
    return Standings(race, entries)


async def forget(connection: AsyncConnection, dealer: Dealer, player: int) -> None:
    """Keep the player's results in open races, without their name. Their games are about to be deleted."""
    for race_id in await race_entries.open_races_of(connection, player):
        race = await races.load(connection, race_id, lock=True)
        assert race
        mark = None if race.closed_at else spent_mark(dealer, race, player)
        nameless = [
            _final(entry)._replace(player_id=None, game_id=None, mark=mark)
            for entry in await race_entries.of_race(connection, race, player)
        ]
        kept = (each if each.counts else each._replace(status=EntryStatus.LEFT_OUT) for each in nameless)
        await race_entries.put(connection, race_id, kept)
        await races.change(connection, race_id)
    await race_entries.keep_left_out(connection, player)


def _final(entry: Entry) -> Entry:
    if entry.status is EntryStatus.STUCK:
        return entry._replace(status=EntryStatus.LOST)
    if entry.status is EntryStatus.PLAYING:
        return entry._replace(status=EntryStatus.UNFINISHED)
    return entry
