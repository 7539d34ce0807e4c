"""Daily posts to many servers, over a line that fails."""

import asyncio
import math
from dataclasses import replace

import pytest

from bot.discord.replies import outbox
from bot.discord.replies.outbox import Outbox
from bot.discord.replies.reply import Picture, Reply
from bot.discord.replies.uploads import Uploads
from bot.features.daily_post.service import Posts
from bot.preview.standin.protocol import ATTACH_FILES, POSTING
from patience.messages import ENGLISH
from tests.loopback.fake_discord import CHANNEL, until

WAITS = "a daily post waits for the next pass"


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(outbox, "RETRY_SECONDS", (0, 0))


async def subscribe(bot, servers):
    """Returns the channels that now expect a post."""
    channels = []
    for guild in range(1000, 1000 * (servers + 1), 1000):
        await bot.fake.add_guild(guild)
        await bot.service.servers.change(guild, lambda server: replace(server, post_channel=server.id + 100))
        channels.append(guild + 100)
    return channels


def posted_to(fake):
    return sorted(int(post["channel_id"]) for post in fake.posts)


@pytest.mark.slow
async def test_a_pass_stays_under_discords_rate_limit(bot, fake):
    channels = await subscribe(bot, 70)
    await bot.client.poster.post_what_is_due()
    assert posted_to(fake) == channels
    assert {request.status for request in fake.requests_to("post")} == {200}


async def test_whatever_is_sent_with_the_bots_token_shares_the_pace(bot, fake):
    users = range(1, 31)

    async def write_to(user):
        await (await bot.client.create_dm(bot.client.get_partial_messageable(user))).send("Hello")

    await asyncio.gather(*map(write_to, users))
    assert [request.status for request in fake.requests[-60:]] == [200] * 60


@pytest.mark.parametrize("arrived", [False, True])
@pytest.mark.parametrize("how", [{"error": 503}, {"cut": True}], ids=["503", "cut"])
async def test_a_post_that_fails_is_tried_again_at_once_and_arrives_once(bot, fake, how, arrived):
    channels = await subscribe(bot, 3)
    fake.inject("post", **how, after=arrived, times=2)
    await bot.client.poster.post_what_is_due()
    assert posted_to(fake) == channels


async def test_a_post_outlasts_an_outage_of_hours_and_a_restart(bot, fake, trouble):
    channels = await subscribe(bot, 2)
    outage = fake.inject("post", 503, times=math.inf)
    await bot.client.poster.post_what_is_due()
    assert trouble.take() == [WAITS] * 2 and not fake.posts
    outage.release()
    bot.clock.advance(hours=3)
    await bot.restart()
    for _ in range(2):
        await bot.client.poster.post_what_is_due()
    assert posted_to(fake) == channels


async def test_a_post_that_a_crash_left_in_doubt_goes_before_all_others(bot, fake):
    *_, last = await subscribe(bot, 3)
    posts = Posts(bot.service.core)
    await posts.claim(await bot.service.servers.get(last - 100), bot.clock().date())
    assert (await posts.due())[0].post_channel == last


async def test_a_posts_picture_is_left_out_where_it_may_not_go(bot, fake):
    reply = Reply("Today", picture=Picture(b"png", "today.png", "A table"), private=False)
    box = Outbox(bot.client, Uploads())
    assert (await box.post(CHANNEL, reply, ENGLISH, "allowed")).attachments
    fake.inject("post", 400001, uploads=True)
    assert (await box.post(CHANNEL, reply, ENGLISH, "refused")).content.startswith("Today\nA table\n")
    await fake.set_permissions(CHANNEL, POSTING & ~ATTACH_FILES)
    await until(lambda: not box.permissions(CHANNEL).attach_files)
    assert (await box.post(CHANNEL, reply, ENGLISH, "forbidden")).content == "Today"
