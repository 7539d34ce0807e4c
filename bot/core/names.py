"""Players in rankings. A mention that doesn't ping shows no name to an app that hasn't cached its user."""

import re
import unicodedata
from collections.abc import Collection

from bot.discord.replies.reply import mention
from bot.service import Service

LONGEST = 24
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"
_WRITING = re.compile(f"[{_JOINERS}\u180e\U000e0020-\U000e007f]")
"""The joiners, Mongolian's vowel separator, and the tags that spell a flag such as Scotland's."""


async def shown_names(service: Service, players: Collection[int]) -> dict[int, str]:
    """The name last seen, or else a mention."""
    names = await service.preferences.names(players)
    return {player: plain(names.get(player) or "") or mention(player) for player in players}


def visible(name: str) -> str:
    """Without what could reorder or break a line. Joiners stay where they join, as in Persian or in emoji."""
    kept = "".join(c for c in name if unicodedata.category(c) not in _INVISIBLE or _WRITING.match(c))
    kept = kept.strip().strip(_JOINERS).strip()
    return kept if _WRITING.sub("", kept).strip() else ""


def plain(name: str) -> str:
    """Text that can't format, link, mention or break a line."""
    name = visible(name)
    short = name if len(name) <= LONGEST else f"{name[: LONGEST - 1].rstrip(_JOINERS)}…"
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", short.replace("@", "＠"))
