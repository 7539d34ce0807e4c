"""A server's daily post, and what /server says when it can't go out."""

import asyncio

import pytest

from bot.core.board import Actor
from bot.preview.standin.protocol import MANAGE_SERVER, POSTING, SEND_MESSAGES, VIEW_CHANNEL
from patience.games import GAMES
from patience.session import replay
from patience.text.positions import write_position
from tests.loopback.fake_discord import until
from tests.support.player import Player, Seen
from tests.support.playing import winning_line
from tests.support.process import BotProcess
from tests.support.service import set_daily

CHANNEL_MENU = "Channel for the daily post"
PUZZLE = "Today's puzzle"
STOPPED = "daily post stopped until /server mends it"


@pytest.fixture
def admin(bot):
    return bot.player(9, permissions=MANAGE_SERVER)


async def choose_channel(admin, channel=300):
    return await admin.select(await admin.slash("server"), CHANNEL_MENU, channel)


async def posts(bot):
    """Let the bot look twice for what is due, and return every post so far."""
    for _ in range(2):
        await bot.client.poster.post_what_is_due()
    return [Seen(message) for message in bot.fake.posts]


async def test_the_post_goes_out_once_a_day_at_its_hour_with_its_games(bot, admin, ann):
    panel = await admin.slash("server")
    await admin.select(panel, "Games in the daily post", "Golf", "Spider, 2 suits")
    await admin.select(panel, "Hour of the daily post", "Post at 13:00 UTC")
    panel = await admin.select(panel, CHANNEL_MENU, 300)
    assert panel.private and "in <#300> at 13:00 UTC" in panel.text and "⚠️" not in panel.text
    assert await posts(bot) == []
    bot.clock.advance(hours=1)
    (post,) = await posts(bot)
    assert "2026-03-11" in post.text and post.labels == ["Play Golf", "Play Spider, 2 suits", PUZZLE]
    assert "opens Golf" in panel.text and (await ann.slash("daily")).headline.startswith("Golf")
    await admin.select(panel, "Hour of the daily post", "Post at 14:00 UTC")
    bot.clock.advance(hours=1)
    assert len(await posts(bot)) == 1
    bot.clock.advance(days=1)
    assert len(await posts(bot)) == 2
    await admin.tap("Stop posting", panel)
    bot.clock.advance(days=1)
    assert len(await posts(bot)) == 2


async def test_the_panel_offers_only_the_buttons_that_would_do_something(admin):
    assert (await admin.slash("server")).labels == ["Activity", "More…"]
    assert (await choose_channel(admin)).labels == ["Stop posting", "Activity", "More…"]


async def test_the_post_has_this_servers_podium_and_streak_and_pings_nobody(bot, fake, admin):
    fake.names |= {1: "@everyone", 2: "**x**"}
    await set_daily(bot.service)
    lines = {1: "1 3 2, 1 2, 3 2", 2: "1 2", 3: "1 2", 4: "1 3, 3 4, 4 5, 5 2"}
    for player, line in [*((bot.player(n), line) for n, line in lines.items()), (bot.player(5, 400), "1 2")]:
        await player.slash("daily")
        await player.move(line)
    bot.clock.advance(days=1)
    await choose_channel(admin)
    (post,) = await posts(bot)
    assert [line.partition(" · ")[0] for line in post.text.splitlines()[1:]] == [
        *("**Yesterday's Spider, 1 suit**", r"🥇 \*\*x\*\* and user3", "🥉 ＠everyone", "**Season**"),
        "This server's streak: **1 day**",
    ]
    assert fake.requests_to("post")[0].body["allowed_mentions"] == {"parse": []}
    assert "4 players tried" in post.text and fake.files[post.pictures[0]["id"]].startswith(b"\x89PNG")


async def test_the_post_counts_the_tries_when_nobody_won_and_on_monday_names_the_weeks_champion(
    bot, admin, ann
):
    await choose_channel(admin)
    await set_daily(bot.service)
    await ann.slash("daily")
    await ann.move("1 2")
    bot.clock.advance(days=4)
    await ann.slash("daily", game="golf")
    await ann.slash("deal")
    assert "champion" not in (await posts(bot))[-1].text
    bot.clock.advance(days=1)
    monday = (await posts(bot))[-1]
    assert monday.text.splitlines()[1:4] == [
        "**Yesterday's Golf** · 1 player tried · nobody won",
        "🏆 **Last week's champion**: user1 (15 points)",
        "**Season** · March: user1 (15 points)",
    ]


async def test_a_rotation_has_one_game_a_day_and_the_post_pings_its_one_role(bot, fake, admin, ann):
    await fake.add_role(400, "Players")
    panel = await admin.select(await choose_channel(admin), "Games in the daily post", "Golf", "Pyramid")
    more = await admin.select(
        await admin.tap("More…", panel), "Rotation of games", "A rotation: one game a day"
    )
    more = await admin.select(more, "Role to ping in the daily post", 400)
    for _ in range(2):
        post = (await posts(bot))[-1]
        assert post.text.startswith("<@&400> ")
        assert post.labels == [f"Play {(await ann.slash('daily')).headline.partition(' · ')[0]}", PUZZLE]
        bot.clock.advance(days=1)
    assert {Seen(message).labels[0] for message in fake.posts} == {"Play Golf", "Play Pyramid"}
    await admin.tap("No ping", more)
    await posts(bot)
    mentions = [request.body["allowed_mentions"] for request in fake.requests_to("post")]
    assert mentions[1:] == [{"parse": [], "roles": [400]}, {"parse": []}]


@pytest.mark.parametrize("permissions", [POSTING, VIEW_CHANNEL | SEND_MESSAGES])
@pytest.mark.slow
async def test_full_podiums_of_every_game_fit_in_one_post(bot, fake, admin, permissions):
    await fake.set_permissions(300, permissions)
    for number in (1, 2, 3):
        fake.names[number], player = "*" * 32, bot.player(number)
        for game in GAMES.values():
            start, moves = winning_line(game)
            await set_daily(bot.service, write_position(game, replay(game, start, moves)[-2]), game.key)
            await bot.service.daily.open(Actor(number, 200), game.key)
            await bot.service.play.move(Actor(number), moves[-1])
        await player.slash("board")
    bot.clock.advance(days=1)
    titles = [game.title for game in GAMES.values()]
    await admin.select(await choose_channel(admin), "Games in the daily post", *titles)
    (post,) = await posts(bot)
    assert post.text.count("🥇") == len(post.labels) - 1 == len(GAMES)
    assert ("2 more" in post.text) == (permissions != POSTING)


async def test_the_play_button_opens_todays_daily_privately_and_leaves_the_post(bot, admin, ann, bob):
    await choose_channel(admin)
    (post,) = await posts(bot)
    first, second = [await player.tap("Play Spider, 1 suit", post) for player in (ann, bob)]
    assert first.private and second.private and first.board == second.board
    bot.clock.advance(days=7)
    await bot.restart()
    assert "daily 2026-03-18" in (await ann.tap("Play Spider, 1 suit", post)).text
    assert [seen.text for seen in bot.messages() if not seen.private] == [post.text]


async def test_joint_winners_are_all_named_and_no_zero_is_printed(bot, admin):
    await choose_channel(admin)
    assert len((await posts(bot))[0].text.splitlines()) == 1
    await set_daily(bot.service)
    for player in map(bot.player, (1, 2, 3, 4)):
        await player.slash("daily")
        await player.move("1 2")
    bot.clock.advance(days=1)
    post = (await posts(bot))[1]
    assert "🥇 user1, user2, user3 and user4 · clean win" in post.text and not post.pictures


async def test_the_post_follows_who_is_playing_and_is_edited_only_when_that_changes(
    bot, fake, admin, ann, bob
):
    async def now():
        await bot.client.poster.edit_what_has_changed()
        return Seen(fake.messages[post.id]), len(fake.requests_to("edit_post"))

    for _ in range(2):
        bot.clock.advance(days=1)
        await set_daily(bot.service)
        await ann.slash("daily")
        await ann.move("1 2")
    await choose_channel(admin)
    (post,) = await posts(bot)
    assert (await now())[1] == 0 and (await bob.tap(PUZZLE, post)).private
    await bob.tap("Play Spider, 1 suit", post)
    edited, edits = await now()
    assert "**Playing today**: user1 ✅ and user2" in edited.text and len(edited.pictures) == 1
    await bot.restart()
    assert (await now())[1] == edits == 1
    await admin.slash("moderate", action="hide", player=1)
    edited, edits = await now()
    assert "user1" not in edited.text and not edited.pictures and edits == 2


async def test_a_deleted_post_is_not_edited_twice(bot, fake, admin, ann, trouble):
    await choose_channel(admin)
    fake.store.delete((await posts(bot))[0].message)
    for game in ("golf", "pyramid"):
        await ann.slash("daily", game=game)
        await bot.client.poster.edit_what_has_changed()
    assert trouble.take() == [10008]


async def test_after_downtime_only_the_latest_day_is_posted(bot, admin):
    await choose_channel(admin)
    await posts(bot)
    bot.clock.advance(days=5)
    await bot.restart()
    assert ["2026-03-16" in post.text for post in await posts(bot)] == [False, True]


@pytest.mark.parametrize(
    ("arrived", "minutes_down", "expected"), [(True, 1, 1), (True, 30, 1), (False, 1, 1), (False, 30, 0)]
)
async def test_a_restart_during_the_post_never_doubles_it(bot, fake, admin, arrived, minutes_down, expected):
    await choose_channel(admin)
    fault = fake.inject("post", hang=True, after=arrived)
    posting = asyncio.create_task(posts(bot))
    await fault.hit.wait()
    posting.cancel()
    bot.clock.advance(minutes=minutes_down)
    if minutes_down > 2:
        fake.nonces.clear()
    await bot.restart()
    assert len(await posts(bot)) == expected


@pytest.mark.slow
async def test_the_running_bot_posts_by_itself_and_only_once_though_killed_while_it_does(fake, tmp_path):
    fault = fake.inject("post", hang=True, after=True)
    async with BotProcess(fake, tmp_path) as bot:
        await choose_channel(Player(fake, permissions=MANAGE_SERVER))
        await asyncio.wait_for(fault.hit.wait(), 60)
        await bot.restart()
        await until(lambda: fake.requests_to("post")[-1].status == 200, 60)
    assert len(fake.requests_to("post")) == 2 and len(fake.posts) == 1


async def test_a_deleted_channel_is_tried_once_and_explained(bot, fake, admin, trouble):
    await fake.add_channel(301)
    await choose_channel(admin, 301)
    await fake.delete_channel(301)
    for _ in range(3):
        assert await posts(bot) == []
        bot.clock.advance(days=1)
    assert trouble.take() == [10003, STOPPED]
    assert "The channel has been deleted" in (await admin.slash("server")).text
    assert "⚠️" not in (await choose_channel(admin)).text
    assert len(await posts(bot)) == 1


@pytest.mark.parametrize(("lost", "code"), [(SEND_MESSAGES, 50013), (VIEW_CHANNEL, 50001)])
async def test_a_missing_permission_is_tried_once_and_explained(bot, fake, admin, trouble, lost, code):
    await choose_channel(admin)
    await fake.set_permissions(300, POSTING & ~lost)
    assert await posts(bot) == []
    assert trouble.take() == [code, STOPPED]
    panel = await admin.tap("Try again", await admin.slash("server"))
    assert "I lack a permission" in panel.text and await posts(bot) == []
    await fake.set_permissions(300, POSTING)
    assert "⚠️" not in (await admin.tap("Try again", panel)).text
    assert len(await posts(bot)) == 1


async def test_a_user_only_install_is_explained_until_the_bot_joins(bot, fake):
    admin = bot.player(9, 600, permissions=MANAGE_SERVER, user_installed=True)
    panel = await choose_channel(admin, 700)
    assert "can't post by myself" in panel.text and "permissions=35840&guild_id=600" in panel.text
    assert await posts(bot) == [] and not fake.requests_to("post")
    await fake.add_guild(600)
    assert "⚠️" not in (await admin.tap("Try again", panel)).text
    assert len(await posts(bot)) == 1


async def test_a_server_that_has_removed_the_bot_is_tried_once(bot, fake, admin, trouble):
    await choose_channel(admin)
    await fake.remove_guild(200)
    await until(lambda: not bot.client.guilds)
    assert await posts(bot) == []
    assert trouble.take() == [50001, STOPPED]


async def test_a_post_cant_be_aimed_at_another_servers_channel(bot, fake, admin):
    await fake.add_guild(400)
    assert "⚠️" in (await choose_channel(admin, 500)).text
    assert await posts(bot) == []
