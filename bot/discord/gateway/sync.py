"""Telling Discord of the slash commands."""

import hashlib
import json
from typing import Any

import discord
import structlog
from discord import app_commands

from bot.discord.gateway.internals import fetch_commands, overwrite_commands
from data.database import Database
from data.queries import installation

log = structlog.get_logger(__name__)

ENTRY_POINT = 4
"""The type of the command that Discord adds to an app with Activities. A sync without it is refused."""


async def sync_commands(tree: app_commands.CommandTree[Any], database: Database) -> dict[str, int]:
    """Return each command's id. Discord limits syncs, so there is one only when the commands have changed."""
    ours = [await _described(command, tree) for command in tree.get_commands()]
    name = f"commands/{tree.client.application_id}"
    digest = hashlib.sha256(json.dumps(ours, sort_keys=True).encode()).hexdigest()
    async with database.read() as connection:
        unchanged = await installation.get(connection, name) == digest
    known: list[dict[str, Any]] = []
    try:
        known = await fetch_commands(tree.client)
        entry_points = [command for command in known if command.get("type") == ENTRY_POINT]
        if unchanged and _names(known) == _names(ours + entry_points):
            return _ids(known)
        known = await overwrite_commands(tree.client, ours + entry_points)
    except discord.HTTPException as error:
        log.error("couldn't sync the commands; the next start tries again", error=str(error))
        return _ids(known)
    async with database.write() as connection:
        await installation.put(connection, name, digest)
    log.info("commands synced", count=len(ours))
    return _ids(known)


async def _described(
    command: app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu,
    tree: app_commands.CommandTree[Any],
) -> dict[str, Any]:
    if tree.translator:
        return await command.get_translated_payload(tree, tree.translator)
    return command.to_dict(tree)


def _names(commands: list[dict[str, Any]]) -> set[str]:
    return {command["name"] for command in commands}


def _ids(commands: list[dict[str, Any]]) -> dict[str, int]:
    return {command["name"]: int(command["id"]) for command in commands}
