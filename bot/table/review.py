"""The review that a finished game's table shows."""

import asyncio
import base64

from bot.core.board import Actor, Board
from bot.features.reviews import words
from bot.features.reviews.history import ReviewClosed
from bot.service import Service
from bot.table.news import Json
from patience.advice.grades import is_graded
from patience.errors import Refusal
from patience.messages import Language
from patience.state import Status
from render.chances import render_chances


def has_review(board: Board) -> bool:
    saved = board.saved
    return bool(saved.ending and saved.result) and saved.kind.in_history and is_graded(saved.game)


async def review_of(service: Service, actor: Actor, board: Board, language: Language) -> Json:
    """Without a solver, or while it is busy, the review is empty. /review says why."""
    about = {"game": str(board.saved.id)}
    try:
        past = await service.history.for_review(actor, board.saved.id)
        report = (await service.grading.review(actor, past)).report
    except Refusal as refusal:
        return about | {"lines": [language.say(refusal.text)] if isinstance(refusal, ReviewClosed) else []}
    chart = await asyncio.to_thread(render_chances, report, language)
    return about | {
        "lines": [language.say(line) for line in words.summary(report, board.saved.status is Status.WON)],
        "chart": f"data:image/png;base64,{base64.b64encode(chart).decode()}",
        "chartText": language.say(words.chart_text(report)),
    }
