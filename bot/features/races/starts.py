"""The three ways that a race begins: /race, a rematch, and a challenge."""

from datetime import timedelta
from typing import NamedTuple

from bot.core import Core
from bot.core.beginnings import game_for
from bot.core.board import Actor
from bot.core.dealer import BeforeWaiting, random_deal
from bot.features.races.results import Standings
from bot.workers.pool import SolverUnavailable
from data import codec
from data.queries import deals, games, race_entries, races
from data.queries.race_entries import Entry, Outcome
from data.queries.races import Format, Race, RankedBy
from data.records import Deal, Ending
from patience.errors import Refusal
from patience.games import DEFAULT_DAILY
from patience.messages import msg
from patience.rules import Game

USUAL_HOURS, MOST_HOURS = 24, 7 * 24


class Terms(NamedTuple):
    key: str | None = None
    opponent: int | None = None
    ranked_by: RankedBy = RankedBy.SCORE
    hours: int = USUAL_HOURS
    follows: int | None = None


class Venue(NamedTuple):
    channel_id: int
    locale: str
    editable: bool


class Started(NamedTuple):
    race: Race
    is_new: bool
    """False if somebody had asked for this rematch or challenge before."""


def rematch_of(standings: Standings, player: int) -> Terms:
    race, opponent = standings.race, None
    if not race.closed_at:
        raise Refusal(msg("A rematch has to wait until this race closes."))
    if race.format is Format.DUEL:
        if not standings.of(player):
            raise Refusal(msg("This duel is between two other players. /race starts your own."))
        if not (opponent := next(e.player_id for e in standings.entries if e.player_id != player)):
            raise Refusal(msg("Your opponent has deleted their data. /race starts a race with anyone."))
    hours = (race.closes_at - race.created_at) // timedelta(hours=1)
    return Terms(race.game_key, opponent, race.ranked_by, hours, race.id)


class RaceStarts:
    def __init__(self, core: Core) -> None:
        self._pool, self._database, self._clock, self._dealer = (
            core.pool,
            core.database,
            core.clock,
            core.dealer,
        )

    async def start(
        self, actor: Actor, venue: Venue, terms: Terms, before_waiting: BeforeWaiting | None = None
    ) -> Started:
        if terms.opponent == actor.player:
            raise Refusal(msg("A duel takes two. Choose someone else, or leave `opponent` out."))
        if not 1 <= terms.hours <= MOST_HOURS:
            raise Refusal(msg("A race lasts from 1 to {most} hours.", most=MOST_HOURS))
        game, deal = game_for(terms.key or DEFAULT_DAILY), None
        while True:
            async with self._database.write(terms.follows or actor.player) as connection:
                if terms.follows and (earlier := await races.following(connection, terms.follows)):
                    return Started(earlier, is_new=False)
                if deal := deal or await deals.take_from_stock(connection, game):
                    race = self._race(actor, venue, terms, game, deal)
                    await races.add(connection, race)
                    for seat, player in enumerate((actor.player, terms.opponent) if terms.opponent else ()):
                        await race_entries.put(connection, race.id, Entry(seat, player, Outcome.INVITED))
                    break
            deal = await self._prove(game, actor.player, before_waiting)
        self._dealer.wake()
        return Started(race, is_new=True)

    async def challenge(self, actor: Actor, venue: Venue, game_id: int, exposed: bool = False) -> Started:
        """A race on the deal of a win, which is its first result."""
        async with self._database.write(actor.player) as connection:
            _, won = await games.load(connection, actor.player, game_id)
            if not (won and won.kind.can_challenge and won.ending is Ending.WON):
                raise Refusal(msg("Only a won game of a random or winnable deal can be a challenge."))
            if earlier := await races.following(connection, won.id):
                return Started(earlier, is_new=False)
            race = self._race(actor, venue, Terms(follows=won.id), won.game, Deal(won.start, won.par))
            race = race._replace(format=Format.CHALLENGE, exposed=exposed or won.exposed)
            await races.add(connection, race)
            await race_entries.put(connection, race.id, Entry(0, actor.player, Outcome.PLAYING, won.id))
            await games.change_fixed(connection, won.id, private=True)
            return Started(race, is_new=True)

    def _race(self, actor: Actor, venue: Venue, terms: Terms, game: Game, deal: Deal) -> Race:
        now = self._clock()
        return Race(
            games.new_id(now),
            Format.DUEL if terms.opponent else Format.OPEN,
            terms.ranked_by,
            game.key,
            codec.encode_state(deal.state),
            deal.par,
            actor.player,
            now,
            now + timedelta(hours=terms.hours),
            actor.guild,
            *venue,
            terms.follows,
        )

    async def _prove(self, game: Game, player: int, before_waiting: BeforeWaiting | None) -> Deal:
        """With the solver turned off it is any deal, as a daily is."""
        if before_waiting and self._pool.enabled:
            await before_waiting()
        try:
            return await self._dealer.prove_one(game, player)
        except SolverUnavailable:
            if self._pool.enabled:
                raise
            return random_deal(game)
