import pytest

from tests.support.clock import Clock
from tests.support.migrated import sqlite_url
from tests.support.service import running_service
from tests.table.rig import serving


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def service(request, tmp_path, clock):
    await sqlite_url(tmp_path / "s.db")
    async with running_service(getattr(request, "param", "sqlite"), tmp_path, clock) as service:
        yield service


@pytest.fixture
async def rig(service, monkeypatch):
    monkeypatch.setattr("bot.table.room.WATCH_SECONDS", 0.02)
    async with serving(service) as rig:
        yield rig
