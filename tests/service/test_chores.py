"""Chores keep up with a clock that is moved."""

import asyncio

from structlog.testing import capture_logs

from bot.core.chores import MovableClock, repeat


async def test_a_chore_gets_a_turn_in_each_hour_that_is_skipped_even_if_it_fails():
    clock, hours = MovableClock(), []

    async def chore():
        hours.append(clock.hours_ahead)
        if clock.hours_ahead == 5:
            raise OSError

    task = asyncio.create_task(repeat(clock, 3600, chore, "couldn't"))
    await asyncio.sleep(0)
    with capture_logs() as logs:
        await clock.skip(24)
    task.cancel()
    await asyncio.wait([task])
    await clock.skip(1)
    assert hours == list(range(25))
    assert [entry["event"] for entry in logs] == ["couldn't"]
