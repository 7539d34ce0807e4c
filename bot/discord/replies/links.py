"""Commands in a message become links, which fill the message box when they are tapped."""

import re
from collections.abc import Mapping
from typing import Protocol, cast

import discord

_CODE_OR_COMMAND = re.compile(r"```.*?```|(?<!\\)`[^`]*`|(?<![\w\\/<])/([a-z]+)\b", re.DOTALL)


class _WithCommands(Protocol):
    command_ids: Mapping[str, int]


def with_links(text: str, client: discord.Client) -> str:
    """Code stays as it is, and so does a slash in a player's name, which is escaped."""
    ids = cast(_WithCommands, client).command_ids
    return _CODE_OR_COMMAND.sub(lambda m: f"</{m[1]}:{ids[m[1]]}>" if m[1] in ids else m[0], text)
