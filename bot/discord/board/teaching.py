"""What a keypad gains for a learner: a first board's offers, a lesson's way on, and a win's next game."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.core.board import Board
from bot.core.taps import Action, Tap
from bot.core.words.wins import next_game
from bot.discord.options import game_options
from bot.discord.replies.reply import MAX_ROWS, Button, Menu, Row
from data.kinds import Lesson
from patience.games import DEFAULT_GAME
from patience.lessons import lessons
from patience.lessons.exercise import Exercise
from patience.messages import msg, msg_in

EASIEST = "spider1"


def with_teaching(board: Board, rows: Sequence[Row]) -> list[Row]:
    """`rows` are those of the keypad while it waits for a move."""
    saved = board.saved
    if isinstance(saved.kind, Lesson):
        return _in_lesson(board, saved.kind.exercise(saved), rows)
    if welcomes(board):
        return _with_offers(board, rows)
    if game := next_game(board):
        return [*rows, [Button(msg("Try {game}", game=game.title), _tap(board, Action.START, game.key))]]
    return list(rows)


def welcomes(board: Board) -> bool:
    """Whoever asks for a deal by its number needs no offer of another."""
    return board.first_game and board.leaves_freely and not board.saved.session.started


def _with_offers(board: Board, rows: Sequence[Row]) -> list[Row]:
    key, (*keys, last) = board.saved.game.key, rows
    offers = [last[0]]
    if key in lessons():
        offers.append(Button(msg("Learn to play"), _tap(board, Action.LEARN, key), ButtonStyle.success))
    if key in lessons()[EASIEST].games and key != EASIEST:
        offers.append(Button(msg("One suit"), _tap(board, Action.START, EASIEST)))
    menu = Menu(msg("Another game"), _tap(board, Action.START), game_options([]))
    with_menu: list[Row] = [*keys, offers, [menu]]
    return with_menu[:MAX_ROWS]


def _in_lesson(board: Board, exercise: Exercise | None, rows: Sequence[Row]) -> list[Row]:
    """The keypad keeps its rows, but only what leads on can be tapped."""
    saved = board.saved
    standing = exercise and exercise.standing(saved.session.here.state)
    if not (exercise and standing) or (saved.ending and not standing.done):
        again = _tap(board, Action.LEARN, saved.game.key, exercise.number if exercise else 1)
        return [[Button(msg("Try again"), again, ButtonStyle.primary)]]
    *keys, last = rows
    if saved.ending:
        return [_onwards(board, exercise)]
    if standing.done:
        return [*(_only(None, row) for row in keys), _onwards(board, exercise)]
    if standing.mistake:
        return [_only(Action.UNDO, row) for row in (*keys, last[:1])]
    if exercise is lessons()[DEFAULT_GAME].exercises[0] and not saved.session.started:
        others = [option for option in game_options([]) if option.value in _first_keys() - {EASIEST}]
        return [*keys, last[:1], [Menu(msg("Learn another game"), _tap(board, Action.LEARN), others)]]
    return [*keys, last[:1]]


def _first_keys() -> set[str]:
    return {lesson.games[0] for lesson in lessons().values()}


def _only(action: Action | None, row: Row) -> Row:
    return [
        part._replace(style=ButtonStyle.success)
        if part.tap.action is action
        else part._replace(enabled=False)
        for part in row
        if isinstance(part, Button)
    ]


def _onwards(board: Board, exercise: Exercise) -> Row:
    key = lessons()[exercise.game.key].games[0]
    if exercise.number < exercise.of:
        tap = _tap(board, Action.LEARN, key, exercise.number + 1)
        return [Button(msg_in("the next exercise", "Next"), tap, ButtonStyle.success)]
    label = msg("Play one suit") if key == EASIEST else msg("Play a game")
    play = Button(label, _tap(board, Action.START, key, "winnable"), ButtonStyle.success)
    back = Button(msg("My own game"), _tap(board, Action.RESUME))
    return [play, back] if board.player.free_game else [play]


def _tap(board: Board, action: Action, *arguments: object) -> Tap:
    return Tap(action, board.saved.player_id, board.saved.id).with_arguments(*arguments)
