"""/race and Challenge, from the invitation to the podium."""

import asyncio
import re
from dataclasses import replace
from functools import partial

import pytest

from bot.core.board import Actor
from bot.core.taps import read_tap
from bot.discord.replies import responder
from patience.messages import ENGLISH
from tests.loopback.fake_discord import GUILD
from tests.support.races import THREE_STEPS, now_shown, pinged, places, play, start_race
from tests.support.service import ONE_FROM_WINNING, ranked

CARD = re.compile("[♠♥♦♣]")


@pytest.fixture
def start(bot):
    return partial(start_race, bot)


@pytest.fixture
def cleo(bot):
    return bot.player(3)


async def test_everyone_gets_the_same_deal_in_private_and_the_post_follows_them(bot, start, ann, bob):
    post = await start(ann)
    assert not post.private and post.labels == ["Join", "Standings", "Close"] and not places(post)
    first, second = await play(ann, post), await play(bob, post)
    assert first.private and second.private and first.board == second.board
    await bob.move("1 3")
    won = await ann.move("1 2")
    assert won.private and "Place so far: **1** of 2" in won.text
    live = await now_shown(bot, post)
    assert "` 1` user1 · clean win · score" in live.text and "user2 · playing, at 0%" in live.text
    assert not bot.public_boards() and not live.pictures and not CARD.search(live.text)
    assert (await ann.tap("Standings", won)).private


async def test_each_has_one_attempt_which_join_goes_back_to_and_resume_leaves(start, ann):
    own, post = await ann.slash("new", deal=1), await start(ann)
    moved = await play(ann, post, "1 3")
    assert (await ann.slash("resume")).board == own.board
    assert (await play(ann, post)).board == moved.board
    assert "no hints" in (await ann.slash("hint")).text and "Hint" not in moved.enabled
    await ann.resign()
    assert " · lost · " in (await play(ann, post)).headline


async def test_score_ranks_as_a_daily_does_and_equal_results_share_a_place(bot, start, ann):
    post = await start(ann)
    lines = [["resign"], ["1 3", "resign"], ["1 3", "undo", "1 2"], ["1 3, 3 4, 4 5, 5 2"], ["1 2"], ["1 2"]]
    for number, moves in enumerate(lines, 1):
        await play(bot.player(number), post, *moves)
    closed = await ann.tap("Close", post)
    assert places(closed) == [(place, f"user{who}") for place, who in zip("113455", "564312", strict=True)]
    assert closed.id == post.id and closed.pictures[0]["filename"] == "podium.png"


async def test_what_wasnt_won_ranks_by_its_best_position_alone_and_a_win_shows_its_time(bot, start, ann):
    post = await start(ann, position=THREE_STEPS)
    lines = [["1 2", "resign"], ["1 2", "3 2", "undo", "undo", "resign"], ["1 9", "9 8", "8 2", "resign"]]
    for number, moves in enumerate(lines, 1):
        await play(bot.player(number), post, *moves)
    await play(bot.player(4), post, "1 2, 3 2")
    bot.clock.advance(seconds=65)
    await bot.player(4).move("4 2")
    closed = await ann.tap("Close", post)
    assert closed.text.splitlines()[3:] == [
        "` 1` user4 · clean win · score 1297 · 1:05",
        "` 2` user2 · got to 66%",
        "` 3` user1 · got to 33%",
        "` 3` user3 · got to 33%",
        "-# Clean wins, with no undo, rank above other wins, and each by score. "
        "The rest rank by how far they got.",
    ]


async def test_time_runs_from_the_first_board_to_the_last_move_breaks_included(bot, start, ann, bob):
    post = await start(ann, by="time")
    await play(ann, post)
    bot.clock.advance(minutes=20)
    await play(bob, post, "1 3")
    bot.clock.advance(minutes=6, seconds=5)
    await ann.move("1 2")
    bot.clock.advance(minutes=1)
    assert "Your time: 7:05.0" in (await bob.move("3 2")).text
    shown = await ann.tap("Standings", post)
    assert places(shown) == [("1", "user2"), ("2", "user1")] and "26:05.0" in shown.text


async def test_it_closes_by_the_clock_and_then_offers_the_replay_and_one_rematch(bot, start, ann, bob, cleo):
    post = await start(ann, hours=2)
    await play(ann, post, "1 2")
    going = await play(bob, post, "1 3")
    await play(cleo, post)
    await bot.restart()
    bot.clock.advance(hours=2)
    closed, ann, bob = await now_shown(bot, post), *map(bot.player, (1, 2))
    assert (
        "The winner is **user1**" in closed.text and "got to 0%" in closed.text and len(places(closed)) == 3
    )
    assert "Final place: **2** of 3" in (await bob.tap("3♠→2", going)).text
    await (late := bot.player(4)).tap("Join", post)
    assert "has closed" in late.replies[-1].text and late.replies[-1].private
    replay = await bob.tap("Winner's replay", closed)
    assert replay.pictures[0]["filename"] == "replay.gif" and "<@1>" in replay.text
    again, second = await bob.tap("Rematch", closed), await ann.tap("Rematch", closed)
    assert not again.private and second.private and again.button("Join") == second.button("Join")
    assert (await play(ann, second)).board != going.board


@pytest.mark.parametrize("late", [False, True])
async def test_a_duel_pings_its_opponent_once_and_closes_when_both_have_finished(
    bot, fake, start, ann, bob, cleo, late, monkeypatch
):
    with monkeypatch.context() as patch:
        if late:
            patch.setattr(responder, "DEFER_AFTER_SECONDS", 0)
        await start(ann, opponent=2)
    post = ann.replies[-1]
    assert not post.private and "<@2>" in post.text
    assert "two other players" in (await cleo.tap("Join", post)).text
    await play(ann, post, "1 2")
    assert "hasn't joined" in (await now_shown(bot, post)).text
    assert "Final place: **2** of 2" in (await play(bob, post, "1 3", "resign")).text
    closed = await now_shown(bot, post)
    assert pinged(fake) == [2] and "two other players" in (await cleo.tap("Rematch", closed)).text
    await bob.tap("Rematch", closed)
    assert pinged(fake) == [2, 1]


async def test_there_is_no_review_or_replay_until_it_closes(bot, start, ann):
    post = await start(ann)
    won = await play(ann, post, "1 2")
    game = (await bot.stored(ann)).saved.id
    refused = [await ann.slash("review"), await ann.slash("replay")]
    refused.append(await ann.forge(won, f"s1:practise:1:{game}:0:0:0"))
    assert all("once the race closes" in seen.text and seen.private and not seen.pictures for seen in refused)
    await ann.tap("Close", post)
    assert (await ann.slash("replay")).pictures


async def test_stats_has_the_record_against_each_opponent_and_no_win_rate(bot, start, ann, bob):
    for mine, theirs in (("1 2", "resign"), ("1 2", "1 3, 3 2"), ("resign", "1 2"), ("1 2", "1 2")):
        post = await start(ann, opponent=2)
        await play(ann, post, mine)
        await play(bob, post, theirs)
    for asker in (ann, bot.player(1, None)):
        text = (await asker.slash("stats")).text
        assert (
            "**Races**: won 3 of 4" in text
            and "Against user2: won 2, lost 1, tied 1" in text
            and "Spider" not in text
        )
    assert "Races" not in (await bot.player(1, GUILD + 1).slash("stats")).text
    assert "user1" not in (await ann.slash("leaderboard")).text


async def test_a_large_field_fits_in_stats_and_the_reader_finds_their_own_record(bot, start, ann):
    post = await start(ann, position=THREE_STEPS, hours=1)
    race = read_tap(post.button("Join")["custom_id"]).game
    for number in range(1, 26):
        await bot.service.races.join(Actor(number, GUILD), race)
    await bot.service.play.typed(Actor(25), "1 2", ENGLISH)
    assert places(await ann.tap("Standings", post))[:2] == [("1", "<@25>"), ("2", "<@1>")]
    bot.clock.advance(hours=1)
    await now_shown(bot, post)
    text = (await bot.player(25).slash("stats", player=1)).text
    assert "won 0 of 1\nAgainst <@25>: won 0, lost 1\n" in text and "And 14 more" in text


async def test_a_forgotten_players_place_stays_without_a_name_or_a_second_attempt(bot, start, ann, bob):
    post = await start(ann, hours=1)
    await play(ann, post, "1 2")
    await play(bob, post, "1 3")
    await bot.service.preferences.forget(1)
    assert "can't join it again" in (await ann.tap("Join", post)).text
    bot.clock.advance(hours=1)
    closed = await now_shown(bot, post)
    assert places(closed) == [("1", "a former player"), ("2", "user2")] and closed.labels == ["Rematch"]
    await bot.service.preferences.forget(2)
    assert "user" not in (await now_shown(bot, post)).text


@pytest.mark.parametrize(("private", "hinted"), [(True, False), (False, False), (True, True)])
async def test_a_challenge_is_a_race_on_a_won_deal_and_says_how_it_was_won(bot, ann, bob, private, hinted):
    await ranked(bot.service, Actor(1, GUILD), ONE_FROM_WINNING)
    await bot.service.preferences.change(1, lambda player: replace(player, private=private))
    first = await ann.slash("board")
    await bot.service.preferences.change(1, lambda player: replace(player, private=True))
    if hinted:
        await bot.service.assist.hint(Actor(1), agreed=True)
    won = await ann.move("1 3, 3 2")
    post = await ann.tap("Challenge", won)
    assert not post.private and "in 2 moves" in post.text and places(post) == [("1", "user1")]
    assert ("was public" in post.text, "had a hint" in post.text) == (not private, hinted)
    assert (await ann.tap("Challenge", won)).private and not (await ann.tap("Join", post)).board
    assert not (await ann.tap("Replay", won)).pictures
    assert (await play(bob, post)).board == first.board
    await bob.move("1 2")
    assert places(await ann.tap("Close", post)) == [("1", "user2"), ("2", "user1")]
    assert (await ann.tap("Replay", won)).pictures


async def test_a_practice_win_is_no_challenge(bot):
    player = await bot.seat(ONE_FROM_WINNING)
    won = await player.move("1 2")
    game = (await bot.stored(player)).saved.id
    assert "Challenge" not in won.labels
    assert "Only a won game" in (await player.forge(won, f"s1:challenge:1:{game}:0")).text


async def test_it_refuses_a_duel_with_oneself_and_keeps_to_the_servers_channels(bot, ann):
    assert "takes two" in (await ann.slash("race", opponent=1)).text
    await bot.service.servers.change(GUILD, lambda server: replace(server, public_channels=(301,)))
    assert (await ann.slash("race")).private and not await bot.service.races.watched()


async def test_without_a_solver_it_doesnt_promise_a_winnable_deal(ann):
    post = await ann.slash("race", game="golf")
    assert "may not be winnable" in post.text and (await play(ann, post)).headline.startswith("Golf")


async def test_a_double_tap_on_join_is_one_attempt(bot, start, ann):
    post = await start(ann)
    await asyncio.gather(*map(ann.hear, [await ann.press("Join", post) for _ in range(2)]))
    assert len(places(await now_shown(bot, post))) == 1
