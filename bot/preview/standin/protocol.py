"""The names and numbers of Discord's API that the stand-in needs."""

import itertools
import time
from collections.abc import Iterator
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

APP_ID, TOKEN = "100", "fake-token-not-for-logs"
WHEN = "2026-01-01T00:00:00+00:00"

EPHEMERAL, LOADING, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 15  # message flags
COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4  # interaction types
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE = 4, 5, 6, 7  # callback types
ROW, BUTTON, TEXT_DISPLAY = 1, 2, 10  # components
STRING_SELECT, USER_SELECT, ROLE_SELECT, CHANNEL_SELECT = 3, 5, 6, 8
USER_OPTION, CHANNEL_OPTION, ROLE_OPTION = 6, 7, 8
DM_CHANNELS = 1 << 40  # a user's DM with the bot has this id plus the user's
ENTRY_POINT = 4  # a command type

ADMINISTRATOR = 1 << 3
MANAGE_SERVER, MANAGE_MESSAGES = 1 << 5, 1 << 13
VIEW_CHANNEL, SEND_MESSAGES, EMBED_LINKS, ATTACH_FILES = 1 << 10, 1 << 11, 1 << 14, 1 << 15
MANAGE_ROLES = 1 << 28
USE_EXTERNAL_APPS = 1 << 50
POSTING = VIEW_CHANNEL | SEND_MESSAGES | EMBED_LINKS | ATTACH_FILES

ERRORS = {
    10003: (404, "Unknown Channel"),
    10007: (404, "Unknown Member"),
    10008: (404, "Unknown Message"),
    10011: (404, "Unknown Role"),
    10015: (404, "Unknown Webhook"),
    10062: (404, "Unknown interaction"),
    20009: (400, "Explicit content cannot be sent to the desired recipient(s)"),
    40003: (400, "You are opening direct messages too fast"),
    40005: (413, "Request entity too large"),
    40060: (400, "Interaction has already been acknowledged."),
    40094: (400, "This interaction has hit the maximum number of follow up messages"),
    50001: (403, "Missing Access"),
    50006: (400, "Cannot send an empty message"),
    50007: (403, "Cannot send messages to this user"),
    50013: (403, "Missing Permissions"),
    50027: (401, "Invalid Webhook Token"),
    50035: (400, "Invalid Form Body"),
    50240: (400, "You cannot remove this app's Entry Point command in a bulk update operation"),
    200000: (400, "Message was blocked by automatic moderation"),
    400001: (403, "Access to file uploads has been limited for this guild"),
}

_DISCORD_EPOCH = 1_420_070_400_000
_counter = itertools.count()


class ApiError(Exception):
    """A refusal, by one of Discord's error codes or by a bare HTTP status."""

    def __init__(self, code: int, detail: str = "") -> None:
        self.status, text = ERRORS.get(code, (code, f"HTTP {code}"))
        self.code = code if code in ERRORS else 0
        self.text = f"{text}: {detail}" if detail else text
        super().__init__(self.text)

    def body(self) -> Json:
        return {"code": self.code, "message": self.text}


class Impossible(Exception):
    """Something that Discord's own app wouldn't let a user do."""


def snowflake() -> str:
    return str((int(time.time() * 1000) - _DISCORD_EPOCH) << 22 | next(_counter) % (1 << 22))


def user(user_id: int | str, name: str | None = None) -> Json:
    return {
        "id": str(user_id),
        "username": f"user{user_id}",
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
    }


def member(permissions: int = 0) -> Json:
    return {"roles": [], "flags": 0, "joined_at": WHEN, "permissions": str(permissions)}


def components_in(message: Json) -> Iterator[Json]:
    """Every component of a message, however deeply it is nested."""
    for component in message.get("components") or ():
        yield component
        yield from components_in(component)
        if "accessory" in component:
            yield component["accessory"]
