"""The keypad while it asks where one pile's cards should go."""

from discord import ButtonStyle

from bot.core.taps import Action
from bot.discord.board.keypad.controls import controls
from bot.discord.board.keypad.pad import Pad, Stage
from bot.discord.board.keypad.widths import filled, fits
from bot.discord.replies.reply import Button, Row, small
from patience.advice.choices import distinct_moves
from patience.advice.effects import Offer
from patience.cards import KING
from patience.messages import joined, msg, msg_in, plural
from patience.places import Key, Kind
from patience.state import Move, Swap

EXPLAINED = 3


class Targets:
    def __init__(self, pad: Pad, source: int) -> None:
        self._pad, self._source, effects = pad, source, pad.effects
        carries = pad.offers.carries(source)
        self._moves = [*pad.offers.moves[source], *carries]
        distinct = distinct_moves(pad.game, pad.view, self._moves)
        self._moves.sort(key=lambda m: (m not in distinct, effects.is_to_empty(m), m in carries, -m.size))
        swaps = [s if s.source == source else s.mirrored() for s in pad.offers.swaps if source in s[:2]]
        # A pile that turns a card comes before the splits, and the same again for another space last.
        self._distinct: list[Offer] = [
            *(move for move in self._moves if move in distinct and not effects.is_split(move)),
            *swaps,
            *(move for move in self._moves if move in distinct and effects.is_split(move)),
        ]
        self._all = [*self._distinct, *(move for move in self._moves if move not in distinct)]

    def stage(self, page: int) -> Stage:
        rows = None if page else self._on_keys()
        cut = any(key.label.startswith("✂") for row in rows or () for key in row if isinstance(key, Button))
        legend = small(msg("✂ takes only a part of the run")) if cut else ""
        return Stage(rows or self._as_list(page or 1), joined("\n", [self._prompt(), legend]))

    def keys(self) -> list[Button]:
        """Each target's key plays the most cards that can go there."""
        return [self._key(slot, key) for slot, key in enumerate(self._pad.keys)]

    def _key(self, slot: int, key: Key) -> Button:
        pad = self._pad
        if move := next((move for move in self._moves if move.target == key.pile), None):
            button = self._button(move, named=pad.names_its_card(move))
            return button._replace(tap=pad.playing(move))
        if key.pile == self._source:
            # Beside a card's name the cross would widen its key, and wrap the row.
            label = "✕" if pad.game.pair_total else joined("", ["✕", key.label])
            return Button(label, pad.tap(Action.CANCEL, slot), ButtonStyle.danger)
        return pad.idle(slot, key)

    def _on_keys(self) -> list[Row] | None:
        """None if a row would wrap, or a move that differs from all the others would have no button."""
        pad, keys = self._pad, self.keys()
        on_keys = {
            at: key.tap.move()
            for at, key in enumerate(keys)
            if key.tap.action in (Action.MOVE, Action.SUPERMOVE)
        }
        if not all(map(self._fits, pad.key_rows(keys))):
            # There is no room to name a split's card on its key, so the last row does.
            for at in [at for at, move in on_keys.items() if pad.effects.is_split(move)]:
                keys[at] = keys[at]._replace(label=joined("", ["✂", pad.label(on_keys.pop(at).target)]))
        rest = [offer for offer in self._all if offer not in on_keys.values()]
        last = self._ending([self._button(offer) for offer in rest], self._more(1))
        left_out = rest[len(last) - 2 :] if last[-1].tap.action is Action.PICK else []
        needed = [] if pad.game.splits_are_rare else self._distinct
        rows = pad.key_rows(keys)
        if any(offer in needed for offer in left_out) or not all(map(self._fits, rows)):
            return None
        return [*rows, controls(pad), last]

    def _as_list(self, page: int) -> list[Row]:
        pad = self._pad
        pages: list[list[Row]] = []
        blanks = [pad.idle(slot, Key("·", None)) for slot in range(len(pad.keys))]
        offers = self._all
        if pad.game.splits_are_rare:  # More… is tapped for the short splits, as the long ones had buttons
            offers = sorted(offers, key=lambda offer: offer.size if self._is_a_plain_split(offer) else KING)
        buttons = [self._button(offer) for offer in offers]
        while buttons:
            rows: list[Row] = []
            for blank in blanks[: len(pad.key_rows(blanks))]:
                rows.append(filled([], buttons, pad.language) or [blank])
                buttons = buttons[len(rows[-1]) :]
            last = self._ending(buttons, self._more(len(pages) + 2), always_more=bool(pages))
            buttons = buttons[sum(button.tap.action is not Action.PICK for button in last[1:]) :]
            pages.append([*rows, controls(pad), last])
        return pages[(page - 1) % len(pages)]

    def _is_a_plain_split(self, offer: Offer) -> bool:
        legal = [move for move in self._pad.offers.moves[self._source] if move in self._distinct]
        return any(move == offer and self._pad.effects.is_split(move) for move in legal)

    def _ending(self, buttons: list[Button], more: Button, always_more: bool = False) -> list[Button]:
        """Cancel, as many of the buttons as fit, and More… if any are left."""
        cancel, language = self._pad.cancel(), self._pad.language
        if not always_more and self._fits([cancel, *buttons]):
            return [cancel, *buttons]
        return [cancel, *filled([cancel, more], buttons, language)[2:], more]

    def _fits(self, row: Row) -> bool:
        return fits(row, self._pad.language)

    def _more(self, page: int) -> Button:
        return Button(msg("More…"), self._pad.tap(Action.PICK, self._source, page))

    def _button(self, offer: Offer, named: bool = True) -> Button:
        """A split is grey, and names its first card."""
        pad = self._pad
        label: str = joined("", [pad.lead(offer) if named else "", pad.arrow(offer), pad.label(offer.target)])
        if isinstance(offer, Swap):
            return Button(label, pad.playing(offer), ButtonStyle.success)
        if pad.game.pair_total and pad.game.places[offer.target].kind is Kind.FOUNDATION:
            label = pad.game.describe(pad.view, offer)
        style = ButtonStyle.secondary if pad.effects.is_split(offer) else ButtonStyle.success
        return Button(label, pad.tap(pad.playing(offer).action, *offer, "b"), style)

    def _prompt(self) -> str:
        long = [offer for offer in self._distinct if len(self._pad.offers.steps(offer)) > 1]
        return joined("\n", [self._question(), *map(self._explanation, long[:EXPLAINED])])

    def _explanation(self, offer: Offer) -> str:
        pad = self._pad
        moves = len(pad.offers.steps(offer))
        if isinstance(offer, Move):
            return plural(
                "⇉ carries {move} in {n} single move.",
                "⇉ carries {move} in {n} single moves.",
                moves,
                move=pad.game.describe(pad.view, offer),
            )
        return plural(
            "⇄{name} swaps {mine} and {theirs}, with the cards on them, in {n} single move.",
            "⇄{name} swaps {mine} and {theirs}, with the cards on them, in {n} single moves.",
            moves,
            mine=pad.lead(offer),
            theirs=pad.lead(offer.mirrored()),
            name=pad.label(offer.target),
        )

    def _question(self) -> str:
        leads = {self._pad.lead(move) for move in self._moves}
        cards = leads.pop() if len(leads) == 1 else msg_in("what is moved or removed", "cards")
        if self._pad.game.pair_total:
            return msg("**Remove {cards}:** tap a green key.", cards=cards)
        kind, name = self._pad.game.places[self._source]
        match kind:
            case Kind.COLUMN:
                return msg("**Move {cards} from column {name} to where?**", cards=cards, name=name)
            case Kind.CELL:
                return msg("**Move {cards} from cell {name} to where?**", cards=cards, name=name)
            case Kind.WASTE:
                return msg("**Move {cards} from the waste to where?**", cards=cards)
        return msg("**Move {cards} to where?**", cards=cards)
