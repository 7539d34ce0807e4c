"""A reply as plain data. Its text is translated only when it is handed to discord.py."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import discord

from bot.core.controls import Button, Colour, Menu
from bot.core.taps import Tap
from bot.discord.replies.links import with_links
from patience.messages import Language

MAX_CONTENT, MAX_EMBED = 2000, 4096
MAX_ALT_TEXT = 1024
ROW_WIDTH = MAX_ROWS = 5
_STYLES = {
    Colour.GREY: discord.ButtonStyle.secondary,
    Colour.GREEN: discord.ButtonStyle.success,
    Colour.BLUE: discord.ButtonStyle.primary,
    Colour.RED: discord.ButtonStyle.danger,
}


class ChannelMenu(NamedTuple):
    placeholder: str
    tap: Tap
    kinds: Sequence[discord.ChannelType]
    chosen: Sequence[int]
    most: int = 1


class RoleMenu(NamedTuple):
    placeholder: str
    tap: Tap
    chosen: Sequence[int]


class Link(NamedTuple):
    label: str
    url: str


Control: TypeAlias = Button | Link | Menu | ChannelMenu | RoleMenu
Row: TypeAlias = Sequence[Control]


class Picture(NamedTuple):
    content: bytes
    name: str
    alt_text: str


@dataclass(frozen=True)
class Reply:
    text: str
    rows: Sequence[Row] = ()
    picture: Picture | None = None
    private: bool = True
    keeps_picture: bool = False
    """An edit leaves the message's picture as it is."""
    shared: bool = False
    """Meant for the whole channel, so it is said in the server's language and not the player's."""
    pings: discord.AllowedMentions | None = None
    """Nobody is pinged unless this names them, and never by an edit."""

    def for_sending(self, client: discord.Client, language: Language) -> dict[str, Any]:
        fields = _text_fields(with_links(language.say(self.text), client))
        if self.pings:
            fields["allowed_mentions"] = self.pings
        if self.rows:
            fields["view"] = _view(self.rows, language)
        if self.picture:
            content, name, alt_text = self.picture
            description = language.say(alt_text)[:MAX_ALT_TEXT]
            fields["file"] = discord.File(io.BytesIO(content), name, description=description)
        return fields

    def for_editing(
        self, client: discord.Client, language: Language, attachments: Sequence[discord.Attachment] = ()
    ) -> dict[str, Any]:
        """An edit must list every attachment that is to stay. `attachments` are those of the message."""
        fields: dict[str, Any] = {"content": None, "embed": None, "view": None} | self.for_sending(
            client, language
        )
        fields.pop("allowed_mentions", None)
        kept = list(attachments) if self.keeps_picture else []
        fields["attachments"] = [fields.pop("file")] if self.picture else kept
        return fields


def in_rows(buttons: Sequence[Button]) -> list[list[Button]]:
    """As few rows as hold them, evenly filled."""
    return spread(buttons, math.ceil(len(buttons) / ROW_WIDTH))


def spread(buttons: Sequence[Button], rows: int) -> list[list[Button]]:
    ends = [math.ceil(len(buttons) * (row + 1) / rows) for row in range(rows)]
    return [list(buttons[start:end]) for start, end in pairwise([0, *ends])]


def _text_fields(text: str) -> dict[str, Any]:
    """Put text in the content, or in an embed if too long, or split over both. Any excess is cut."""
    if len(text) <= MAX_CONTENT:
        return {"content": text}
    if len(text) <= MAX_EMBED:
        return {"embed": discord.Embed(description=text)}
    head = text[:MAX_CONTENT].rpartition("\n")[0]
    rest = text[len(head) :].lstrip("\n")
    rest = rest if len(rest) <= MAX_EMBED else f"{rest[: MAX_EMBED - 1]}…"
    return {"content": head, "embed": discord.Embed(description=rest)}


def _view(rows: Sequence[Row], language: Language) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for part in row:
            item = (
                _button(part, language.say) if isinstance(part, Button | Link) else _menu(part, language.say)
            )
            item.row = number
            view.add_item(item)
    # discord.py keeps no stopped view in memory. Taps are routed by their ids, in `client.on_interaction`.
    view.stop()
    return view


def _button(button: Button | Link, say: Callable[[str], str]) -> discord.ui.Item[Any]:
    if isinstance(button, Link):
        return discord.ui.Button(label=say(button.label), url=button.url)
    label, tap, colour, enabled = button
    return discord.ui.Button(
        label=say(label), custom_id=str(tap), style=_STYLES[colour], disabled=not enabled
    )


def _menu(part: Menu | ChannelMenu | RoleMenu, say: Callable[[str], str]) -> discord.ui.Item[Any]:
    shared: dict[str, Any] = {"custom_id": str(part.tap), "placeholder": say(part.placeholder)}
    if isinstance(part, RoleMenu):
        return discord.ui.RoleSelect(default_values=[discord.Object(role) for role in part.chosen], **shared)
    shared["max_values"] = part.most
    if isinstance(part, ChannelMenu):
        chosen = [discord.Object(channel) for channel in part.chosen]
        return discord.ui.ChannelSelect(channel_types=list(part.kinds), default_values=chosen, **shared)
    options = [
        discord.SelectOption(
            label=say(label), value=value, default=chosen, description=description and say(description)
        )
        for label, value, chosen, description in part.options
    ]
    return discord.ui.Select(options=options, **shared)
