"""The languages that have a catalogue, and which of them a locale gets."""

import gettext
from functools import cache
from pathlib import Path
from typing import Any

from patience.messages import ENGLISH, Language

CATALOGUES = Path(__file__).with_name("locales")
DOMAIN = "spiderbot"
"""A language's compiled catalogue is `CATALOGUES/pt_BR/LC_MESSAGES/spiderbot.mo`."""


class _Installed(Language):
    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the locale: a full copy would be large, and would miss the drawing process's caches."""
        return language_for, (self.locale,)


@cache
def languages() -> dict[str, Language]:
    """By locale, English first."""
    found = {ENGLISH.locale: ENGLISH}
    for path in sorted(CATALOGUES.glob(f"*/LC_MESSAGES/{DOMAIN}.mo")):
        with path.open("rb") as file:
            found[path.parts[-3]] = _Installed(path.parts[-3], gettext.GNUTranslations(file))
    return found


def language_for(locale: str | None) -> Language:
    """In Discord's spelling or the system's: `es-419` and `es_MX.UTF-8` get `es`. The rest get English."""
    name, known = (locale or "").partition(".")[0].replace("-", "_"), languages()
    return known.get(name) or known.get(name.partition("_")[0]) or ENGLISH
