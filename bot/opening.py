"""The service as the settings describe it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.core.clock import Clock, utc_now
from bot.service import Service
from bot.settings import Settings
from bot.workers.pool import SolverPool
from data.admin.migrate import open_database


@asynccontextmanager
async def open_service(settings: Settings, clock: Clock = utc_now) -> AsyncIterator[Service]:
    async with AsyncExitStack() as stack:
        database = await open_database(settings.database_url.get_secret_value())
        stack.push_async_callback(database.close)
        pool = SolverPool(settings.solver_workers)
        stack.push_async_callback(pool.close)
        seed = settings.daily_seed.get_secret_value() if settings.daily_seed else None
        service = await Service.start(database, pool, seed, clock)
        stack.push_async_callback(service.dealer.close)
        yield service
