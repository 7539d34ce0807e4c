"""Bring the catalogues in line with the source: `python -m scripts.catalogues [NEW_LOCALE]`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from babel import Locale, localedata
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.languages import CATALOGUES, DOMAIN
from patience.games import GAMES
from patience.lessons import lessons

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "data", "patience", "render")
KEYWORDS = {"msg": None, "msg_in": ((1, "c"), 2), "plural": (1, 2)}


def template() -> Catalog:
    """Every message that a player can see."""
    catalogue = Catalog()
    for package in PACKAGES:
        # Babel takes an f-string in a blank for a template, and warns of each.
        with redirect_stderr(StringIO()):
            found = list(extract_from_dir(ROOT / package, keywords=KEYWORDS, comment_tags=["Translators:"]))
        for file, line, message, comments, context in found:
            place = f"{package}/{Path(file).as_posix()}", line
            catalogue.add(message, locations=[place], auto_comments=comments, context=context)
    for lesson in lessons().values():
        about = f"From the lesson for {GAMES[lesson.games[0]].title}"
        for sentence in (lesson.rule, *(text for each in lesson.exercises for text in each.sentences)):
            if sentence:
                catalogue.add(str(sentence), locations=[("patience/lessons", 0)], auto_comments=[about])
    return catalogue


def path_of(locale: str) -> Path:
    return CATALOGUES / locale / "LC_MESSAGES" / f"{DOMAIN}.po"


def locales() -> list[str]:
    return sorted(path.parts[-3] for path in CATALOGUES.glob(f"*/LC_MESSAGES/{DOMAIN}.po"))


def read(locale: str) -> Catalog:
    if not path_of(locale).exists():
        blank = dict.fromkeys(("version", "msgid_bugs_address", "last_translator", "language_team"), "-")
        return Catalog(
            locale, project=DOMAIN, header_comment="# See docs/architecture.md.", fuzzy=False, **blank
        )
    with path_of(locale).open("rb") as file:
        return read_po(file, abort_invalid=True)


def updated(locale: str, source: Catalog) -> Catalog:
    """A reworded message keeps its old translation, marked `fuzzy` and unused until someone checks it."""
    catalogue = read(locale)
    catalogue.update(source, update_creation_date=False)
    return catalogue


def save(catalogue: Catalog) -> None:
    """Sorted, unwrapped and without line numbers, so that a diff shows only what changed."""
    path = path_of(catalogue.locale_identifier)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, sort_output=True, ignore_obsolete=True, include_lineno=False)


def untranslated(catalogue: Catalog) -> list[Message]:
    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string or "")))]


def forms(text: str | Sequence[str]) -> Sequence[str]:
    """A plural's forms, or the one form of any other message."""
    return [text] if isinstance(text, str) else text


def main(new_locales: Sequence[str]) -> None:
    for locale in new_locales:
        if not localedata.exists(locale) or str(Locale.parse(locale)) != locale:
            sys.exit(f"{locale} is no locale. Write it like it or pt_BR.")
    source = template()
    for locale in sorted({*locales(), *new_locales}):
        save(catalogue := updated(locale, source))
        print(f"{path_of(locale)}: {len(untranslated(catalogue))} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
