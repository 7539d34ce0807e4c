"""What every request to Discord needs: our User-Agent, and a place under the global rate limit."""

import math
from importlib.metadata import version

import aiohttp
from aiolimiter import AsyncLimiter

REQUESTS_PER_SECOND, BURST = 40, 6
"""Discord allows a bot 50 a second over all its processes. The margin is for requests that arrive bunched."""
USER_AGENT = f"DiscordBot (https://github.com/Rapptz/discord.py, {version('discord.py')}) spiderbot"


def paced_requests(share: float) -> aiohttp.TraceConfig:
    """For a client's `http_trace`: whatever it sends with the bot's token waits its turn, retries included.

    `share` is this process's part of the shards. Answers to interactions carry no token and never wait.
    """
    burst = math.ceil(BURST * share)
    limiter = AsyncLimiter(burst, burst / (REQUESTS_PER_SECOND * share))

    async def before_request(_: object, __: object, request: aiohttp.TraceRequestStartParams) -> None:
        # discord.py leaves it off the answers to interactions, and Cloudflare may block those.
        request.headers.setdefault("User-Agent", USER_AGENT)
        if "Authorization" in request.headers:
            await limiter.acquire()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(before_request)
    return trace
