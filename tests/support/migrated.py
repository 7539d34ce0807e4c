"""Empty SQLite databases in the newest format. Migrating takes longer than most tests, so one is copied."""

from pathlib import Path
from tempfile import TemporaryDirectory

from data.admin.migrate import open_database
from data.database import Database

_empty = bytearray()


async def sqlite_url(path):
    """The URL of the database at `path`, which is made if it isn't there."""
    if not _empty:
        with TemporaryDirectory() as folder:
            first = Path(folder, "first.db")
            await (await open_database(f"sqlite:///{first}")).close()
            _empty[:] = first.read_bytes()
    if not path.exists():
        path.touch(0o600)
        path.write_bytes(_empty)
    return f"sqlite:///{path}"


async def open_sqlite(path):
    """A fresh copy needs none of the checks that a file already there gets."""
    was_there, url = path.exists(), await sqlite_url(path)
    return await open_database(url) if was_there else Database(url)
