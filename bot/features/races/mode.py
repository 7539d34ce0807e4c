"""A player's attempt in a race."""

from datetime import datetime

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Button, Colour
from bot.core.markup import time_left
from bot.core.modes import Mode
from bot.core.taps import Action
from bot.features.races.service import Races
from bot.features.races.words import own_place
from data.records import SavedGame
from patience.messages import msg

OF_A_GAME = "game"
"""Marks a Standings button whose id names a game, and not the race itself."""


class RaceMode(Mode):
    tag = msg("race")
    expired = msg("This race has closed.")
    allows_hints = False

    def label(self, saved: SavedGame) -> str:
        return self.tag

    def deadline(self, saved: SavedGame, now: datetime) -> str:
        if saved.ending or not saved.expires_at:
            return ""
        return msg("closes {when}", when=time_left(saved.expires_at))

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        standings = await Races(core).of_game(board.saved.id) if board.saved.ending else None
        return [own_place(standings, board.saved.id)] if standings else []

    def when_over(self, board: Board) -> list[Button]:
        standings = Button(msg("Standings"), board.tap(Action.STANDINGS, OF_A_GAME), Colour.GREEN)
        usual = super().when_over(board)
        return [standings, *(button for button in usual if button.tap.action is not Action.REPLAY)]
