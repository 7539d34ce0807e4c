"""Bounds the connections to the table's port, which share the process's open files with the database."""

import asyncio
import logging

from aiohttp import web
from aiohttp.http import HttpProcessingError

MAX_CONNECTIONS = 850
"""Under the 1,024 open files that Linux gives a process by default."""
STRANGER_SECONDS = 75
"""How long a connection may last without becoming a table."""


class Door:
    """When all places are taken, the oldest connection that is no table makes way for the new one."""

    def __init__(self) -> None:
        self._strangers: dict[web.RequestHandler, asyncio.TimerHandle] = {}
        self._tables: set[web.RequestHandler] = set()
        self.log = logging.getLogger(__name__)
        self.log.addFilter(_is_our_fault)

    async def open(self, runner: web.AppRunner, host: str, port: int) -> asyncio.Server:
        loop = asyncio.get_running_loop()

        def connect() -> web.RequestHandler:
            assert runner.server
            self._make_way()
            connection = runner.server()
            self._strangers[connection] = loop.call_later(STRANGER_SECONDS, self._dismiss, connection)
            return connection

        return await loop.create_server(connect, host, port)

    def admit(self, request: web.Request) -> None:
        """This request's connection has become a table."""
        if timer := self._strangers.pop(request.protocol, None):
            timer.cancel()
            self._tables = {table for table in self._tables if table.transport} | {request.protocol}

    def _make_way(self) -> None:
        if len(self._strangers) + len(self._tables) >= MAX_CONNECTIONS:
            self._dismiss(next(iter(self._strangers)))

    def _dismiss(self, connection: web.RequestHandler) -> None:
        self._strangers.pop(connection).cancel()
        if connection.transport:
            connection.transport.abort()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a malformed request with its text, which could fill the log or hold a cookie."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
