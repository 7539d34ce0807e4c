"""HTTP for the stand-in: reading the bot's requests, recording them, and answering."""

from __future__ import annotations

import json
import re
import time
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from aiohttp import web

from bot.preview.standin.interactions import Interaction
from bot.preview.standin.local import local_only
from bot.preview.standin.protocol import TOKEN, ApiError
from bot.preview.standin.rest import ROUTES

if TYPE_CHECKING:
    from bot.preview.standin.world import StandIn

STANDIN_FAILED = -1


@dataclass(eq=False)
class Request:
    route: str
    method: str
    path: str
    params: dict[str, str]
    interaction: Interaction | None
    user_agent: str
    body: Any = None
    uploads: dict[str, bytes] = field(default_factory=dict, repr=False)  # {n: bytes} for each files[n]
    status: int | None = None
    refusal: str | None = None
    at: float = field(default_factory=time.monotonic)


async def start(standin: StandIn) -> web.AppRunner:
    app = web.Application(client_max_size=100 << 20, middlewares=[local_only])
    app.router.add_get("/gateway", standin.gateway.serve)
    for route, (method, path, _) in ROUTES.items():
        app.router.add_route(method, "/api/v10" + path, partial(_serve, standin, route))
    app.router.add_route("*", "/{anything:.*}", partial(_serve, standin, "unknown"))
    runner = web.AppRunner(app, shutdown_timeout=0.5, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
    return runner


async def _serve(standin: StandIn, route: str, http: web.Request) -> web.Response:
    try:
        raw = await http.read()
    except (ConnectionError, web.RequestPayloadError):  # the bot died half way through
        return web.Response(status=400)
    interaction = standin.interactions.get(http.match_info.get("token", ""))
    agent = http.headers.get("User-Agent", "")
    request = Request(route, http.method, http.path, dict(http.match_info), interaction, agent)
    standin.requests.append(request)
    try:
        request.body, request.uploads = _parse(http.headers.get("Content-Type", ""), raw)
        if "token" not in request.params and http.headers.get("Authorization") != f"Bot {TOKEN}":
            raise ApiError(401, "Unauthorized")
        if route not in ROUTES:
            raise ApiError(404, "the stand-in has no such route")
        answer = await standin.answer(request)
        unasked = route == "callback" and http.query.get("with_response") not in ("1", "true")
        response = _json(None if unasked else answer)
    except ApiError as error:
        request.refusal = error.text
        standin.refused(request, error)
        response = _json(error.body(), error.status)
    except ConnectionAbortedError:
        if http.transport:
            http.transport.abort()
        return web.Response()
    except Exception as error:  # not a 500, which discord.py would retry for 25 s
        request.refusal = f"bug in the stand-in: {error!r}"
        standin.errors.append((http.method, http.path, STANDIN_FAILED))
        response = _json({"code": STANDIN_FAILED, "message": request.refusal}, 400)
    request.status = response.status
    return response


def _json(body: object, status: int = 200) -> web.Response:
    if body is None:
        return web.Response(status=204)
    # discord.py parses JSON only if Content-Type has no charset, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def _parse(content_type: str, raw: bytes) -> tuple[Any, dict[str, bytes]]:
    """Split by hand: aiohttp's streaming reader is slow enough to hold back a load test."""
    if not content_type.startswith("multipart/form-data"):
        return json.loads(raw) if raw else None, {}
    boundary = content_type.partition("boundary=")[2].strip('"').encode()
    parts = {}
    for part in raw.split(b"--" + boundary)[1:-1]:
        head, _, content = part.partition(b"\r\n\r\n")
        parts[re.findall(rb' name="(.*?)"', head)[0].decode()] = content[:-2]
    body = json.loads(parts.pop("payload_json"))
    return body, {name.removeprefix("files[")[:-1]: content for name, content in parts.items()}
