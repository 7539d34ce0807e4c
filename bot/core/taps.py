"""Button ids. One holds all that its tap needs, so it works after a restart and a week later.

The format is `s1:action:owner:game:revision[:argument...]`. Ids already sent must stay valid:
add actions and trailing arguments freely, but don't change or remove any.
"""

import re
from datetime import date
from enum import StrEnum
from typing import NamedTuple, TypeVar

from patience.errors import Refusal
from patience.messages import msg
from patience.state import Move, Swap

ANYONE = 0
AGREED = "agreed"
SIGN_OUT = "out"
_ON_A_QUESTION = "q"
_NUMBER = "(0|[1-9][0-9]{0,18})"
_ID = re.compile(rf"s1:([a-z]{{1,12}}):{_NUMBER}:{_NUMBER}:{_NUMBER}((?::[a-z0-9]{{0,19}}){{0,6}})")
_LARGEST = 2**63 - 1

Choice = TypeVar("Choice", bound=StrEnum)


class Action(StrEnum):
    NOTHING = "none"
    MOVE = "move"
    SUPERMOVE = "super"
    SWAP = "swap"
    PICK = "pick"
    CHOOSE = "choose"
    CANCEL = "cancel"
    CONFIRM = "confirm"
    OFFER = "offer"
    DEAL = "deal"
    FILL = "fill"
    KEEP_DEALING = "dealon"
    UNDO = "undo"
    REDO = "redo"
    HINT = "hint"
    FINISH = "finish"
    RESTART = "restart"
    RESIGN = "resign"
    NEW = "new"
    AGAIN = "again"
    RESUME = "resume"
    DISMISS = "dismiss"
    DAILY = "daily"
    REOPEN = "reopen"
    SHARE = "share"
    STATS = "stats"
    RANKS = "ranks"
    REVIEW = "review"
    MOMENT = "moment"
    SHARE_REVIEW = "sharereview"
    TRY_AGAIN = "retry"
    LEAVE_TRY = "leavetry"
    HINDSIGHT = "hindsight"
    WATCH = "watch"
    PLAN = "plan"
    REPLAY = "replay"
    PRACTISE = "practise"
    HELP = "help"
    SETTING = "setting"
    SERVER = "server"
    MODERATE = "moderate"
    FORGET = "forget"
    REMINDER = "reminder"
    TOGETHER = "together"
    AGREE = "agree"
    TABLE = "table"
    JOIN = "join"
    STANDINGS = "standings"
    CLOSE = "close"
    REMATCH = "rematch"
    WINNER = "winner"
    CHALLENGE = "challenge"
    LEARN = "learn"
    START = "start"
    PUZZLE = "puzzle"
    SOLUTION = "solution"
    SHARE_PUZZLE = "sharepuzzle"


class UnknownButton(Refusal):
    def __init__(self) -> None:
        super().__init__(msg("I don't know that button. /board shows your game with fresh ones."))


class Ref(NamedTuple):
    """The game that a button belongs to. With a revision, it acts only if the game hasn't changed since."""

    game: int
    revision: int | None = None


class Tap(NamedTuple):
    action: Action
    owner: int = ANYONE
    game: int = 0
    revision: int = 0
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ":".join(
            ("s1", self.action, str(self.owner), str(self.game), str(self.revision), *self.arguments)
        )

    def with_arguments(self, *arguments: object) -> "Tap":
        return self._replace(arguments=tuple(map(str, arguments)))

    @property
    def ref(self) -> Ref:
        return Ref(self.game, self.revision)

    def text(self, index: int) -> str:
        return self.arguments[index] if index < len(self.arguments) else ""

    def number(self, index: int) -> int:
        return read_number(self.text(index))

    def choice(self, index: int, kind: type[Choice]) -> Choice:
        return read_choice(self.text(index), kind)

    def move(self) -> Move:
        return Move(self.number(0), self.number(1), self.number(2))

    def swap(self) -> Swap:
        return Swap(*self.move(), self.number(3))

    def on_a_question(self) -> "Tap":
        """Mark this tap as a button on a private question, so that the board comes in a new message."""
        return self.with_arguments(*self.arguments, _ON_A_QUESTION)

    @property
    def is_on_a_question(self) -> bool:
        return self.action is Action.OFFER or _ON_A_QUESTION in self.arguments

    @property
    def is_agreed(self) -> bool:
        return AGREED in self.arguments


def read_tap(custom_id: str) -> Tap:
    if not (match := _ID.fullmatch(custom_id)):
        raise UnknownButton
    owner, game, revision = (read_number(match[group]) for group in (2, 3, 4))
    return Tap(read_choice(match[1], Action), owner, game, revision, tuple(match[5].split(":")[1:]))


def read_number(text: str) -> int:
    if not re.fullmatch(_NUMBER, text) or int(text) > _LARGEST:
        raise UnknownButton
    return int(text)


def read_day_number(text: str) -> date:
    if not 1 <= read_number(text) <= date.max.toordinal():
        raise UnknownButton
    return date.fromordinal(int(text))


def read_choice(text: str, kind: type[Choice]) -> Choice:
    try:
        return kind(text)
    except ValueError:
        raise UnknownButton from None
