"""/healthz and /metrics, served only when METRICS_PORT is set."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from bot.service import Service
from bot.settings import Settings, SettingsProblem
from data.queries import installation

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        labels = ("action", "outcome")
        self._answered = Counter("spiderbot_interactions", "Commands and taps", labels, registry=registry)
        self._seconds = Histogram(
            "spiderbot_interaction_seconds", "From receipt to answer", registry=registry
        )

    def observe(self, action: str, outcome: str, seconds: float) -> None:
        self._answered.labels(action, outcome).inc()
        self._seconds.observe(seconds)

    def watch(self, under_way: Callable[[], float], solver_queue: Callable[[], float]) -> None:
        Gauge("spiderbot_under_way", "Interactions being answered", registry=self.registry).set_function(
            under_way
        )
        Gauge("spiderbot_solver_queue", "Searches waiting", registry=self.registry).set_function(solver_queue)


@asynccontextmanager
async def serve_monitoring(
    settings: Settings, metrics: Metrics, service: Service, connected: Callable[[], bool]
) -> AsyncIterator[None]:
    if settings.metrics_port is None:
        yield
        return
    from aiohttp import web  # imported late, as it takes 2 MB and most hosts serve no metrics

    async def health(_: web.Request) -> web.Response:
        checks = {"discord": connected(), "database": await _database_answers(service)}
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def figures(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": _TEXT_FORMAT})

    application = web.Application()
    application.add_routes([web.get("/healthz", health), web.get("/metrics", figures)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.metrics_host, settings.metrics_port).start()
        except (OSError, UnicodeError) as error:
            raise SettingsProblem(
                f"Can't serve metrics ({error}). Change METRICS_PORT or METRICS_HOST."
            ) from None
        yield
    finally:
        await runner.cleanup()


async def _database_answers(service: Service) -> bool:
    try:
        async with asyncio.timeout(2), service.database.read() as connection:
            await installation.get(connection, "health")
    except Exception:
        return False
    return True
