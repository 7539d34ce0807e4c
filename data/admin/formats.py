"""A database's format is the number of its last migration."""

import re
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Column, Connection, MetaData, NullPool, Table, Text, create_engine, inspect

from data.errors import DatabaseProblem
from data.schema import installation, metadata

MIGRATIONS = Path(__file__).parents[1] / "migrations"
VERSION_TABLE = "alembic_version"

seal = Table(
    "backup_seal",
    MetaData(),
    Column("name", Text, primary_key=True),
    Column("checksum", Text, nullable=False),
)
"""Only in a backup: each table's checksum, as SQLite itself can't tell that a value has changed."""


class ForeignDatabase(DatabaseProblem):
    pass


class NewerDatabase(DatabaseProblem):
    pass


class Formats:
    def __init__(self, migrations: Path = MIGRATIONS) -> None:
        self._config = Config()
        self._config.set_main_option("script_location", str(migrations).replace("%", "%%"))
        scripts = ScriptDirectory.from_config(self._config)
        self.known = [script.revision for script in scripts.walk_revisions()][::-1]
        self.newest = self.known[-1]
        self.columns = cache(self._columns)

    def identify(self, connection: Connection, name: object) -> str | None:
        """Return the format, or None for an empty database. Refuse a newer one, or another program's."""
        tables = set(inspect(connection).get_table_names())
        heads = MigrationContext.configure(connection).get_current_heads()
        # A PostgreSQL database may be shared, as long as no table's name is taken.
        in_the_way = tables if connection.dialect.name == "sqlite" else tables & set(metadata.tables)
        if not heads and not in_the_way:
            return None
        if len(heads) != 1 or not re.fullmatch(r"\d{4}", heads[0]) or installation.name not in tables:
            raise ForeignDatabase(f"{name} belongs to another program, and was left untouched. Name another.")
        if heads[0] not in self.known:
            raise NewerDatabase(
                f"{name} is from a newer release (format {heads[0]}) and was left untouched. "
                "Upgrade spiderbot."
            )
        return heads[0]

    def upgrade(self, connection: Connection, to: str = "head") -> None:
        """Migrate inside the connection's transaction."""
        self._config.attributes["connection"] = connection
        command.upgrade(self._config, to)

    def _columns(self, number: str) -> dict[str, list[str]]:
        """A format's tables, each after those that it refers to, with their columns."""
        found = MetaData()
        with create_engine("sqlite://", poolclass=NullPool).begin() as scratch:
            self.upgrade(scratch, number)
            found.reflect(scratch)
        tables = (table for table in found.sorted_tables if table.name != VERSION_TABLE)
        return {table.name: sorted(table.c.keys()) for table in tables}
