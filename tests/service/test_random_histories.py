"""Random histories through the service, against a recount that knows only the documented rules."""

import contextlib
import random
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

import pytest

from bot.core.board import Actor
from bot.features.rankings.service import Period, Ranking, lower_bound
from data.queries.stats import Tally
from data.records import Origin
from patience.errors import Refusal
from patience.state import Status
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, practise, ranked, set_daily

PLAYERS, GUILDS, DAY = (1, 2), (100, 200, None), timedelta(days=1)
ACTIONS = {"new": 5, "practice": 1, "daily": 4, "resume": 2, "move": 16, "undo": 4, "restart": 2, "hint": 1}
ACTIONS |= {"resign": 2, "wait": 2, "forget": 0.15}


@dataclass
class Played:
    kind: str
    guilds: set
    day: date | None = None
    started: bool = False
    final: bool = False
    stuck: bool = False
    won: bool | None = None
    ended: datetime | None = None
    helped: bool = False
    hinted: bool = False
    score: int = 0
    first: bool = False

    @property
    def dropped(self):
        return self.final and self.won is None

    def give_up(self, now):
        if not self.final and (self.started or self.day):
            self.won, self.ended = False, self.ended if self.stuck else now
        self.final = True


@dataclass
class Person:
    games: list = field(default_factory=list)
    free: Played | None = None
    current: Played | None = None
    barred: date | None = None

    def moving_on(self):
        """Once a daily is over, a typed command brings back the player's own game."""
        over = self.current and self.current.day and self.current.final
        if over and self.free and not self.free.final:
            self.current = self.free
        return self.current

    def days_won(self):
        return {game.day for game in self.results(None, "daily") if game.won}

    def results(self, guild, kind):
        mine = [g for g in self.games if g.kind == kind and g.won is not None and guild in {None, *g.guilds}]
        return sorted(mine, key=lambda game: game.ended)


def streaks(days, today):
    def ending_on(day):
        return 1 + ending_on(day - DAY) if day in days else 0

    return ending_on(today) or ending_on(today - DAY), max(map(ending_on, days), default=0)


async def act(service, rng, action, actor, person):
    now, game = service.clock(), person.current
    if action in ("new", "practice"):
        text = rng.choice([ONE_FROM_WINNING, ONE_FROM_WINNING, ONE_FROM_LOSING])
        await (ranked if action == "new" else practise)(service, actor, text)
        newcomer = person.free is None
        if person.free and not (person.free.first and person.free.won is None):
            person.free.give_up(now)
        person.free = person.current = Played(action, {actor.guild} if action == "new" else set())
        person.free.first = newcomer and action == "new"
        person.games.append(person.free)
    elif action == "daily":
        await service.daily.open(actor)
        assert person.barred != now.date()
        if not (game := next((g for g in person.games if g.day == now.date()), None)):
            person.games.append(game := Played("daily", set(), now.date()))
        game.guilds |= set() if game.final else {actor.guild}
        person.current = game
    elif action == "resume":
        await service.lobby.resume(actor)
        person.current = person.free
    elif action == "move":
        game = person.moving_on()
        board = await service.play.board(actor)
        moves = board.saved.game.moves(board.scene.view)
        joins = [move for move in moves if board.scene.view.piles[move.target].cards]
        if moves:
            scene = (
                await service.play.move(actor, rng.choice(joins if joins and rng.random() < 0.7 else moves))
            ).scene
            assert not game.final
            game.started, game.score, game.stuck = True, scene.score, scene.status is Status.LOST
            if scene.status is not Status.PLAYING:
                game.won = game.final = scene.status is Status.WON
                game.ended = now
    elif action != "forget" and person.moving_on() is not game:
        assert (await getattr(service.assist if action == "hint" else service.play, action)(actor)).outdated
    elif action in ("undo", "restart"):
        await getattr(service.play, action)(actor)
        assert not game.final
        game.helped, game.stuck = True, False
    elif action == "hint":
        await service.assist.hint(actor, agreed=True)
        game.started = game.helped = game.hinted = True
    elif action == "resign":
        await service.play.resign(actor, agreed=True)
        game.give_up(now)
    elif action == "forget":
        await service.preferences.forget(actor.player)
        if any(g.day == now.date() and (g.started or g.final) for g in person.games):
            person.barred = now.date()
        person.games, person.free, person.current = [], None, None


def expire(people, now):
    for game in (game for person in people.values() for game in person.games):
        if game.day and not game.final and now.date() > game.day + DAY:
            if game.started:
                game.give_up(now)
            game.final = True


async def check_record(service, player, person, guild):
    record = await service.stats.record(player, guild, "spider1")
    (shown,), results = record.games, person.results(guild, "new")
    wins = [game for game in results if game.won]
    spells = [len(spell) for spell in "".join("w" if game.won else " " for game in results).split(" ")]
    assert shown.tally == (len(wins), len(results))
    assert shown.clean == sum(not game.helped for game in wins)
    assert shown.best_score == max((game.score for game in wins), default=None)
    assert shown.streak == (spells[-1], max(spells))
    for origin, kind in ((Origin.DAILY, "daily"), (Origin.PRACTICE, "practice")):
        some = person.results(guild, kind)
        assert shown.others.get(origin, Tally()) == (sum(game.won for game in some), len(some))
    assert record.daily_streak == streaks(person.days_won(), record.today)


async def check_rankings(service, people, guild, period):
    today = service.clock().date()
    first = {"week": today - today.weekday() * DAY, "month": today.replace(day=1), "all": date.min}[period]

    async def figures(ranking):
        await service.daily.expire()
        board = await service.stats.leaderboard(guild, ranking, period, "spider1")
        return board, dict(board.standings)

    results = {n: [g for g in p.results(guild, "new") if g.ended.date() >= first] for n, p in people.items()}
    board, tallies = await figures(Ranking.WINS)
    assert tallies == {
        n: (sum(g.won and not g.hinted for g in some), len(some)) for n, some in results.items() if some
    }
    everyone = [game for some in results.values() for game in some]
    assert board.overall.get("spider1", Tally()) == (sum(game.won for game in everyone), len(everyone))
    attempts = {n: p.results(guild, "daily") for n, p in people.items()}
    entered = (
        n
        for n, p in people.items()
        if any(g.day and g.day >= first and guild in g.guilds and not g.dropped for g in p.games)
    )
    days = {n: people[n].days_won() for n in entered}
    assert (await figures(Ranking.STREAK))[1] == {n: streaks(won, today) for n, won in days.items() if won}
    todays = {n: g.won and not g.hinted for n, some in attempts.items() for g in some if g.day == today}
    assert {n: result.won for n, result in (await figures(Ranking.DAILY))[1].items()} == todays


@pytest.mark.parametrize("seed", range(3))
async def test_the_figures_equal_a_simple_recount(service, clock, seed):
    rng, people, results_seen = random.Random(seed), {player: Person() for player in PLAYERS}, set()
    await set_daily(service)
    for step in range(1, 501):
        clock.advance(seconds=1)
        (action,) = rng.choices(list(ACTIONS), list(ACTIONS.values()))
        if action == "wait":
            today = clock().date()
            clock.advance(hours=rng.choice([5, 24, 24, 49]))
            if clock().date() != today:
                await set_daily(service, rng.choice([ONE_FROM_WINNING, ONE_FROM_WINNING, ONE_FROM_LOSING]))
            expire(people, clock())
            continue
        actor = Actor(rng.choice(PLAYERS), rng.choice(GUILDS))
        with contextlib.suppress(Refusal):
            await act(service, rng, action, actor, people[actor.player])
        results_seen |= {(game.kind, game.won) for game in people[actor.player].games}
        if step % 25 == 0:
            await check_record(service, actor.player, people[actor.player], actor.guild)
            await check_rankings(service, people, rng.choice(GUILDS[:2]), rng.choice(list(Period)))
    assert results_seen >= {("new", True), ("new", False), ("daily", True), ("daily", False)}


def test_one_of_one_does_not_beat_forty_of_fifty():
    assert lower_bound(Tally(40, 50)) > lower_bound(Tally(1, 1)) > lower_bound(Tally(0, 9)) == 0
    assert lower_bound(Tally(40, 50)) == pytest.approx(0.6696, abs=1e-4)
