"""The three ways that a race begins, /race, a rematch and a challenge, and the limits on them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core import Core
from bot.core.beginnings import game_for
from bot.core.board import Actor
from bot.core.dealer import BeforeWaiting, random_deal
from bot.core.markup import visible
from bot.features.races.service import NOT_YOUR_DUEL
from bot.features.races.standings import Standings
from bot.workers.pool import SolverUnavailable
from data.queries import deals, games, players, race_entries, races, zones
from data.queries.race_entries import Entry, EntryStatus
from data.queries.races import Format, Race, RankedBy
from data.records import Deal, Ending
from patience.errors import Refusal
from patience.games import DEFAULT_DAILY
from patience.messages import msg, plural
from patience.rules import Game

USUAL_HOURS, MOST_HOURS = 24, 7 * 24
MOST_DEALS = 7
MOST_DAYS_AHEAD = 30
LONGEST_TITLE = 80
MOST_OPEN, MOST_OPEN_FOR_AN_ADMIN = 3, 20
BETWEEN_PINGS = timedelta(hours=1)
REPEAT_WITHIN = timedelta(minutes=1)
"""The same /race again within this time is taken for a repeat, and starts nothing."""

_HOUR = timedelta(hours=1)


class Terms(NamedTuple):
    key: str | None = None
    opponent: int | None = None
    ranked_by: RankedBy = RankedBy.SCORE
    hours: int = USUAL_HOURS
    follows: int | None = None
    deals: int = 1
    starts_at: datetime | None = None
    title: str | None = None


class Venue(NamedTuple):
    channel_id: int
    locale: str
    editable: bool
    is_admin: bool = False
    """Whoever starts the race has Manage Server there."""


class Started(NamedTuple):
    race: Race
    is_new: bool
    """False if this race, rematch or challenge had been asked for before."""


class TooManyOpen(Refusal):
    def __init__(self, open_races: list[Race]) -> None:
        super().__init__(
            plural(
                "You have {n} race open here. Close it, or wait until it ends.",
                "You have {n} races open here. Close one, or wait until one ends.",
                len(open_races),
            )
        )
        self.races = open_races


def rematch_of(standings: Standings, player: int) -> Terms:
    race, opponent = standings.race, None
    if not race.closed_at:
        raise Refusal(msg("A rematch has to wait until this race closes."))
    if race.format is Format.DUEL:
        if not standings.entries_of(player):
            raise Refusal(NOT_YOUR_DUEL)
        if not (opponent := next(e.player_id for e in standings.entries if e.player_id != player)):
            raise Refusal(msg("Your opponent has deleted their data. /race starts a race with anyone."))
    hours = max(1, (race.closes_at - race.opens_at) // _HOUR)
    return Terms(race.game_key, opponent, race.ranked_by, hours, race.id, race.deals)


class RaceStarts:
    def __init__(self, core: Core) -> None:
        self._pool, self._database = core.pool, core.database
        self._clock, self._dealer = core.clock, core.dealer

    async def start(
        self, actor: Actor, venue: Venue, terms: Terms, before_waiting: BeforeWaiting | None = None
    ) -> Started:
        """`before_waiting` is called if the stock has too few deals, so that some have to be proven."""
        terms = self._checked(actor, terms)
        game = game_for(terms.key or DEFAULT_DAILY)
        dealt: list[Deal] = []
        while True:
            async with self._database.write(actor.player) as connection:
                if earlier := await self._asked_before(connection, actor, venue, terms):
                    return Started(earlier, is_new=False)
                await self._require_room(connection, actor, venue, terms.opponent)
                while len(dealt) < terms.deals and (deal := await deals.take_from_stock(connection, game)):
                    dealt.append(deal)
                if len(dealt) == terms.deals:
                    race = await self._add(connection, self._race(actor, venue, terms, dealt), terms, dealt)
                    break
            while len(dealt) < terms.deals:
                dealt.append(await self._prove(game, actor.player, before_waiting))
        self._dealer.wake()
        return Started(race, is_new=True)

    async def challenge(self, actor: Actor, venue: Venue, game_id: int, exposed: bool = False) -> Started:
        """Start a race on the deal of a won game, with that win as its first result."""
        async with self._database.write(actor.player) as connection:
            _, won = await games.load(connection, actor.player, game_id)
            if not (won and won.kind.can_challenge and won.ending is Ending.WON):
                raise Refusal(msg("Only a won game of a random or winnable deal can be a challenge."))
            if earlier := await races.following(connection, won.id):
                return Started(earlier, is_new=False)
            await self._require_room(connection, actor, venue)
            dealt = [Deal(won.start, won.par)]
            race = self._race(actor, venue, Terms(won.game.key, follows=won.id), dealt)
            race = race._replace(format=Format.CHALLENGE, exposed=exposed or won.exposed)
            await races.add(connection, race, dealt)
            await race_entries.put(
                connection, race.id, [Entry(0, 0, actor.player, EntryStatus.PLAYING, won.id)]
            )
            await games.set_columns(connection, won.id, private=True)
            return Started(race, is_new=True)

    async def zone(self, actor: Actor) -> str:
        """The time zone in which the player's `starts` is read."""
        async with self._database.read() as connection:
            return await zones.where_asked(connection, actor.player, actor.guild)

    async def withdraw(self, race: Race) -> None:
        """Delete a new race whose post Discord refused, so that it isn't one of its starter's open races."""
        async with self._database.write(race.id) as connection:
            await races.remove(connection, race.id)

    def _checked(self, actor: Actor, terms: Terms) -> Terms:
        """The terms as they will be stored. Raises a Refusal for any that are out of bounds."""
        now, title = self._clock(), " ".join(visible(" ".join((terms.title or "").split())).split())
        if terms.opponent == actor.player:
            raise Refusal(msg("A duel takes two. Choose someone else, or leave `opponent` out."))
        if not 1 <= terms.hours <= MOST_HOURS:
            raise Refusal(msg("A race lasts from 1 to {most} hours.", most=MOST_HOURS))
        if not 1 <= terms.deals <= MOST_DEALS:
            raise Refusal(msg("A race has from 1 to {most} deals.", most=MOST_DEALS))
        if terms.deals > 1 and terms.ranked_by is RankedBy.TIME:
            raise Refusal(msg("Several deals are ranked by points. Leave `by` out, or race on one deal."))
        if terms.starts_at and terms.starts_at > now + timedelta(days=MOST_DAYS_AHEAD, hours=1):
            # The hour is for a change of the clocks in between.
            raise Refusal(msg("A race can start at most {most} days ahead.", most=MOST_DAYS_AHEAD))
        if len(title) > LONGEST_TITLE:
            raise Refusal(msg("A title has at most {most} characters.", most=LONGEST_TITLE))
        return terms._replace(
            key=terms.key or DEFAULT_DAILY,
            ranked_by=RankedBy.POINTS if terms.deals > 1 else terms.ranked_by,
            starts_at=terms.starts_at if terms.starts_at and terms.starts_at > now else None,
            title=title or None,
        )

    async def _asked_before(
        self, connection: AsyncConnection, actor: Actor, venue: Venue, terms: Terms
    ) -> Race | None:
        if terms.follows:
            await races.load(connection, terms.follows, lock=True)  # others may ask for the same rematch
            return await races.following(connection, terms.follows)
        now = self._clock()
        for race in await races.open_by(connection, actor.player, actor.guild, venue.channel_id, now):
            is_recent = race.channel_id == venue.channel_id and now - race.created_at < REPEAT_WITHIN
            if is_recent and await _terms_of(connection, race) == terms:
                return race
        return None

    async def _require_room(
        self, connection: AsyncConnection, actor: Actor, venue: Venue, opponent: int | None = None
    ) -> None:
        if opponent and (await players.load(connection, opponent)).declines_duels:
            raise Refusal(msg("That player has turned duels off. Leave `opponent` out, and anyone can join."))
        mine = await races.open_by(connection, actor.player, actor.guild, venue.channel_id, self._clock())
        if len(mine) >= (MOST_OPEN_FOR_AN_ADMIN if venue.is_admin else MOST_OPEN):
            raise TooManyOpen(mine)

    def _race(self, actor: Actor, venue: Venue, terms: Terms, dealt: Sequence[Deal]) -> Race:
        now = self._clock()
        return Race(
            id=games.new_id(now),
            format=Format.DUEL if terms.opponent else Format.OPEN,
            ranked_by=terms.ranked_by,
            game_key=terms.key or DEFAULT_DAILY,
            starter=actor.player,
            created_at=now,
            starts_at=terms.starts_at,
            closes_at=(terms.starts_at or now) + terms.hours * _HOUR,
            guild_id=actor.guild,
            channel_id=venue.channel_id,
            locale=venue.locale,
            editable=venue.editable,
            title=terms.title,
            follows=terms.follows,
            deals=len(dealt),
            winnable=all(deal.par is not None for deal in dealt),
        )

    async def _add(self, connection: AsyncConnection, race: Race, terms: Terms, dealt: list[Deal]) -> Race:
        duellists = (race.starter, terms.opponent) if race.starter and terms.opponent else ()
        if duellists:
            since = race.created_at - BETWEEN_PINGS
            race = race._replace(pinged=not await races.has_pinged(connection, *duellists, since))
        await races.add(connection, race, dealt)
        invited = (Entry(seat, 0, player, EntryStatus.INVITED) for seat, player in enumerate(duellists))
        await race_entries.put(connection, race.id, invited)
        return race

    async def _prove(self, game: Game, player: int, before_waiting: BeforeWaiting | None) -> Deal:
        """With the solver turned off this returns any deal, as it does for a daily."""
        if before_waiting and self._pool.enabled:
            await before_waiting()
        try:
            return await self._dealer.prove_one(game, player)
        except SolverUnavailable:
            if self._pool.enabled:
                raise
            return random_deal(game)


async def _terms_of(connection: AsyncConnection, race: Race) -> Terms:
    entries = await race_entries.of_race(connection, race) if race.format is Format.DUEL else []
    opponent = next((entry.player_id for entry in entries if entry.seat == 1), None)
    hours = (race.closes_at - race.opens_at) // _HOUR
    return Terms(
        race.game_key, opponent, race.ranked_by, hours, race.follows, race.deals, race.starts_at, race.title
    )
