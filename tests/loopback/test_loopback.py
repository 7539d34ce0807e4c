"""The loopback refuses what Discord refuses, as seen by the real client."""

import asyncio
import io

import discord
import pytest
from discord import app_commands, ui

from bot.preview.standin import protocol
from bot.preview.standin.limits import check_message
from bot.preview.standin.protocol import ApiError, Impossible
from tests.loopback.fake_discord import CHANNEL, GUILD, FakeDiscord, until
from tests.support.process import pointed_at


@app_commands.command()
async def ask(interaction, who: discord.User | None = None, flag: bool = False):
    """Does nothing: the test answers."""


class Client(discord.AutoShardedClient):
    def __init__(self):
        super().__init__(intents=discord.Intents(guilds=True), guild_ready_timeout=0.01)
        self.received = asyncio.Queue()
        self.tree = app_commands.CommandTree(self)
        self.tree.add_command(ask)

    async def setup_hook(self):
        await self.tree.sync()

    async def on_interaction(self, interaction):
        self.received.put_nowait(interaction)


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        yield fake


@pytest.fixture
async def client(fake):
    with pointed_at(fake):
        async with Client() as client:
            running = asyncio.create_task(client.start(protocol.TOKEN))
            await until(client.is_ready)
            yield client
        await running


async def asked(fake, client, *args, **who):
    return await fake.slash("ask", *args, **who), await client.received.get()


async def refusal(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.code or caught.value.status


def view_of(*items):
    view = ui.View()
    for item in items:
        view.add_item(item)
    view.stop()
    return view


def row(*components):
    return {"type": 1, "components": list(components)}


def button(custom_id="a", **more):
    return {"type": 2, "style": 1, "label": "x", "custom_id": custom_id} | more


def select(count):
    return {"type": 3, "custom_id": "s", "options": [{"label": "x", "value": str(n)} for n in range(count)]}


@pytest.mark.parametrize(
    ("message", "limit"),
    [
        (lambda n: {"content": "x" * n}, 2000),
        (lambda n: {"attachments": [{"id": 0, "description": "x" * n}]}, 1024),
        (lambda n: {"embeds": [{"description": "x" * 3000}, {"description": "x" * n}]}, 3000),
        (lambda n: {"components": [row(button(str(k))) for k in range(n)]}, 5),
        (lambda n: {"components": [row(*(button(str(k)) for k in range(n)))]}, 5),
        (lambda n: {"components": [row(button("x" * n))]}, 100),
        (lambda n: {"components": [row(button(label="x" * n))]}, 80),
        (lambda n: {"components": [row(select(n))]}, 25),
        (lambda n: {"components": [row(*[button(), select(1)][:n])]}, 1),
        (lambda n: {"components": [row(button())] * n}, 1),
        (lambda n: {"components": [row(button(emoji={"name": ["↩️", "🂡"][n]}))]}, 0),
    ],
)
def test_a_message_may_reach_each_limit_but_not_pass_it(message, limit):
    check_message(message(limit), {}, 0)
    with pytest.raises(ApiError, match="Invalid Form Body"):
        check_message(message(limit + 1), {}, 0)


async def test_options_names_and_permissions_reach_the_client(fake, client):
    fake.names[7] = "@everyone"
    await fake.set_permissions(CHANNEL, protocol.VIEW_CHANNEL)
    _, got = await asked(fake, client, {"who": 7, "flag": True}, permissions=protocol.MANAGE_SERVER)
    assert (got.namespace.who.display_name, got.namespace.flag) == ("@everyone", True)
    assert got.permissions.manage_guild and not got.app_permissions.send_messages
    assert not got.channel.permissions_for(got.guild.me).send_messages


async def test_an_upload_arrives_whole_and_an_oversized_one_changes_nothing(fake, client):
    fake.store.upload_limit = 256
    sent, got = await asked(fake, client)
    too_big, fits = (discord.File(io.BytesIO(bytes(range(256)) + more), "a.png") for more in (b"!", b""))
    assert await refusal(got.response.send_message(file=too_big)) == 50035
    assert not fake.messages
    await got.response.send_message(file=fits)
    assert fake.files[sent.message["attachments"][0]["id"]] == bytes(range(256))


async def test_only_possible_clicks_are_sent_unless_forced(fake, client):
    sent, got = await asked(fake, client, guild_id=201)
    items = ui.Button(label="x", custom_id="off", disabled=True), ui.ChannelSelect(custom_id="where")
    await got.response.send_message(view=view_of(*items), ephemeral=True)
    for custom_id, values, user_id in [("off", None, 1), ("absent", None, 1), ("where", [301], 2)]:
        with pytest.raises(Impossible):
            await fake.click(sent.message, custom_id, values, user_id=user_id)
    await fake.click(sent.message, "off", force=True)
    assert (await client.received.get()).guild_id == 201
    await fake.click(sent.message, "where", [301])
    assert list((await client.received.get()).data["resolved"]["channels"]) == ["301"]


async def test_a_public_defer_turns_private_only_by_being_deleted(fake, client):
    for delete in (False, True):
        sent, got = await asked(fake, client)
        await got.response.defer()
        if delete:
            await got.delete_original_response()
        await got.followup.send("no", ephemeral=True)
        assert bool(sent.shown[0]["flags"] & protocol.EPHEMERAL) == delete


async def test_a_user_install_has_no_server_and_five_follow_ups(fake, client):
    _, got = await asked(fake, client, guild_id=900, user_installed=True)
    assert not got.is_guild_integration() and client.get_guild(900) is None
    await got.response.send_message("0")
    for _ in range(5):
        await got.followup.send("more")
    assert await refusal(got.followup.send("more")) == 40094
    assert await refusal(client.get_partial_messageable(1000).send("hello")) == 50001


async def test_a_post_needs_its_channel_and_permissions_and_is_not_repeated(fake, client):
    channel = client.get_channel(CHANNEL)
    assert await channel.send("a", nonce="n") == await channel.send("a", nonce="n")
    assert len(fake.posts) == 1
    await fake.set_permissions(CHANNEL, protocol.VIEW_CHANNEL)
    assert await refusal(channel.send("a")) == 50013
    await fake.delete_channel(CHANNEL)
    assert await refusal(channel.send("a")) == 10003
    await fake.remove_guild(GUILD)
    await until(lambda: not client.guilds)


async def test_locales_and_roles_reach_the_client(fake, client):
    await fake.set_locale("de")
    await fake.add_role(7, "Players")
    sent, got = await asked(fake, client, locale="pt-BR")
    assert (got.locale.value, got.guild_locale.value) == ("pt-BR", "de")
    assert got.guild.get_role(7).name == "Players"
    await got.response.send_message(view=view_of(ui.RoleSelect(custom_id="who")))
    await fake.click(sent.message, "who", [7])
    assert (await client.received.get()).data["resolved"]["roles"]["7"]["name"] == "Players"


async def test_a_public_message_is_edited_and_deleted_through_its_channel(fake, client):
    for private in (True, False):
        sent, got = await asked(fake, client)
        await got.response.send_message("a", ephemeral=private)
        message = client.get_channel(CHANNEL).get_partial_message(int(sent.message["id"]))
        if private:
            assert await refusal(message.edit(content="b")) == 10008
    await message.edit(content="b")
    assert sent.message["content"] == "b"
    await message.delete()
    assert sent.message["id"] not in fake.messages


async def test_a_dm_arrives_unless_its_user_takes_none(fake, client):
    channel = await client.create_dm(discord.Object(7))
    await channel.send("a")
    assert [post["channel_id"] for post in fake.posts] == [str(protocol.DM_CHANNELS + 7)]
    fake.closed_dms.add(7)
    assert await refusal(channel.send("b")) == 50007


async def test_a_fault_strikes_before_or_after_the_effect(fake, client):
    for after in (False, True):
        fake.inject("callback", 50013, after=after)
        sent, got = await asked(fake, client)
        assert await refusal(got.response.send_message("x")) == 50013
        assert bool(sent.shown) == after
    fake.inject("followup", 429)
    await got.followup.send("again")
    assert [request.status for request in fake.requests_to("followup")] == [429, 200]
    assert not fake.errors


async def test_a_resume_brings_the_interactions_that_were_missed(fake, client):
    await fake.drop_gateway()
    sent, got = await asked(fake, client)
    assert str(got.id) == sent.payload["id"]
    assert [packet["op"] for packet in fake.gateway_log] == [2, 6]


async def test_validation_passes_a_good_body_and_fails_a_bad_one():
    with pytest.raises(AssertionError, match="post at components/0/components/0/style"):
        async with FakeDiscord(validate=True) as fake:
            with pointed_at(fake):
                async with Client() as client:
                    await client.login(protocol.TOKEN)
                    channel = client.get_partial_messageable(CHANNEL)
                    await channel.send(file=discord.File(io.BytesIO(b"x"), "a.png"))
                    assert not fake.invalid_requests()
                    route = discord.http.Route("POST", f"/channels/{CHANNEL}/messages")
                    await client.http.request(route, json={"components": [row(button(style="loud"))]})
