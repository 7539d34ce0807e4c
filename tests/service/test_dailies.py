from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import func, select

from bot.core.board import Actor
from bot.core.lobby import NewGame
from bot.features.daily_post.service import Posts
from bot.features.rankings.service import Period, Ranking
from data.records import Ending
from data.schema import metadata
from patience.errors import Refusal
from patience.messages import ENGLISH
from patience.state import Status
from tests.support.service import ONE_FROM_WINNING, ranked, running_service, set_daily

ME, ELSEWHERE = Actor(1, 100), Actor(1, 200)


async def todays_ranking(service, guild=100):
    board = await service.rankings.leaderboard(guild, Ranking.DAILY, Period.ALL_TIME, "spider1")
    return [each.player for each in board.placed]


async def win(service, actor):
    await service.daily.open(actor)
    return await service.play.typed(actor, "1 2", ENGLISH)


async def test_everyone_gets_one_deal_a_day_for_each_key(service, clock):
    mine = (await service.daily.open(ME)).saved.start
    assert (await service.daily.open(Actor(2))).saved.start == mine
    assert (await service.daily.open(ME, "spider4")).saved.start != (
        await service.daily.open(ME, "spider2")
    ).saved.start
    clock.set(datetime(2026, 3, 11, 23, 59, 59, tzinfo=UTC))
    assert (await service.daily.open(Actor(3))).saved.start == mine
    clock.advance(seconds=1)
    assert (await service.daily.open(Actor(3))).saved.start != mine


async def test_the_deal_follows_from_the_seed_and_the_first_one_stored_stands(tmp_path, clock):
    async def deal(folder, seed):
        async with running_service("sqlite", tmp_path / folder, clock, daily_seed=seed) as service:
            return (await service.daily.open(Actor(len(seed or "")))).saved.start

    first = await deal("a", "one")
    assert await deal("b", "one") == first
    assert await deal("c", "another") != first
    assert await deal("a", "another") == first
    assert await deal("d", None) != await deal("e", None)


async def test_a_daily_leaves_the_free_game_alone(service):
    await service.lobby.new(ME, NewGame("spider4", 1))
    free = await service.play.typed(ME, "8 1", ENGLISH)
    await set_daily(service)
    await service.daily.open(ME)
    attempt = await service.play.typed(ME, "1 3 2", ENGLISH)
    assert (await service.lobby.resume(ME)).scene == free.scene
    assert (await service.daily.open(ME)).scene == attempt.scene


async def test_resigning_ends_the_one_attempt(service):
    await service.daily.open(ME)
    await service.play.resign(ME, agreed=True)
    assert (await service.daily.open(ME)).saved.ending is Ending.RESIGNED


async def test_the_ranking_puts_wins_then_clean_then_score_first(service, clock):
    await set_daily(service)
    hinted, resigned, undone, slow, early, late = (Actor(n, 100) for n in range(1, 7))
    for actor in (hinted, resigned, undone, slow, early, late):
        clock.advance(seconds=1)
        await service.daily.open(actor)
    await service.assist.hint(hinted, agreed=True)
    await service.play.typed(resigned, "1 3 2, 3 4 2", ENGLISH)
    await service.play.resign(resigned, agreed=True)
    await service.play.typed(undone, "1 3 2", ENGLISH)
    await service.play.undo(undone)
    await service.play.typed(slow, "1 3 2, 3 4 2, 4 5 2, 5 1 2", ENGLISH)
    for actor in (hinted, undone, slow, early, late):
        clock.advance(minutes=1)
        await service.play.typed(actor, "1 2", ENGLISH)
    assert await todays_ranking(service) == [a.player for a in (early, late, slow, undone, hinted, resigned)]


async def test_an_attempt_counts_wherever_it_is_opened_that_day(service):
    await set_daily(service)
    await service.daily.open(ELSEWHERE)
    await win(service, ME)
    await service.daily.open(Actor(1, 300))
    assert [await todays_ranking(service, guild) for guild in (100, 200, 300)] == [[1], [1], [1]]


async def test_finishing_after_midnight_keeps_the_streak_but_misses_the_podium(service, clock):
    await set_daily(service)
    await service.daily.open(ME)
    attempt = await service.play.typed(ME, "1 3 2", ENGLISH)
    await win(service, Actor(2, 100))
    clock.advance(days=1)
    await set_daily(service)
    await win(service, ME)
    assert await service.daily.left_from_yesterday(ME) == [(attempt.saved.id, "spider1")]
    await service.daily.reopen(ME, attempt.saved.id)
    await service.play.typed(ME, "3 1, 1 2", ENGLISH)
    assert (await service.stats.record(1, 100)).daily_streak == (2, 2)
    server = await service.servers.change(100, lambda server: replace(server, post_channel=5))
    post = await Posts(service.core).compile(server, clock().date())
    assert ([each.player for each in post.podiums["spider1"]], post.streak) == ([2], 1)


async def test_an_attempt_expires_at_the_end_of_the_next_day(service, clock):
    await set_daily(service)
    await service.daily.open(ME)
    await service.daily.open(Actor(2, 100))
    clock.set(datetime(2026, 3, 12, 23, 59, 59, tzinfo=UTC))
    await service.play.typed(ME, "1 3 2", ENGLISH)
    clock.advance(seconds=1)
    with pytest.raises(Refusal, match="expired"):
        await service.play.typed(ME, "3 1", ENGLISH)
    await service.daily.expire()
    assert (await service.play.board(ME)).saved.result is Status.LOST
    assert (await service.stats.record(2, 100)).games == []


async def test_forgetting_leaves_only_a_hash_until_the_day_ends(service, clock):
    async def left():
        async with service.database.read() as connection:
            counts = {
                name: await connection.scalar(select(func.count()).select_from(table))
                for name, table in metadata.tables.items()
            }
        return {name for name, count in counts.items() if count} - {
            "installation",
            "dailies",
            "forgotten_players",
        }

    await set_daily(service)
    await win(service, ME)
    await ranked(service, ME, ONE_FROM_WINNING)
    await service.play.typed(ME, "1 3 2", ENGLISH)
    await service.preferences.forget(1)
    with pytest.raises(Refusal, match="had your attempt"):
        await service.daily.open(ME)
    await service.stats.record(1, 100)
    assert await left() == {"spent_attempts"}
    clock.advance(days=1)
    await service.daily.clear_up()
    assert await left() == set()
