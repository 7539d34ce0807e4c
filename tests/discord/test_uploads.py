"""Pictures that Discord refuses, or takes too slowly."""

import math

import pytest

from bot.discord.replies import responder, uploads
from bot.preview.standin.protocol import DEFER_REPLY, DEFER_UPDATE, REPLY
from tests.loopback.faults import EVERY_ROUTE
from tests.support.service import ONE_FROM_WINNING

WHY = {400001: "limited uploads", 20009: "content filter", 40005: "too large", 413: "too large"}


@pytest.fixture
def no_time_to_upload(monkeypatch):
    """The upload is given up at once, but no timer decides what is private."""
    return lambda: monkeypatch.setattr(responder, "UPLOAD_SECONDS", 0.2 - responder.DEFER_AFTER_SECONDS)


def uploaded(fake):
    return sum(bool(request.uploads) for request in fake.requests)


@pytest.mark.parametrize("code", WHY)
async def test_a_refused_board_comes_as_text_with_its_keypad_and_says_why_once(ann, bob, fake, code):
    pictured = [await bob.slash("new", deal=1), await bob.tap("Deal")]
    await ann.slash("new", deal=1)
    fault = fake.inject(EVERY_ROUTE, code, uploads=True, times=math.inf)
    first, second = await ann.slash("board"), await ann.tap("Deal")
    for text, picture in zip((first, second), pictured, strict=True):
        assert (text.board, text.rows, text.pictures) == (picture.board, picture.rows, [])
    assert WHY[code] in first.text and WHY[code] not in second.text
    assert len(ann.replies) == 1
    fault.release()
    assert (await ann.tap("Undo")).pictures


async def test_a_picture_that_is_refused_in_an_edit_takes_the_outdated_one_away(ann, fake):
    before = await ann.slash("new", deal=1)
    fake.inject(EVERY_ROUTE, 20009, uploads=True)
    after = await ann.tap("Deal")
    assert after.id == before.id and not after.pictures and "deals left 4" in after.headline


async def test_lasting_refusals_are_tried_only_now_and_then(ann, bob, fake):
    fake.inject(EVERY_ROUTE, 400001, uploads=True, times=math.inf, user_id=ann.id)
    seen = [await ann.slash("new", deal=1)] + [await ann.slash("board") for _ in range(5)]
    assert all(one.board for one in seen) and uploaded(fake) == uploads.REFUSED_IN_A_ROW
    assert (await bob.slash("new", deal=1)).pictures


async def test_pictures_return_after_the_pause(ann, fake, monkeypatch):
    monkeypatch.setattr(uploads, "PAUSE_SECONDS", 0)
    fake.inject(EVERY_ROUTE, 400001, uploads=True, times=4)
    seen = [await ann.slash("new", deal=1)] + [await ann.slash("board") for _ in range(4)]
    assert [bool(one.pictures) for one in seen] == [False] * 4 + [True]


async def test_a_refused_replay_comes_as_its_description(bot, fake):
    ann = await bot.seat(ONE_FROM_WINNING)
    await ann.move("1 2")
    described = (await ann.slash("replay")).pictures[0]["description"]
    fake.inject(EVERY_ROUTE, 40005, uploads=True)
    seen = await ann.slash("replay")
    assert described in seen.text and "too large" in seen.text


@pytest.mark.parametrize("arrived", [False, True])
async def test_a_slow_upload_gives_way_to_an_acknowledgement_and_ends_in_a_board(
    ann, fake, trouble, no_time_to_upload, arrived
):
    """If it had `arrived`, only Discord's answer was slow."""
    no_time_to_upload()
    fake.inject("callback", hang=True, after=arrived, uploads=True, times=math.inf)
    new = await ann.slash("new", deal=1)
    assert new.pictures and not new.private
    assert arrived or ann.interaction.callback["type"] == DEFER_REPLY
    dealt = await ann.tap("Deal")
    assert dealt.id == new.id and len(dealt.pictures) == 1 and "deals left 4" in dealt.headline
    assert arrived or ann.interaction.callback["type"] == DEFER_UPDATE
    assert (await ann.slash("daily")).private
    assert set(trouble.take()) <= {responder.ALREADY_ACKNOWLEDGED} and len(fake.messages) == 2


async def test_while_uploads_are_slow_each_picture_goes_up_once(ann, fake, monkeypatch):
    monkeypatch.setattr(uploads, "SLOW_SECONDS", 0)
    await ann.slash("new", deal=1)
    await ann.slash("board")
    monkeypatch.setattr(uploads, "SLOW_SECONDS", math.inf)
    for response in (DEFER_REPLY, REPLY):
        before = uploaded(fake)
        assert not (await ann.slash("board")).private
        assert (ann.interaction.callback["type"], uploaded(fake)) == (response, before + 1)
