"""An attempt at today's daily, and a past daily that is played late."""

from datetime import datetime

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Button, Colour
from bot.core.markup import time_left
from bot.core.modes import Mode
from bot.core.taps import Action
from bot.features.daily import words
from bot.features.daily.service import result_of
from data.days import end_of, expiry_of
from data.records import SavedGame
from patience.messages import dated, msg
from patience.state import Status


class DailyMode(Mode):
    tag = msg("daily")
    expired = msg("This daily has expired.")

    def secret_until(self, saved: SavedGame) -> datetime:
        return expiry_of(saved.dealt_on)

    def reviewable_from(self, saved: SavedGame) -> datetime:
        return end_of(saved.dealt_on)

    def label(self, saved: SavedGame) -> str:
        return msg("daily {day}", day=dated(saved.dealt_on, "yMd", "%Y-%m-%d"))

    def deadline(self, saved: SavedGame, now: datetime) -> str:
        if now < (closes := end_of(saved.dealt_on)):
            return msg("next daily {when}", when=time_left(closes))
        expires = time_left(expiry_of(saved.dealt_on))
        return "" if saved.ending else msg("ranking closed, expires {when}", when=expires)

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        result = await result_of(core, board, actor)
        return [words.standing(result)] if result else []

    def when_over(self, board: Board) -> list[Button]:
        share = [Button(msg("Share"), board.tap(Action.SHARE), Colour.GREEN)] if board.saved.result else []
        return [*share, *super().when_over(board)]


class LateDailyMode(Mode):
    tag = msg("daily, played late")

    def secret_until(self, saved: SavedGame) -> datetime:
        return expiry_of(saved.dealt_on)

    def is_private(self, saved: SavedGame, now: datetime) -> bool:
        return now < self.secret_until(saved)

    def label(self, saved: SavedGame) -> str:
        return msg("daily {day}, played late", day=dated(saved.dealt_on, "yMd", "%Y-%m-%d"))

    def when_over(self, board: Board) -> list[Button]:
        saved = board.saved
        again = board.tap(Action.DAILY, saved.game.key, saved.dealt_on.toordinal())
        lost = saved.result is Status.LOST
        return [*super().when_over(board), *([Button(msg("Same deal again"), again)] if lost else [])]
