"""/stats and /leaderboard."""

import re

from bot.core.board import Actor
from bot.core.lobby import NewGame
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.state import DEAL
from tests.support.service import ONE_FROM_WINNING, ranked, set_daily


async def play(bot, player, results, guild=200):
    """Finish random deals: `w` is a clean win, `h` a win with a hint and `l` a loss."""
    service, actor = bot.service, Actor(player, guild)
    for result in results:
        bot.clock.advance(seconds=1)
        await ranked(service, actor, ONE_FROM_WINNING)
        if result != "w":
            await service.assist.hint(actor, agreed=True)
        await (service.play.resign(actor) if result == "l" else service.play.typed(actor, "1 2", ENGLISH))


def standings(seen):
    return [
        (int(place), int(player)) for place, player in re.findall(r"` ?(\d+)` (?:<@|user)(\d+)", seen.text)
    ]


async def test_stats_cover_one_server_and_in_a_dm_everything(bot, fake, ann):
    await play(bot, 1, "wwhlw")
    await play(bot, 1, "ll", guild=400)
    await play(bot, 2, "lll")
    here = await ann.slash("stats")
    assert here.text.splitlines()[1:3] == [
        "**Spider, 1 suit**: won 4 of 5 (80%) · this server 50% · people at large 52.3%",
        "Clean wins 3 · best score 1299 · fewest moves 1 · streak 1 (best 3)",
    ]
    assert fake.files[here.pictures[0]["id"]].startswith(b"\x89PNG") and here.pictures[0]["description"]
    assert "won 0 of 2 (0%)" in (await bot.player(1, 400).slash("stats")).text
    assert "won 4 of 7 (57.1%) · people" in (await bot.player(1, None).slash("stats")).text
    assert "**Golf**: won 0 of 0" in (await ann.slash("stats", game="golf")).text


async def test_another_players_record_shows_only_what_counts_in_this_server(bot):
    await play(bot, 1, "w")
    assert "won 1 of 1" in (await bot.player(2).slash("stats", player=1)).text
    assert "No finished game" in (await bot.player(2, 400).slash("stats", player=1)).text
    refusal = await bot.player(2, None).slash("stats", player=1)
    assert refusal.private and "won" not in refusal.text


async def test_in_a_dm_with_other_people_a_record_of_every_server_is_private(bot, fake, monkeypatch):
    await play(bot, 1, "w")
    ann, deliver = bot.player(1, None, user_installed=True), fake.deliver
    assert not (await ann.slash("stats")).private

    async def deliver_from_a_group(interaction):
        interaction.payload["context"] = 2
        await deliver(interaction)

    monkeypatch.setattr(fake, "deliver", deliver_from_a_group)
    assert (await ann.slash("stats")).private


async def test_practice_shows_only_in_a_dm(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.move("1 2")
    here = await ann.tap("Stats")
    assert "No finished game" in here.text and "Practice, and games begun elsewhere, show" in here.text
    assert "**Spider, 1 suit**\nPractice: won 1 of 1" in (await bot.player(1, None).slash("stats")).text


async def test_a_record_of_every_game_fits_in_a_message(bot, ann):
    for key, game in GAMES.items():
        await bot.service.lobby.new(Actor(1, 200), NewGame(key))
        move = DEAL if key != "freecell" else game.moves(game.numbered(1).view)[-1]
        await bot.service.play.move(Actor(1, 200), move)
        await bot.service.play.resign(Actor(1, 200))
    for name in ("stats", "leaderboard"):
        assert (await ann.slash(name)).text.count("won 0 of 1 ") >= len(GAMES)


async def test_a_long_record_outranks_one_lucky_win_and_a_hinted_win_isnt_one(bot, ann):
    for player, results in {1: "w", 2: "wwwwwwwwll", 3: "hh"}.items():
        await play(bot, player, results)
    await play(bot, 4, "www", guild=400)
    ranks = await ann.slash("leaderboard")
    assert standings(ranks) == [(1, 2), (2, 1), (3, 3)]
    assert "Spider, 1 suit: won 11 of 13" in ranks.text and "<@3> · won 0 of 2" in ranks.text
    assert "Your place: 2 of 3" in ranks.text
    assert standings(await bot.player(1, 400).slash("leaderboard", board="wins")) == [(1, 4)]
    assert "belong to a server" in (await bot.player(1, None).slash("leaderboard")).text


async def test_pages_keep_the_callers_place_and_others_browse_a_private_copy(bot, ann):
    for player in range(1, 13):
        await play(bot, player, "w" + "l" * (player // 11))
    last = bot.player(12)
    first = await last.slash("leaderboard", board="wins")
    assert standings(first) == [(1, n) for n in range(1, 11)] and "Your place: 11 of 12" in first.text
    assert first.enabled == ["Next"]
    copy = await ann.tap("Next", first)
    assert copy.private and standings(copy) == [(11, 11), (11, 12)] and "Your place: 1 of 12" in copy.text
    assert (await ann.tap("Previous", copy)).id == copy.id
    second = await last.tap("Next", first)
    assert second.id == first.id and standings(second) == standings(copy) and second.enabled == ["Previous"]


async def test_the_menus_change_the_period_the_game_and_the_ranking(bot, ann):
    for player, days in ((1, 21), (2, 7), (3, 0)):  # on 11 March, 1 April and 8 April
        await play(bot, player, "w")
        bot.clock.advance(days=days)
    ranks = await ann.slash("leaderboard")
    for period, players in (("This week", [3]), ("This month", [2, 3]), ("All time", [1, 2, 3])):
        ranks = await ann.select(ranks, "Period", period)
        assert [player for _, player in standings(ranks)] == players
    ranks = await ann.select(await ann.select(ranks, "Game", "Golf"), "Rank by", "Wins")
    assert "**Wins · Golf**\nNobody" in ranks.text


async def test_the_daily_and_streak_rankings_open_on_the_servers_daily(bot, ann, bob):
    for players in ([ann], [bob, ann]):
        bot.clock.advance(days=1)
        await set_daily(bot.service)
        for player in players:
            await player.slash("daily")
            await player.move("1 2")
    ranks = await ann.select(await ann.slash("leaderboard"), "Rank by", "Today's daily")
    assert standings(ranks) == [(1, 2), (1, 1)]
    ranks = await ann.select(ranks, "Rank by", "Daily streak")
    assert standings(ranks) == [(1, 1), (2, 2)] and "2 days (best 2)" in ranks.text
    record = await ann.slash("stats")
    assert "**Daily streak**: 2 days" in record.text
    assert "12 Mar won, 13 Mar won" in record.pictures[0]["description"]


async def test_rankings_show_the_name_last_seen_or_else_a_mention(bot, fake, ann):
    for player in (1, 2):
        await play(bot, player, "w")
    for name in ("Ann", "Annie"):
        fake.names[1] = name
        await ann.slash("board")
        ranks = await ann.slash("leaderboard")
        assert f"` 1` {name} · " in ranks.text and "` 1` <@2> · " in ranks.text


async def test_no_name_can_format_link_mention_or_break_a_line(bot, fake):
    names = {
        "@everyone": "＠everyone",
        "**x**": r"\*\*x\*\*",
        "<@2> <#300>": r"\<＠2\> \<\#300\>",
        "[a](https://b.example)": r"\[a\]\(https\:\/\/b\.example\)",
        "a\n# b\u2028\u202e`||_~\\": r"a\# b\`\|\|\_\~\\",
        "\u200b ": "<@6>",
        "é" * 32: "é" * 23 + "…",
    }
    await set_daily(bot.service)
    for number, name in enumerate(names, 1):
        fake.names[number], player = name, bot.player(number)
        await player.slash("daily")
        await player.tap("3♠→2")
        for seen in (await player.tap("Share"), await player.slash("stats", player=number)):
            assert f"<@{number}>" in seen.text and name not in seen.text
    ranks = await player.slash("leaderboard", board="daily")
    assert re.findall(r"^` \d` (.*) · clean win", ranks.text, re.MULTILINE) == list(names.values())
    callbacks = fake.requests_to("callback")
    assert all(request.body["data"]["allowed_mentions"] == {"parse": []} for request in callbacks)
