"""A move typed in words, in English or the player's language, turned into the notation."""

import re
from functools import cache

from patience.cards import LOOKS_LATIN, SUIT_SYMBOLS
from patience.messages import ENGLISH, Language, msg_in
from patience.rules import Game
from patience.text import standard_notation
from patience.text.notation import MAX_CHARACTERS, PREFIX, normalise

# Translators: whatever a player would type, in small letters, with and without accents, parted by commas.
_DEAL = msg_in("typed words for a deal from the stock", "deal, draw")
_TO = msg_in("typed words between source and target, as in 3 to 7", "to, on")
_FROM = msg_in("typed words before the source, as in from 3 to 7", "from")
_AND = msg_in("typed words between the cards of a pair, as in 7 and 6", "and, with")
_OF = msg_in("typed words between rank and suit, as in queen of hearts", "of")
_THE = msg_in("typed words before a pile's name, as in the waste", "the")
_PILES = {
    "column": msg_in("typed words for a column", "column, col"),
    "cell": msg_in("typed words for a cell", "cell"),
    "foundation": msg_in("typed words for a foundation", "foundation, foundations"),
    "stock": msg_in("typed words for the stock", "stock"),
    "waste": msg_in("typed words for the waste", "waste"),
}
_RANKS = {
    "a": msg_in("typed words and letter for an Ace", "ace, a"),
    "j": msg_in("typed words and letter for a Jack", "jack, j"),
    "q": msg_in("typed words and letter for a Queen", "queen, q"),
    "k": msg_in("typed words and letter for a King", "king, k"),
}
_SUITS = {
    "c": msg_in("typed words for the suit of clubs", "clubs"),
    "s": msg_in("typed words for the suit of spades", "spades"),
    "h": msg_in("typed words for the suit of hearts", "hearts"),
    "d": msg_in("typed words for the suit of diamonds", "diamonds"),
}


def in_english(game: Game, text: str, language: Language) -> str:
    """`von Ablage nach Spalte 3` becomes `waste 3`, and `Herz Dame` becomes `qh`."""
    if len(text) > MAX_CHARACTERS or standard_notation.parse_words(game, normalise(text)):
        return text
    return re.sub(r"[^,;\n]+", lambda step: _vocabulary(language).step(game, step[0]), normalise(text))


def words_for(message: str, language: Language) -> list[str]:
    return [word.strip() for word in language.say(message).split(",")]


class _Vocabulary:
    """A language's typed words, with the English ones."""

    def __init__(self, language: Language) -> None:
        def words(message: str) -> list[str]:
            return words_for(message, ENGLISH) + words_for(message, language)

        self.deal, self.to, self.source, self.pair = map(words, (_DEAL, _TO, _FROM, _AND))
        self.piles, self.ranks, self.suits = (
            {word: english for english, message in table.items() for word in words(message)}
            for table in (_PILES, _RANKS, _SUITS)
        )
        self.suits |= dict(zip(SUIT_SYMBOLS, _SUITS, strict=True))
        rank = f"10|[2-9]|{_any_of(list(self.ranks))}"
        suit = _any_of([word for word in self.suits if len(word) > 1 or not word.isalpha()])
        letter = _any_of([*_SUITS, *(word for word in self.suits if len(word) == 1), "с", "н"])
        self.card = re.compile(
            rf"(?<!\w)(?:({rank})(?:({letter})|\s*(?:(?:{_any_of(words(_OF))})\s+)?({suit}))"
            rf"|({suit})[\s-]*({rank}))(?!\w)"
        )
        # Before a pile's name, "to" and "the" go with it, so that neither is taken for a cell or a rank.
        self.pile = re.compile(
            rf"(?:(?<=\s)(?:{_any_of(self.to)})\s+)?(?:\b(?:{_any_of(words(_THE))})\s+)?"
            rf"(?<![^\W\d])({_any_of(list(self.piles))})(?![^\W\d])"
        )

    def step(self, game: Game, text: str) -> str:
        text = PREFIX.sub("", text.strip())
        if text in self.deal:
            return "deal"
        text = self.card.sub(lambda found: self._card(game, found), text)
        text = self.pile.sub(lambda found: f" {self.piles[found[1]]} ", text)
        text = re.sub(r"column\s+(?=[0-9])|cell\s+(?=[a-dас]\b)", "", text)
        words = self._without_from(game, text.split())
        for at in range(1, len(words) - 1):
            # In a chain such as `k a 2`, the Spanish "a" is an Ace.
            if words[at - 1] != "to" and not (game.one_place_moves and words[at] in self.ranks):
                words[at] = "to" if words[at] in self.to else "+" if words[at] in self.pair else words[at]
        return re.sub(r"(?<!\w)[^\W\d]+(?!\w)", lambda word: self._rank(game, word[0]), " ".join(words))

    def _card(self, game: Game, found: re.Match[str]) -> str:
        rank, suit = found[1] or found[5], found[2] or found[3] or found[4]
        if found[0] in self.ranks:
            return found[0]  # The German `ass` is any Ace, and not `as` with the letter for spades.
        if found[2] and _is_place(game, rank) and _is_place(game, suit) and rank.isascii():
            return found[0]  # In FreeCell, `dh` is from cell d to home.
        return self.ranks.get(rank, rank) + self.suits.get(suit, suit)

    def _rank(self, game: Game, word: str) -> str:
        # `as` is the Ace of spades, also where it is the word for an Ace.
        return word if word == "as" or _is_place(game, word) else self.ranks.get(word, word)

    def _without_from(self, game: Game, words: list[str]) -> list[str]:
        if len(words) < 2 or words[0] not in self.source:
            return words
        # The Russian for "from" looks like cell c.
        is_cell = _is_place(game, words[0]) and (len(words) == 2 or words[1] in self.to)
        return words if is_cell else words[1:]


_vocabulary = cache(_Vocabulary)


def _is_place(game: Game, word: str) -> bool:
    return word.translate(LOOKS_LATIN) in game.names


def _any_of(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(set(words), key=len, reverse=True)))
