"""All the tables that are open in this process, and the watch that keeps them up to date."""

import asyncio
from collections import Counter

import structlog
from aiohttp import WSCloseCode, web

from bot.core.limits import Limits
from bot.service import Service
from bot.table.files import Files
from bot.table.seat import Seat
from data.queries.table_sessions import TableSession

log = structlog.get_logger(__name__)

MAX_TABLES = 700
MAX_FOR_A_PLAYER = 8
WATCH_SECONDS = 0.7


class Room:
    def __init__(self, service: Service, limits: Limits, files: Files) -> None:
        self._service, self._limits, self._files = service, limits, files
        self.seats: set[Seat] = set()
        self._taken: Counter[int] = Counter()

    def has_space_for(self, player: int) -> bool:
        return len(self.seats) < MAX_TABLES and self._taken[player] < MAX_FOR_A_PLAYER

    async def seat(self, socket: web.WebSocketResponse, session: TableSession) -> None:
        """Serve a table until its socket closes."""
        seat = Seat(self._service, self._limits, self._files, socket, session)
        self.seats.add(seat)
        self._taken[session.player_id] += 1
        try:
            await seat.run()
        finally:
            self.seats.remove(seat)
            self._taken -= Counter([session.player_id])

    async def watch(self) -> None:
        """One query for all tables finds what chat, another player or another process has changed."""
        has_failed = False
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if not (seats := list(self.seats)):
                continue
            try:
                found = await self._service.table_sessions.find({seat.session.secret_hash for seat in seats})
            except Exception:
                if not has_failed:
                    log.exception("couldn't look for changes to the live tables")
                has_failed = True
                continue
            has_failed = False
            for seat in seats:
                seat.notice(found.get(seat.session.secret_hash))

    def close(self) -> None:
        """Each page then reconnects by itself."""
        for seat in self.seats:
            seat.stop(WSCloseCode.SERVICE_RESTART)
