"""A running bot's claim on its shards of a database, which keeps out a second bot and a restore.

A claim is a lock that the system or the server frees when its process dies, so a restart never finds
one left over. Each process first takes its own locks, and then looks for those of others.
"""

import asyncio
import logging
import math
import random
import re
import secrets
import time
from collections.abc import AsyncIterator, Collection
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple, NoReturn

from sqlalchemy import text

from data.admin import files
from data.admin.connections import CLAIM_NAME, connected
from data.errors import DatabaseProblem, cause_of
from data.location import Location

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 2.0
"""How long another's claim is waited for, as that of a process just killed takes a moment to go."""
HEARTBEAT_SECONDS = 1.0
LAPSE_SECONDS = 20
"""PostgreSQL drops a claim that has been silent this long, as after a power cut at the bot's machine."""

_MOST_SHARDS = 1 << 15
"""A lock's second key is the shard count times this, plus the shard's id."""
# The first key tells these locks from other programs', and from those of a bot in another schema.
_TAKE = text(
    "SELECT set_config('application_name', :name, true),"
    " pg_advisory_xact_lock_shared(hashtext(concat('spiderbot ', current_schema())), key)"
    " FROM unnest(CAST(:keys AS integer[])) AS key"
)
_TAKEN_BY_OTHERS = text(
    "SELECT objid FROM pg_locks JOIN pg_stat_activity USING (pid)"
    " WHERE locktype = 'advisory' AND objsubid = 2 AND datname = current_database()"
    " AND classid = CAST(hashtext(concat('spiderbot ', current_schema())) AS oid)"
    " AND application_name <> :name"
)


class Shard(NamedTuple):
    id: int
    of: int

    def overlaps(self, other: "Shard") -> bool:
        """Whether a server could belong to both. Discord assigns one by the remainder of its id."""
        return (self.id - other.id) % math.gcd(self.of, other.of) == 0


EVERY_SHARD = (Shard(0, of=1),)


@asynccontextmanager
async def claimed(
    location: Location, remedy: str, shards: Collection[Shard] = EVERY_SHARD
) -> AsyncIterator[None]:
    """Hold a claim on these shards, or raise DatabaseProblem if another process has any of them.

    If the connection is cut and another process takes the shards meanwhile, the block ends with that error.
    """
    held = asyncio.Event()
    try:
        async with asyncio.TaskGroup() as tasks:
            keeping = tasks.create_task(_keep(location, shards, held, remedy))
            await held.wait()
            yield
            keeping.cancel()
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__


async def _keep(location: Location, shards: Collection[Shard], held: asyncio.Event, remedy: str) -> None:
    name, give_up_at = f"{CLAIM_NAME} {secrets.token_hex(8)}", None
    while True:
        try:
            if location.path:
                await _hold_files(location.path.resolve(), shards, held)
            await _hold_on_server(location, shards, held, name)
        except files.Locked:
            give_up_at = give_up_at or time.monotonic() + PATIENCE_SECONDS
            if time.monotonic() >= give_up_at:
                message = f"{location} is in use by a running bot or a restore. {remedy}"
                raise DatabaseProblem(message) from None
            # Two that start together see each other and both step back. Chance lets one go first.
            await asyncio.sleep(random.uniform(0.02, 0.2))
        except Exception as error:
            if not held.is_set():
                raise
            log.debug("renewing the claim on the database (%s)", cause_of(error))
            give_up_at = None
            await asyncio.sleep(HEARTBEAT_SECONDS)


async def _hold_files(path: Path, shards: Collection[Shard], held: asyncio.Event) -> NoReturn:
    with ExitStack() as locks:
        for shard in shards:
            locks.enter_context(files.locked(Path(f"{path}.shard-{shard.id}-of-{shard.of}.lock")))
        for file in path.parent.iterdir():
            if named := re.fullmatch(rf"{re.escape(path.name)}\.shard-(\d+)-of-([1-9]\d*)\.lock", file.name):
                other = Shard(int(named[1]), int(named[2]))
                if other not in shards and any(map(other.overlaps, shards)):
                    with files.locked(file):
                        pass  # its process has died, and letting go deletes the file
        held.set()
        while True:
            await asyncio.Future()


async def _hold_on_server(
    location: Location, shards: Collection[Shard], held: asyncio.Event, name: str
) -> NoReturn:
    """Hold the locks in an open transaction, since behind a pooler a session's locks aren't ours alone."""
    keys = [shard.of * _MOST_SHARDS + shard.id for shard in shards]
    async with connected(location.url) as connection, asyncio.timeout(LAPSE_SECONDS) as silence:
        # At this level an open transaction that has written nothing doesn't hold back VACUUM.
        await connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        await connection.execute(_TAKE, {"name": name, "keys": keys})
        for key in await connection.scalars(_TAKEN_BY_OTHERS, {"name": name}):
            if any(map(Shard(key % _MOST_SHARDS, key // _MOST_SHARDS).overlaps, shards)):
                raise files.Locked
        while True:
            silence.reschedule(asyncio.get_running_loop().time() + LAPSE_SECONDS)
            await connection.exec_driver_sql(
                f"SET LOCAL idle_in_transaction_session_timeout = {LAPSE_SECONDS * 1000:d}"
            )
            held.set()
            await asyncio.sleep(HEARTBEAT_SECONDS)
