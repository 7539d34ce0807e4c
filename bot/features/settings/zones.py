"""A time zone as it is typed, suggested and shown."""

from functools import cache
from zoneinfo import available_timezones

import discord
from discord import app_commands

from data.days import DEFAULT_ZONE
from patience.errors import Refusal
from patience.messages import msg

AUTOMATIC = "auto"
MOST_SUGGESTIONS = 25
_COMMON = """Europe/London Europe/Berlin Europe/Paris Europe/Moscow America/New_York America/Chicago
America/Denver America/Los_Angeles America/Mexico_City America/Sao_Paulo Africa/Lagos Asia/Dubai Asia/Kolkata
Asia/Jakarta Asia/Shanghai Asia/Tokyo Australia/Sydney Pacific/Auckland"""

ZoneName = app_commands.Range[str, 1, 64]


def read_zone(text: str) -> str:
    """An IANA name in any case, or just its city."""
    typed = _folded(text)
    cities = (
        zone for folded, zone in _zones().items() if folded.endswith(f"/{typed}") and "etc/" not in folded
    )
    if zone := _zones().get(typed) or next(cities, None):
        return zone
    raise Refusal(msg("I don't know that time zone. Type a big city near you, and choose from the list."))


def hour_in(zone: str, hour: int) -> str:
    return f"{hour:02}:00 {zone}"


async def suggest_zones(_: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return _choices(typed, DEFAULT_ZONE)


async def suggest_own_zones(_: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    return _choices(typed, AUTOMATIC, DEFAULT_ZONE)


def _choices(typed: str, *first: str) -> list[app_commands.Choice[str]]:
    # In a name such as Etc/GMT+5 the sign is the opposite of what anyone expects, so none is suggested.
    places = (zone for zone in _zones().values() if "/" in zone and not zone.startswith("Etc/"))
    found = [
        zone
        for zone in dict.fromkeys([*first, *_COMMON.split(), *places])
        if _folded(typed) in zone.casefold()
    ]
    return [app_commands.Choice(name=zone, value=zone) for zone in found[:MOST_SUGGESTIONS]]


@cache
def _zones() -> dict[str, str]:
    return {zone.casefold(): zone for zone in sorted(available_timezones() - {"localtime", "Factory"})}


def _folded(text: str) -> str:
    return "_".join(text.casefold().split())
