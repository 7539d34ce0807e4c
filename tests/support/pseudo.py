"""A made-up language with no Latin letter in it, so that whatever wasn't translated stands out."""

import gettext
import re
import string
from dataclasses import fields, is_dataclass

from bot.discord.locales import language_options
from patience.games import GAMES
from patience.messages import Language

_LETTERS = "абцдефгхийклмнопярстувшжыз"
_TO_CYRILLIC = str.maketrans(string.ascii_letters, _LETTERS + _LETTERS.upper())
_BLANK = r"\{[^{}]*\}"
_SAME_IN_ANY_LANGUAGE = re.compile(
    "|".join(
        (
            r"(?<!`)`[^`\n]+`",  # what a player types
            r"<[^<>\s]+>",  # mentions, times and links
            r"(?<!\w)/[a-z]+\b",  # commands
            r"\b(?:" + "|".join(GAMES) + r")\b",
            *(re.escape(option.label) for option in language_options(None, "")[1:]),  # Deutsch
        )
    )
)


class _Catalogue(gettext.NullTranslations):
    def gettext(self, message):
        pieces = re.split(f"({_BLANK})", message)
        return "".join(piece if i % 2 else piece.translate(_TO_CYRILLIC) for i, piece in enumerate(pieces))

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


class _Pseudo(Language):
    def __reduce__(self):
        return "PSEUDO"


PSEUDO = _Pseudo("ru", _Catalogue())
"""Russian lends it dates and lists."""


def english_in(text, allowed=""):
    """The words in Latin letters, apart from those in `allowed`, such as names and what was typed."""
    words = re.findall(r"[A-Za-z]{2,}", _SAME_IN_ANY_LANGUAGE.sub(" ", text))
    return sorted({word.lower() for word in words} - set(re.findall(r"[a-z]+", allowed.lower())) - {"utc"})


def words_of(reply):
    """Every text in a Reply that a player reads, wherever a later kind of part may hold it."""
    if isinstance(reply, tuple) and hasattr(reply, "_fields"):
        parts = reply._asdict()
    elif is_dataclass(reply):
        parts = {field.name: getattr(reply, field.name) for field in fields(reply)}
    else:
        parts = dict(enumerate(reply)) if isinstance(reply, list | tuple) else {}
    for name, part in parts.items():
        if name in ("text", "label", "placeholder", "description", "alt_text"):
            yield part or ""
        else:
            yield from words_of(part)
