"""Typed moves: from text to requests, which `choices.resolve` then fits to a position."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from patience.cards import LOOKS_LATIN, Card, parse_card, parse_rank, rank
from patience.errors import Unparsable
from patience.messages import joined, msg, number, plural
from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move
from patience.text import standard_notation
from patience.text.standard_notation import Word

MAX_CHARACTERS = 500
MAX_STEPS = 50

_IGNORED = '\ufe0e\ufe0f`"“”„«»'
_DEAL_WORDS = ("deal", "draw", "d")
PREFIX = re.compile(r"^/?\s*(move\s*:?\s*)*(from\s*)?")
_JOINER = r"\s*(?:(?:[-‐‑–—−=]*>|[-‐‑–—−→⇒➡+&]|onto|to|on|and|with)\s*)?"
_CARD = r"(?:10|[2-9atjqk])[cshd♣♠♥♦♧♤♡♢]"


class Reference(NamedTuple):
    """A place, a card or, where cards have no other address, a rank, as the player named it."""

    piles: tuple[int, ...] = ()
    card: Card | None = None
    rank: int = 0


class Request(NamedTuple):
    """A typed step. With no source it is a deal."""

    source: Reference | None = None
    target: Reference | None = None
    size: int | None = None


def parse_moves(game: Game, text: str) -> list[Request]:
    """Read a whole command, or raise Unparsable before any of it is played."""
    if words := solution_words(game, text):
        return [_as_request(game, word) for word in words]
    return _parse_steps(game, text)


def solution_words(game: Game, text: str) -> list[Word] | None:
    """The text as FreeCell's standard notation: three words or more, or fewer that can be nothing else."""
    most = standard_notation.MAX_CHARACTERS
    if not (words := standard_notation.parse_words(game, normalise(text[: 2 * most]).translate(LOOKS_LATIN))):
        return None
    if len(words) > standard_notation.MAX_WORDS or len(text) > most:
        raise Unparsable(
            msg(
                "That is too many steps: a solution takes at most {most}.",
                most=number(standard_notation.MAX_WORDS),
            )
        )
    if all(len(line.split()) < 3 for line in text.splitlines()):
        with suppress(Unparsable):
            _parse_steps(game, text)
            return None
    return words


def _as_request(game: Game, word: Word) -> Request:
    targets = game.names["f"] if word.target is None else (word.target,)
    return Request(Reference((word.source,)), Reference(targets), word.size)


def _parse_steps(game: Game, text: str) -> list[Request]:
    if len(text) > MAX_CHARACTERS:
        raise Unparsable(
            plural(
                "That is too long: a command takes at most {n} character.",
                "That is too long: a command takes at most {n} characters.",
                MAX_CHARACTERS,
            )
        )
    text = normalise(text).translate(LOOKS_LATIN)
    steps = [step.strip() for step in re.split(r"[,;\n]", text) if step.strip()]
    if not steps:
        raise _unreadable(game)
    requests = [request for step in steps for request in _parse_step(game, step)]
    if len(requests) > MAX_STEPS:
        raise Unparsable(msg("That is too many steps: a command takes at most {most}.", most=MAX_STEPS))
    if len(requests) == 2 and "," in text and _is_pair(game, requests):
        return [Request(requests[0].source, requests[1].source)]
    lone = [r.source for r in requests if r.source and r.source.piles and not r.target]
    if len(steps) == 1 or not lone or game.one_place_moves:
        return requests
    if len(lone) == len(steps) == 2 and "," in text:
        return [Request(lone[0], lone[1])]
    raise Unparsable(
        msg(
            "That is ambiguous. Put a space inside a move and a comma between moves, as in `{moves}`.",
            moves=f"{game.examples[0][0]}, deal",
        )
    )


def read_move(game: Game, text: str) -> Move:
    """The inverse of `Game.move_text`."""
    if text == "deal":
        return DEAL
    source, target, size = text.split()
    return Move(game.names[source][0], game.names[target][0], int(size))


def _is_pair(game: Game, requests: list[Request]) -> bool:
    """`7h, 6s` is one move where those two cards go together, though `kh, ks` is two."""
    named = [r.source for r in requests if r.source and not r.source.piles and not r.target]
    return (
        len(named) == 2 and sum(n.rank if n.card is None else rank(n.card) for n in named) == game.pair_total
    )


def normalise(text: str) -> str:
    """Phones and keyboards supply full-width digits, emoji selectors, invisible marks and full stops.

    A full stop within the text counts as a comma, since two spaces typed on a phone make one.
    """
    text = unicodedata.normalize("NFKC", text).lower()
    text = "".join(c for c in text if unicodedata.category(c) != "Cf" and c not in _IGNORED)
    return re.sub("[.。、!]", ",", "\n".join(line.rstrip(".。! \t") for line in text.splitlines()))


@cache
def _token_pattern(game: Game) -> re.Pattern[str]:
    words = sorted((name for name in game.names if not name.isdigit()), key=len, reverse=True)
    long = [re.escape(word) for word in words if len(word) > 1]
    letters = [re.escape(word) for word in words if len(word) == 1]
    if game.piles_of(Kind.SLOT):
        letters.append("[ajqk]")
    return re.compile(f"({'|'.join([*long, _CARD, '[0-9]+', *letters])})(?:{_JOINER}(?=.)|$)")


def _parse_step(game: Game, step: str) -> list[Request]:
    step = PREFIX.sub("", step)
    if step in _DEAL_WORDS and step not in game.names:
        return [Request()]
    tokens = _tokens(game, step)
    if len(tokens) == 1 and tokens[0].isdigit() and tokens[0] not in game.names:
        tokens = _split_digits(game, tokens[0])
    if game.one_place_moves and tokens and not _names_target(game, step, tokens):
        return [Request(_reference(game, token)) for token in tokens]
    size = None
    if len(tokens) == 3 and tokens[2].isdigit():
        size = int(tokens.pop())
        if not 1 <= size <= len(game.deck):
            raise _with_example(game, msg("The third number is how many cards to move, from 1 up."))
    if not 1 <= len(tokens) <= 2:
        raise _unreadable(game)
    source, *target = (_reference(game, token) for token in tokens)
    return [Request(source, target[0] if target else None, size)]


def _names_target(game: Game, step: str, tokens: list[str]) -> bool:
    """Tells `3 w` and `7h on 8s` from a chain of moves, such as `3 5 1`."""
    waste = tuple(game.piles_of(Kind.WASTE))
    return len(tokens) > 1 and (game.names.get(tokens[1]) == waste or bool(re.search("to|on", step)))


def _tokens(game: Game, step: str) -> list[str]:
    tokens, at = [], 0
    while at < len(step):
        if not (match := _token_pattern(game).match(step, at)):
            raise _unreadable(game)
        tokens.append(match[1])
        at = match.end()
    return tokens


def _split_digits(game: Game, digits: str) -> list[str]:
    """37 is 3 to 7, and 110 is 1 to 10."""
    match = re.fullmatch("(10|[0-9])(10|[0-9])", digits)
    return list(match.groups()) if match and digits != "10" and not game.one_place_moves else [digits]


def _reference(game: Game, token: str) -> Reference:
    if piles := game.names.get("10" if token == "0" else token):
        return Reference(piles)
    if (card := parse_card(token)) is not None:
        return Reference(card=card)
    if game.piles_of(Kind.SLOT) and (value := parse_rank(token)):
        return Reference(rank=value)
    if count := len(game.piles_of(Kind.COLUMN)):
        if len(token) < 5:
            text = msg("There is no column {name}: columns are 1 to {last}.", name=token, last=count)
        else:
            text = msg("There is no such column: columns are 1 to {last}.", last=count)
        raise _with_example(game, text)
    raise _unreadable(game)


def _with_example(game: Game, text: str) -> Unparsable:
    typed, meaning = game.examples[0]
    example = msg("Try `/move {typed}` ({meaning}).", typed=typed, meaning=meaning)
    return Unparsable(joined(" ", [text, example]))


def _unreadable(game: Game) -> Unparsable:
    # The text itself is never quoted, so it can't ping or format anything.
    return _with_example(game, msg("I can't read that as a move."))
