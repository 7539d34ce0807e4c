"""The messages as the page gets them: who may see each, and the versions that may still be on a screen."""

import io
import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from PIL import Image

from bot.preview.scenery import HISTORY, Scenery
from bot.preview.standin.messages import Recent
from bot.preview.standin.protocol import DM_CHANNELS, EPHEMERAL, LOADING, Impossible, Json

VERSIONS = 30
"""A tap is sent for the version that was on the screen, which on a shared board can be edits behind."""


@dataclass
class _Entry:
    sent: str
    versions: deque[tuple[int, Json]] = field(default_factory=deque)
    shown: Json = field(default_factory=dict)
    dismissed: bool = False


def may_see(player: int, message: Json) -> bool:
    if message["flags"] & EPHEMERAL:
        return bool(message["interaction_metadata"]["user"]["id"] == str(player))
    return "guild_id" in message or int(message["channel_id"]) == DM_CHANNELS + player


class Feed:
    def __init__(self, scenery: Scenery) -> None:
        self.listeners: set[Callable[[Json, Json], None]] = set()  # called with a message and its event
        self._scenery, self._numbers = scenery, itertools.count()
        self._entries: Recent[_Entry] = Recent(HISTORY)
        scenery.store.on_change = self._changed

    def seen_by(self, player: int) -> list[Json]:
        entries = self._entries.values()
        return [entry.shown for entry in entries if not entry.dismissed and may_see(player, entry.shown)]

    def version(self, player: int, message_id: str, number: int) -> Json:
        entry = self._entry(player, message_id)
        return dict(entry.versions).get(number, entry.versions[-1][1])

    def dismiss(self, player: int, message_id: str) -> None:
        """As on Discord, the bot isn't told, and can go on editing the message."""
        entry = self._entry(player, message_id)
        if entry.shown["flags"] & EPHEMERAL:
            entry.dismissed = True
            self._tell(entry.shown, {"op": "deleted", "id": message_id})

    def _entry(self, player: int, message_id: str) -> _Entry:
        entry = self._entries.get(message_id)
        if not entry or not may_see(player, entry.shown):
            raise Impossible("that message is gone")
        return entry

    def _changed(self, message: Json) -> None:
        key = message["id"]
        if key not in self._scenery.messages:
            self._entries.pop(key, None)
            self._tell(message, {"op": "deleted", "id": key})
            return
        entry = self._entries[key] = self._entries.get(key) or _Entry(self._scenery.clock().isoformat())
        edited = bool(entry.versions) and not entry.shown["flags"] & LOADING
        entry.versions.append((number := next(self._numbers), dict(message)))
        if len(entry.versions) > VERSIONS:
            self._drop_oldest(entry)
        entry.shown = message | {"timestamp": entry.sent, "version": number, "edited": edited}
        entry.shown["attachments"] = [self._described(item) for item in message["attachments"]]
        if not entry.dismissed:
            self._tell(message, {"op": "message", "message": entry.shown})

    def _drop_oldest(self, entry: _Entry) -> None:
        """Or one long game would push every other message's picture out of the store."""
        _, oldest = entry.versions.popleft()
        for item in oldest["attachments"]:
            if item not in entry.versions[0][1]["attachments"]:
                self._scenery.files.pop(item["id"], None)

    def _described(self, attachment: Json) -> Json:
        """Discord measures pictures, so that the channel doesn't jump as they load."""
        described = attachment | {"url": f"/files/{attachment['id']}"}
        try:
            with Image.open(io.BytesIO(self._scenery.files[attachment["id"]])) as picture:
                return described | {"width": picture.width, "height": picture.height}
        except (OSError, KeyError):
            return described

    def _tell(self, message: Json, event: Json) -> None:
        for listener in self.listeners:
            listener(message, event)
