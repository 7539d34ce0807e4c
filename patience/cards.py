"""Cards as integers, their names, and the shuffles."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Card: TypeAlias = int
"""0 to 51: 13 * suit + rank - 1. Twin cards of a double deck are the same integer."""

CLUBS, SPADES, HEARTS, DIAMONDS = range(4)
ACE, JACK, QUEEN, KING = 1, 11, 12, 13
RANK_NAMES = ("", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_LETTERS = "CSHD"
SUIT_SYMBOLS = "♣♠♥♦"
MAX_DEAL_NUMBER = 2**31 - 1
LOOKS_LATIN = str.maketrans("авснкрјѕαβηκ", "abchkpjsabhk")
"""Cyrillic and Greek letters whose capitals look Latin. Not Т, which looks like a 10 but means an Ace."""

_SUITS = {sign: i for signs in (SUIT_LETTERS, SUIT_SYMBOLS, "♧♤♡♢") for i, sign in enumerate(signs)}
_RANKS = {name: i for i, name in enumerate(RANK_NAMES) if name} | {"T": 10}
_CARD = re.compile(f"(10|[2-9ATJQK])([{''.join(_SUITS)}])[\ufe0e\ufe0f]?")


def make_card(rank: int, suit: int) -> Card:
    return 13 * suit + rank - 1


def rank(card: Card) -> int:
    return card % 13 + 1


def suit(card: Card) -> int:
    return card // 13


def is_red(card: Card) -> bool:
    return suit(card) >= HEARTS


def card_name(card: Card) -> str:
    """The card as players read it: 10♥."""
    return RANK_NAMES[rank(card)] + SUIT_SYMBOLS[suit(card)]


_NAMES = tuple(map(card_name, range(52)))


def card_names(cards: Iterable[Card]) -> str:
    return " ".join([_NAMES[card] for card in cards])


def card_code(card: Card) -> str:
    """The card as files spell it: 10H."""
    return RANK_NAMES[rank(card)] + SUIT_LETTERS[suit(card)]


def parse_card(text: str) -> Card | None:
    """Read 10H, th or 10♥; None for anything else."""
    match = _CARD.fullmatch(text.lower().translate(LOOKS_LATIN).upper())
    return make_card(_RANKS[match[1]], _SUITS[match[2]]) if match else None


def parse_rank(text: str) -> int | None:
    return _RANKS.get(text.upper())


def full_suits(suits: Iterable[int]) -> tuple[Card, ...]:
    """Each of these suits in turn, from Ace to King."""
    return tuple(make_card(value, each) for each in suits for value in range(ACE, KING + 1))


def numbered_shuffle(deck: Sequence[Card], number: int) -> list[Card]:
    """The public shuffle behind deal numbers, in the order that the cards are dealt."""
    cards, x = list(deck), number
    for i in range(len(cards) - 1, 0, -1):
        x = (214013 * x + 2531011) % 2**31
        j = (x >> 16) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards[::-1]


def secret_shuffle(deck: Sequence[Card], secret: bytes) -> list[Card]:
    """An unbiased shuffle that follows from the secret alone, on every Python version."""
    import hmac  # not above: it loads OpenSSL, 4 MB that the drawing process has no use for

    stream = (byte for block in itertools.count() for byte in hmac.digest(secret, b"%d" % block, "sha256"))
    cards = list(deck)
    for i in range(len(cards) - 1, 0, -1):
        fair_below = 256 - 256 % (i + 1)
        j = next(byte for byte in stream if byte < fair_below) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards
