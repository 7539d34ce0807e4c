"""The boards of Freecell Solver and PySolFC, turned into the lines of our own position files."""

import re
from collections import Counter
from collections.abc import Iterator

from patience.cards import SUIT_LETTERS, card_name, make_card, parse_card, parse_rank, rank
from patience.errors import Unparsable
from patience.messages import msg, plural
from patience.phrases.piles import first_cards
from patience.places import Kind
from patience.rules import Game
from patience.state import View
from patience.text.lines import Line, on_line

FOUNDATIONS = "foundations"
_SYNONYMS = {"founds": FOUNDATIONS, "foundation": FOUNDATIONS, "fc": "freecells", "talon": "stock"}
_UNREAD_FORMATS = {
    r'\s*(\{\s*["}]|\[\s*["{\[])': "JSON",
    r"\s*<(\?xml|!DOCTYPE|[a-z]{4})": "XML",
    r"\s*([01][0-9][1-4]\s*){52}$": "Klondike-Solver",
}
"""How a file in each format begins."""


def refuse_known_formats(text: str) -> None:
    """Name a format that isn't read, where reading it line by line would blame a card or a column."""
    for start, name in _UNREAD_FORMATS.items():
        if re.match(start, text):
            raise Unparsable(
                msg(
                    "This {format} file isn't a board that I read. "
                    "I read spiderbot's, Freecell Solver's, PySolFC's and Solvitaire's.",
                    format=name,
                )
            )
    if text.lstrip().startswith("-=-=-="):
        raise Unparsable(msg("This is Freecell Solver's solution. Give the board that it solved."))


def in_our_words(game: Game, lines: list[Line]) -> Iterator[Line]:
    """Lines that are ours already pass through. So does `foundations`, for `require_foundations`."""
    named = [line._replace(name=_SYNONYMS.get(line.name, line.name)) for line in lines if line.name]
    for number, name, content in named:
        if name == "freecells":
            yield from _cells(game, number, content)
        elif name == FOUNDATIONS and not game.piles_of(Kind.FOUNDATION):
            yield Line(number, "waste", content)
        else:
            yield Line(number, name, _bracketed(content))
    if columns := [line for line in lines if not line.name]:
        yield from _columns(game, columns, {line.number for line in lines})
        if game.piles_of(Kind.FOUNDATION) and FOUNDATIONS not in (line.name for line in named):
            yield Line(0, FOUNDATIONS, "")


def _columns(game: Game, lines: list[Line], written: set[int]) -> Iterator[Line]:
    names = [game.places[i].name for i in game.piles_of(Kind.COLUMN)]
    if not names:
        raise on_line(lines[0].number, msg("this game has rows, each after its number, as in `2: QS JS`."))
    # A blank line between columns is an empty column, if the game has room for it.
    blanks = [Line(n, "", "") for n in range(lines[0].number, lines[-1].number) if n not in written]
    if len(lines) + len(blanks) <= len(names):
        lines = sorted(lines + blanks, key=lambda line: line.number)
    for at, (number, _, content) in enumerate(lines):
        if at == len(names):
            raise on_line(
                number, plural("this game has only {n} column.", "this game has only {n} columns.", at)
            )
        yield Line(number, names[at], _bracketed(content) if content.strip("-") else "")


def _cells(game: Game, number: int, content: str) -> Iterator[Line]:
    names = [game.places[i].name for i in game.piles_of(Kind.CELL)]
    for at, word in enumerate(content.replace(",", " ").split()):
        if not word.strip("-–—*"):
            continue
        if at >= len(names):
            raise on_line(number, plural("this game has {n} cell.", "this game has {n} cells.", len(names)))
        yield Line(number, names[at], word)


def _bracketed(content: str) -> str:
    """`<7H> <9S> 5C` is `(7H 9S) 5C`."""
    return re.sub(r">[\s,]*<", " ", content).replace("<", "(").replace(">", ")")


def require_foundations(game: Game, view: View, line: Line) -> None:
    """The cards that the other lines leave out must be those that this one puts on the foundations."""
    said = Counter(card for word in line.content.replace(",", " ").split() for card in _built(line, word))
    home = Counter(card for i in game.piles_of(Kind.FOUNDATION) for card in view.piles[i].cards)
    if twice := sorted(said - home):
        text = msg("{card} is on a foundation, and on the table too.", card=card_name(twice[0]))
        raise on_line(line.number, text)
    if missing := sorted((home - said).elements()):
        raise Unparsable(msg("These cards are missing: {cards}.", cards=first_cards(missing)))


def _built(line: Line, word: str) -> range:
    """The cards of a foundation that is written `H-5`, `H-0` or `5H`."""
    if found := re.fullmatch(f"([{SUIT_LETTERS}])[-–](\\w+)", word.upper()):
        if found[2] == "0":
            return range(0)
        top = (value := parse_rank(found[2])) and make_card(value, SUIT_LETTERS.index(found[1]))
    else:
        top = parse_card(word)
    if top is None:
        text = msg("{word} isn't a foundation. Write them like H-5, C-A or D-0.", word=repr(word[:12]))
        raise on_line(line.number, text)
    return range(top - rank(top) + 1, top + 1)
