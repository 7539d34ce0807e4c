"""/review: Spider's fair review with its moments and second tries, and hindsight for every game."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from typing import TypeVar

from bot.core.controls import Button, Colour
from bot.core.markup import mention, small
from bot.core.taps import AGREED, Action, Tap
from bot.core.words.boards import title
from bot.core.words.plans import typed_steps
from bot.discord.board.reply import text_table
from bot.discord.board.showing import send_board
from bot.discord.board.widths import rows_that_fit
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.replies.refusals import question
from bot.discord.replies.reply import Picture, Reply, Row
from bot.features.reviews import words as grades
from bot.features.reviews.grading import FairReview
from bot.features.reviews.hindsight_words import MAKES_IT_FINAL, heading, review_text
from bot.features.reviews.history import PastGame, Review, ReviewClosed
from bot.features.reviews.replays import game_of, picker, send_animation
from patience.advice.grades import is_graded
from patience.errors import Refusal
from patience.messages import joined, msg, msg_in, percent, plural
from patience.state import Status
from render.chances import render_chances
from render.scene import Scene

T = TypeVar("T")


@slash("review", msg("See how well you played your last game, and what decided it"))
async def review(call: Call) -> None:
    await _review(call, None)


async def _review(call: Call, game_id: int | None, agreed: bool = False) -> None:
    history = call.service.history
    try:
        past = await history.reviewable(call.actor, game_id)
    except ReviewClosed as closed:
        await call.responder.send(Reply(closed.text, picker(call, closed.past, Action.REVIEW)))
        return
    if not (past.board.saved.ending or agreed):
        yes = Button(msg("End it and review"), _tap(past, Action.REVIEW, AGREED), Colour.RED)
        await call.responder.send(question(MAKES_IT_FINAL, yes, msg("Keep playing")))
        return
    private = await _is_private(call, past)
    if is_graded(past.board.saved.game):
        grading = call.service.grading.review(call.actor, past, partial(_show_progress, call, private))
        reply = await _overview(call, await _waiting(call, private, agreed, grading), private)
    else:
        found = await _waiting(call, private, agreed, history.end_and_review(call.actor, past))
        reply = await _hindsight_reply(call, found, private)
    await call.responder.send(reply)


async def _is_private(call: Call, past: PastGame) -> bool:
    private = past.board.saved.private or await call.wants_privacy(past.board.player)
    if not private:
        await call.service.lobby.note_public(past.board.saved)
    return private


async def _waiting(call: Call, private: bool, asked: bool, work: Awaitable[T]) -> T:
    """If the player was `asked` before their game is ended, the question tells how that went."""
    if not asked:
        await call.responder.think(private)
        return await work
    await call.close_question(msg("Reviewing that game…"))
    try:
        result = await work
    except Refusal:
        await call.close_question(msg("Nothing was changed."))
        raise
    await call.close_question(msg("That game is now over."))
    return result


def _show_progress(call: Call, private: bool, share: float) -> None:
    bar = "▰" * round(10 * share) + "▱" * (10 - round(10 * share))
    call.responder.meanwhile(
        Reply(msg("Reviewing that game… {bar} {share}", bar=bar, share=percent(share, 0)), private=private)
    )


def _tap(past: PastGame, action: Action, *arguments: object) -> Tap:
    return Tap(action, past.board.player.id, past.board.saved.id).with_arguments(*arguments)


async def _overview(call: Call, fair: FairReview, private: bool) -> Reply:
    past, report, picture = fair.past, fair.report, None
    won = past.board.saved.status is Status.WON
    lines = [
        joined(" · ", [mention(call.actor.player), heading(past.board)]),
        *grades.summary(report, won),
    ]
    if past.board.player.text_only:
        lines.append(grades.chart_text(report))
    else:
        png = await call.painter.slowly(partial(render_chances, report, call.language), call.actor.player)
        picture = Picture(png, "review.png", grades.chart_text(report))
    rows: list[Row] = []
    if count := len(fair.moments):
        label = plural("The costliest moment", "The {n} costliest moments", count)
        rows.append([Button(label, _tap(past, Action.MOMENT, 1), Colour.BLUE)])
    if not won:
        rows.append([Button(msg("Hindsight"), _tap(past, Action.HINDSIGHT)), _watch(past)])
    text = joined("\n", [*lines, small(grades.JUDGED_FAIRLY)])
    return Reply(text, [*rows, *picker(call, past, Action.REVIEW)], picture, private)


async def _moment(call: Call, tap: Tap) -> None:
    """Steps through the moments in the review's own message. Number 0 is the review."""
    past, number = await call.service.history.for_review(call.actor, tap.game), tap.number(0)
    fair, private = await call.service.grading.review(call.actor, past), await _is_private(call, past)
    show = call.responder.send if private and not call.on_private_message else call.responder.update
    if not number:
        await show(await _overview(call, fair, private))
        return
    moment, count = fair.moment(number), len(fair.moments)
    scene = await asyncio.to_thread(fair.scene, moment)
    lines = [
        joined(
            " · ",
            [mention(call.actor.player), msg("**Moment {number} of {count}**", number=number, count=count)],
        ),
        *grades.moment_lines(scene.game, scene.view, fair.report, moment),
        typed_steps(scene.game, moment.better) if past.board.player.text_only else "",
    ]
    buttons = [
        Button(msg_in("the moment before", "Back"), _tap(past, Action.MOMENT, number - 1)),
        Button(msg("Try again"), _tap(past, Action.TRY_AGAIN, number), Colour.BLUE),
        Button(
            msg_in("the next moment", "Next"), _tap(past, Action.MOMENT, number + 1), enabled=number < count
        ),
    ]
    await show(await _with_board(call, past, scene, joined("\n", lines), [buttons], private))


async def _try_again(call: Call, tap: Tap) -> None:
    await send_board(call, await call.service.grading.try_again(call.actor, tap.game, tap.number(0)))


async def _hindsight(call: Call, tap: Tap) -> None:
    past = await call.service.history.for_review(call.actor, tap.game)
    await call.responder.think(private := await _is_private(call, past))
    call.responder.meanwhile(Reply(msg("Looking for wins, with every card known…"), private=private))
    await call.responder.send(await _hindsight_reply(call, await call.service.history.review(past), private))


async def _hindsight_reply(call: Call, found: Review, private: bool) -> Reply:
    past, buttons = found.past, []
    if found.finding and past.board.saved.status is not Status.WON:
        tap = _tap(past, Action.PRACTISE, found.finding.played, 0)
        buttons = [Button(msg("Practise from here"), tap, Colour.BLUE), _watch(past)]
    rows = [*rows_that_fit(buttons, call.language), *picker(call, past, Action.REVIEW)]
    text = joined(" · ", [mention(call.actor.player), review_text(found)])
    return await _with_board(call, past, found.scene, text, rows, private)


async def _with_board(
    call: Call, past: PastGame, scene: Scene, text: str, rows: list[Row], private: bool
) -> Reply:
    if past.board.player.text_only:
        return Reply(joined("\n", [text, text_table(scene)]), rows, None, private)
    return Reply(text, rows, await call.painter.board(scene, past.board.deck, call.language), private)


def _watch(past: PastGame) -> Button:
    return Button(msg("Watch the win"), _tap(past, Action.WATCH))


async def _watch_the_win(call: Call, tap: Tap) -> None:
    past = await call.service.history.for_review(call.actor, tap.game)
    await call.responder.think(private := past.spoils or await _is_private(call, past))
    call.responder.meanwhile(Reply(msg("Looking for wins, with every card known…"), private=private))
    shown = await call.service.history.the_win(past)
    text = joined(
        "\n",
        [
            msg("**Hindsight: {title}**", title=title(past.board)),
            msg("The solver, which sees every card, wins from your move {move}.", move=shown[0].moves + 1),
        ],
    )
    await send_animation(call, past, lambda: shown, text, [], private)


COMMANDS = [review]
TAPS: dict[Action, TapHandler] = {
    Action.REVIEW: lambda call, tap: _review(call, game_of(call, tap), tap.is_agreed),
    Action.MOMENT: _moment,
    Action.TRY_AGAIN: _try_again,
    Action.HINDSIGHT: _hindsight,
    Action.WATCH: _watch_the_win,
}
