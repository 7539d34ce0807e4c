"""Position files, read and written."""

import re
from collections import Counter
from collections.abc import Iterable

from patience.cards import Card, card_code, card_name, parse_card
from patience.errors import BadPile, Unparsable
from patience.games import GAMES
from patience.messages import ENGLISH, Language, Message, msg, plural
from patience.phrases.places import hides_no_card
from patience.places import Kind
from patience.rules import Game
from patience.state import State, StateBuilder
from patience.text import other_programs, solvitaire
from patience.text.lines import Line, on_line, read_lines, without_marks

MAX_CHARACTERS = 20_000
GONE = "--"


def read_position(text: str, game: Game | None = None) -> tuple[Game, State]:
    """Raise Unparsable, naming the line, for anything that isn't a position.

    A text without a `game:` line is read as another program's board of `game`.
    """
    if len(text) > MAX_CHARACTERS:
        raise Unparsable(
            plural(
                "That is too long for a position file: the limit is {n} character.",
                "That is too long for a position file: the limit is {n} characters.",
                MAX_CHARACTERS,
            )
        )
    written = read_lines(text := without_marks(text))
    is_ours = any(line.name == "game" for line in written)
    if not is_ours and f'"{solvitaire.COLUMNS}"' in text:
        written = list(solvitaire.board_lines(game, text)) if game else []
    elif not is_ours:
        other_programs.refuse_known_formats(text)
    if is_ours:
        lines = _by_name(written)
        game = _read_game(lines.pop("game"))
    elif game and written:
        lines = _by_name(other_programs.in_our_words(game, written))
    else:
        raise on_line(
            1,
            msg(
                "expected `game:` and one of {keys}. Another program's board needs --game.",
                keys=", ".join(GAMES),
            ),
        )
    foundations = None if is_ours else lines.pop(other_programs.FOUNDATIONS, None)
    table, unused = StateBuilder.empty(len(game.places)), Counter(game.deck)
    for number, name, content in lines.values():
        try:
            _read_line(game, table, name, content, unused)
        except Unparsable as error:
            raise on_line(number, error.text) from None
    try:
        game.fill_in(table, sorted(unused.elements()))
    except BadPile as error:
        at = [number for number, name, _ in lines.values() if error.pile in game.file_lines.get(name, ())]
        raise (on_line(at[0], Message(_after_colon, error.text)) if at else Unparsable(error.text)) from None
    if foundations:
        other_programs.require_foundations(game, table.view(), foundations)
    return game, table.state()


def write_position(game: Game, state: State) -> str:
    lines = [f"game: {game.key}"]
    for name, piles in game.file_lines.items():
        lines.append(f"{name}: {' '.join(_pile_code(game, state, pile) for pile in piles)}".rstrip())
    if game.passes > 1 or state.view.redeals:
        lines.append(f"pass: {state.view.redeals + 1}")
    return "\n".join(lines) + "\n"


def _after_colon(language: Language, sentence: str) -> str:
    """English goes on in lower case. A translation is left as it is written."""
    return sentence[0].lower() + sentence[1:] if language is ENGLISH else language.say(sentence)


def _pile_code(game: Game, state: State, pile: int) -> str:
    down, up = (
        list(map(card_code, cards)) for cards in (state.face_down[pile], state.view.piles[pile].cards)
    )
    if game.places[pile].kind is Kind.STOCK:
        return " ".join(reversed(down + up))
    code = " ".join([f"({' '.join(down)})", *up] if down else up)
    return code or (GONE if game.places[pile].kind is Kind.SLOT else "")


def _by_name(written: Iterable[Line]) -> dict[str, Line]:
    lines: dict[str, Line] = {}
    for line in written:
        if not line.name:
            raise on_line(line.number, msg("expected a name and a colon, as in `1: (KS) QS JS`."))
        if line.name in lines:
            raise on_line(line.number, msg("this repeats line {number}.", number=lines[line.name].number))
        lines[line.name] = line
    return dict(sorted(lines.items(), key=lambda entry: entry[1].number))


def _read_game(line: Line) -> Game:
    number, _, key = line
    if key.lower() not in GAMES:
        raise on_line(number, msg("expected `game:` and one of {keys}.", keys=", ".join(GAMES)))
    return GAMES[key.lower()]


def _read_line(game: Game, table: StateBuilder, name: str, content: str, unused: Counter[Card]) -> None:
    if name == "pass" and not game.passes:
        if not re.fullmatch("[1-9][0-9]{0,5}", content):
            raise Unparsable(msg("the pass is a number from 1 up."))
        table.redeals = int(content != "1")
    elif name == "pass" and game.passes > 1:
        if content not in map(str, range(1, game.passes + 1)):
            raise Unparsable(msg("the pass is a number from 1 to {last}.", last=game.passes))
        table.redeals = int(content) - 1
    elif not (piles := game.file_lines.get(name)):
        raise Unparsable(msg("this game's lines are {names}.", names=", ".join(game.file_lines)))
    elif game.places[piles[0]].kind is Kind.SLOT:
        _read_row(table, piles, content, unused)
    else:
        _read_pile(game, table, piles[0], content, unused)


def _read_pile(game: Game, table: StateBuilder, pile: int, content: str, unused: Counter[Card]) -> None:
    if content.lower() == "empty":
        return
    if not (match := re.fullmatch(r"(?:[(\[]([^()\[\]]*)[)\]])?([^()\[\]]*)", content)):
        raise Unparsable(msg("face-down cards come first, in one pair of brackets."))
    down, up = (_read_cards(part or "", unused) for part in match.groups())
    if game.places[pile].kind is Kind.STOCK:
        table.set(pile, down=reversed(down + up))
        return
    if down and not (game.hidden_in_columns and game.places[pile].kind is Kind.COLUMN):
        raise Unparsable(hides_no_card(game.places[pile]))
    if down and not up:
        raise Unparsable(msg("a column's last card is face up, so it goes outside the brackets."))
    table.set(pile, down, up)


def _read_row(table: StateBuilder, slots: tuple[int, ...], content: str, unused: Counter[Card]) -> None:
    """A row of single cards. Brackets may hold one card or several."""
    places: list[tuple[list[Card], bool]] = []
    for bracketed, plain in re.findall(r"[(\[]([^()\[\]]*)[)\]]|([^\s,][^\s,(\[]*)", content):
        for word in (bracketed or plain).replace(",", " ").split():
            places.append((_read_cards(word, unused) if word.strip("-–—") else [], bool(bracketed)))
    if places and len(places) != len(slots):
        raise Unparsable(
            plural(
                "this row has {n} place, not {found}. Write -- for a card that is gone.",
                "this row has {n} places, not {found}. Write -- for a card that is gone.",
                len(slots),
                found=len(places),
            )
        )
    for slot, (cards, face_down) in zip(slots, places, strict=False):
        table.set(slot, *((cards, ()) if face_down else ((), cards)))


def _read_cards(text: str, unused: Counter[Card]) -> list[Card]:
    cards = []
    for word in text.replace(",", " ").split():
        if (card := parse_card(word)) is None:
            raise Unparsable(
                msg("{word} isn't a card. Write cards like AS, 10H or Q♦.", word=repr(word[:12]))
            )
        if not unused[card]:
            raise Unparsable(
                msg("{card} appears more often than this game's deck has it.", card=card_name(card))
            )
        unused[card] -= 1
        cards.append(card)
    return cards
