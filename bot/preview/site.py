"""The preview's web server: the page's files, the bot's pictures, and a socket for each open page."""

import asyncio
from pathlib import Path

from aiohttp import web

from bot.preview.feed import Feed
from bot.preview.scenery import Scenery
from bot.preview.standin.local import local_only
from bot.preview.visit import Visit

PAGE = Path(__file__).with_name("page")
MAX_ORDER_BYTES = 1 << 16
# Not from `mimetypes`: Windows' registry can call a script plain text, which browsers won't run.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PICTURES = {b"\x89PNG": "image/png", b"GIF8": "image/gif", b"RIFF": "image/webp", b"\xff\xd8": "image/jpeg"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Site:
    def __init__(self, scenery: Scenery) -> None:
        self._scenery, self._feed = scenery, Feed(scenery)
        self._visits: set[Visit] = set()
        self._files = {file.name: file for file in PAGE.iterdir() if file.suffix in _TYPES}
        self.app = web.Application(middlewares=[local_only])
        self.app.router.add_get("/socket", self._socket)
        self.app.router.add_get("/files/{id}", self._upload)
        self.app.router.add_get("/{name:[^/]*}", self._page)
        self.app.on_shutdown.append(self._close_pages)

    async def _page(self, request: web.Request) -> web.Response:
        if not (file := self._files.get(request.match_info["name"] or "index.html")):
            raise web.HTTPNotFound
        body = await asyncio.to_thread(file.read_bytes)
        return web.Response(body=body, content_type=_TYPES[file.suffix], charset="utf-8", headers=_HEADERS)

    async def _upload(self, request: web.Request) -> web.Response:
        if (body := self._scenery.files.get(request.match_info["id"])) is None:
            raise web.HTTPNotFound
        await asyncio.sleep(self._scenery.delay_ms / 1000)  # a round trip of its own, after the buttons
        kinds = (kind for start, kind in _PICTURES.items() if body.startswith(start))
        headers = _HEADERS | {"Cache-Control": "private, max-age=3600, immutable"}
        return web.Response(body=body, content_type=next(kinds, "application/octet-stream"), headers=headers)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(timeout=0.5, max_msg_size=MAX_ORDER_BYTES)
        await socket.prepare(request)
        await Visit(self._scenery, self._feed, self._visits, socket).run()
        return socket

    async def _close_pages(self, _: web.Application) -> None:
        await asyncio.gather(*(visit.socket.close() for visit in self._visits))
