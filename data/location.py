"""Where a database is: reading DATABASE_URL."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from data.errors import DatabaseProblem

_READ_BY_SQLALCHEMY = ("host", "port", "password")
_UNKNOWN_TO_ASYNCPG = ("channel_binding", "connect_timeout", "pgbouncer", "connection_limit", "supa")


@dataclass(frozen=True)
class Location:
    """A SQLite file or a PostgreSQL database. `str` names it without its password."""

    url: URL

    @classmethod
    def parse(cls, address: str) -> Self:
        location = cls(parse_url(address))
        # After an unescaped @, the rest of the password would be taken for the host, and so be shown.
        if not location.path and re.search(r"://[^:/]*:.*@.*@", address):
            raise DatabaseProblem("Write each @ in the password of DATABASE_URL as %40.")
        return location

    @classmethod
    def of_file(cls, path: Path) -> Self:
        return cls(URL.create("sqlite+aiosqlite", database=str(path.expanduser().absolute())))

    @cached_property
    def path(self) -> Path | None:
        """The SQLite file, or None for PostgreSQL."""
        return Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None

    def __str__(self) -> str:
        server = self.url.host or "this machine"
        return str(self.path or f"PostgreSQL database {self.url.database or self.url.username} on {server}")


def parse_url(text: str) -> URL:
    """Name the async driver in a URL as a host would write it. The error never quotes the password."""
    usage = "must look like sqlite:///path/to/spiderbot.db or postgres://user:password@host/name."
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise DatabaseProblem(f"DATABASE_URL {usage}") from None
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database and url.database != ":memory:" and not url.host:
        return URL.create("sqlite+aiosqlite", database=str(Path(url.database).expanduser().absolute()))
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+asyncpg", query=_asyncpg_query(url))
    raise DatabaseProblem(f"DATABASE_URL {usage}")


def _asyncpg_query(url: URL) -> dict[str, Any]:
    """SQLAlchemy passes options on as keywords, but asyncpg takes libpq's names only inside a DSN."""
    known = {name: value for name, value in url.query.items() if name not in _UNKNOWN_TO_ASYNCPG}
    options = {"sslmode" if name == "ssl" else name: value for name, value in known.items()}
    query: dict[str, Any] = {name: options.pop(name) for name in _READ_BY_SQLALCHEMY if name in options}
    return query | {"dsn": f"postgres://?{urlencode(options, doseq=True)}"} if options else query
