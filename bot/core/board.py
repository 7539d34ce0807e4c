"""What goes into the service and what comes out of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bot.core.controls import Button
from bot.core.taps import ANYONE, Action, Tap
from bot.core.taps import Ref as Ref
from data.kinds import Figures
from data.records import Ending, Player, SavedGame
from patience.advice.dead_ends import is_dead_end
from patience.advice.grades import is_graded
from patience.advice.memory import Stock, remembered
from patience.advice.offers import Offers
from patience.advice.stages import Stage, stages
from patience.advice.steps import Step
from patience.cards import suit
from patience.errors import Refusal
from patience.messages import joined, listed, msg, plural
from patience.rules import Game
from patience.state import Move, Status
from render.scene import Deck, Scene

if TYPE_CHECKING:
    from bot.core.modes import Mode


class Actor(NamedTuple):
    """Who acts, and in which server."""

    player: int
    guild: int | None = None
    name: str | None = None
    is_moderator: bool = False
    """They have Manage Messages where they act."""


class Question(NamedTuple):
    """Nothing was done yet: the player has to agree to `action` first."""

    action: Action
    text: str
    yes: str


@dataclass
class Board:
    """A game as one player is shown it, with what has just happened."""

    saved: SavedGame
    player: Player
    mode: "Mode"
    note: str = ""
    outdated: bool = False
    """Nothing was played, as the request was for an earlier position or for a game that is over."""
    question: Question | None = None
    refusal: Refusal | None = None
    """Why the rest of a command of several steps was dropped."""
    no_hint: bool = False
    """A hint has just found no move that leads anywhere."""
    skip_counts: bool = False
    """The game hasn't started, but leaving it would count as a game played."""
    earlier_bests: dict[str, int] | None = None
    """The player's earlier best score in each game, by key. Set only by the move that wins."""
    extras: Sequence[Button] = ()
    """Buttons that go with the note."""

    @property
    def ref(self) -> Ref:
        return Ref(self.saved.id, self.saved.revision)

    def tap(self, action: Action, *arguments: object) -> Tap:
        """The id of a button that acts on this position."""
        owner = ANYONE if self.saved.kind.anyone_plays else self.saved.player_id
        return Tap(action, owner, self.saved.id, self.saved.revision).with_arguments(*arguments)

    @property
    def is_over(self) -> bool:
        return bool(self.saved.ending) or self.scene.status is Status.WON

    @property
    def greets_a_newcomer(self) -> bool:
        return not (self.player.welcomed or self.mode.has_own_goal or self.is_over)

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
        hinted = self.saved.hint_memory.hinted
        return hinted[0] if hinted and not self.saved.ending else None

    @cached_property
    def stages(self) -> list[Stage]:
        """The hint with the moves that follow it."""
        saved, hinted = self.saved, self.saved.hint_memory.hinted
        return stages(saved.game, saved.session.view, hinted, seen_stock(saved)) if self.hint else []

    @property
    def hinted_step(self) -> Step | None:
        """The hint as a whole step, which may be a carry or a swap."""
        return self.stages[0].steps[0] if self.stages else None

    @property
    def plan(self) -> tuple[Move, ...]:
        """The hinted plan as single moves. Empty if it is just one move, except in Spider."""
        moves = tuple(move for stage in self.stages for move in stage.moves)
        return moves if moves[1:] or is_graded(self.saved.game) else ()

    @cached_property
    def scene(self) -> Scene:
        session = self.saved.session
        # A game that is resigned before it starts has no result, so it isn't shown as lost.
        unplayed = self.saved.ending is Ending.RESIGNED and not self.saved.result
        status, moves = self.saved.status, session.here.moves
        if unplayed or self.mode.has_own_goal:  # a solved puzzle is no won game
            status = session.status
        scene = Scene(session.game, session.view, status, session.score, moves, session.marks)
        return scene.showing(self.stages[0]) if self.stages else scene

    @cached_property
    def offers(self) -> Offers:
        return Offers(self.saved.game, self.scene.view)

    @cached_property
    def dead_end(self) -> bool:
        playing = self.scene.status is Status.PLAYING
        return playing and is_dead_end(self.scene.game, self.scene.view, seen_stock(self.saved))


def as_anyone(player: Player) -> Player:
    """The player without their settings, so that a shared board looks the same whoever taps it."""
    return Player(player.id, player.current_game, player.free_game, welcomed=True, name=player.name)


def seen_stock(saved: SavedGame) -> Stock:
    return remembered(saved.game, saved.start, saved.session.here.state)


def leaves_freely(player: Player, saved: SavedGame) -> bool:
    """Whether it is the player's first game, which they chose blind and so may replace at no cost."""
    counts = saved.kind.counts_in & Figures.SERVER_RECORD
    return saved.id == player.first_game and bool(counts) and not saved.result


def default_deck(game: Game) -> Deck:
    four_suits = len({suit(card) for card in game.deck}) == 4
    return Deck.FOUR_COLOUR if four_suits else Deck.CLASSIC


class FillOffer(Refusal):
    """A deal is refused for its empty columns, but these moves would fill them."""

    def __init__(self, why: Refusal, board: Board, fills: tuple[Move, ...]) -> None:
        game, view, moves = board.scene.game, board.scene.view, []
        for move in fills:
            moves.append(game.describe(view, move))
            view, _ = game.foresee(view, move)
        super().__init__(why.text)
        self.ref = board.ref
        self.offer = msg("I can move {moves}, and then deal.", moves=listed(moves))


class SupermoveOffer(Refusal):
    """The move is illegal, but legal moves can do the same."""

    def __init__(self, why: Refusal, ref: Ref, move: Move, moves: int) -> None:
        offer = plural(
            "I can carry them over in {n} single move, as one step.",
            "I can carry them over in {n} single moves, as one step.",
            moves,
        )
        super().__init__(joined(" ", [why.text, offer]))
        self.ref, self.move, self.moves = ref, move, moves
