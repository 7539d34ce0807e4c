"""The buttons that a puzzle has in place of a game's."""

from discord import ButtonStyle

from bot.core.taps import Action, Tap
from bot.discord.board.keypad.pad import Pad
from bot.discord.replies.reply import Button
from bot.features.rankings.service import Period, Ranking
from patience.messages import msg
from patience.state import Status


def puzzle_controls(pad: Pad) -> list[Button]:
    moved = pad.saved.session.here.depth > 0
    style = ButtonStyle.primary if is_stopped(pad) else ButtonStyle.secondary
    return [
        Button(msg("Undo"), pad.tap(Action.UNDO), enabled=moved),
        Button(msg("Restart"), pad.tap(Action.RESTART), style, moved),
        Button(msg("Solution"), pad.tap(Action.SOLUTION), enabled=not pad.board.plan or moved),
    ]


def is_stopped(pad: Pad) -> bool:
    """The puzzle's moves are used up, or none is left to make."""
    puzzle, session = pad.saved.puzzle, pad.saved.session
    return puzzle is not None and (
        session.here.moves >= len(puzzle.solution) or session.status is Status.LOST
    )


def while_solving(pad: Pad) -> list[Button]:
    """Once the first try is over, the player may move on."""
    session = pad.saved.session
    play = [Button(msg("Play it"), pad.tap(Action.PLAN), ButtonStyle.success)] if pad.board.plan else []
    tried = session.undos or session.restarts or session.hints or is_stopped(pad)
    return [*play, _next(pad)] if tried and not pad.saved.kind.is_puzzle_of_the_day else play


def after_solving(pad: Pad) -> list[Button]:
    saved, me = pad.saved, pad.saved.player_id
    ranking = Tap(Action.RANKS).with_arguments("here", Ranking.PUZZLES, Period.ALL_TIME, "", 0)
    daily = Button(msg("Today's puzzle"), Tap(Action.PUZZLE, me, saved.id).with_arguments("daily"))
    share = Button(msg("Share"), pad.tap(Action.SHARE_PUZZLE), ButtonStyle.success)
    buttons = (
        [share, _next(pad)]
        if pad.saved.kind.is_puzzle_of_the_day
        else [_next(pad, ButtonStyle.success), daily]
    )
    buttons.append(Button(msg("Ranking"), ranking))
    if pad.board.player.free_game:
        buttons.append(Button(msg("My own game"), pad.tap(Action.RESUME)))
    return buttons


def _next(pad: Pad, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    if pad.saved.kind.is_puzzle_of_the_day:  # its message stays, for the share
        return Button(msg("More puzzles"), Tap(Action.PUZZLE, pad.saved.player_id).with_arguments("rated"))
    return Button(msg("Next puzzle"), Tap(Action.PUZZLE, pad.saved.player_id, pad.saved.id), style)
