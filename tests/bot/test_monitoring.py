"""/healthz and /metrics."""

import socket

import aiohttp
import psutil
import pytest
from aiohttp.test_utils import unused_port
from prometheus_client.parser import text_string_to_metric_families

from bot.monitoring import Metrics, serve_monitoring
from bot.settings import Settings, SettingsProblem
from tests.data.stores import service_on
from tests.loopback.fake_discord import FakeDiscord
from tests.support.process import ROOT, BotProcess


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status, await (response.json() if path == "/healthz" else response.text())


def listening(pid=None):
    return {tuple(c.laddr) for c in psutil.Process(pid).net_connections() if c.status == psutil.CONN_LISTEN}


@pytest.fixture
async def service(tmp_path):
    async with service_on(f"sqlite:///{tmp_path}/s.db") as service:
        yield service


async def test_nothing_listens_by_default(service):
    before = listening()
    async with serve_monitoring(Settings(), Metrics(), service, lambda: True):
        assert listening() == before


@pytest.mark.slow
async def test_a_running_bot_is_healthy_on_loopback_only_and_counts_what_it_answers(tmp_path):
    port = unused_port()
    async with FakeDiscord() as fake, BotProcess(fake, tmp_path, METRICS_PORT=port) as bot:
        await bot.logged("] ready")
        assert listening(bot.pid) == {("127.0.0.1", port)}
        for command in ("new", "undo", "deal", "deal", "board"):
            await (await fake.slash(command)).wait()
        assert await get(port, "/healthz") == (200, {"discord": True, "database": True})
        _, text = await get(port, "/metrics")
    families = {family.name: family.samples for family in text_string_to_metric_families(text)}
    counted = {sample.labels["action"]: sample for sample in families["spiderbot_interactions"]}
    assert [counted[command].value for command in ("new", "undo", "deal")] == [1, 1, 2]
    assert counted["new"].labels["outcome"] != counted["undo"].labels["outcome"]
    manual = (ROOT / "docs/hosting.md").read_text("utf-8")
    assert all(name in manual for name in families if "spiderbot" in name and not name.endswith("_created"))


async def test_the_metrics_are_served_before_anyone_has_played(service):
    port = unused_port()
    async with serve_monitoring(Settings(metrics_port=port), Metrics(), service, lambda: True):
        status, text = await get(port, "/metrics")
    assert status == 200
    assert "spiderbot_interactions" in {family.name for family in text_string_to_metric_families(text)}


async def test_health_says_which_part_is_down(service):
    port, connected = unused_port(), False
    async with serve_monitoring(Settings(metrics_port=port), Metrics(), service, lambda: connected):
        assert await get(port, "/healthz") == (503, {"discord": False, "database": True})
        connected = True
        service.database.path.unlink()
        assert await get(port, "/healthz") == (503, {"discord": True, "database": False})


async def test_a_port_that_is_taken_says_what_to_change(service):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = Settings(metrics_port=taken.getsockname()[1])
        with pytest.raises(SettingsProblem, match="METRICS_PORT"):
            async with serve_monitoring(settings, Metrics(), service, lambda: True):
                pass
