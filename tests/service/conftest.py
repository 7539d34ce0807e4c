import pytest

from tests.support.clock import Clock
from tests.support.migrated import sqlite_url
from tests.support.service import running_service


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(params=["sqlite", "postgres"])
async def service(request, tmp_path, clock):
    await sqlite_url(tmp_path / "s.db")
    async with running_service(request.param, tmp_path, clock) as service:
        yield service


@pytest.fixture
async def solving(tmp_path, clock):
    """The service with a real solver worker."""
    await sqlite_url(tmp_path / "s.db")
    async with running_service("sqlite", tmp_path, clock, workers=1, daily_seed="a fixed seed") as service:
        yield service
