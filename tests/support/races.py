"""Known cards for a race, and its post as the bot keeps it."""

from data.queries import deals
from data.records import Deal
from patience.text.positions import read_position
from tests.support.player import Seen
from tests.support.service import ONE_FROM_WINNING


async def stock(service, text=ONE_FROM_WINNING):
    game, state = read_position(text)
    async with service.database.write() as connection:
        await deals.add_to_stock(connection, game, Deal(state, 1))


async def now_shown(bot, post):
    """After the bot's next pass over the races."""
    await bot.client.race_posts.catch_up()
    return Seen(dict(bot.fake.messages[post.id]))
