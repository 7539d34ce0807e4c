"""The copies that are made unasked, before a migration or a restore. /forget has to reach them too."""

import glob
import logging
from pathlib import Path

from sqlalchemy import URL, MetaData, NullPool, create_engine, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.admin import files
from data.admin.formats import seal
from data.errors import cause_of
from data.queries import forgotten, installation
from data.schema import installation as installation_table

log = logging.getLogger(__name__)

BEFORE_RESTORE = "before-restore"
FOLDER_PREFIX = "copies in "
"""Starts the name of a row of `installation` that notes a folder with copies of a PostgreSQL database."""


def before_migration(path: Path, format_number: str) -> Path:
    return path.with_name(f"{path.name}.format-{format_number}.bak")


async def remember_folder(connection: AsyncConnection, folder: Path) -> None:
    """`folder` must be absolute, as the bot may run in another."""
    await installation.put(connection, f"{FOLDER_PREFIX}{folder}", "")


async def remembered_folders(connection: AsyncConnection) -> list[Path]:
    name = installation_table.c.name
    found = await connection.scalars(select(name).where(name.startswith(FOLDER_PREFIX)))
    return [Path(each.removeprefix(FOLDER_PREFIX)) for each in found]


def erase_player(player_id: int, database_file: Path | None, folders: list[Path]) -> None:
    """Erase a player from each copy that is beside the database's file or in one of these folders."""
    found = set()
    if database_file:
        files.remove_abandoned(database_file.resolve())
        found = set(
            database_file.parent.glob(before_migration(Path(glob.escape(database_file.name)), "*").name)
        )
        folders = [*folders, database_file.resolve().parent]
    for copy in found.union(*(folder.glob(f"{BEFORE_RESTORE}-*.db") for folder in folders)):
        try:
            if not _erase_from(copy, player_id):
                files.remove(copy)
                log.warning("deleted %s: it was damaged, so a player couldn't be erased from it", copy)
        except Exception as error:
            log.error("couldn't erase a player from %s (%s). Delete that file.", copy, cause_of(error))


def _erase_from(copy: Path, player_id: int) -> bool:
    """False if the file is damaged, so that there is no telling what remains in it."""
    if files.find_damage(copy):
        return False
    with create_engine(URL.create("sqlite", database=str(copy)), poolclass=NullPool).begin() as connection:
        tables = MetaData()
        tables.reflect(connection, resolve_fks=False)
        if erased := sum(
            connection.execute(each).rowcount for each in forgotten.erasure(tables, [player_id])
        ):
            seal.drop(connection, checkfirst=True)  # its checksums no longer hold
    if erased:
        files.rewrite(copy)
    return True
