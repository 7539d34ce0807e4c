"""Known cards for a race, and its post as the bot keeps it."""

import re

from data.queries import deals
from data.records import Deal
from patience.text.positions import read_position
from tests.support.player import Seen
from tests.support.service import ONE_FROM_WINNING

# `1 2`, `3 2` and `4 2` each get a third of the way.
THREE_STEPS = """game: spider1
1: 3S
2: KS QS JS 10S 9S 8S 7S 6S 5S 4S
3: 2S
4: AS
"""


async def stock(service, text=ONE_FROM_WINNING):
    game, state = read_position(text)
    async with service.database.write() as connection:
        await deals.add_to_stock(connection, game, Deal(state, 1))


async def now_shown(bot, post):
    """After the bot's next pass over the races."""
    await bot.client.race_posts.catch_up()
    return Seen(dict(bot.fake.messages[post.id]))


async def start_race(bot, player, position=ONE_FROM_WINNING, **options):
    await stock(bot.service, position)
    return await player.slash("race", game="spider1", **options)


async def play(player, on, *steps, label="Join"):
    """Tap a button that opens a board, and then type moves or commands. Returns the last reply."""
    seen = await player.tap(label, on)
    for step in steps:
        if step == "resign":
            seen = await player.resign()
        else:
            seen = await (player.slash(step) if step.isalpha() else player.move(step))
    return seen


def places(post):
    return re.findall(r"^` *(\d+)` (.*?) ·", post.text, re.MULTILINE)


def pinged(fake):
    bodies = [
        request.body.get("data") or request.body for request in fake.requests if type(request.body) is dict
    ]
    allowed = [body.get("allowed_mentions") or {} for body in bodies]
    assert not any(each.get("parse") for each in allowed)
    return [int(user) for each in allowed for user in each.get("users", ())]
