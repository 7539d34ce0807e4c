"""SQLite files: private to their owner, and either whole or absent."""

import contextlib
import glob
import os
import secrets
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from data.admin.connections import is_busy, reading_uri
from data.database import WAIT_SECONDS
from data.errors import DatabaseProblem

_LOGS = ("-wal", "-shm", "-journal")
_PARTIAL = ".spiderbot.partial"
_RANDOM = "[a-z0-9_]" * 8


def create_private(path: Path) -> None:
    """Create an empty file that only its owner can read. SQLite gives its logs the same permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Only a new file is opened: closing an old one would drop the locks that SQLite holds on it.
    with contextlib.suppress(FileExistsError):
        path.resolve().touch(0o600, exist_ok=False)


class Locked(Exception):
    """A living process holds the lock."""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock file, or raise Locked. The system lets go of it when this process dies."""
    create_private(path)
    try:
        before = path.stat()
    except FileNotFoundError:
        raise Locked from None
    # SQLite's own lock works on every system.
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise (Locked() if is_busy(error) else error) from None
        if not path.exists() or not os.path.samestat(before, path.stat()):
            raise Locked  # its last holder deleted it meanwhile, and another may hold the new one
        try:
            copy_owner(path, path.parent)
            yield
        finally:
            if sys.platform == "win32":  # where an open file can't be deleted
                connection.close()
            with contextlib.suppress(OSError):
                path.unlink()


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A private file to fill. It takes the target's name, in one step, only if the block succeeds."""
    target.parent.stat()  # a missing folder is a mistake to report, and `locked` would create it
    remove_abandoned(target)
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}{_PARTIAL}")
    with locked(Path(f"{partial}.lock")):
        try:
            create_private(partial)
            yield partial
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.replace(target)
            _sync_folder(target.parent)
        finally:
            remove(partial)


def partials_of(path: Path) -> list[Path]:
    """The files that are being filled to take this name, or were when their process was killed."""
    return list(path.parent.glob(f"{glob.escape(path.name)}.{_RANDOM}*.partial"))


def remove_abandoned(path: Path) -> None:
    """Delete the staged files beside `path` whose process was killed."""
    folder, name = path.parent, glob.escape(path.name)
    # Other programs have .partial files too. Ours are marked, or else bear the database's name.
    patterns = (f"*{_PARTIAL}", f"{name}.{_RANDOM}.partial", f"{name}.format-*.bak.{_RANDOM}.partial")
    partials = {found for pattern in patterns for found in folder.glob(pattern)}
    for partial in partials | {lock.with_suffix("") for lock in folder.glob(f"*{_PARTIAL}.lock")}:
        with contextlib.suppress(Locked, OSError, sqlite3.Error), locked(Path(f"{partial}.lock")):
            remove(partial)


def remove(path: Path) -> None:
    """Delete a database with its logs."""
    remove_logs(path)
    path.unlink(missing_ok=True)


def remove_logs(path: Path) -> None:
    for suffix in _LOGS:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def copy_bytes(path: Path, target: Path) -> None:
    """Copy a database that nothing has open, with its logs. It may be damaged, or in any format."""
    for suffix in (*_LOGS, ""):
        if (file := Path(f"{path}{suffix}")).exists():
            with staged(Path(f"{target}{suffix}")) as partial:
                shutil.copyfile(file, partial)
                copy_owner(partial, path)


def rewrite(path: Path) -> None:
    """Build the file afresh. Even with secure_delete, a page's free space keeps rows that moved out of it."""
    with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as connection:
        connection.execute("VACUUM")


def empty_log(path: Path, wait_seconds: float) -> bool:
    """Move the -wal file's pages into the database, and cut it to nothing. False if a reader needs them."""
    with closing(sqlite3.connect(path, timeout=wait_seconds, isolation_level=None)) as connection:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def copy_owner(path: Path, model: Path) -> None:
    """When root makes a file for the bot's user, give it the same owner as `model`."""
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
        if fault := find_damage(partial):
            raise DatabaseProblem(f"{source} is damaged ({fault}). Run `spiderbot restore` on a backup.")
        rewrite(partial)
        copy_owner(partial, source)


def find_damage(path: Path) -> str | None:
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
    """Whether either engine's error says that its files are corrupt."""
    original = getattr(error, "orig", error)
    on_sqlite = getattr(original, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    )
    return on_sqlite or getattr(original, "sqlstate", None) in ("XX001", "XX002")


def use_wal(path: Path) -> None:
    """Put the file in WAL mode. SQLite doesn't wait for the lock that this needs, so it is tried again."""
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
