"""What a bot makes sure of before it opens its database."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.settings import Settings
from data.admin.claims import EVERY_SHARD, Shard, claimed
from data.admin.disks import require_lasting_database
from data.admin.migrate import unusable_explained
from data.location import Location

_REMEDY = "Stop that first, or give each bot its own SHARD_IDS with the same SHARD_COUNT."


@asynccontextmanager
async def claim_database(settings: Settings) -> AsyncIterator[None]:
    """Refuse a database that won't last, or on which another bot has any of this one's shards."""
    location = Location.parse(settings.database_url.get_secret_value())
    require_lasting_database(location)
    shards = [Shard(number, of=settings.shard_count or 1) for number in settings.shard_ids or ()]
    async with AsyncExitStack() as stack:
        with unusable_explained(location):
            await stack.enter_async_context(claimed(location, _REMEDY, shards or EVERY_SHARD))
        yield
