"""An exercise of a lesson."""

from bot.core.board import Board
from bot.core.controls import Button, Colour, Controls, Menu, game_options
from bot.core.modes import SetPiece
from bot.core.taps import Action
from bot.core.usual_controls import back_to_own_game
from data.records import SavedGame
from patience.lessons import exercise_at, lessons
from patience.lessons.exercise import Exercise
from patience.messages import msg, msg_in
from patience.state import Move, Status

EASIEST = "spider1"


class LessonMode(SetPiece):
    has_own_goal = True

    def answer(self, saved: SavedGame) -> Move | None:
        exercise = _exercise(saved)
        return exercise.standing(saved.session.here.state).answer if exercise else None

    def label(self, saved: SavedGame) -> str:
        if not (exercise := _exercise(saved)) or exercise.of == 1:
            return msg("lesson")
        return msg("lesson {number} of {of}", number=exercise.number, of=exercise.of)

    def standing(self, board: Board) -> str:
        saved = board.saved
        if not (exercise := _exercise(saved)):
            return msg("This lesson has changed since you began it.")
        if saved.ending and saved.status is not Status.WON:
            return msg("You left this lesson, which costs nothing.")
        return exercise.remark(saved.session.here.state)

    def controls(self, board: Board) -> Controls:
        """After a right answer or a wrong one, only the button that leads on can be tapped."""
        main, exercise = super().controls(board).main, _exercise(board.saved)
        if not exercise or (standing := exercise.standing(board.saved.session.here.state)).done:
            return Controls([_only(None, each) for each in main], self.when_over(board), takes_moves=False)
        if standing.mistake:
            return Controls([_only(Action.UNDO, each) for each in main], takes_moves=False)
        if exercise.number > 1 or board.saved.session.started:
            return Controls(main)
        others = {lesson.games[0] for lesson in lessons().values()} - {*lessons()[exercise.game.key].games}
        options = [option for option in game_options([]) if option.value in others]
        return Controls(main, menu=Menu(msg("Learn another game"), board.tap(Action.LEARN), options))

    def when_over(self, board: Board) -> list[Button]:
        saved, exercise = board.saved, _exercise(board.saved)
        if not (exercise and exercise.standing(saved.session.here.state).done):
            again = board.tap(Action.LEARN, saved.game.key, exercise.number if exercise else 1)
            return [Button(msg("Try again"), again, Colour.GREEN)]
        key = lessons()[exercise.game.key].games[0]
        if exercise.number < exercise.of:
            following = board.tap(Action.LEARN, key, exercise.number + 1)
            return [Button(msg_in("the next exercise", "Next"), following, Colour.GREEN)]
        label = msg("Play one suit") if key == EASIEST else msg("Play a game")
        return [
            Button(label, board.tap(Action.START, key, "winnable"), Colour.GREEN),
            *back_to_own_game(board),
        ]


def _exercise(saved: SavedGame) -> Exercise | None:
    return exercise_at(saved.game.key, saved.start)


def _only(action: Action | None, button: Button) -> Button:
    wanted = button.tap.action is action
    return button._replace(colour=Colour.GREEN if wanted else Colour.GREY, enabled=wanted)
