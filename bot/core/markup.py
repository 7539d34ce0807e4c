"""The marks that a sentence may hold: Discord's markdown, mentions and times. Names are escaped for it."""

import re
import unicodedata
from collections.abc import Collection
from datetime import datetime

from sqlalchemy.ext.asyncio import AsyncConnection

from data.queries import players
from patience.messages import wordless

LONGEST = 24
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"
_WRITING = re.compile(f"[{_JOINERS}\u180e\U000e0020-\U000e007f]")
"""The joiners, Mongolian's vowel separator, and the tags that spell a flag such as Scotland's."""


def mention(player: int) -> str:
    """Discord shows the player's name in its place. The client is set to ping nobody."""
    return f"<@{player}>"


def small(text: str) -> str:
    """A line in small print."""
    return wordless("-# {text}", text=text)


def code_block(table: str) -> str:
    """Inside a code block, Discord ignores markup and doesn't turn the suits into emoji."""
    return wordless("```\n{table}\n```", table=table)


def time_left(moment: datetime) -> str:
    """Discord words it for each reader, as in "in 3 hours", and keeps it up to date."""
    return f"<t:{int(moment.timestamp())}:R>"


async def shown_names(connection: AsyncConnection, player_ids: Collection[int]) -> dict[int, str]:
    """The names last seen, escaped. A mention is the last resort, as an app may show no name for one."""
    names = await players.names(connection, player_ids)
    return {player: plain(names.get(player) or "") or mention(player) for player in player_ids}


def visible(name: str) -> str:
    """Remove invisible characters that could reorder or break a line, but not those Persian or emoji need."""
    kept = "".join(c for c in name if unicodedata.category(c) not in _INVISIBLE or _WRITING.match(c))
    kept = kept.strip().strip(_JOINERS).strip()
    return kept if _WRITING.sub("", kept).strip() else ""


def plain(name: str, longest: int = LONGEST) -> str:
    """Text that can't format, link, mention or break a line."""
    name = visible(name)
    short = name if len(name) <= longest else f"{name[: longest - 1].rstrip(_JOINERS)}…"
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", short.replace("@", "＠"))
