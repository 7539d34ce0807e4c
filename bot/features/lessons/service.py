"""Opening a lesson's exercise. It is then played like any game."""

from contextlib import suppress

from bot.core.board import Actor, Board
from bot.core.clock import Clock
from bot.core.lobby import game_for, make_current
from data.database import Database
from data.errors import UnreadableGame
from data.queries import games, players
from data.records import Origin, SavedGame
from patience.errors import Refusal
from patience.lessons import Lesson, lessons
from patience.messages import msg
from patience.session import Session


def lesson_for(key: str) -> Lesson:
    if (lesson := lessons().get(game_for(key).key)) is None:
        raise Refusal(msg("This game has no lesson. /help has its rules."))
    return lesson


class Lessons:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    async def open(self, actor: Actor, key: str, number: int = 1) -> Board:
        """It takes the place of the player's last exercise, and leaves their games as they are."""
        exercises = lesson_for(key).exercises
        exercise = exercises[min(max(number, 1), len(exercises)) - 1]
        async with self._database.write(actor.player) as connection:
            player, saved = await players.load(connection, actor.player), None
            for last in await games.of_kind(connection, actor.player, Origin.LESSON):
                with suppress(UnreadableGame):
                    _, saved = await games.load(connection, actor.player, last, lock=True)
                # After a double tap on Next, whichever picture arrives last must still play.
                if saved is None or saved.start != exercise.start or saved.session.started:
                    await games.drop(connection, last)
                    saved = None
            if saved is None:
                now, session = self._clock(), Session.begin(exercise.game, exercise.start)
                saved = SavedGame(
                    games.new_id(now), player.id, None, Origin.LESSON, session, now, private=True
                )
                await games.add(connection, saved)
            await make_current(connection, player, saved)
            return Board(saved, player)
