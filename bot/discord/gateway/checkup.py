"""Asking Discord about a token and its application, without connecting to the gateway."""

import asyncio
from typing import NamedTuple

import aiohttp
import discord

from bot.discord.gateway.certificates import TrustingTheSystem
from bot.discord.running import REJECTED
from bot.features.daily_post.poster import INVITE_PERMISSIONS
from bot.settings import SettingsProblem

PATIENCE_SECONDS = 15


class Account(NamedTuple):
    name: str
    invite_link: str
    faults: list[str]
    """What has to change in the Developer Portal."""


async def ask_discord(token: str) -> Account:
    """Raise SettingsProblem if the token is rejected, or Discord doesn't answer."""
    try:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            TrustingTheSystem(intents=discord.Intents.none()) as client,
        ):
            await client.login(token)
            application = client.application
    except discord.LoginFailure:
        raise SettingsProblem(REJECTED) from None
    except (OSError, aiohttp.ClientError, discord.HTTPException) as error:
        cause = str(error).partition("\n")[0][:150] or "no answer"
        raise SettingsProblem(
            f"Can't ask Discord ({cause}). Check the network and discordstatus.com."
        ) from None
    assert application
    link = discord.utils.oauth_url(application.id, permissions=INVITE_PERMISSIONS)
    return Account(application.name, link, _faults(application))


def _faults(application: discord.AppInfo) -> list[str]:
    installs = application.guild_integration_config and application.user_integration_config
    endpoint = application.interactions_endpoint_url
    faults = {
        "tick both User Install and Guild Install under Installation": not installs,
        "clear the Interactions Endpoint URL under General Information": endpoint,
        "turn off Requires OAuth2 Code Grant under Bot": application.bot_require_code_grant,
    }
    return [f"In the Developer Portal, {fix}." for fix, needed in faults.items() if needed]
