"""What bot/discord/gateway/internals.py relies on in discord.py. A failure here means that it has moved."""

import re

import pytest

from bot.discord.gateway import logins
from bot.discord.gateway.internals import fetch_commands, overwrite_commands
from bot.preview.standin.gateway import IDENTIFY, RESUME
from tests.loopback.fake_discord import FakeDiscord, until
from tests.support.in_process import Bot

ON_SHARD_1 = 1 << 22


def logins_of(fake, shard):
    return sum(packet["op"] == IDENTIFY and packet["d"]["shard"][0] == shard for packet in fake.gateway_log)


@pytest.mark.usefixtures("unhurried")
async def test_a_shard_that_waits_to_log_in_holds_up_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(logins, "LOGIN_SECONDS", 0.001)
    async with FakeDiscord(shards=2, ack_deadline=60) as fake, Bot(fake, tmp_path) as bot:
        monkeypatch.setattr(logins, "LOGIN_SECONDS", 200)  # the back-off after each login from now on
        await fake.drop_gateway(0, resumable=False)
        await fake.connected()
        await fake.drop_gateway(0, resumable=False)
        await until(lambda: [packet["op"] for packet in fake.gateway_log].count(RESUME) == 2, 30)
        for resumable in (True, False):
            await fake.drop_gateway(1, resumable=resumable)
            await fake.connected(shards=[1])
            assert (await bot.player(1, ON_SHARD_1).slash("new", deal=1)).board
        assert (logins_of(fake, 0), logins_of(fake, 1)) == (2, 2)
        assert bot.client.shards[0].is_closed()


async def test_commands_come_and_go_with_fields_that_discord_py_doesnt_know(bot):
    launch = {"name": "launch", "type": 4, "handler": 2}
    await overwrite_commands(bot.client, [launch])
    (fetched,) = await fetch_commands(bot.client)
    assert fetched.items() >= launch.items()


async def test_a_first_response_is_retried_whole_and_pings_nobody(ann, fake, trouble):
    fake.inject("callback", 429)
    assert (await ann.slash("new", deal=1)).board
    refused, taken = fake.requests_to("callback")
    assert (refused.status, taken.status) == (429, 200)
    assert (refused.body, refused.uploads) == (taken.body, taken.uploads)
    assert taken.body["data"]["allowed_mentions"] == {"parse": []}
    assert ["rate limited" in warning for warning in trouble.take()] == [True]


def test_no_other_module_reaches_into_discord_py(pytestconfig):
    private = re.compile(r"(client|interaction|tree|shard|message)\.(_|http\b)|^from discord\.(?!app_)", re.M)
    modules = [
        p for part in ("discord", "features") for p in (pytestconfig.rootpath / "bot" / part).rglob("*.py")
    ]
    assert [path.name for path in modules if private.search(path.read_text("utf-8"))] == ["internals.py"]


async def test_every_request_names_itself_as_a_bot(ann, fake):
    await ann.slash("new", deal=1)
    await ann.slash("board")
    await ann.tap("Choose")
    assert {"callback", "delete"} <= {request.route for request in fake.requests}
    assert all(request.user_agent.startswith("DiscordBot (") for request in fake.requests)
