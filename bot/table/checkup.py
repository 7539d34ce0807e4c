"""What `spiderbot doctor` finds of the live table."""

import socket

import aiohttp

from bot.settings import Settings, SettingsProblem
from bot.table.seat import Closing

SECONDS = 5


async def examine_table(settings: Settings) -> tuple[bool, str]:
    """Whether a player could play there now, and a line that says so. Raises SettingsProblem for a fault."""
    assert settings.table_url
    url, host, port = settings.table_url, settings.table_host, settings.table_port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        local = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        if await _fault(f"http://{local}:{port}/", url):
            cause = error.strerror or str(error)
            problem = f"Can't serve it on {host}, port {port} ({cause}). Change TABLE_PORT or TABLE_HOST."
            raise SettingsProblem(problem) from None
    else:
        return (
            False,
            f"Port {port} is free, so the bot isn't running here. Once it is, run this again to try {url}",
        )
    if fault := await _fault(url, url):
        raise SettingsProblem(
            f"It is served on port {port}, but {url} doesn't lead there ({fault}). "
            "Check that the proxy passes on WebSockets, as docs/table.md shows."
        )
    return True, f"{url} leads to it, and its socket opens."


async def _fault(address: str, url: str) -> str:
    """Open a socket as a page at `url` would, and say what went wrong, if anything did."""
    origin = "/".join(url.split("/")[:3])
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(SECONDS)) as http,
            http.ws_connect(f"{address}socket", headers={"Origin": origin}) as line,
        ):
            await line.receive(SECONDS)
            return "" if line.close_code == Closing.SIGNED_OUT else "something else answers"
    except aiohttp.WSServerHandshakeError as error:
        return f"status {error.status}"
    except (aiohttp.ClientError, OSError) as error:
        return str(error) or "no answer"
