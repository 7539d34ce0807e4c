"""An attempt at today's daily, and a past daily that is played late."""

from datetime import datetime
from typing import cast

from bot.core import Core
from bot.core.board import Actor, Board
from bot.core.controls import Button, Colour
from bot.core.markup import time_left
from bot.core.modes import Mode
from bot.core.taps import Action
from bot.core.turns import Turn
from bot.features.daily import words
from bot.features.daily.service import result_of
from bot.features.rankings.words import coachs_line
from data.days import end_of, over_everywhere
from data.queries import deals, entries, fair_play, games, streaks
from data.records import SavedGame
from patience.advice.doubts import SHARED_BY_A_COPY, landmarks
from patience.advice.grades import is_graded
from patience.advice.how_far import KEEPS_A_STREAK
from patience.messages import dated, msg
from patience.state import Status


class _OfADate(Mode):
    def secret_until(self, saved: SavedGame) -> datetime:
        return over_everywhere(saved.dealt_on)

    def reviewable_from(self, saved: SavedGame) -> datetime:
        return over_everywhere(saved.dealt_on)

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        """The result to beat, on the first board and on the last."""
        saved = board.saved
        if saved.session.started and not saved.ending:
            return []
        async with core.database.read() as connection:
            coach = await deals.coachs_result(connection, saved.dealt_on, saved.game.key)
        return [coachs_line(coach), words.beside_the_coach(saved, coach)] if coach else []

    def when_over(self, board: Board) -> list[Button]:
        buttons = super().when_over(board)
        if board.saved.result and is_graded(board.saved.game):
            buttons.insert(1, Button(msg("Review"), board.tap(Action.REVIEW)))
        return buttons


class DailyMode(_OfADate):
    tag = msg("daily")
    expired = msg("This daily has expired.")

    async def intercept(self, turn: Turn, action: Action) -> None:
        if action is Action.RESIGN:  # which ranks even an attempt without a move
            await entries.follow(turn.connection, turn.saved, turn.now)

    async def before_save(self, turn: Turn) -> None:
        saved, was = turn.saved, cast(dict[str, int], turn.saved.stored)
        if saved.how_far > was["how_far"] or saved.session.hints > was["hints"] or not was["actions"]:
            await entries.follow(turn.connection, saved, turn.now)
        if saved.how_far >= KEEPS_A_STREAK > was["how_far"]:
            await streaks.add_day(turn.connection, saved.player_id, saved.dealt_on)
        if saved.status is Status.WON:
            await _note_line(turn)

    def label(self, saved: SavedGame) -> str:
        return msg("daily {day}", day=dated(saved.dealt_on, "yMd", "%Y-%m-%d"))

    async def report(self, core: Core, board: Board, actor: Actor) -> list[str]:
        result = await result_of(core, board, actor)
        standing = [words.standing(result, core.clock())] if result else []
        return [*await super().report(core, board, actor), *standing]

    def deadline(self, saved: SavedGame, now: datetime) -> str:
        if now < (closes := end_of(saved.dealt_on, saved.zone)):
            return msg("next daily {when}", when=time_left(closes))
        if saved.ending or not saved.expires_at:
            return ""
        return msg("ranking closed, expires {when}", when=time_left(saved.expires_at))

    def when_over(self, board: Board) -> list[Button]:
        share = [Button(msg("Share"), board.tap(Action.SHARE), Colour.GREEN)] if board.saved.result else []
        return [*share, *super().when_over(board)]


class LateDailyMode(_OfADate):
    tag = msg("daily, played late")

    def is_private(self, saved: SavedGame, now: datetime) -> bool:
        return now < self.secret_until(saved)

    def label(self, saved: SavedGame) -> str:
        return msg("daily {day}, played late", day=dated(saved.dealt_on, "yMd", "%Y-%m-%d"))

    def when_over(self, board: Board) -> list[Button]:
        saved = board.saved
        again = board.tap(Action.DAILY, saved.game.key, saved.dealt_on.toordinal())
        lost = saved.result is Status.LOST
        return [*super().when_over(board), *([Button(msg("Same deal again"), again)] if lost else [])]


async def _note_line(turn: Turn) -> None:
    """Keep a trace of a winning line, and mark the game if it repeats an earlier one."""
    saved = turn.saved
    moves = await fair_play.saved_moves(turn.connection, saved, turn.first_step.depth)
    moves += tuple(move for step in turn.played for move in step.played)
    if marks := landmarks(saved.game, saved.start, moves):
        shared = await fair_play.add_line(turn.connection, saved.dealt_on, saved.game.key, marks)
        await games.set_columns(turn.connection, saved.id, repeats_a_line=shared >= SHARED_BY_A_COPY)
