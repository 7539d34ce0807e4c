"""/review: Spider's fair review with its moments and second tries, and hindsight for every game."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from typing import TypeVar

from bot.core.controls import Button, Colour
from bot.core.markup import mention, small, time_left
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
from bot.features.reviews import words
from bot.features.reviews.grading import FairReview
from bot.features.reviews.hindsight_words import MAKES_IT_FINAL, heading, review_text
from bot.features.reviews.history import PastGame, Review, ReviewClosed, require_unsealed
from bot.features.reviews.moments import BACK, moment_screen
from bot.features.reviews.replays import game_of, picker, send_animation
from patience.advice.grades import is_graded
from patience.errors import Refusal
from patience.messages import joined, msg, percent, plural
from patience.state import Status
from render.chances import render_chances
from render.scene import Scene

T = TypeVar("T")
_SEARCHING = msg("Looking for wins, with every card known…")


@slash("review", msg("See how well you played your last game, and what decided it"))
async def review(call: Call) -> None:
    await _review(call, None)


async def _review(call: Call, game_id: int | None, agreed: bool = False) -> None:
    history = call.service.history
    try:
        past = await history.reviewable(call.actor, game_id)
        if not is_graded(past.board.saved.game):
            require_unsealed(past)
    except ReviewClosed as closed:
        await call.responder.send(Reply(closed.text, picker(call, closed.past, Action.REVIEW)))
        return
    if not (past.board.saved.ending or agreed):
        yes = Button(msg("End it and review"), past.tap(Action.REVIEW, AGREED), Colour.RED)
        await call.responder.send(question(MAKES_IT_FINAL, yes, msg("Keep playing")))
        return
    if is_graded(past.board.saved.game):
        grading = call.service.grading.review(call.actor, past, partial(_show_progress, call))
        reply = await _overview(call, await _waiting(call, agreed, grading))
    else:
        reply = await _hindsight_reply(
            call, await _waiting(call, agreed, history.end_and_review(call.actor, past))
        )
    await call.responder.send(reply)


async def _waiting(call: Call, asked: bool, work: Awaitable[T]) -> T:
    """If the player was `asked` before their game is ended, the question tells how that went."""
    if not asked:
        await call.responder.think(private=True)
        return await work
    await call.close_question(msg("Reviewing that game…"))
    try:
        result = await work
    except Refusal:
        await call.close_question(msg("Nothing was changed."))
        raise
    await call.close_question(msg("That game is now over."))
    return result


def _show_progress(call: Call, share: float) -> None:
    bar = "▰" * round(10 * share) + "▱" * (10 - round(10 * share))
    call.responder.meanwhile(
        Reply(msg("Reviewing that game… {bar} {share}", bar=bar, share=percent(share, 0)))
    )


async def _summary(call: Call, fair: FairReview, as_text: bool) -> tuple[list[str], Picture | None]:
    """It names no card, so it can be shared while others play the same deal."""
    report, board = fair.report, fair.past.board
    lines = [heading(board), *words.summary(report, board.saved.status is Status.WON)]
    if as_text:
        return [*lines, words.chart_text(report)], None
    png = await call.painter.slowly(partial(render_chances, report, call.language), call.actor.player)
    return lines, Picture(png, "review.png", words.chart_text(report))


async def _overview(call: Call, fair: FairReview) -> Reply:
    past = fair.past
    lines, picture = await _summary(call, fair, past.board.player.text_only)
    first: list[Button] = []
    if count := len(fair.moments):
        label = plural("The costliest moment", "The {n} costliest moments", count)
        first.append(Button(label, past.tap(Action.MOMENT, 1), Colour.BLUE))
    others = [Button(msg("Share"), past.tap(Action.SHARE_REVIEW))]
    notes: list[str] = [words.JUDGED_FAIRLY]
    if past.sealed_until:
        notes.append(msg("Second tries and hindsight open {when}.", when=time_left(past.sealed_until)))
    elif past.board.saved.status is not Status.WON:
        others += [Button(msg("Hindsight"), past.tap(Action.HINDSIGHT)), _watch(past)]
    rows = [first, *rows_that_fit(others, call.language), *picker(call, past, Action.REVIEW)]
    return Reply(joined("\n", [*lines, small(joined(" ", notes))]), rows, picture)


async def _share(call: Call, tap: Tap) -> None:
    fair = await call.service.grading.review(
        call.actor, await call.service.history.for_review(call.actor, tap.game)
    )
    await call.require_public(sharing=True)
    if call.is_repeat(Action.SHARE_REVIEW, tap.game):
        raise Refusal(msg("You have just shared that review here."))
    await call.responder.think(private=False)
    (first, *rest), picture = await _summary(call, fair, as_text=False)
    text = joined("\n", [joined(" · ", [mention(call.actor.player), first]), *rest])
    await call.responder.send(Reply(text, [], picture, private=False, shared=True))


async def _moment(call: Call, tap: Tap) -> None:
    """Turns the pages of a review in its own message. Moment 0 is the overview."""
    past = await call.service.history.for_review(call.actor, tap.game)
    fair = await call.service.grading.review(call.actor, past)
    show = call.responder.update if call.on_private_message else call.responder.send
    await show(await _page(call, fair, tap.number(0), tap.text(1)))


async def _leave_second_try(call: Call, tap: Tap) -> None:
    """To the moment that was tried or, with 1, to the next. The overview follows the last."""
    fair, tried = await call.service.grading.tried_in(call.actor, tap.game)
    number = tried + tap.number(0)
    await call.responder.send(await _page(call, fair, number if number <= len(fair.moments) else 0))


async def _page(call: Call, fair: FairReview, number: int, page: str = "") -> Reply:
    if not number:
        return await _overview(call, fair)
    scene, text, groups = await asyncio.to_thread(moment_screen, fair, number, page)
    rows: list[Row] = [row for group in groups for row in rows_that_fit(group, call.language)]
    return await _with_board(call, fair.past, scene, text, rows)


async def _try_again(call: Call, tap: Tap) -> None:
    await send_board(call, await call.service.grading.try_again(call.actor, tap.game, tap.number(0)))


async def _begin_searching(call: Call, tap: Tap) -> PastGame:
    require_unsealed(past := await call.service.history.for_review(call.actor, tap.game))
    await call.responder.think(private=True)
    call.responder.meanwhile(Reply(_SEARCHING))
    return past


async def _hindsight(call: Call, tap: Tap) -> None:
    found = await call.service.history.review(await _begin_searching(call, tap))
    await call.responder.send(await _hindsight_reply(call, found))


async def _hindsight_reply(call: Call, found: Review) -> Reply:
    past = found.past
    buttons = _back_to_overview(past)
    if found.finding and past.board.saved.status is not Status.WON:
        tap = past.tap(Action.PRACTISE, found.finding.played, 0)
        buttons += [Button(msg("Practise from here"), tap, Colour.BLUE), _watch(past)]
    rows = [*rows_that_fit(buttons, call.language), *picker(call, past, Action.REVIEW)]
    return await _with_board(call, past, found.scene, review_text(found), rows)


async def _with_board(call: Call, past: PastGame, scene: Scene, text: str, rows: list[Row]) -> Reply:
    if past.board.player.text_only:
        return Reply(joined("\n", [text, text_table(scene), typed_steps(scene.game, scene.plan)]), rows)
    return Reply(text, rows, await call.painter.board(scene, past.board.deck, call.language))


def _back_to_overview(past: PastGame) -> list[Button]:
    return [Button(BACK, past.tap(Action.MOMENT, 0))] if is_graded(past.board.saved.game) else []


def _watch(past: PastGame) -> Button:
    return Button(msg("Watch the win"), past.tap(Action.WATCH))


async def _watch_the_win(call: Call, tap: Tap) -> None:
    past = await _begin_searching(call, tap)
    shown = await call.service.history.the_win(past)
    lines = [
        msg("**Hindsight: {title}**", title=title(past.board)),
        msg("The solver, which sees every card, wins from your move {move}.", move=shown[0].moves + 1),
    ]
    await send_animation(
        call, past, lambda: shown, joined("\n", lines), [_back_to_overview(past)], private=True
    )


COMMANDS = [review]
TAPS: dict[Action, TapHandler] = {
    Action.REVIEW: lambda call, tap: _review(call, game_of(call, tap), tap.is_agreed),
    Action.SHARE_REVIEW: _share,
    Action.MOMENT: _moment,
    Action.TRY_AGAIN: _try_again,
    Action.LEAVE_TRY: _leave_second_try,
    Action.HINDSIGHT: _hindsight,
    Action.WATCH: _watch_the_win,
}
