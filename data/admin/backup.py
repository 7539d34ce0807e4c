"""Backups. On either engine a backup is one SQLite file, in the format of the database it came from."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import insert, inspect, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from data.admin import copies, files
from data.admin.claims import claimed
from data.admin.connections import alteration, is_in_use, snapshot
from data.admin.copy import Contents, Progress, Source, clear, holds_data, no_progress, reading, transfer
from data.admin.formats import ForeignDatabase, Formats, NewerDatabase, seal
from data.admin.migrate import upgrade_checked
from data.admin.since_backup import SinceBackup
from data.errors import DatabaseProblem, explained
from data.location import Location

_STOP_THE_BOT = "Stop the bot, and whatever else has it open, first."


class Restored(NamedTuple):
    contents: Contents
    kept: Path | None
    """Where the data that was replaced is now."""
    left_out: int
    """How many of the backup's players have used /forget since it was made."""


async def back_up(
    location: Location, file: Path, formats: Formats, progress: Progress = no_progress
) -> Contents:
    """Write a snapshot to a new file. The bot can run meanwhile."""
    with explained(f"Can't back up {location} to {file}", "No backup was written."):
        _require_unused_name(file)
        async with reading(location, formats) as source:
            with files.staged(file) as partial:
                async with alteration(Location.of_file(partial)) as connection:
                    contents = await transfer(source, connection, progress)
                    await connection.run_sync(seal.create)
                    checksums = [{"name": name, "checksum": str(value)} for name, value in contents.items()]
                    await connection.execute(insert(seal), checksums)
                await _require_sound(partial)
    return contents


async def restore(
    file: Path, location: Location, keep_as: Path | None, formats: Formats, progress: Progress = no_progress
) -> Restored:
    """Replace a database with a backup. What it held goes to `keep_as`; with None it is discarded."""
    with explained(f"Can't restore {file} to {location}", "Nothing was changed."):
        await _require_sound(file)
        if location.path and files.is_same_file(location.path, file):
            raise DatabaseProblem(f"{file} is the database itself. Name a backup.")
        if keep_as:
            _require_unused_name(keep_as)
        async with reading(Location.of_file(file), formats) as source, claimed(location, _STOP_THE_BOT):
            if location.path:
                return await _restore_file(source, location.path.resolve(), keep_as, progress)
            return await _restore_server(source, location, keep_as, progress)


async def _restore_file(source: Source, path: Path, keep_as: Path | None, progress: Progress) -> Restored:
    """At whatever point this is killed, the path holds the whole of the old database or of the new."""
    location, since = Location.of_file(path), SinceBackup()
    if existed := await asyncio.to_thread(path.exists):
        await _require_ours(location, source.formats)
        await _require_idle(location)
        since = await SinceBackup.read(location)
    with files.staged(path) as partial:
        async with alteration(Location.of_file(partial)) as connection:
            contents = await _fill(source, connection, progress)
            left_out = await since.apply_to(connection)
        if left_out:
            files.rewrite(partial)
        await _require_sound(partial)
        files.copy_owner(partial, path if existed else path.parent)
        # A terminal game may have begun meanwhile. The check also merges the old log into the old database.
        await _require_idle(location)
        if existed and keep_as:
            files.copy_bytes(path, keep_as)
        files.remove_logs(path)  # SQLite would apply one that is left to the new file
    return Restored(contents, keep_as if existed else None, left_out)


async def _restore_server(
    source: Source, location: Location, keep_as: Path | None, progress: Progress
) -> Restored:
    await _require_idle(location)
    since = await SinceBackup.read(location)
    async with alteration(location) as connection:
        with explained(f"Can't keep a copy of {location}", "Nothing was changed. --discard does without."):
            kept = keep_as if keep_as and await holds_data(connection, source.formats, location) else None
        if kept:
            await back_up(location, kept, source.formats, progress)
        await clear(connection, source.formats, location)
        contents = await _fill(source, connection, progress)
        if kept:
            await copies.remember_folder(connection, kept.absolute().parent)
        return Restored(contents, kept, await since.apply_to(connection))


async def _fill(source: Source, connection: AsyncConnection, progress: Progress) -> Contents:
    contents = await transfer(source, connection, progress)
    # A copy that was made some other way has no seal.
    if await source.connection.run_sync(lambda backup: inspect(backup).has_table(seal.name)):
        for name, checksum in (await source.connection.execute(select(seal))).all():
            if str(contents.get(name)) != checksum:
                raise DatabaseProblem(
                    f"Table {name} has changed since the backup was made, so nothing was restored. "
                    "Use another backup, or take this one as it is with `spiderbot copy-db`."
                )
    await connection.run_sync(upgrade_checked, source.formats)
    return contents


def _require_unused_name(file: Path) -> None:
    if file.exists():
        raise DatabaseProblem(f"{file} already exists, and was left untouched. Name a new file.")


async def _require_sound(file: Path) -> None:
    if not await asyncio.to_thread(file.is_file):
        raise DatabaseProblem(f"There is no file {file}.")
    if fault := await asyncio.to_thread(files.find_damage, file):
        raise DatabaseProblem(f"{file} is damaged, or is no backup ({fault}). Nothing was changed.")


async def _require_idle(location: Location) -> None:
    if await is_in_use(location):
        raise DatabaseProblem(f"{location} is in use. {_STOP_THE_BOT}")


async def _require_ours(location: Location, formats: Formats) -> None:
    """Refuse another program's database. A damaged or newer one may be replaced."""
    try:
        async with snapshot(location) as connection:
            await connection.run_sync(formats.identify, location)
    except NewerDatabase:
        pass
    except ForeignDatabase as error:
        raise DatabaseProblem(f"DATABASE_URL: {error}") from None
    except DBAPIError as error:
        if not files.is_damage(error):
            raise
