"""An admin's tools: /moderate, members who left, the champion's role, Activity and Export."""

import csv
import io

import discord
import pytest

from bot.core.board import Actor
from bot.features.servers.export import as_text, export_results
from bot.features.servers.roles import Crowning
from bot.preview.standin.protocol import APP_ID, MANAGE_ROLES, MANAGE_SERVER
from patience.games import GAMES
from patience.text.positions import write_position
from tests.data.stores import dump
from tests.discord.test_posts import choose_channel, posts
from tests.discord.test_season import SLOW_WIN, daily, next_day
from tests.discord.test_stats import play, standings
from tests.loopback.fake_discord import until
from tests.support.playing import winning_line
from tests.support.service import set_daily

CROWN, MENU = 50, "Role for each season's champion"


@pytest.fixture
def admin(bot):
    return bot.player(9, permissions=MANAGE_SERVER | MANAGE_ROLES)


async def boards_with(player, name):
    """The rankings that name someone."""
    boards = ("season", "daily", "streak", "rate", "clean", "wins")
    return {board for board in boards if name in (await player.slash("leaderboard", board=board)).text}


@pytest.fixture
async def played(bot, ann, bob):
    await set_daily(bot.service)
    await daily(ann)
    await daily(bob, SLOW_WIN)
    await bot.player(1, 400).slash("daily")
    await play(bot, 1, "w")


@pytest.mark.parametrize(("do", "undo", "word"), [("hide", "show", "Hidden"), ("void", "restore", "Void")])
@pytest.mark.slow
async def test_hiding_or_voiding_covers_one_server_outlasts_forget_and_can_be_undone(
    bot, played, admin, ann, bob, do, undo, word
):
    assert len(await boards_with(bob, "user1")) == 6
    assert (await admin.slash("moderate", action=do, player=1)).private
    assert (
        await boards_with(bob, "user1") == set()
        and "server 100%" not in (await bob.slash("stats", game="spider1")).text
    )
    assert await boards_with(bot.player(2, 400), "user1") == {"season", "daily", "streak"}
    listed = await admin.slash("moderate")
    assert listed.private and f"**{word}**" in listed.text and "<@1> · by <@9>, <t:" in listed.text
    await ann.tap("Delete everything", await ann.slash("forget"))
    assert "<@1>" not in (await admin.slash("moderate")).text
    await ann.slash("new")
    await play(bot, 1, "w")
    assert await boards_with(bob, "user1") == set()
    await admin.slash("moderate", action=undo, player=1)
    assert await boards_with(bob, "user1") == {"rate", "clean", "wins"}


async def test_forget_leaves_no_id_of_a_player_or_of_an_admin_in_any_table(bot, fake):
    player, admin = bot.player(10**15 + 1), bot.player(10**15 + 2, permissions=MANAGE_SERVER)
    await set_daily(bot.service)
    await daily(player)
    await next_day(bot)
    await admin.slash("leaderboard")
    await admin.slash("moderate", action="void", player=player.id)
    await bot.service.moderation.note_membership(200, player.id, is_member=False)
    for who in (player, admin):
        await bot.service.preferences.forget(who.id)
    rows = await dump(f"sqlite:///{bot.service.database.path}")
    assert rows["exclusions"] and not any(str(who.id) in str(rows) for who in (player, admin))


async def test_moderate_refuses_what_it_cant_do_and_says_why(bot, admin, ann):
    for options, cause in (
        ({"action": "hide"}, "both"),
        ({"player": 1}, "both"),
        ({"action": "hide", "player": 1, "date": "today"}, "every day"),
        ({"action": "void", "player": 1, "date": "2027-01-01"}, "hasn't come"),
        ({"action": "show", "player": 1}, "Nothing had to change"),
        ({}, "Nothing here"),
    ):
        assert cause in (await admin.slash("moderate", **options)).text
    forced = await bot.fake.slash("moderate", {"action": "hide", "player": 2}, force=True)
    assert "needs the Manage Server" in (await ann.hear(forced)).text


@pytest.mark.slow
async def test_a_pasted_or_copied_win_is_doubtful_and_the_first_account_isnt_named(bot, admin):
    game = GAMES["freecell"]
    start, moves = winning_line(game)
    await set_daily(bot.service, write_position(game, start), game.key)
    for actor, seconds in ((Actor(1, 200), 3), (Actor(2, 200), 3), (Actor(3, 200), 0)):
        await bot.service.daily.open(actor, game.key)
        for move in moves:
            bot.clock.advance(seconds=seconds)
            await bot.service.play.move(actor, move)
    text = (await admin.slash("moderate")).text
    assert "<@1>" not in text and "<@2> · FreeCell · repeats another account's line" in text
    assert f"<@3> · FreeCell · {len(moves)} moves in 0:00" in text
    ranks = await admin.slash("leaderboard", board="daily")
    assert len(standings(ranks)) == 3 and "{}:{:02}".format(*divmod(3 * len(moves), 60)) in ranks.text


async def test_someone_who_left_is_left_out_until_they_return(bot, fake, played, ann, bob, trouble):
    await fake.remove_member(1)
    assert await boards_with(bob, "user1") == set() and trouble.take() == [10007]
    assert await boards_with(bot.player(2, 400), "user1")
    fake.guilds[200].departed.clear()
    bot.clock.advance(minutes=6)
    assert len(await boards_with(bob, "user1")) == 6
    await fake.remove_member(1, ban=True)
    for _ in range(50):
        if "user1" not in (await bob.slash("leaderboard")).text:
            break
    assert await boards_with(bob, "user1") == set()
    assert "` 1` user1" in (await ann.slash("leaderboard")).text


@pytest.fixture
async def roles(bot, fake):
    await fake.add_role(CROWN, "Champion", position=1)
    await fake.add_role(51, "Admins", position=3, permissions=MANAGE_ROLES)
    await fake.add_role(52, "Between", position=4)
    await fake.add_role(53, "Bot", position=5, permissions=MANAGE_ROLES)
    await fake.add_role(
        54, "Helpers", position=1, permissions=discord.Permissions(manage_messages=True).value
    )
    await fake.add_role(55, "Top", position=6)
    await fake.give_role(9, 51)
    await fake.give_role(int(APP_ID), 53)
    await until(lambda: bot.client.get_guild(200).me.guild_permissions.manage_roles)


async def test_a_role_is_refused_unless_it_is_harmless_and_both_could_give_it(bot, roles, admin):
    more = await admin.tap("More…", await admin.slash("server"))
    for role, cause in (
        (54, "manage or moderate"),
        (52, "yourself"),
        (55, "I can't give"),
        (200, "I can't give"),
    ):
        assert cause in (await admin.select(more, MENU, role)).text
    assert "yourself" in (await bot.player(9, permissions=MANAGE_SERVER).select(more, MENU, CROWN)).text
    assert (await bot.service.servers.get(200)).champion_role is None


async def test_a_season_ends_with_a_champion_a_final_table_a_role_and_a_hall_of_fame(
    bot, fake, roles, admin, ann, bob
):
    async def crowned():
        await Crowning(bot.client, bot.service).pass_roles()
        return {player for player, role in fake.guilds[200].worn if role == CROWN}

    more = await admin.select(await admin.tap("More…", await choose_channel(admin)), MENU, CROWN)
    for month, first, second in (("March", ann, bob), ("April", bob, ann)):
        await set_daily(bot.service)
        await daily(first)
        await daily(second, SLOW_WIN)
        bot.clock.advance(days=31)
        post = (await posts(bot))[-1]
        assert f"**The champion of {month} 2026**: user{first.id} (16 points)" in post.text
        assert standings(post) == [(1, first.id), (2, second.id)] and await crowned() == {first.id}
        bot.clock.advance(days=1)
        assert "champion of" not in (await posts(bot))[-1].text
    fame = (await ann.slash("leaderboard", board="champions")).text.splitlines()[1:3]
    assert fame == ["🏆 April 2026 · user2 · 16 points", "🏆 March 2026 · user1 · 16 points"]
    march = await ann.tap("Month before", await ann.slash("leaderboard", period="last"))
    assert "March 2026" in march.text and standings(march) == [(1, 1), (2, 2)]
    assert standings(await ann.slash("leaderboard", board="season", date="20 Mar")) == standings(march)
    await admin.tap("No champion's role", more)
    assert await crowned() == set()


async def test_activity_has_a_chart_and_an_export_of_what_counts(bot, fake, admin, ann, bob):
    assert not (await admin.tap("Activity", await admin.slash("server"))).pictures
    fake.names[1] = "=1+1"
    await set_daily(bot.service)
    for player, line in ((ann, "1 2"), (bob, SLOW_WIN), (bot.player(3), "1 2"), (bot.player(4, 400), "1 2")):
        await daily(player, line)
    await next_day(bot)
    await play(bot, 2, "l")
    await admin.slash("moderate", action="hide", player=3)
    page = await admin.tap("Activity", await admin.slash("server"))
    assert "2 players · 3 games" in page.text and fake.files[page.pictures[0]["id"]].startswith(b"\x89PNG")
    export = await admin.tap("Export", page)
    rows = csv.DictReader(io.StringIO(fake.files[export.pictures[0]["id"]].decode("utf-8-sig")))
    assert export.private and [
        (row["date"], row["name"], row["result"], row["place"], row["points"]) for row in rows
    ] == [
        ("2026-03-12", "user2", "not won", "", ""),
        ("2026-03-11", "'=1+1", "clean", "1", "16"),
        ("2026-03-11", "user2", "clean", "2", "15"),
    ]
    assert (await export_results(bot.service.core, 200, 170))[1:] == (1, False)
    assert not (await admin.tap("Back", page)).pictures


@pytest.mark.parametrize("start", ["", " ", "\t", "\r\n", "a;", "a,", 'a;"', "\u200b"])
@pytest.mark.parametrize("sign", "=+-@＝")
def test_no_part_of_a_name_can_be_a_formula(start, sign):
    cells = as_text(f"{start}{sign}SUM(A1)").replace(",", ";").split(";")
    assert not any(cell.strip(' "').startswith(sign) for cell in cells) and "SUM(A1)" in cells[-1]
