"""The page and its files, made once and kept in memory."""

import gzip
import hashlib
import json
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from bot.languages import languages
from bot.table.words import page_words
from patience.cards import card_name
from patience.games import GAMES
from patience.messages import Language
from render.art import cards, pen, vector
from render.themes import THEMES

PAGE = Path(__file__).with_name("page")
# Not from `mimetypes`: Windows' registry can call a script plain text, which browsers won't run.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".otf": "font/otf",
}


class File(NamedTuple):
    content_type: str
    plain: bytes
    gzipped: bytes


class Files:
    """They are served from a folder named for their contents, so a browser may keep them for ever."""

    def __init__(self) -> None:
        sources = {path.name: path.read_bytes() for path in sorted(PAGE.iterdir()) if path.suffix in _TYPES}
        sources |= {f"{deck}.svg": vector.deck_svg(theme).encode() for deck, theme in THEMES.items()}
        sources["font.otf"] = Path(str(pen.font(12).path)).read_bytes()
        self.version = hashlib.sha256(b"".join(sources.values())).hexdigest()[:12]
        template = Template(sources.pop("index.html").decode())
        self.by_name = {name: _file(name, content) for name, content in sources.items()}
        self.greetings = {locale: self._greeting(language) for locale, language in languages().items()}
        self.pages = {locale: self._page(template, greeting) for locale, greeting in self.greetings.items()}

    def _greeting(self, language: Language) -> dict[str, Any]:
        return {
            "version": self.version,
            "language": language.locale.replace("_", "-"),
            "words": page_words(language),
            "games": [(key, language.say(game.title)) for key, game in GAMES.items()],
            "sizes": {"width": cards.WIDTH, "height": cards.HEIGHT, "step": cards.FULL_STEP},
            "decks": {deck: vector.colours(theme) for deck, theme in THEMES.items()},
            "cardNames": [card_name(card) for card in range(52)],
        }

    def _page(self, template: Template, greeting: dict[str, Any]) -> File:
        folder = f"files/{self.version}"
        # Otherwise each level of imports would cost another round trip.
        scripts = (name for name in self.by_name if name.endswith(".js"))
        preloads = "".join(f'<link rel="modulepreload" href="{folder}/{name}">' for name in scripts)
        data = json.dumps(greeting, ensure_ascii=False).replace("<", "\\u003c")
        return _file(
            "index.html", template.substitute(files=folder, preloads=preloads, greeting=data).encode()
        )


def _file(name: str, content: bytes) -> File:
    return File(_TYPES[Path(name).suffix], content, gzip.compress(content, mtime=0))
