"""Who sees a board, what it looks like, and what becomes of the one before."""

import sqlite3
from contextlib import closing

import pytest

from bot.discord.replies import responder
from bot.preview.standin.guilds import Channel
from bot.preview.standin.protocol import MANAGE_SERVER, Impossible
from bot.workers import drawing
from patience.games import GAMES
from tests.loopback.fake_discord import until
from tests.support.player import Seen
from tests.support.service import ONE_FROM_WINNING


class Thread(Channel):
    def payload(self):
        details = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00"}
        thread = {"type": 11, "parent_id": "300", "owner_id": "1", "message_count": 0, "member_count": 1}
        return super().payload() | thread | {"thread_metadata": details}


async def test_a_typed_move_removes_only_that_players_previous_board(bot, ann, bob):
    await ann.slash("new", deal=1)
    bobs = await bob.slash("new", deal=1)
    await ann.move("8 1")
    await ann.tap("Undo")
    last = await ann.slash("redo")
    assert [seen.id for seen in bot.messages()] == [bobs.id, last.id]


async def test_the_tokens_for_that_are_never_stored(bot, ann, fake, tmp_path):
    await ann.slash("new", deal=1)
    await ann.move("8 1")
    with closing(sqlite3.connect(tmp_path / "spiderbot.db")) as database:
        everything = "\n".join(database.iterdump())
    assert "spider4" in everything and not [token for token in fake.interactions if token in everything]


async def test_a_board_whose_token_has_expired_is_left_alone(bot, ann, fake, monkeypatch):
    monkeypatch.setattr(responder, "TOKEN_SECONDS", 0)
    await ann.slash("new", deal=1)
    await ann.move("8 1")
    assert len(bot.public_boards()) == 2 and not fake.requests_to("delete")


async def test_a_board_that_a_moderator_has_deleted_does_no_harm(ann, fake, trouble):
    del fake.messages[(await ann.slash("new", deal=1)).id]
    assert "moves 1" in (await ann.move("8 1")).headline and len(ann.replies) == 1
    assert trouble.take() == [10008]


async def test_a_winning_board_stays_in_the_channel(bot):
    ann = await bot.seat(ONE_FROM_WINNING)
    won, new = await ann.move("1 2"), await ann.slash("new")
    assert [seen.id for seen in bot.messages()] == [won.id, new.id]


async def test_a_newcomer_is_told_how_to_play_until_they_have_moved(ann):
    _, told = (await ann.slash("new")).text.splitlines()
    assert "eight runs" in told and "Tap a move" in told and told in (await ann.slash("board")).text
    assert (await ann.tap("Deal")).text == "<@1> · Spider, 4 suits"


async def test_settings_make_boards_private_and_public_again(bot, ann):
    await ann.slash("new", deal=1)
    panel = await ann.slash("settings")
    assert panel.private
    await ann.select(panel, "Audience", "Boards are private")
    await ann.move("8 1")
    await ann.tap("Undo")
    await ann.tap("Start new game", await ann.slash("new"))
    await ann.slash("hint")
    await ann.resign()
    for name in ("replay", "stats", "leaderboard"):
        await ann.slash(name)
    assert all(seen.private for seen in bot.messages())
    await ann.select(panel, "Audience", "Boards are public")
    assert not (await ann.slash("new")).private


async def test_an_admin_keeps_public_boards_to_chosen_channels_and_their_threads(bot, fake):
    admin = bot.player(9, permissions=MANAGE_SERVER)
    fake.channels[305] = Thread(305, 200)
    places = [{"channel_id": 300}, {"channel_id": 305}, {"channel_id": 301}, {"guild_id": 400}]

    async def privacy():
        return [(await bot.player(1, **where).slash("new")).private for where in places]

    panel = await admin.select(await admin.slash("server"), "Public boards only in…", 300)
    assert "only in <#300>" in panel.text
    assert await privacy() == [False, False, True, False]
    await bot.restart()
    assert await privacy() == [False, False, True, False]
    await admin.tap("Public everywhere", panel)
    assert await privacy() == [False] * 4


async def test_server_needs_manage_server_for_the_command_and_for_each_tap(bot, ann):
    with pytest.raises(Impossible, match="hidden"):
        await ann.slash("server")
    refusal = await bot.player(1, force=True).slash("server")
    assert "Manage Server" in refusal.text and refusal.private
    assert "use it in one" in (await bot.player(1, None).slash("server")).text
    panel = await bot.player(1, permissions=MANAGE_SERVER).slash("server")
    assert "Manage Server" in (await ann.select(panel, "Public boards only in…", 301)).text
    assert not (await ann.slash("new")).private


async def test_each_deck_draws_another_picture_and_four_suits_start_in_four_colours(ann, fake):
    await ann.slash("new", deal=1)
    panel, pictures = await ann.slash("settings"), {}
    for deck in ("automatic", "four-colour", "classic", "high-contrast"):
        saved = await ann.select(panel, "Deck", f"Deck: {deck}")
        assert [o["label"] for o in saved.menus["Deck"]["options"] if o["default"]] == [f"Deck: {deck}"]
        pictures[deck] = fake.files[(await ann.slash("board")).pictures[0]["id"]]
    assert pictures["automatic"] == pictures["four-colour"] and len(set(pictures.values())) == 3


@pytest.mark.parametrize("key", ["spider4", "fortythieves", "pyramid"])
async def test_a_text_only_board_has_the_same_table_and_no_upload(ann, fake, key):
    drawn = await ann.slash("new", game=key, deal=1)
    await ann.select(await ann.slash("settings"), "Board", "Board: text only")
    before = len(fake.requests)
    written = await ann.slash("board")
    assert (written.board, written.rows, written.pictures) == (drawn.board, drawn.rows, [])
    assert (await ann.tap("Choose")).board == drawn.board
    await ann.tap("Cancel")
    assert "Hint: " in (await ann.tap("Hint")).text
    assert not any(request.uploads for request in fake.requests[before:])


async def test_a_board_that_cant_be_drawn_stays_readable_while_choosing(ann, trouble, monkeypatch):
    def fail(*_):
        raise OSError("no font")

    monkeypatch.setattr(drawing, "render_board", fail)
    first = await ann.slash("new", deal=1)
    assert "1: 5 hidden, 8♥" in first.board and not first.pictures
    assert (await ann.tap("Choose")).board == first.board
    assert len(trouble.take()) == 2


@pytest.mark.slow
async def test_every_games_daily_and_replay_fit_in_a_message(ann, fake):
    for game in GAMES.values():
        assert (await ann.slash("daily", game=game.key)).board.startswith(game.title)
        await ann.slash("hint")
        await ann.resign()
        assert game.title in (await ann.tap("Share")).text
        assert fake.files[(await ann.tap("Replay")).pictures[0]["id"]].startswith(b"GIF8")


async def test_a_replay_fits_the_upload_limit_and_offers_other_games(bot, ann, fake):
    await ann.slash("new", game="golf", deal=1)
    await ann.slash("deal")
    await ann.resign()
    await ann.slash("new", game="fortythieves", deal=1)
    await ann.move(",".join(["deal"] * 12))
    await ann.resign()
    whole = await ann.slash("replay")
    assert not whole.private and "Replay: Forty Thieves" in whole.text
    fake.store.upload_limit = whole.pictures[0]["size"] - 1
    assert (await ann.slash("replay")).pictures[0]["size"] < whole.pictures[0]["size"]
    assert "Replay: Golf" in (await ann.select(whole, "Another recent game…", "Golf · lost")).text


async def test_an_edit_that_arrives_after_a_newer_one_is_put_right(ann, fake):
    board = await ann.slash("new", deal=1)
    late = fake.inject("callback", hang=True)
    first = await ann.press("Deal", board)
    await until(lambda: late.hits)
    assert "played nothing" in (await ann.tap("Deal", board)).text
    newest = await ann.tap("Deal")
    late.release()
    await ann.hear(first)
    assert Seen(fake.messages[board.id]).board == newest.board != ann.replies[0].board
