"""Opening a lesson's exercise. It is then played like any game."""

from contextlib import suppress

from bot.core import Core
from bot.core.beginnings import begin_game, game_for
from bot.core.board import Actor, Board
from bot.core.current import enter_game
from bot.core.lobby import NewGame
from bot.core.taps import Tap
from data.errors import UnreadableGame
from data.queries import games
from data.records import Origin
from patience.errors import Refusal
from patience.lessons import Lesson, lessons
from patience.messages import msg


def lesson_for(key: str) -> Lesson:
    if (lesson := lessons().get(game_for(key).key)) is None:
        raise Refusal(msg("This game has no lesson. /help has its rules."))
    return lesson


def game_after(key: str, has_solver: bool) -> NewGame:
    """A deal that can be won, to follow a game's lesson."""
    return NewGame(key, winnable=True) if has_solver else NewGame(key, deal=lesson_for(key).winnable_deal)


class Lessons:
    def __init__(self, core: Core) -> None:
        self._core, self._database, self._clock = core, core.database, core.clock

    async def open(self, actor: Actor, key: str, number: int = 1) -> Board:
        """Open an exercise in place of the player's last one. Their own games stay as they are."""
        exercises = lesson_for(key).exercises
        exercise = exercises[min(max(number, 1), len(exercises)) - 1]
        async with self._database.write(actor.player) as connection:
            saved = None
            for last in await games.of_kind(connection, actor.player, Origin.LESSON):
                with suppress(UnreadableGame):
                    _, saved = await games.load(connection, actor.player, last, lock=True)
                # After a double tap on Next, whichever picture arrives last must still play.
                if saved is None or saved.start != exercise.start or saved.session.started:
                    await games.drop(connection, last)
                    saved = None
            if saved is None:
                saved = await begin_game(
                    connection,
                    self._clock(),
                    Origin.LESSON,
                    actor.player,
                    exercise.game,
                    exercise.start,
                    private=True,
                )
            return await enter_game(self._core, connection, actor, saved)


def game_offered(tap: Tap, key: str, has_solver: bool) -> NewGame:
    """The game that a Start button asks for. A second argument marks the one that ends a lesson."""
    return game_after(key, has_solver) if tap.text(1) else NewGame(key, offered_by=tap.game)
