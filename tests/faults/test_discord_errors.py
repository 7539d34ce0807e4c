"""Whatever Discord answers, the game stays consistent, and other games go on. One bot serves every test."""

import math

import pytest
import pytest_asyncio

from bot.preview.standin.gateway import RESUME
from bot.preview.standin.protocol import DEFER_REPLY, DEFER_UPDATE, EPHEMERAL, TOKEN
from tests.faults.forked import ForkedBot
from tests.faults.unhurried import ACK_DEADLINE, DEFER_AFTER_SECONDS, UNHURRIED
from tests.faults.witness import Witness, cause_of, told
from tests.loopback.fake_discord import FakeDiscord, until

pytestmark = pytest.mark.asyncio(loop_scope="module")
SEED = "a-daily-secret-not-for-logs"
TYPED_AND_TAPPED = pytest.mark.parametrize("tap", [False, True], ids=["typed", "tapped"])


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def bot(tmp_path_factory):
    settings = {"DAILY_SEED": SEED, "LOG_LEVEL": "debug"}
    async with (
        FakeDiscord(ack_deadline=ACK_DEADLINE) as fake,
        ForkedBot(fake, tmp_path_factory.mktemp("bot"), UNHURRIED, **settings) as bot,
    ):
        yield bot


@pytest_asyncio.fixture(loop_scope="module")
async def player(bot):
    """After each test, this player's game and a neighbour's are as they should be, and no secret is out."""
    player, neighbour = await Witness.seated(bot.fake), await Witness.seated(bot.fake)
    yield player
    for fault in bot.fake.faults:
        fault.release()
    await player.carries_on()
    await neighbour.carries_on()
    log, said = bot.log, repr([request.body for request in bot.fake.requests])
    assert not [secret for secret in (TOKEN, SEED, *bot.fake.interactions) if secret in log or secret in said]


@TYPED_AND_TAPPED
@pytest.mark.parametrize("code", [10015, 50001, 50013, 50027, 50035])
async def test_a_refused_board_brings_a_private_reference_to_the_cause(bot, player, code, tap):
    bot.fake.inject("callback", code, user_id=player.id)
    assert f"error code: {code}" in await cause_of(await player.send(tap), bot)


@TYPED_AND_TAPPED
async def test_an_interaction_acknowledged_already_gets_its_reference_as_a_follow_up(bot, player, tap):
    bot.fake.inject("callback", 40060, after=True, user_id=player.id)
    assert "error code: 40060" in await cause_of(await player.send(tap), bot, messages=2)


@TYPED_AND_TAPPED
async def test_a_board_that_comes_too_late_is_logged_and_shown_next_time(bot, player, tap):
    bot.fake.inject("callback", 10062, times=math.inf, user_id=player.id)
    earlier = len(bot.log)
    await player.send(tap)
    await until(lambda: "error code: 10062" in bot.log[earlier:])
    assert str(player.id) not in bot.log[earlier:]


async def test_an_error_after_a_defer_brings_a_private_reference_too(bot, player):
    cases = [(code, tap) for code in (10015, 50013, 50027, 50035) for tap in (False, True)]
    others = [await Witness.seated(bot.fake) for _ in cases]
    with bot.fake.delayed(DEFER_AFTER_SECONDS + 10):
        sent = []
        for other, (code, tap) in zip(others, cases, strict=True):
            bot.fake.inject("edit", code, user_id=other.id)
            sent.append(await other.send(tap))
    for other, one, (code, _) in zip(others, sent, cases, strict=True):
        assert f"error code: {code}" in await cause_of(one, bot)
        await other.carries_on()


async def test_a_tap_on_a_message_that_is_gone_gets_a_new_board(bot, player):
    gone = bot.fake.messages.pop(player.message["id"])
    await player.moves(tap=True)
    assert player.message["id"] != gone["id"]


@pytest.mark.parametrize("error", [10008, 10015, 50001, 50013, 50027, 503])
async def test_an_old_board_that_cannot_be_removed_troubles_nobody(bot, player, error):
    fault = bot.fake.inject("delete", error, user_id=player.id)
    moved = await player.moves()
    await until(lambda: fault.hits)
    await player.moves()
    assert len(moved.shown) == 1


@pytest.mark.parametrize(("status", "tap"), [(429, False), (429, True), (500, True), (503, False)])
async def test_a_rate_limit_or_a_server_error_is_retried_with_the_whole_picture(bot, player, status, tap):
    fault = bot.fake.inject("callback", status, user_id=player.id)
    await player.moves(tap)
    assert fault.hits == 1
    assert bot.fake.files[player.message["attachments"][0]["id"]].startswith(b"\x89PNG")


async def test_a_lasting_rate_limit_ends_in_a_reference(bot, player):
    bot.fake.inject("callback", 429, times=5, retry_after=0.01, user_id=player.id)
    assert "429" in await cause_of(await player.send(), bot)


async def test_a_server_error_after_the_board_went_out_plays_nothing_twice(bot, player):
    bot.fake.inject("callback", 502, after=True, user_id=player.id)
    assert "40060" in await cause_of(await player.moves(), bot, messages=2)


@TYPED_AND_TAPPED
async def test_a_cut_connection_is_tried_again(bot, player, tap):
    fault = bot.fake.inject("callback", cut=True, user_id=player.id)
    await player.moves(tap)
    assert fault.hits == 1


async def test_a_request_that_hangs_holds_up_no_other(bot, player):
    fault = bot.fake.inject("callback", hang=True, user_id=player.id)
    await player.send()
    await until(lambda: fault.hits)
    await player.carries_on()


@TYPED_AND_TAPPED
async def test_an_interaction_delivered_twice_is_played_and_answered_once(bot, player, tap):
    sent = await player.send(tap)
    await bot.fake.deliver(sent)
    await player.sees(sent)
    await bot.fake.deliver(sent)
    await player.carries_on()
    assert [request.interaction for request in bot.fake.requests_to("callback")].count(sent) == 1


async def test_a_dropped_gateway_resumes_and_plays_what_it_missed(bot, player):
    logins = len(bot.fake.gateway_log)
    await bot.fake.drop_gateway()
    await player.moves()
    assert [packet["op"] for packet in bot.fake.gateway_log[logins:]] == [RESUME]


async def test_what_a_slow_resume_brings_is_played_only_if_it_can_still_be_answered(bot, player):
    typist, tapper = await Witness.seated(bot.fake), await Witness.seated(bot.fake)
    bot.fake.gateway.open.clear()
    await bot.fake.drop_gateway()
    with bot.fake.delayed(ACK_DEADLINE + 10):
        expired = await player.send(counts=False)
    with bot.fake.delayed(DEFER_AFTER_SECONDS + 10):
        typed, tapped = await typist.send(), await tapper.send(tap=True)
    bot.fake.gateway.open.set()
    assert (await typist.sees(typed)).callback["type"] == DEFER_REPLY
    assert (await tapper.sees(tapped)).callback["type"] == DEFER_UPDATE
    assert typist.message["flags"] & EPHEMERAL  # it might have been a daily
    await bot.logged("came too late")
    assert not expired.shown


async def test_the_daily_gives_away_no_secret(bot, player):
    other = Witness(bot.fake)
    assert (await (await other.slash("daily")).wait()).message["attachments"]
    assert await told(await other.slash("move", move="nonsense"))
