"""Button ids: those already sent stay valid, and no other does harm."""

from random import Random

import pytest

from bot.core.taps import Action, Tap, UnknownButton, read_tap
from bot.discord.features import TAPS
from bot.preview.standin.protocol import MANAGE_SERVER
from tests.support.service import ONE_FROM_LOSING, set_daily
from tests.support.tables import MIXED_PILE

PUBLISHED = (
    "none move super pick choose cancel confirm offer deal undo redo hint finish restart resign new again "
    "resume dismiss daily reopen share stats ranks review replay practise help setting server forget"
)


def game_of(seen):
    return seen.buttons[0]["custom_id"].split(":")[3]


def test_no_published_action_is_renamed_or_left_without_a_handler():
    assert set(PUBLISHED.split()) <= set(TAPS) == set(Action)


@pytest.mark.parametrize(
    ("custom_id", "values", "expected"),
    [
        ("s1:move:1:{game}:0:0:2:1", None, "3: 7♠"),
        ("s1:super:1:{game}:0:0:1:3", None, "2: 10♠ 9♠ 8♥ 7♠"),
        ("s1:offer:1:{game}:0:0:1:3", None, "2: 10♠ 9♠ 8♥ 7♠"),
        ("s1:pick:1:{game}:0:0", None, "'9♠→2'"),
        ("s1:pick:1:{game}:0:0:1", None, "'9♠→2'"),
        ("s1:choose:1:{game}:0", None, "Move from where?"),
        ("s1:cancel:1:{game}:0", None, "'Choose'"),
        ("s1:confirm:1:{game}:0:resign", None, "'Yes, resign'"),
        ("s1:deal:1:{game}:0", None, "Fill columns 3 and 4"),
        ("s1:undo:1:{game}:0", None, "nothing to undo"),
        ("s1:redo:1:{game}:0", None, "nothing to redo"),
        ("s1:hint:1:{game}:0", None, "Hint: "),
        ("s1:finish:1:{game}:0", None, "no card is hidden"),
        ("s1:restart:1:{game}:0", None, "already the first position"),
        ("s1:resign:1:{game}:0", None, "You resigned"),
        ("s1:new:1:{game}:0:golf:7:0", None, "Golf · deal 7"),
        ("s1:daily:0:0:0:golf", None, "Golf · daily"),
        ("s1:ranks:1:0:0:next:wins:week:golf:1", None, "Wins · Golf"),
        ("s1:help:0:0:0:golf", None, "**Golf**"),
        ("s1:help:0:0:0", ["pyramid"], "**Pyramid**"),
        ("s1:setting:1:0:0:deck", ["classic"], "are saved"),
        ("s1:server:1:0:0:channel", ["300"], "in <#300>"),
    ],
)
async def test_an_id_that_has_been_sent_keeps_its_meaning(bot, custom_id, values, expected):
    ann = await bot.seat(MIXED_PILE, permissions=MANAGE_SERVER)
    await ann.forge(ann.last_board, custom_id.format(game=game_of(ann.last_board)), values)
    assert expected in f"{ann.replies[-1]!r} {ann.replies[-1].board}"


async def test_a_boards_ids_name_their_owner_game_and_revision(ann):
    await ann.slash("new", deal=1)
    board = await ann.move("8 1")
    ids = {label: board.button(label)["custom_id"].replace(game_of(board), "G") for label in board.labels}
    assert (ids["3♠→7"], ids["Undo"]) == ("s1:move:1:G:1:3:6:1", "s1:undo:1:G:1")


def test_a_damaged_id_is_refused_or_read_exactly_as_written():
    dice, refused = Random(1), 0
    for _ in range(5000):
        numbers = (dice.getrandbits(dice.choice((1, 20, 63))) for _ in range(3))
        arguments = dice.choices(["", "0", "12", "golf", "9" * 19], k=dice.randint(0, 6))
        tap = Tap(dice.choice(list(Action)), *numbers, tuple(arguments))
        assert read_tap(str(tap)) == tap
        at, junk = dice.randint(0, len(str(tap))), dice.choices(":-+_ 09aZ٣９²\n\0♠", k=dice.randint(0, 3))
        damaged = str(tap)[:at] + "".join(junk) + str(tap)[at + dice.randint(0, 3) :]
        try:
            read = read_tap(damaged)
        except UnknownButton:
            refused += 1
        else:
            assert str(read) == damaged and max(read.owner, read.game, read.revision) < 2**63
    assert 1000 < refused < 4900


async def test_senseless_ids_are_refused_privately_and_change_nothing(bot):
    ann = await bot.seat(MIXED_PILE, permissions=MANAGE_SERVER)
    board, huge = ann.last_board, 2**63 - 1
    ours = f"1:{game_of(board)}:0"
    for custom_id, values in (
        *((f"s1:move:{ours}{tail}", None) for tail in ("", ":0", ":0:1", ":a:b:c", ":0:2:0", ":0:2:99")),
        *((f"s1:{name}:{ours}:{huge}:{huge}:{huge}", None) for name in ("move", "super", "offer", "pick")),
        *((f"s1:pick:{ours}:{pile}", None) for pile in ("", "x", 2, 10, 11, 19)),
        *((f"s1:{name}:1:{huge}:0:0:2:1", None) for name in ("move", "undo", "share", "replay", "reopen")),
        *((f"s1:{name}:{ours}:0:0", None) for name in ("share", "reopen", "review", "replay", "practise")),
        (f"s1:super:{ours}:0:2:1", None),
        (f"s1:confirm:{ours}:forget", None),
        (f"s1:new:{ours}:klondike:0:0", None),
        (f"s1:new:{ours}:golf:{huge}:0", None),
        ("s1:daily:0:0:0:klondike", None),
        ("s1:ranks:1:0:0:next:luck:all:golf:0", None),
        ("s1:ranks:1:0:0:game:wins:all:golf:0", ["klondike"]),
        ("s1:review:1:0:0", ["-1"]),
        ("s1:help:0:0:0", []),
        ("s1:setting:1:0:0:deck", ["tarot"]),
        ("s1:setting:1:0:0:id", ["2"]),
        ("s1:server:1:0:0:hour", ["24"]),
        ("s1:server:1:0:0:games", ["golf", "klondike"]),
        *((other, None) for other in ("s2:move:1:1:1", "s1:fly:1:1:1", f"s1:undo:1:{huge + 1}:0", "x")),
    ):
        seen = await ann.forge(board, custom_id, values)
        assert seen.private and seen.id != board.id and not seen.board, custom_id
    assert [seen.message for seen in bot.public_boards()] == [board.message]
    assert "moves 5" in (await ann.forge(board, f"s1:super:{ours}:0:1:3")).headline


async def test_no_id_shows_or_changes_another_players_game(bot, ann, bob):
    await set_daily(bot.service, ONE_FROM_LOSING)
    daily, own = await ann.slash("daily"), await bob.slash("help")
    for owner in (0, 2):
        for action in sorted(
            set(Action) - {Action.AGAIN, Action.DAILY, Action.PUZZLE}
        ):  # which start his own
            await bob.forge(own, f"s1:{action}:{owner}:{game_of(daily)}:0:9:8:1")
            assert not any(seen.board or seen.pictures for seen in bob.replies), action
    assert "played nothing" not in (await ann.tap("2♠→9", daily)).text


async def test_random_arguments_are_answered_and_never_put_a_daily_on_a_public_message(ann):
    dice, public = Random(1), await ann.slash("leaderboard")
    words = ["", "0", "0", "1", "1", "2", "3", "8", "99", "golf", "agreed", "deck", "rate", "all"]
    daily = await ann.slash("daily")
    for action in sorted(Action, key=lambda action: (action is Action.FORGET, action is Action.RESIGN)):
        for arguments in (dice.choices(words, k=dice.randint(0, 5)), ["1", "0", "1"]):
            daily = next((seen for seen in ann.replies if seen.board and "daily" in seen.text), daily)
            named = daily.buttons[0]["custom_id"].split(":")[2:5]
            await ann.forge(public, ":".join(["s1", action, *named, *arguments]))
            for seen in ann.replies:
                assert seen.private or "daily 2026" not in seen.text or action is Action.SHARE
