"""A race once it exists: joining it, looking at it, and closing it."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board
from bot.core.current import enter_game
from bot.features.races import results as race_results
from bot.features.races.results import RaceRecord, Standings, record_of, spent_mark
from data import codec
from data.kinds import Origin
from data.queries import games, race_entries, races
from data.queries.race_entries import Entry, Outcome
from data.queries.races import Format, Race, Watched
from data.records import SavedGame
from patience.errors import Refusal
from patience.messages import msg, plural

MOST_PLAYERS = 25


class Closed(Refusal):
    def __init__(self) -> None:
        super().__init__(msg("This race has closed. /race starts another."))


class Races:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock, self._dealer = core, core.database, core.clock, core.dealer

    async def join(self, actor: Actor, race_id: int) -> Board:
        """Begin the one attempt, or go on with it, and make it the current game."""
        async with self._database.write(actor.player) as connection:
            standings = await _load(connection, race_id, lock=True)
            if standings.race.closed_at or standings.is_due(self._clock()):
                raise Closed
            entry = standings.of(actor.player) or self._free_seat(standings, actor.player)
            if entry.game_id is None:
                saved: SavedGame | None = await self._begin(connection, actor, standings.race, entry)
            elif entry.game_id == standings.race.follows:
                raise Refusal(msg("Your win is the result to beat, so you're in this race already."))
            else:
                _, saved = await games.load(connection, actor.player, entry.game_id)
            if saved is None:
                raise Closed
            return await enter_game(self._core, connection, actor, saved)

    async def standings(self, race_id: int) -> Standings:
        """Whoever first sees that its time has come closes it."""
        async with self._database.read() as connection:
            standings = await _load(connection, race_id)
        return await self._close(race_id) if standings.is_due(self._clock()) else standings

    async def of_game(self, game_id: int) -> Standings | None:
        async with self._database.read() as connection:
            race = await races.of_game(connection, game_id)
        return await self.standings(race.id) if race else None

    async def closable(self, actor: Actor, race_id: int) -> Standings:
        standings = await self.standings(race_id)
        if not standings.race.closed_at and standings.race.starter != actor.player:
            raise Refusal(msg("Only whoever started this race can close it early."))
        return standings

    async def close(self, actor: Actor, race_id: int) -> Standings:
        await self.closable(actor, race_id)
        return await self._close(race_id)

    async def watched(self) -> list[Watched]:
        async with self._database.read() as connection:
            return await races.watched(connection)

    async def stop_watching(self, race: Race) -> None:
        async with self._database.write(race.id) as connection:
            await races.stop_watching(connection, race)

    async def set_post(self, race: Race, message_id: int | None, editable: bool) -> None:
        if (message_id, editable) != (race.message_id, race.editable):
            async with self._database.write(race.id) as connection:
                await races.set_post(connection, race.id, message_id, editable)

    async def record(self, player: int, guild: int | None, key: str | None = None) -> RaceRecord:
        async with self._database.read() as connection:
            return record_of(player, await race_entries.placed_beside(connection, player, guild, key))

    async def _close(self, race_id: int) -> Standings:
        async with self._database.write(race_id) as connection:
            standings = await _load(connection, race_id, lock=True)
            if not standings.race.closed_at:
                await race_results.close(connection, standings, self._clock())
            return await _load(connection, race_id)

    def _free_seat(self, standings: Standings, player: int) -> Entry:
        race, entries = standings
        if spent_mark(self._dealer, race, player) in (entry.mark for entry in entries):
            raise Refusal(msg("You left this race with /forget, so you can't join it again."))
        if race.format is Format.DUEL:
            raise Refusal(msg("This duel is between two other players. /race starts your own."))
        if len(entries) >= MOST_PLAYERS:
            raise Refusal(
                plural(
                    "This race is full, with {n} player. /race starts another.",
                    "This race is full, with {n} players. /race starts another.",
                    MOST_PLAYERS,
                )
            )
        return Entry(len(entries), player, Outcome.INVITED)

    async def _begin(self, connection: AsyncConnection, actor: Actor, race: Race, seat: Entry) -> SavedGame:
        now, game = self._clock(), game_for(race.game_key)
        start = codec.decode_state(game, race.position)
        details = {"par": race.par, "private": True, "expires_at": race.closes_at}
        saved = await begin_game(
            connection, now, Origin.RACE, actor.player, game, start, race.guild_id, **details
        )
        await race_entries.put(connection, race.id, seat._replace(outcome=Outcome.PLAYING, game_id=saved.id))
        await races.change(connection, race.id)
        return saved


async def _load(connection: AsyncConnection, race_id: int, lock: bool = False) -> Standings:
    if not (race := await races.load(connection, race_id, lock)):
        raise Refusal(msg("That race is gone. /race starts another."))
    return Standings(race, await race_entries.of_race(connection, race_id))
