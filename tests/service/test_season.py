import random
from collections import Counter

from bot.core.board import Actor
from bot.features.rankings.service import Period, Ranking
from patience.messages import ENGLISH
from tests.support.service import ONE_FROM_WINNING, set_daily

WAYS = {
    "clean": "1 2",
    "slow": "1 3, 3 2",
    "slower": "1 3, 3 4, 4 2",
    "undone": "1 2",
    "hinted": "1 2",
    "lost": "1 3",
}


async def attempt(service, actor, key, way):
    await service.daily.open(actor, key)
    if way == "undone":
        await service.play.typed(actor, "1 3", ENGLISH)
        await service.play.undo(actor)
    if way == "hinted":
        await service.assist.hint(actor, agreed=True)
    await service.play.typed(actor, WAYS[way], ENGLISH)
    if way == "lost":
        await service.play.resign(actor, agreed=True)


async def test_the_season_is_each_players_best_daily_of_each_day_by_its_place_in_the_days_ranking(
    service, clock
):
    dice, best, one_game = random.Random(5), Counter(), Counter()
    for _ in range(2):
        clock.advance(days=1)
        today = Counter()
        for key in ("spider1", "spider2"):
            await set_daily(service, ONE_FROM_WINNING.replace("spider1", key), key)
            ways = {player: dice.choice(list(WAYS)) for player in range(1, 7)}
            for player, way in ways.items():
                await attempt(service, Actor(player, 100), key, way)
            await attempt(service, Actor(9, 200), key, "clean")
            order = list(WAYS)
            for place, player, _ in (
                await service.stats.leaderboard(100, Ranking.DAILY, Period.ALL_TIME, key)
            ).placed:
                assert place == 1 + sum(order.index(way) < order.index(ways[player]) for way in ways.values())
                earned = {"hinted": None, "lost": None, "undone": 10}.get(ways[player], 15)
                points = earned + max(0, 4 - place) if earned else 0
                today[player] = max(today[player], points)
                one_game[player] += points * (key == "spider2")
        best.update(today)
    for key, expected in ((None, best), ("spider2", one_game)):
        season = await service.stats.leaderboard(100, Ranking.SEASON, Period.WEEK, key)
        assert {player: figure.points for player, figure in season.standings} == dict(expected)
    clock.advance(days=7)
    assert (await service.stats.leaderboard(100, Ranking.SEASON, Period.WEEK, None)).standings == []


async def test_a_win_after_its_day_earns_no_points(service, clock):
    await set_daily(service)
    await service.daily.open(Actor(1, 100))
    clock.set(clock().replace(day=12, hour=0))
    await service.play.typed(Actor(1), "1 2", ENGLISH)
    assert (await service.stats.leaderboard(100, Ranking.SEASON, Period.ALL_TIME, None)).standings == []
