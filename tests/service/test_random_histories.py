"""Random histories through the service, against a recount that knows only the documented rules."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from bot.core.board import Actor
from bot.features.rankings.service import Period, Ranking, lower_bound
from data.queries import deals, seasons
from data.queries.exclusions import EVERY_DAY
from data.queries.stats import Tally
from data.records import Deal, Origin
from patience.errors import Refusal
from patience.games import GAMES
from patience.state import Status
from tests.support.service import ONE_FROM_LOSING, ONE_FROM_WINNING, position, practise, ranked

PLAYERS, DAY = (1, 2, 3, 4, 5), timedelta(days=1)
ZONES = {100: "Pacific/Kiritimati", 200: "Pacific/Pago_Pago", 300: "Europe/Berlin"}
WORTH = {"spider1": 10, "spider4": 30}
THREE_LINKS_TO_MAKE = "game: spider1\n1: KS QS JS 10S\n2: 9S 8S 7S\n3: 6S 5S 4S\n4: 3S 2S AS"
ACTIONS = {"new": 3, "practice": 1, "daily": 12, "resume": 1, "move": 28, "undo": 3, "restart": 1, "hint": 1}
ACTIONS |= {"resign": 2, "wait": 1, "forget": 0.1, "moderate": 0.6}


def day_in(zone, now):
    return now.astimezone(ZoneInfo(zone)).date()


def midnight(day, zone):
    return datetime.combine(day, time(), ZoneInfo(zone))


def left_to_do(view):
    columns, runs = view.piles[:10], sum(len(pile.cards) == 13 for pile in view.piles[10:])
    links = sum(a == b + 1 and b % 13 != 12 for _, cards in columns for a, b in pairwise(cards))
    return sum(column.hidden for column in columns) + 96 - links - 12 * runs


@dataclass
class Played:
    kind: str
    guilds: set
    key: str = "spider1"
    day: date | None = None
    expires: datetime | None = None
    started: bool = False
    final: bool = False
    stuck: bool = False
    won: bool | None = None
    ended: datetime | None = None
    helped: bool = False
    hinted: bool = False
    score: int = 0
    far: int = 0
    depth: int = 0
    first: bool = False
    stands: dict = field(default_factory=dict)
    """By server: a copy of the attempt as it last was during that server's day."""

    @property
    def order(self):
        return (self.far, not self.hinted, not self.helped, self.score) if self.won else (self.far,)

    @property
    def points(self):
        worth = 0 if self.hinted else WORTH[self.key]
        return (worth if self.helped else worth * 1.5) if self.won else int(worth / 2 * self.far / 100)

    def give_up(self, now):
        if not self.final and (self.started or self.day):
            self.won, self.ended = False, self.ended if self.stuck else now
        self.final = True


@dataclass
class Person:
    games: list = field(default_factory=list)
    free: Played | None = None
    current: Played | None = None
    last_server: int | None = None
    spent: set = field(default_factory=set)
    excluded: set = field(default_factory=set)
    """(server, day or EVERY_DAY or "left")."""

    def zone(self, guild):
        return ZONES.get(guild or self.last_server, "UTC")

    def moving_on(self):
        """Once a daily is over, a typed command brings back the player's own game."""
        over = self.current and self.current.day and self.current.final
        if over and self.free and not self.free.final:
            self.current = self.free
        return self.current

    def days_kept(self):
        return {game.day for game in self.games if game.day and game.far >= 20}

    def is_listed(self, guild):
        return not {(guild, EVERY_DAY), (guild, "left")} & self.excluded

    def results(self, guild, kind):
        mine = [g for g in self.games if g.kind == kind and g.won is not None and g.key == "spider1"]
        if guild:
            here = [g for g in mine if guild in g.guilds]
            mine = [g for g in here if (guild, g.day or day_in(ZONES[guild], g.ended)) not in self.excluded]
        return sorted(mine, key=lambda game: game.ended)


def streaks(days, today):
    def ending_on(day):
        return 1 + ending_on(day - DAY) if day in days else 0

    last = max(days, default=date.min)
    return ending_on(last) if last >= today - DAY else 0, max(map(ending_on, days), default=0)


def refusal_for(action, person):
    """Part of the words with which an action on the current game has to be refused, if it has."""
    if not (game := person.current):
        return "no game"
    if game.final:
        return "over|expired|no game|gone"
    if action in ("undo", "restart") and not game.depth:
        return "first position"
    return "No move is left" if action in ("move", "hint") and game.stuck else None


async def begin(service, rng, action, actor, person):
    text = rng.choice([ONE_FROM_WINNING, ONE_FROM_WINNING, ONE_FROM_LOSING])
    await (ranked if action == "new" else practise)(service, actor, text)
    newcomer = person.free is None
    if person.free and not (person.free.first and person.free.won is None):
        person.free.give_up(service.clock())
    person.free = person.current = Played(action, {actor.guild} if action == "new" else set())
    person.free.first = newcomer and action == "new"
    person.games.append(person.free)


async def open_daily(service, rng, actor, person):
    zone, key = person.zone(actor.guild), rng.choice(["spider1", "spider1", "spider4"])
    day = day_in(zone, service.clock())
    text = rng.choice([ONE_FROM_WINNING, THREE_LINKS_TO_MAKE, THREE_LINKS_TO_MAKE, ONE_FROM_LOSING])
    text = text if key == "spider1" else THREE_LINKS_TO_MAKE.replace("spider1", key)
    async with service.database.write() as connection:
        await deals.put_daily(connection, day, GAMES[key], Deal(position(text), 1))
    if (day, key) in person.spent:
        with pytest.raises(Refusal, match="had your attempt"):
            await service.daily.open(actor, key)
        return
    await service.daily.open(actor, key)
    if not (game := next((g for g in person.games if (g.day, g.key) == (day, key)), None)):
        expires = max(midnight(day + 2 * DAY, zone), midnight(day + DAY, "Etc/GMT+12"))
        person.games.append(game := Played("daily", set(), key, day, expires))
    game.guilds.add(actor.guild)
    person.current, person.last_server = game, actor.guild or person.last_server


async def play(service, rng, action, actor, person):
    shown, game, now = person.current, person.moving_on(), service.clock()
    if game is not shown:
        assert (await service.play.undo(actor)).outdated
        return
    do = {
        "undo": service.play.undo,
        "restart": service.play.restart,
        "hint": partial(service.assist.hint, agreed=True),
        "resign": partial(service.play.resign, agreed=True),
        "move": service.play.redo if not game or game.final else partial(move, service, rng),
    }[action]
    if words := refusal_for(action, person):
        with pytest.raises(Refusal, match=words):
            await do(actor)
        return
    board = await do(actor)
    if action == "move":
        at_first, status = left_to_do(board.saved.start.view), board.scene.status
        game.far = max(game.far, 100 * (at_first - left_to_do(board.scene.view)) // at_first)
        game.started, game.score, game.stuck = True, board.scene.score, status is Status.LOST
        game.depth += 1
        if status is not Status.PLAYING:
            game.won = game.final = status is Status.WON
            game.ended = now
    elif action == "resign":
        game.give_up(now)
    elif action != "hint":
        game.helped, game.stuck, game.depth = True, False, game.depth - 1 if action == "undo" else 0
    elif not board.no_hint:
        game.started = game.helped = game.hinted = True


async def move(service, rng, actor):
    board = await service.play.board(actor)
    moves = board.saved.game.moves(board.scene.view) or [GAMES["spider1"].moves(board.saved.start.view)[0]]
    joins = [move for move in moves if board.scene.view.piles[move.target].cards]
    return await service.play.move(actor, rng.choice(joins if joins and rng.random() < 0.8 else moves))


async def moderate(service, rng, actor, person):
    guild = actor.guild or 300
    what = rng.choice([EVERY_DAY, "left", day_in(ZONES[guild], service.clock()) - rng.randrange(3) * DAY])
    guild, what = rng.choice([(guild, what), *sorted(person.excluded, key=str)])
    lifts = (guild, what) in person.excluded
    if what != "left":
        assert await (service.moderation.lift if lifts else partial(service.moderation.exclude, moderator=9))(
            guild, actor.player, what
        )
    elif person.current or lifts:
        await service.moderation.note_membership(guild, actor.player, is_member=lifts)
    else:
        return
    person.excluded ^= {(guild, what)}


async def act(service, rng, action, actor, person):
    if action in ("new", "practice"):
        await begin(service, rng, action, actor, person)
    elif action == "daily":
        await open_daily(service, rng, actor, person)
    elif action == "moderate":
        await moderate(service, rng, actor, person)
    elif action == "resume" and person.free and not (person.free.final and person.free.won is None):
        await service.lobby.resume(actor)
        person.current = person.free
    elif action == "resume":
        with pytest.raises(Refusal, match="no free-play game"):
            await service.lobby.resume(actor)
    elif action == "forget":
        await service.preferences.forget(actor.player)
        person.spent |= {(g.day, g.key) for g in person.games if g.started or g.won is not None}
        person.games, person.free, person.current, person.last_server = [], None, None, None
        person.excluded = {each for each in person.excluded if each[1] != "left"}
        for guild in ZONES:  # as the player's next command in each would
            await service.moderation.note_membership(guild, actor.player, is_member=True)
    else:
        await play(service, rng, action, actor, person)
    for game in person.games:
        for guild in game.guilds - {None} if game.day and (game.started or game.won is not None) else ():
            if service.clock() < midnight(game.day + DAY, ZONES[guild]):
                game.stands[guild] = replace(game)


def expire(people, now):
    for game in (game for person in people.values() for game in person.games):
        if game.day and not game.final and now >= game.expires:
            if game.started:
                game.give_up(game.expires)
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
    assert record.daily_streak == streaks(person.days_kept(), day_in(person.zone(guild), service.clock()))


def season(attempts, first, last, key=None):
    best = Counter()
    for player, game in attempts:
        if first <= game.day <= last and key in (None, game.key):
            below = sum(
                (other.day, other.key) == (game.day, game.key) and other.order < game.order
                for _, other in attempts
            )
            best[player, game.day] = max(best[player, game.day], game.points and game.points + min(below, 3))
    return {player: sum(best[each] for each in best if each[0] == player) for player, _ in best}


async def check_rankings(service, people, guild, period):
    async def board(ranking, key="spider1", day=None):
        return await service.rankings.leaderboard(guild, ranking, period, key, day)

    def figures(ranked):
        return {each.player: each.figure for each in ranked.placed}

    today = day_in(ZONES[guild], service.clock())
    end_of_last = today.replace(day=1) - DAY
    starts = {
        "week": today - today.weekday() * DAY,
        "month": today.replace(day=1),
        "last": end_of_last.replace(day=1),
    }
    first, last = starts.get(period, date.min), end_of_last if period == "last" else today
    people = {n: person for n, person in people.items() if person.is_listed(guild)}

    results = {
        n: [g for g in p.results(guild, "new") if first <= day_in(ZONES[guild], g.ended) <= last]
        for n, p in people.items()
    }
    wins, everyone = await board(Ranking.WINS), [game for some in results.values() for game in some]
    assert figures(wins) == {
        n: (sum(g.won and not g.hinted for g in some), len(some)) for n, some in results.items() if some
    }
    assert wins.overall.get("spider1", Tally()) == (sum(game.won for game in everyone), len(everyone))

    attempts = [
        (n, g.stands[guild])
        for n, p in people.items()
        for g in p.games
        if guild in g.stands and (guild, g.day) not in p.excluded
    ]
    for key in (None, "spider4"):
        points = {n: total.points for n, total in figures(await board(Ranking.SEASON, key)).items()}
        assert points == season(attempts, first, last, key)
    for day in (today, today - DAY):
        orders = {n: game.order for n, game in attempts if (game.day, game.key) == (day, "spider1")}
        places = {each.player: each.place for each in (await board(Ranking.DAILY, day=day)).placed}
        assert places == {
            n: 1 + sum(other > order for other in orders.values()) for n, order in orders.items()
        }
    kept = {
        n: {day for day in people[n].days_kept() if (guild, day) not in people[n].excluded}
        for n in season(attempts, first, last)
    }
    assert figures(await board(Ranking.STREAK)) == {
        n: streaks(days, today) for n, days in kept.items() if days
    }
    totals = season(attempts, starts["last"], end_of_last)
    champions = {it.month: it.players for it in (await board(Ranking.CHAMPIONS, None)).champions}
    assert champions.get(starts["last"], []) == [
        n for n in sorted(totals) if totals[n] == max(totals.values()) > 0
    ]


@pytest.mark.parametrize(("seed", "steps"), [(0, 150), pytest.param(1, 600, marks=pytest.mark.slow)])
async def test_the_figures_equal_a_simple_recount(service, clock, monkeypatch, seed, steps):
    monkeypatch.setattr(seasons, "ENTRIES_AT_ONCE", 3)
    rng, people, results_seen = random.Random(seed), {player: Person() for player in PLAYERS}, set()
    clock.set(
        datetime(2026, 3, 28 if steps > 200 else 31, 12, tzinfo=UTC)
    )  # before the clocks change, or the month
    for guild, zone in ZONES.items():
        await service.servers.change(guild, partial(replace, timezone=zone))
    for step in range(1, steps + 1):
        clock.advance(seconds=1)
        (action,) = rng.choices(list(ACTIONS), list(ACTIONS.values()))
        actor = Actor(rng.choice(PLAYERS), rng.choice([*ZONES, 300, 300, None]))
        if action == "wait" or step % 100 == 0:
            clock.advance(hours=rng.choice([3, 7, 13, 24]))
            await service.daily.clear_up()
            expire(people, clock())
        else:
            await act(service, rng, action, actor, people[actor.player])
        results_seen |= {(game.kind, game.won) for game in people[actor.player].games}
        if step % 30 == 0:
            await check_record(service, actor.player, people[actor.player], actor.guild)
            await check_rankings(service, people, actor.guild or 300, rng.choice(list(Period)))
    assert results_seen >= {("daily", True), ("daily", False)}


def test_one_of_one_does_not_beat_forty_of_fifty():
    assert lower_bound(Tally(40, 50)) > lower_bound(Tally(1, 1)) > lower_bound(Tally(0, 9)) == 0
    assert lower_bound(Tally(40, 50)) == pytest.approx(0.6696, abs=1e-4)
