"""Typed commands: what they accept, what they refuse, and where they work."""

import asyncio
import re

import pytest

from bot.preview.standin.protocol import APP_ID, ENTRY_POINT, MANAGE_SERVER
from tests.loopback import openapi
from tests.support.service import ONE_FROM_WINNING

OPTIONS = {
    "new": ["game", "deal", "winnable", "difficulty"],
    "move": ["move"],
    "undo": ["steps"],
    "redo": ["steps"],
    "daily": ["game", "date"],
    "race": ["game", "opponent", "by", "hours", "deals", "starts", "title"],
    "together": ["game"],
    "puzzle": ["kind"],
    "stats": ["player", "game"],
    "leaderboard": ["board", "game", "period", "date"],
    "settings": ["timezone"],
    "server": ["timezone"],
    "moderate": ["action", "player", "date"],
} | {
    name: []
    for name in (
        *("deal", "hint", "board", "restart", "resign", "finish", "resume"),
        *("review", "replay", "help", "forget", "learn", "table"),
    )
}


async def test_the_commands_are_the_published_ones_and_work_everywhere(bot, fake):
    found = {name: [option["name"] for option in spec["options"]] for name, spec in fake.commands.items()}
    assert found == OPTIONS
    for spec in fake.commands.values():
        assert (spec["contexts"], spec["integration_types"]) == ([0, 1, 2], [0, 1])
        for option in spec["options"]:
            assert option["required"] == (option["name"] == "move")
            assert bool(option.get("autocomplete")) == (option["name"] == "timezone")
            assert option["description"] != "…"


@pytest.mark.skipif(not openapi.SPEC.exists(), reason="Discord's OpenAPI description is absent")
async def test_the_check_that_ends_each_test_finds_a_bad_button_among_good_ones(ann, fake):
    await ann.slash("new", deal=1)
    assert fake.invalid_requests() == []
    button = fake.requests[-1].body["data"]["components"][-1]["components"][2]
    for field, bad in (("style", 99), ("custom_id", "x" * 101)):
        good, button[field] = button[field], bad
        assert len(fake.invalid_requests()) == len(fake.invalid_requests()) == 1
        button[field] = good


def test_the_manual_lists_every_command_and_option(pytestconfig):
    lines = (pytestconfig.rootpath / "docs" / "playing.md").read_text("utf-8").splitlines()
    for name, options in OPTIONS.items():
        (row,) = [line for line in lines if line.startswith("| `/") and f"`/{name}`" in line.split("|")[1]]
        assert re.findall(r"`(\w+)`", row.split("|")[2]) == options


async def test_commands_are_synced_only_when_they_have_changed(bot, fake, monkeypatch):
    await bot.restart()
    assert len(fake.requests_to("sync")) == 1
    monkeypatch.setattr(bot.client.tree.get_command("deal"), "description", "Another release")
    await bot.restart()
    assert len(fake.requests_to("sync")) == 2 and fake.commands["deal"]["description"] == "Another release"
    del fake.commands["move"]  # by another program with the same token
    await bot.restart()
    assert len(fake.requests_to("sync")) == 3 and "move" in fake.commands


async def test_an_entry_point_command_survives_a_sync_and_causes_none(bot, fake):
    launch = {"name": "launch", "description": "", "type": ENTRY_POINT, "handler": 2}
    fake.commands["launch"] = launch | {"id": "7", "application_id": APP_ID}
    await bot.restart()
    assert len(fake.requests_to("sync")) == 1
    del fake.commands["move"]
    await bot.restart()
    assert "move" in fake.commands and fake.commands["launch"].items() >= launch.items()


async def test_the_log_has_an_invite_link_with_the_permissions_that_a_post_needs(bot, trouble):
    link = (
        "https://discord.com/oauth2/authorize?client_id=100&scope=bot+applications.commands&permissions=35840"
    )
    assert any(entry["event"].endswith(link) for entry in trouble.logs)


async def test_a_choice_or_a_command_from_another_release_is_refused_privately(ann, fake, trouble):
    for name, spec in fake.commands.items():
        for option in (option["name"] for option in spec["options"] if option.get("choices")):
            seen = await ann.hear(await fake.slash(name, {option: "klondike"}, force=True, permissions=32))
            assert seen.private and "There is no such" in seen.text
    fake.commands["shuffle"] = fake.commands["deal"]
    seen = await ann.slash("shuffle")
    assert seen.private and "/help" in seen.text
    assert trouble.take() == ["unknown command or option"]


async def test_bad_input_gets_a_private_reason_and_changes_nothing(bot, ann):
    board = await ann.slash("new", deal=1)
    reasons = {
        "1 10": "8♥ can't go on 7♣: it needs a 9.",
        "3 11": "columns are 1 to 10",
        "3 3": "already there",
        "8 1 5": "can't move 5",
        "3,7,2": "ambiguous",
        "8 1, banana": "Try `/move 3 7`",
        "@everyone **x** <@2>": "I can't read that as a move",
        "\u200b": "I can't read that as a move",
        "deal," * 51: "at most 50",
    }
    for text, reason in reasons.items():
        seen = await ann.move(text)
        assert seen.private and reason in seen.text and "@" not in seen.text and len(ann.replies) == 1
    for name, options, reason in (
        ("undo", {}, "nothing to undo"),
        ("redo", {"steps": 3}, "nothing to redo"),
        ("restart", {}, "already the first position"),
        ("finish", {}, "no card is hidden"),
        ("new", {"deal": 5, "winnable": True}, "not both"),
        ("new", {"winnable": True}, "turned off"),
    ):
        await ann.slash(name, **options)
        assert reason in ann.replies[-1].text and ann.replies[-1].private
    assert [seen.id for seen in bot.messages() if not seen.private] == [board.id]
    assert "moves 1" in (await ann.tap("7♥→1", board)).headline


async def test_without_a_game_each_command_says_how_to_get_one(ann):
    for name in ("deal", "undo", "redo", "hint", "board", "restart", "resign", "finish", "resume", "move"):
        seen = await (ann.move("3 7") if name == "move" else ann.slash(name))
        assert seen.private and "/new" in seen.text
    for name in ("review", "replay"):
        assert "no finished game" in (await ann.slash(name)).text and ann.replies[0].private


async def test_steps_before_an_illegal_one_stay_played(bot, ann):
    await ann.slash("new", deal=1)
    await ann.move("8 1, 1 10, deal")
    board, refusal = ann.replies
    assert not board.private and "moves 1 · deals left 5" in board.headline
    assert refusal.private and "can't go on" in refusal.text
    assert [seen.id for seen in bot.public_boards()] == [board.id]


async def test_undo_redo_and_restart_cost_what_the_rules_say(ann):
    await ann.slash("new", deal=1)
    await ann.move("8 1, 4 7, deal")
    assert "score 495 · moves 0 · deals left 5" in (await ann.slash("undo", steps=99)).headline
    assert "score 493 · moves 2 · deals left 5" in (await ann.slash("redo", steps=2)).headline
    assert "score 491 · moves 0" in (await ann.slash("restart")).headline


async def test_twenty_commands_at_once_are_each_applied_once_and_answered(bot, ann):
    await ann.slash("new", game="fortythieves", deal=1)
    sent = [await ann.send("deal") for _ in range(20)]
    answers = await asyncio.gather(*map(ann.hear, sent))
    assert [int(re.search(r"deals left (\d+)", seen.headline)[1]) for seen in answers] == [*range(63, 43, -1)]
    assert [seen.board for seen in bot.messages()] == [answers[-1].board]


async def test_the_same_move_twenty_times_at_once_is_played_once(ann):
    await ann.slash("new", deal=1)
    sent = [await ann.send("move", move="8 1") for _ in range(20)]
    answers = await asyncio.gather(*map(ann.hear, sent))
    assert [bool(seen.board) for seen in answers] == [True] + [False] * 19
    assert all(seen.private for seen in answers[1:])
    assert "score 499 · moves 1" in (await ann.slash("board")).headline


async def test_new_asks_before_it_ends_a_started_game_and_records_the_loss(bot, ann):
    await ann.slash("new", game="golf")
    await ann.slash("new")
    playing = await ann.slash("deal")
    assert playing.headline.startswith("Golf")
    question = await ann.slash("new", game="spider2", deal=2)
    assert question.private and "counts it as a loss" in question.text
    await ann.tap("Keep playing", question)
    assert (await ann.slash("board")).board == playing.board
    question = await ann.slash("new", game="spider2", deal=2)
    await ann.tap("Start new game", question)
    (board,) = bot.public_boards()
    assert "Spider, 2 suits · deal 2, practice" in board.text and "1: 5 hidden, J♥" in board.board
    await ann.slash("deal")
    assert "already been replaced" in (await ann.tap("Start new game", question)).text
    assert "**Golf**: won 0 of 1 " in (await ann.slash("stats")).text


async def test_a_finished_game_is_final(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.move("1 2")
    for name in ("undo", "restart", "resign", "hint", "deal"):
        assert "That game is over" in (await ann.slash(name)).text and ann.replies[0].private


async def test_one_game_follows_its_player_through_servers_dms_and_a_user_install(bot, ann):
    await ann.slash("new", deal=1)
    places = ({"guild_id": 400}, {"guild_id": None}, {"guild_id": 600, "user_installed": True})
    for left, where in zip((4, 3, 2), places, strict=True):
        there = bot.player(1, **where)
        assert f"deals left {left}" in (await there.slash("deal")).headline
        assert (await there.tap("Undo")).id == (await there.tap("Redo")).id
        assert [seen.id for seen in bot.public_boards()] == [there.last_board.id]


@pytest.mark.parametrize(
    "where",
    [{}, {"guild_id": None}, {"guild_id": 600, "user_installed": True}],
    ids=["server", "DM", "user install"],
)
@pytest.mark.slow
async def test_every_command_answers_wherever_it_is_used(bot, where):
    ann = bot.player(1, permissions=MANAGE_SERVER, **where)
    await ann.slash("new", game="golf", deal=1)
    await ann.move("6")
    for name in sorted(OPTIONS.keys() - {"move"}, key=lambda name: (name in ("replay", "review"), name)):
        answer = await ann.slash(name)
        assert answer.text
        assert answer.board or name not in ("board", "daily", "deal", "hint", "learn"), name
        assert answer.buttons or name not in ("forget", "help", "settings"), name
    assert (await ann.slash("stats", player=1, game="golf")).pictures
