"""The review in the terminal: what is a button on Discord is a word after `review`."""

import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from bot.core.board import Actor
from bot.core.lobby import GameInTheWay
from bot.core.words.plans import typed_stages, typed_steps
from bot.features.reviews import words as review_words
from bot.features.reviews.hindsight_words import MAKES_IT_FINAL, heading, review_text
from bot.features.reviews.history import PastGame
from bot.features.reviews.moment_words import moment_lines
from bot.service import Service
from bot.terminal.screen import Screen
from patience.advice.grades import MOMENTS, is_graded
from patience.advice.stages import stages
from patience.errors import Refusal
from patience.messages import msg, percent, plural
from patience.state import Status

Ask: TypeAlias = Callable[[str, Callable[[], Awaitable[None]]], None]
Patiently: TypeAlias = Callable[[Awaitable[Any]], Awaitable[Any]]
_NUMBERS = [str(number) for number in range(1, MOMENTS + 1)]


class Reviews:
    def __init__(self, service: Service, screen: Screen, me: Actor, ask: Ask, patiently: Patiently) -> None:
        self._service, self._screen, self._me = service, screen, me
        self._ask, self._patiently = ask, patiently

    async def answer(self, words: list[str], agreed: bool = False) -> None:
        history, word = self._service.history, " ".join(words)
        if word not in ("", "hindsight", "win", *_NUMBERS):
            raise Refusal(msg("Type `review`, or add a moment's number, `hindsight` or `win`."))
        past = await history.reviewable(self._me)
        if not (past.board.saved.ending or agreed):
            self._ask(MAKES_IT_FINAL, lambda: self.answer(words, agreed=True))
            return
        if word == "hindsight" or (not word and not is_graded(past.board.saved.game)):
            await self._hindsight(past)
        elif word == "win":
            await self._the_win(past)
        else:
            await (self._moment(past, int(word)) if word else self._overview(past))

    async def _overview(self, past: PastGame) -> None:
        fair = await self._patiently(self._service.grading.review(self._me, past, self._show_progress))
        won = past.board.saved.status is Status.WON
        lines = [
            heading(past.board),
            review_words.sparkline(fair.report),
            *review_words.summary(fair.report, won, however_short=True),
        ]
        lines += [review_words.chart_text(fair.report), review_words.JUDGED_FAIRLY]
        if count := len(fair.moments):
            lines.append(
                plural(
                    "`review 1` shows the costliest moment.",
                    "`review 1` to `review {n}` show the costliest moments.",
                    count,
                )
            )
        if not (won or past.sealed_until):
            lines.append(msg("`review hindsight` peeks at the hidden cards, and `review win` lists its win."))
        self._screen.say(*lines)

    def _show_progress(self, share: float) -> None:
        if sys.stderr.isatty():
            print(percent(share, 0), end="\r", file=sys.stderr, flush=True)

    async def _moment(self, past: PastGame, number: int) -> None:
        async def try_again() -> None:
            self._screen.show(await self._service.grading.try_again(self._me, past.board.saved.id, number))

        fair = await self._patiently(self._service.grading.review(self._me, past, self._show_progress))
        moment = fair.moment(number)
        scene = fair.scene(moment)
        lines = [
            *moment_lines(fair.report, moment, fair.ways(moment)),
            typed_stages(scene.game, stages(scene.game, scene.view, moment.better)),
        ]
        self._screen.show_scene(scene, past.board.deck, *filter(None, lines))
        if not past.sealed_until:
            self._ask(msg("Try again from here?"), try_again)

    async def _hindsight(self, past: PastGame) -> None:
        review = await self._patiently(self._service.history.end_and_review(self._me, past))
        self._screen.show_scene(review.scene, past.board.deck, review_text(review))
        if review.finding and review.scene.mistake:
            game_id, played = past.board.saved.id, review.finding.played
            self._ask(msg("Practise from here?"), lambda: self._practise(game_id, played))

    async def _the_win(self, past: PastGame) -> None:
        review = await self._patiently(self._service.history.end_and_review(self._me, past))
        line = await self._patiently(self._service.history.winning_line(review))
        self._screen.show_scene(
            review.scene, past.board.deck, review_text(review), typed_steps(review.scene.game, line)
        )

    async def _practise(self, game_id: int, played: int, replaces: int | None = None) -> None:
        outcome = await self._service.history.practise(self._me, game_id, played, replaces)
        if isinstance(outcome, GameInTheWay):
            self._ask(outcome.text, lambda: self._practise(game_id, played, outcome.game))
        else:
            self._screen.show(outcome)
