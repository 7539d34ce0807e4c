"""SQLite files: private to their owner, and either whole or absent."""

import contextlib
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from data.admin.direct import is_busy, reading_uri
from data.database import WAIT_SECONDS
from data.errors import DatabaseProblem

_COMPANIONS = ("-wal", "-shm", "-journal")


def create_private(path: Path) -> None:
    """An empty file is an empty database. SQLite gives its logs the same permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Only a new file is opened: closing an old one would drop the locks that SQLite holds on it.
    with contextlib.suppress(FileExistsError):
        path.resolve().touch(0o600, exist_ok=False)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A private file to fill. It takes the target's name only if the block succeeds."""
    handle, name = tempfile.mkstemp(prefix=f"{target.name}.", suffix=".partial", dir=target.parent)
    os.close(handle)
    try:
        yield Path(name)
        Path(name).replace(target)
        _sync_folder(target.parent)
    finally:
        for suffix in ("", *_COMPANIONS):
            Path(name + suffix).unlink(missing_ok=True)


def set_aside(path: Path, kept: Path | None) -> None:
    """Rename a database, or delete it. Its log goes too, or SQLite would apply that to the next file here."""
    for suffix in ("", *_COMPANIONS):
        if (file := Path(f"{path}{suffix}")).exists():
            if kept:
                file.rename(f"{kept}{suffix}")
            else:
                file.unlink()


def same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def give_like(path: Path, model: Path) -> None:
    """What root makes for the bot's user has to belong to that user."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = model.stat()
        os.chown(path, owner.st_uid, owner.st_gid)


def clone(source: Path, target: Path) -> None:
    """Copy a database page by page, whatever its format, and check the copy."""
    with staged(target) as partial:
        with (
            closing(sqlite3.connect(source, timeout=WAIT_SECONDS)) as original,
            closing(sqlite3.connect(partial)) as copy,
        ):
            original.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        if fault := damage(partial):
            raise DatabaseProblem(f"{source} is damaged ({fault}). Run `spiderbot restore` on a backup.")


def damage(path: Path) -> str | None:
    """The first fault that SQLite finds in a file, if any."""
    try:
        with closing(sqlite3.connect(reading_uri(path), uri=True, timeout=WAIT_SECONDS)) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return str(error)
    return None if verdict == "ok" else str(verdict).splitlines()[-1]


def is_damage(error: BaseException) -> bool:
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def use_wal(path: Path) -> None:
    """The mode is kept in the file. SQLite doesn't wait for the lock that the change needs, so this does."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as connection:
                (mode,) = connection.execute("PRAGMA journal_mode = WAL").fetchone()
            break
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    if mode != "wal":
        raise DatabaseProblem(f"{path} can't use WAL mode. Set DATABASE_URL to a file on a local disk.")


def _sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut, where the system can."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
