"""What admins and the daily post read, on both engines."""

from dataclasses import replace
from functools import partial

from bot.core.board import Actor
from bot.features.daily_post.service import Posts
from bot.features.rankings.service import Ranking
from bot.features.servers.export import export_results
from data.days import DAY
from data.queries import activity, fair_play, role_holders
from data.queries.posts import Posted
from patience.messages import ENGLISH
from tests.support.service import ONE_FROM_WINNING, ranked, set_daily

ME = Actor(1, 100, "Ann")


async def test_a_days_play_reaches_the_post_the_doubts_the_chart_and_the_export(service, clock):
    posts, today = Posts(service.core), clock().date()
    server = await service.servers.change(100, partial(replace, post_channel=5, timezone="Asia/Kolkata"))
    assert await posts.due() == [server] and await posts.claim(server, today)
    await posts.confirm(posted := Posted(100, today, 5, 6, "digest"), ends_a_season=True)
    before = await posts.live()
    await set_daily(service)
    await service.daily.open(ME)
    await service.play.typed(ME, "1 2", ENGLISH)
    await ranked(service, ME, ONE_FROM_WINNING)
    await service.play.typed(ME, "1 2", ENGLISH)
    assert (await posts.live())[posted] != before[posted] and await posts.due() == []
    assert (await posts.compile(server, today)).playing == {1: True}
    assert (await posts.compile(server, today + DAY)).streak == 1
    assert [doubt.too_fast for doubt in (await service.moderation.overview(100)).doubts] == [True, True]
    assert (await export_results(service.core, 100, 10**6)).rows == 2
    async with service.database.write() as connection:
        counted = await activity.by_day(connection, 100, server.timezone, [today - DAY, today])
        assert counted == ([(0, 0), (1, 2)], (1, 2))
        shared = [
            await fair_play.add_line(connection, today, "golf", line) for line in ([1, 2], [3], [1, 2, 3])
        ]
        assert shared == [0, 0, 2]
        await role_holders.note(connection, 100, 1, 7, holds=True)
        assert await role_holders.servers_with_a_role(connection) == [server]


async def test_a_closed_days_points_follow_a_void_and_the_foot_of_its_ranking(service, clock):
    async def season():
        board = await service.rankings.leaderboard(100, Ranking.SEASON, None, None)
        return {each.player: each.figure.points for each in board.placed}

    await set_daily(service)
    for player in range(1, 6):
        await service.daily.open(Actor(player, 100))
        await service.play.typed(Actor(player), "1 2" if player == 1 else "1 3", ENGLISH)
    day = clock().date()
    clock.advance(days=1)
    assert await season() == {1: 18, 2: 0, 3: 0, 4: 0, 5: 0}
    await service.moderation.exclude(100, 1, day, 9)
    assert await season() == {2: 0, 3: 0, 4: 0, 5: 0}
    await service.moderation.lift(100, 1, day)
    await service.moderation.exclude(100, 2, day, 9)
    assert await season() == {1: 18, 3: 0, 4: 0, 5: 0}
    await service.preferences.forget(3)
    assert await season() == {1: 17, 4: 0, 5: 0}
