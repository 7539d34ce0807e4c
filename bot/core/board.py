"""What goes into the service and what comes out of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from data.kinds import Figures
from data.records import Ending, Player, SavedGame
from patience.advice.dead_ends import is_dead_end
from patience.advice.grades import is_graded
from patience.advice.memory import Stock, remembered
from patience.cards import suit
from patience.errors import Refusal
from patience.messages import joined, listed, msg, plural
from patience.rules import Game
from patience.state import Move, Status
from render.scene import Deck, Scene


class Actor(NamedTuple):
    player: int
    guild: int | None = None


class Moderator(Actor):
    """One who has Manage Messages where they act."""


class Ref(NamedTuple):
    """The game that a button belongs to. With a revision, it acts only if the game is still there."""

    game: int
    revision: int | None = None


@dataclass
class Board:
    """A game as one player is shown it, with what has just happened."""

    saved: SavedGame
    player: Player
    note: str = ""
    refusal: Refusal | None = None
    """Why the rest of a command of several steps was dropped."""
    first_game: bool = False
    skip_counts: bool = False
    """It hasn't started, but leaving it would count as a game played."""
    earlier_bests: dict[str, int] | None = None
    """With the winning move: by game key, the player's best scores before it."""
    no_hint: bool = False
    """A hint has just found no move that leads anywhere."""
    vote_open: bool = False
    """One player wants to give up a shared game, and another may agree."""

    @property
    def ref(self) -> Ref:
        return Ref(self.saved.id, self.saved.revision)

    @property
    def is_current(self) -> bool:
        return self.player.current_game == self.saved.id

    @property
    def leaves_freely(self) -> bool:
        return leaves_freely(self.player, self.saved)

    @property
    def deck(self) -> Deck:
        if self.player.deck:
            return Deck(self.player.deck)
        return default_deck(self.saved.game)

    @property
    def hint(self) -> Move | None:
        """The last hint stays on the board until something is played."""
        hinted = self.saved.coaching.hinted
        return hinted[0] if hinted and not self.saved.ending else None

    @property
    def plan(self) -> tuple[Move, ...]:
        """In Spider, the hint with the moves that follow it."""
        return self.saved.coaching.hinted if self.hint and is_graded(self.saved.game) else ()

    @cached_property
    def scene(self) -> Scene:
        session = self.saved.session
        # A game that is resigned before it starts has no result, so it isn't shown as lost.
        unplayed = self.saved.ending is Ending.RESIGNED and not self.saved.result
        status, moves = self.saved.status, session.here.moves
        if unplayed or self.saved.puzzle:  # a solved puzzle is no won game
            status = session.status
        plan = self.plan if len(self.plan) > 1 else ()
        return Scene(
            session.game, session.view, status, session.score, moves, session.marks, self.hint, plan=plan
        )

    @cached_property
    def dead_end(self) -> bool:
        playing = self.scene.status is Status.PLAYING
        return playing and is_dead_end(self.scene.game, self.scene.view, seen_stock(self.saved))


def as_anyone(player: Player) -> Player:
    """Without their own settings, so that a shared board looks the same whoever taps it. Never save it."""
    return Player(player.id, player.current_game, player.free_game, name=player.name)


def seen_stock(saved: SavedGame) -> Stock:
    return remembered(saved.game, saved.start, saved.session.here.state)


def leaves_freely(player: Player, saved: SavedGame) -> bool:
    """A newcomer didn't know what they were choosing, so another game may replace their first for nothing."""
    counts = saved.kind.counts_in & Figures.SERVER_RECORD
    return saved.id == player.first_game and bool(counts) and not saved.result


def default_deck(game: Game) -> Deck:
    four_suits = len({suit(card) for card in game.deck}) == 4
    return Deck.FOUR_COLOUR if four_suits else Deck.CLASSIC


class Outdated(Refusal):
    def __init__(self, board: Board) -> None:
        super().__init__(msg("That board was out of date, so nothing was played. This is the game now."))
        board.note = self.text
        self.board = board


class AskFirst(Refusal):
    """Going on would cost a ranked result. The front end asks, and calls again without `ask_first`."""

    def __init__(self, board: Board, question: str = "") -> None:
        """`question` takes the place of the action's usual one."""
        super().__init__(question or msg("That would cost this game its place as a win."))
        self.board, self.question = board, question


class NoHint(Refusal):
    def __init__(self, board: Board) -> None:
        super().__init__(msg("I see no move that leads anywhere. You could /undo, /restart or /resign."))
        board.note, board.no_hint = "" if board.dead_end else self.text, True
        self.board = board


class FillOffer(Refusal):
    """A deal needs the spaces filled, and here is a way."""

    def __init__(self, why: Refusal, board: Board, fills: tuple[Move, ...]) -> None:
        game, view, moves = board.scene.game, board.scene.view, []
        for move in fills:
            moves.append(game.describe(view, move))
            view, _ = game.foresee(view, move)
        super().__init__(why.text)
        self.ref = board.ref
        self.offer = msg("I can move {moves}, and then deal.", moves=listed(moves))


class NeedsConfirmation(Refusal):
    """Going on would end this game as a loss."""

    def __init__(self, text: str, game: int) -> None:
        super().__init__(text)
        self.game = game


class SupermoveOffer(Refusal):
    """The move is illegal, but legal moves can do the same."""

    def __init__(self, why: Refusal, ref: Ref, move: Move, moves: int) -> None:
        offer = plural(
            "I can carry them over in {n} single move, which one Undo takes back.",
            "I can carry them over in {n} single moves, which one Undo takes back.",
            moves,
        )
        super().__init__(joined(" ", [why.text, offer]))
        self.ref, self.move, self.moves = ref, move, moves
