"""What is stored, as the service sees it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from data.days import DEFAULT_ZONE
from data.kinds import KINDS, GameKind
from data.kinds import Origin as Origin
from patience.advice.difficulty import Difficulty
from patience.games import DEFAULT_DAILY
from patience.puzzles import Puzzle
from patience.rules import Game
from patience.session import Session
from patience.state import Move, State, Status

AIDS = ("undos", "restarts", "hints")
"""A clean win has none of these. Each is a counter of the session, and a column."""


class Ending(StrEnum):
    """How a game became final. A game with no move left has a result, but no ending yet."""

    WON = "won"
    STUCK = "stuck"
    RESIGNED = "resigned"
    REPLACED = "replaced"
    EXPIRED = "expired"
    VOID = "void"
    """Unreadable, so it is set aside at no cost to the player."""


class HintMemory(NamedTuple):
    """What the hints have said about the current position."""

    plan: tuple[Move, ...] = ()
    """What is left of the plan that led here."""
    hinted: tuple[Move, ...] = ()
    """The last hint, and its plan."""
    asked: int = 0

    def after(self, move: Move) -> "HintMemory":
        for line in (self.hinted, self.plan):
            if line and line[0] == move:
                return HintMemory(plan=line[1:])
        return HintMemory()


@dataclass
class SavedGame:
    id: int
    player_id: int
    guild_id: int | None
    origin: Origin
    session: Session
    created_at: datetime
    deal_number: int | None = None
    day: date | None = None
    par: int | None = None
    private: bool = False
    """Others may be playing its cards, so its boards are never public."""
    revision: int = 0
    result: Status | None = None
    ending: Ending | None = None
    ended_at: datetime | None = None
    hint_memory: HintMemory = field(default_factory=HintMemory)
    stored: dict[str, object] = field(default_factory=dict, repr=False, compare=False)
    """The row as last read or written, so that a save writes only what has changed."""
    expires_at: datetime | None = None
    acted_at: datetime | None = None
    played_ms: int = 0
    """The time up to `acted_at`, without the breaks."""
    how_far: int = 0
    """In percent, for the best position that it has reached."""
    never_shown: tuple[int, ...] = ()
    """For each pile, how many of its cards no position has shown. Empty until a move is played."""
    zone: str = DEFAULT_ZONE
    """For a game of a date, the time zone where it is being looked at. It isn't stored."""

    event_deal: int | None = None
    """Which of an event's deals it is, counted from 0."""
    difficulty: Difficulty | None = None
    puzzle: Puzzle | None = None
    exposed: bool = False
    """Its cards have been shown in a channel. Recorded only for a kind that can become a challenge."""

    @property
    def kind(self) -> GameKind:
        return KINDS[self.origin]

    @property
    def dealt_on(self) -> date:
        """The day whose daily it is, or else the day on which it began."""
        return self.day or self.created_at.date()

    @property
    def is_clean_win(self) -> bool:
        return self.status is Status.WON and not any(getattr(self.session, aid) for aid in AIDS)

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def start(self) -> State:
        return self.session.line[0].state

    @property
    def status(self) -> Status:
        if self.ending:
            return Status.WON if self.ending is Ending.WON else Status.LOST
        return self.session.status


class GameSummary(NamedTuple):
    id: int
    game_key: str
    day: date | None
    result: str
    score: int
    moves: int
    ended_at: datetime
    origin: str = Origin.RANDOM


@dataclass
class Player:
    id: int
    current_game: int | None = None
    """The game that they were last shown. Typed commands go to it."""
    free_game: int | None = None
    last_key: str | None = None
    deck: str | None = None
    private: bool = False
    text_only: bool = False
    welcomed: bool = False
    """They have made a move, so their boards no longer explain the game."""
    name: str | None = None
    """As last seen. Discord's apps can't show a mention of someone whom they haven't loaded."""
    first_game: int | None = None
    """Their first free-play game, which they may leave at no cost."""
    language: str | None = None
    """A locale with a catalogue; None follows Discord."""
    declines_duels: bool = False
    timezone: str | None = None
    daily_guild: int | None = None
    """Where they last opened a daily. Its zone is theirs unless they choose one."""


class PostProblem(StrEnum):
    CHANNEL_GONE = "channel gone"
    NO_PERMISSION = "no permission"
    NOT_A_MEMBER = "not a member"
    REFUSED = "refused"


@dataclass(frozen=True)
class Server:
    id: int
    public_channels: tuple[int, ...] = ()
    """Where boards may be public; empty means everywhere."""
    post_channel: int | None = None
    post_hour: int = 0
    post_keys: tuple[str, ...] = ()
    post_problem: PostProblem | None = None
    post_role: int | None = None
    """The one role that the daily post pings."""
    post_rotates: bool = False
    language: str | None = None
    timezone: str = DEFAULT_ZONE
    champion_role: int | None = None

    def keys_on(self, day: date) -> tuple[str, ...]:
        """The games of a day's post: all that were chosen or, in a rotation, one after another."""
        keys = self.post_keys or (DEFAULT_DAILY,)
        return (keys[day.toordinal() % len(keys)],) if self.post_rotates else keys


class Deal(NamedTuple):
    state: State
    par: int | None
    """The solver's move count; None unless the deal is proven winnable."""
