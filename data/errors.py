"""What can go wrong with storage."""

from collections.abc import Iterator
from contextlib import contextmanager


class DatabaseProblem(Exception):
    """The database can't be used. The text is one line that tells the host what to fix."""


class UnreadableGame(Exception):
    def __init__(self, game_id: int) -> None:
        super().__init__(f"saved game {game_id} can't be read")
        self.game_id = game_id


class SaveConflict(Exception):
    """A game changed between being read and being saved."""


@contextmanager
def explained(failure: str, fix: str) -> Iterator[None]:
    """Turn whatever a driver or the system raises into one line for the host."""
    try:
        yield
    except DatabaseProblem:
        raise
    except Exception as error:
        raise DatabaseProblem(f"{failure} ({cause_of(error)}). {fix}") from error


def cause_of(error: BaseException) -> str:
    """The first line of the driver's own message, without the statement that SQLAlchemy adds."""
    error = getattr(error, "orig", None) or error
    return str(error).partition("\n")[0] or type(error).__name__
