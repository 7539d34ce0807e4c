"""A player's attempt in a race."""

from datetime import datetime

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Button, Colour, Controls, green_if
from bot.core.markup import time_left
from bot.core.modes import Mode
from bot.core.taps import Action
from bot.core.turns import Turn
from bot.features.races.service import Races
from bot.features.races.words import own_result
from data.queries import race_entries
from data.records import Ending, SavedGame
from patience.messages import msg
from patience.state import Status

OF_A_GAME = "game"
"""Marks a button whose id names a player's game, and not the race that it is in."""


class RaceMode(Mode):
    tag = msg("race")
    expired = msg("This race has closed.")
    allows_hints = False

    async def before_save(self, turn: Turn) -> None:
        """The entry says whether a move is left, so that a ranking needn't read the position."""
        saved = turn.saved
        is_stuck = saved.session.status is Status.LOST
        if is_stuck or saved.result:
            await race_entries.set_stuck(turn.connection, saved.id, is_stuck)

    def label(self, saved: SavedGame) -> str:
        return self.tag if saved.event_deal is None else msg("event, deal {n}", n=saved.event_deal + 1)

    def deadline(self, saved: SavedGame, now: datetime) -> str:
        if saved.ending or not saved.expires_at:
            return ""
        return msg("closes {when}", when=time_left(saved.expires_at))

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        races = Races(core)
        if board.saved.status is Status.PLAYING or not (race := await races.of_game(board.saved.id)):
            return []
        return own_result(await races.standings(race.id), board.saved)

    def controls(self, board: Board) -> Controls:
        controls = super().controls(board)
        if board.saved.status is Status.PLAYING:
            return controls
        return controls._replace(extras=[*controls.extras, *_after_a_deal(board)])

    def when_over(self, board: Board) -> list[Button]:
        usual = [button for button in super().when_over(board) if button.tap.action is not Action.REPLAY]
        if board.saved.event_deal is not None:
            usual = [button for button in usual if button.tap.action is Action.RESUME]
        return [*_after_a_deal(board), *(button._replace(colour=Colour.GREY) for button in usual)]


def _after_a_deal(board: Board) -> list[Button]:
    """The buttons for a player who has finished a deal."""
    may_have_more = board.saved.event_deal is not None and board.saved.ending is not Ending.EXPIRED
    standings = Button(msg("Standings"), board.tap(Action.STANDINGS, OF_A_GAME), green_if(not may_have_more))
    next_deal = Button(msg("Next deal"), board.tap(Action.JOIN, OF_A_GAME), Colour.GREEN)
    return [next_deal, standings] if may_have_more else [standings]
