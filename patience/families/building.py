"""What FreeCell, Klondike and Forty Thieves share: columns built down, and foundations built up."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from patience.cards import KING, Card, card_name, card_names, full_suits, rank
from patience.errors import IllegalMove, Rule, Unparsable
from patience.messages import msg
from patience.phrases import reasons, refusals
from patience.phrases.piles import EMPTY, first_cards, pile_line
from patience.phrases.places import takes_no_card
from patience.places import Kind
from patience.rules import Game
from patience.state import DEAL, Move, Pile, StateBuilder, View


class BuildingGame(Game):
    scoring = msg(
        "You start with 500. A card on a foundation earns 10. "
        "A move costs 1, and so does each move or deal you undo. Cards that go up by themselves cost nothing."
    )
    columns: range
    sources: Sequence[int]
    """The piles that cards can leave."""
    homes: tuple[tuple[int, ...], ...]
    """For each suit, its foundations. The first is never behind the second."""
    longest_move = KING

    @abstractmethod
    def fits(self, below: Card, above: Card) -> bool:
        """Whether one card may be built on another in a column."""

    @abstractmethod
    def needs(self, card: Card) -> str:
        """What a card other than a King can be built on: "a black 8"."""

    @abstractmethod
    def guards(self, card: Card) -> tuple[int, ...]:
        """The foundations that must be at most one rank below this card before it goes up by itself."""

    def capacity(self, view: View, target: int) -> int:
        """The longest run that can go to a column in one move."""
        return self.longest_move

    @cached_property
    def foundations(self) -> list[int]:
        return self.piles_of(Kind.FOUNDATION)

    def run_length(self, cards: Sequence[Card]) -> int:
        start = len(cards) - 1
        while start > 0 and self.fits(cards[start - 1], cards[start]):
            start -= 1
        return len(cards) - max(start, 0)

    def home(self, piles: Sequence[Pile], card: Card) -> int | None:
        """The foundation that takes this card now."""
        for i in self.homes[card // 13]:
            if len(piles[i].cards) == card % 13:
                return i
        return None

    def moves(self, view: View) -> list[Move]:
        found = []
        targets = [(i, view.piles[i].cards, self.capacity(view, i)) for i in self.columns]
        for source in self.sources:
            if not (cards := view.piles[source].cards):
                continue
            if (home := self.home(view.piles, cards[-1])) is not None:
                found.append(Move(source, home))
            length = self.run_length(cards) if source in self.columns else 1
            for target, onto, capacity in targets:
                most = min(length, capacity)
                if not onto:
                    found += [Move(source, target, size) for size in range(most, 0, -1)]
                elif 0 < (size := onto[-1] % 13 - cards[-1] % 13) <= most and self.fits(
                    onto[-1], cards[-size]
                ):
                    found.append(Move(source, target, size))
        return found

    def check(self, view: View, move: Move) -> None:
        cards = view.piles[move.source].cards[-move.size :]
        if move.source not in self.sources:
            raise IllegalMove(
                Rule.WRONG_PLACE, msg("{card} is on a foundation, and stays there.", card=card_name(cards[0]))
            )
        if move.size > 1 and not (move.source in self.columns and move.target in self.columns):
            raise refusals.covered(cards[0], cards[1])
        if move.target in self.foundations:
            self._check_home(view, cards[0], move.target)
        elif move.target in self.columns:
            self._check_build(view, cards, move)
        else:
            self.check_aside(view, move)

    def _check_home(self, view: View, card: Card, target: int) -> None:
        home = self.home(view.piles, card)
        if home is None:
            text = msg(
                "{card} can't go to a foundation yet: it goes on {below}.",
                card=card_name(card),
                below=card_name(card - 1),
            )
            raise IllegalMove(Rule.WRONG_RANK, text)
        if home != target:
            text = msg("{card} belongs on another foundation.", card=card_name(card))
            raise IllegalMove(Rule.WRONG_SUIT, text)

    def _check_build(self, view: View, cards: tuple[Card, ...], move: Move) -> None:
        lead, onto = cards[0], view.piles[move.target].cards
        if self.run_length(cards) < len(cards):
            text = msg(
                "{card} is covered: {cards} aren't a run, so can't move together.",
                card=card_name(lead),
                cards=card_names(cards),
            )
            raise IllegalMove(Rule.NOT_A_RUN, text)
        if onto and not self.fits(onto[-1], lead):
            why = None if rank(lead) == KING else refusals.needs_card(self.needs(lead))
            raise refusals.cannot_build(lead, onto[-1], why)
        if len(cards) > (most := self.capacity(view, move.target)):
            why = self.capacity_rule(most)
            text = msg("{cards} can't move together: {why}.", cards=card_names(cards), why=why)
            raise IllegalMove(Rule.NO_ROOM, text, move)

    def capacity_rule(self, most: int) -> str:
        """Why no more than so many cards can move together, as a clause."""
        return msg("cards move one at a time")

    def check_aside(self, view: View, move: Move) -> None:
        """Check a move of one card to a place that is neither a column nor a foundation."""
        card = card_name(view.piles[move.source].cards[-1])
        raise IllegalMove(Rule.WRONG_PLACE, takes_no_card(card, self.places[move.target]))

    def play(self, table: StateBuilder, move: Move) -> None:
        table.move(*move)
        self.send_home(table)

    def send_home(
        self,
        table: StateBuilder,
        goes: Callable[[Sequence[Pile], Card], bool] | None = None,
        sources: Sequence[int] = (),
    ) -> None:
        """Send up the safe cards, or those that `goes` accepts, from these piles or from all."""
        piles, goes, sent = table.piles, goes or self.is_safe, True
        while sent:
            sent = False
            for source in sources or self.sources:
                if (
                    (cards := piles[source].cards)
                    and (home := self.home(piles, cards[-1])) is not None
                    and goes(piles, cards[-1])
                ):
                    table.move(source, home)
                    table.turn(source)
                    sent = True

    def is_safe(self, piles: Sequence[Pile], card: Card) -> bool:
        """Whether no win needs this card in a column. Where cards come back down, guards aren't enough."""
        return all(len(piles[i].cards) >= rank(card) - 1 for i in self.guards(card))

    def progress(self, view: View) -> tuple[int, int]:
        return sum(len(view.piles[i].cards) for i in self.foundations), len(self.deck)

    def fill_in(self, table: StateBuilder, absent: list[Card]) -> None:
        left = Counter(absent)
        for each, homes in enumerate(self.homes):
            for home in homes:
                for card in full_suits([each]):
                    if not left[card]:
                        break
                    left[card] -= 1
                    table.put(home, (card,))
        if odd := sorted(left.elements()):
            raise Unparsable(
                msg(
                    "Cards left out must build up from an Ace, but these are missing too: {cards}.",
                    cards=first_cards(odd),
                )
            )

    def reason(self, view: View, move: Move) -> str | None:
        if move == DEAL:
            return msg("brings a new card")
        rest = view.piles[move.source].cards[: -move.size]
        if sent := self.progress(self.foresee(view, move)[0])[0] - self.progress(view)[0]:
            return reasons.sends_home(sent)
        if rest:
            return reasons.uncovers(rest[-1])
        return reasons.empties(self.places[move.source])

    def typed_preference(self, view: View, move: Move) -> int:
        if move.target in self.foundations:
            return 200
        if view.piles[move.target].cards:
            return 100
        return 2 * move.size + (move.target not in self.columns)

    def nearly_won(self, view: View) -> bool:
        table = StateBuilder.blind(view)
        self.send_home(table, lambda piles, card: True)
        return self.progress(table.view())[0] == len(self.deck)

    def meant_size(self, view: View, source: int, target: int) -> int:
        cards, onto = view.piles[source].cards, view.piles[target].cards
        if not (cards and onto and source in self.columns and target in self.columns):
            return 1
        by_rank = rank(onto[-1]) - rank(cards[-1])
        return by_rank if 0 < by_rank <= self.run_length(cards) else 1

    def movable(self, view: View, pile: int) -> int:
        return (
            self.run_length(view.piles[pile].cards) if pile in self.columns else super().movable(view, pile)
        )

    def other_lines(self, view: View) -> list[str]:
        aside = self.piles_of(Kind.CELL) + self.piles_of(Kind.WASTE)
        tops = card_names(card for i in self.foundations for card in view.piles[i].cards[-1:])
        lines = [pile_line(self.places[i], view.piles[i]) for i in aside]
        return [*lines, msg("foundations: {cards}", cards=tops or EMPTY)]
