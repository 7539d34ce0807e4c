"""The lines of a position file, and refusals that name one."""

import unicodedata
from typing import NamedTuple

from patience.errors import Unparsable
from patience.messages import msg


class Line(NamedTuple):
    number: int
    name: str
    """What stands before its colon, in lower case; empty if nothing does."""
    content: str


def without_marks(text: str) -> str:
    """The text without the invisible marks that editors leave, and with full-width letters made plain."""
    text = unicodedata.normalize("NFKC", text)
    return "".join(c for c in text if unicodedata.category(c) != "Cf" and c != "\x1a")


def read_lines(text: str) -> list[Line]:
    """The lines that hold something, without their comments."""
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        if line := line.partition("#")[0].strip():
            name, _, content = line.partition(":") if ":" in line else ("", "", line)
            lines.append(Line(number, name.strip().lower(), content.strip()))
    return lines


def on_line(number: int, cause: str) -> Unparsable:
    return Unparsable(msg("Line {number}: {cause}", number=number, cause=cause))
