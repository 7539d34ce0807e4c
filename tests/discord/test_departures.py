"""A server's settings go some weeks after the bot is removed, and only then."""

import asyncio
from dataclasses import replace

import pytest

from bot.features.servers.departures import KEPT_FOR, check_departures
from data.queries import membership
from tests.loopback.fake_discord import GUILD, until

APP_ONLY = GUILD + 1


@pytest.fixture
def kept_after(bot):
    """Lets days pass, and returns the servers that still have their settings."""

    async def kept_after(days):
        bot.clock.advance(days=days)
        await check_departures(bot.client, bot.service)
        return {g for g in (GUILD, APP_ONLY) if not await bot.service.servers.allows_public_boards(g, 1)}

    return kept_after


@pytest.fixture(autouse=True)
async def settings(bot):
    for guild in (GUILD, APP_ONLY):
        await bot.service.servers.change(guild, lambda server: replace(server, public_channels=(7,)))


async def removed(bot, fake):
    await fake.remove_guild(GUILD)
    async with asyncio.timeout(10):
        while True:
            async with bot.service.database.read() as connection:
                if GUILD not in await membership.not_seen_on(connection, bot.clock().date()):
                    return


async def test_they_go_after_a_removal_but_stay_where_the_bot_never_was_a_member(bot, fake, kept_after):
    await removed(bot, fake)
    assert await kept_after(KEPT_FOR.days - 1) == {GUILD, APP_ONLY}
    assert await kept_after(1) == {APP_ONLY}


async def test_they_stay_if_the_bot_is_added_again_in_time(bot, fake, kept_after):
    await removed(bot, fake)
    await fake.add_guild(GUILD)
    await until(lambda: bot.client.get_guild(GUILD))
    assert await kept_after(2 * KEPT_FOR.days) == {GUILD, APP_ONLY}


async def test_they_go_after_a_removal_while_the_bot_was_down(bot, fake, kept_after):
    await kept_after(0)
    del fake.guilds[GUILD]
    await bot.restart()
    assert await kept_after(KEPT_FOR.days) == {APP_ONLY}
