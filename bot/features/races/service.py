"""A race once it exists: joining it, looking at it, and closing it."""

from functools import partial
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board
from bot.core.current import enter_game
from bot.core.markup import time_left
from bot.core.taps import UnknownButton
from bot.features.races import results
from bot.features.races.shared_reads import read_together
from bot.features.races.standings import Standings
from data.kinds import Origin
from data.queries import games, race_entries, races
from data.queries.race_entries import Entry, EntryStatus, Rivalry
from data.queries.races import ClosedBy, Format, Race, Watched
from data.queries.stats import Tally
from data.records import SavedGame
from patience.errors import Refusal
from patience.messages import msg, plural

MOST_PLAYERS = 1000

CLOSED = msg("This race has closed. /race starts another.")
GONE = msg("That race is gone. /race starts another.")
NOT_YOUR_DUEL = msg("This duel is between two other players. /race starts your own.")


class RaceRecord(NamedTuple):
    tally: Tally
    rivals: dict[int, Rivalry]
    """By opponent, with the most often raced first."""


class Races:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer

    async def join(self, actor: Actor, race_id: int, deal: int = 0) -> Board:
        """Make the player's one attempt at a deal their current game, and begin it if it is new."""
        async with self._database.write(actor.player) as connection:
            race = await _load(connection, race_id, lock=True)
            if deal >= race.deals:
                raise UnknownButton
            mine = await race_entries.of_race(connection, race, actor.player)
            game_id = next((entry.game_id for entry in mine if entry.deal == deal), None)
            if game_id is None:
                seat = await self._seat(connection, race, actor.player, mine)
                saved: SavedGame | None = await self._begin(connection, race, actor.player, seat, deal)
            elif game_id == race.follows:
                raise Refusal(msg("Your win is the result to beat, so you're in this race already."))
            else:
                _, saved = await games.load(connection, actor.player, game_id)
            if saved is None:
                raise Refusal(CLOSED)
            return await enter_game(self._core, connection, actor, saved)

    async def require_seat(self, player: int, race: Race) -> None:
        """Refuse a player who has no attempt in the race, and couldn't begin one now."""
        async with self._database.read() as connection:
            mine = await race_entries.of_race(connection, race, player)
            if not any(entry.game_id for entry in mine):
                await self._seat(connection, race, player, mine)

    async def race(self, race_id: int) -> Race:
        """The race without its entries, which are many in a large event. It is closed first if it is due."""
        async with self._database.read() as connection:
            race = await _load(connection, race_id)
        may_be_due = race.format is Format.DUEL or self._clock() >= race.closes_at
        return (await self.standings(race_id)).race if may_be_due and not race.closed_at else race

    async def standings(self, race_id: int) -> Standings:
        """The race as it stands. Whoever first sees that it is due closes it."""
        return await read_together(race_id, partial(self._settled, race_id))

    async def of_game(self, game_id: int) -> Race | None:
        async with self._database.read() as connection:
            return await races.of_game(connection, game_id)

    async def close(self, actor: Actor, race_id: int, even_if_void: bool = False) -> Standings:
        """Close a race early. If that would make it void, it stays open unless `even_if_void`."""
        race = await self.race(race_id)
        if race.closed_at:
            return await self.standings(race_id)
        if race.starter == actor.player:
            return await self._close(race_id, ClosedBy.STARTER, even_if_void)
        if actor.is_moderator and race.guild_id and race.guild_id == actor.guild:
            return await self._close(race_id, ClosedBy.MODERATOR, even_if_void)
        raise Refusal(msg("Only whoever started this race, or someone with Manage Messages, can close it."))

    async def record(self, player: int, guild: int | None, key: str | None = None) -> RaceRecord:
        async with self._database.read() as connection:
            touched = await race_entries.touched_races(connection, player)
        for race_id in touched:
            await self.standings(race_id)
        async with self._database.read() as connection:
            return RaceRecord(*await race_entries.record_of(connection, player, guild, key))

    async def watched(self) -> list[Watched]:
        async with self._database.read() as connection:
            return await races.watched(connection)

    async def stop_watching(self, race: Race) -> None:
        async with self._database.write(race.id) as connection:
            await races.stop_watching(connection, race)

    async def note(self, race: Race, **values: object) -> Race:
        """Store what has become of the race's messages, and return the race with those values."""
        if changed := {name: value for name, value in values.items() if value != getattr(race, name)}:
            async with self._database.write(race.id) as connection:
                await races.note(connection, race.id, **changed)
        return race._replace(**changed)  # type: ignore[arg-type]

    async def _settled(self, race_id: int) -> Standings:
        async with self._database.read() as connection:
            standings = await _standings(connection, race_id)
        if standings.is_due(self._clock()):
            return await self._close(race_id)
        if standings.race.closed_at and standings.misplaced:  # a result was hidden or has come back
            async with self._database.write(race_id) as connection:
                standings = await _standings(connection, race_id, lock=True)
                if places := standings.misplaced:
                    await race_entries.set_places(connection, race_id, places)
        return standings

    async def _close(self, race_id: int, by: ClosedBy | None = None, even_if_void: bool = False) -> Standings:
        """All is checked again under the lock, as a player may just have joined, moved or undone."""
        async with self._database.write(race_id) as connection:
            race = await _load(connection, race_id, lock=True)
            await race_entries.lock_games(connection, race_id)
            standings, now = Standings(race, await race_entries.of_race(connection, race)), self._clock()
            if standings.is_due(now):
                by = ClosedBy.FINISH if standings.closes_at < race.closes_at else ClosedBy.CLOCK
            elif race.closed_at or not by or (standings.unfinished and not even_if_void):
                return standings
            return await results.close(connection, standings, by, now)

    async def _seat(self, connection: AsyncConnection, race: Race, player: int, mine: list[Entry]) -> int:
        """The seat in which the player may begin an attempt now."""
        if race.closed_at or self._clock() >= race.closes_at:
            raise Refusal(CLOSED)
        if race.starts_at and self._clock() < race.starts_at:
            raise Refusal(msg("This race starts {when}. Come back then.", when=time_left(race.starts_at)))
        if mine:
            return mine[0].seat
        if await race_entries.has_mark(connection, race.id, results.spent_mark(self._dealer, race, player)):
            raise Refusal(msg("You left this race with /forget, so you can't join it again."))
        if race.format is Format.DUEL:
            raise Refusal(NOT_YOUR_DUEL)
        if (taken := await race_entries.seats_taken(connection, race.id)) >= MOST_PLAYERS:
            raise Refusal(
                plural(
                    "This race is full, with {n} player. /race starts another.",
                    "This race is full, with {n} players. /race starts another.",
                    MOST_PLAYERS,
                )
            )
        return taken

    async def _begin(
        self, connection: AsyncConnection, race: Race, player: int, seat: int, deal: int
    ) -> SavedGame:
        start, par = await races.load_deal(connection, race, deal)
        saved = await begin_game(
            connection,
            self._clock(),
            Origin.RACE,
            player,
            game_for(race.game_key),
            start,
            race.guild_id,
            par=par,
            private=True,
            expires_at=race.closes_at,
            event_deal=deal if race.is_event else None,
        )
        await race_entries.put(
            connection, race.id, [Entry(seat, deal, player, EntryStatus.PLAYING, saved.id)]
        )
        await races.change(connection, race.id)
        return saved


async def _load(connection: AsyncConnection, race_id: int, lock: bool = False) -> Race:
    if not (race := await races.load(connection, race_id, lock)):
        raise Refusal(GONE)
    return race


async def _standings(connection: AsyncConnection, race_id: int, lock: bool = False) -> Standings:
    race = await _load(connection, race_id, lock)
    return Standings(race, await race_entries.of_race(connection, race))
