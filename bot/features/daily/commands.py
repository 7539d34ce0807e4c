"""/daily, and sharing its result."""

import asyncio
import datetime
from functools import partial

from discord import app_commands

from bot.core.controls import Button
from bot.core.markup import mention, small
from bot.core.taps import Action, Tap, read_day_number
from bot.dates import MAX_CHARACTERS, TwoDays, read_day
from bot.discord.board.showing import send_board
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.reply import Reply
from bot.discord.replies.waiting import DEAL_SECONDS, say_shuffling
from bot.features.daily.buttons import AS_YESTERDAY, play_button
from bot.features.daily.words import legend, shared_result, story
from patience.messages import dated, joined, msg


@slash("daily", msg("Play today's challenge: one deal for everyone"))
@game_choices
@describe(game=msg("Which game's challenge"), date=msg("A past day, such as yesterday or 24 Dec"))
async def daily(
    call: Call, game: str | None = None, date: app_commands.Range[str, 1, MAX_CHARACTERS] | None = None
) -> None:
    try:
        day = await typed_day(call, date) if date else None
    except TwoDays as both:
        tap = Tap(Action.DAILY, call.actor.player)
        buttons = [
            Button(dated(day, "yMMMd", "%d %b %Y"), tap.with_arguments(game or "", day.toordinal()))
            for day in both.days
        ]
        await call.responder.send(Reply(both.text, [buttons]))
    else:
        await _open(call, game, day)


async def typed_day(call: Call, text: str) -> datetime.date:
    return read_day(
        text, await call.service.daily.today(call.actor), call.language, call.interaction.locale.value
    )


async def _open(call: Call, key: str | None, day: datetime.date | None, as_yesterday: bool = False) -> None:
    call.limits.step_aside()  # a daily post brings hundreds at once
    if day and day != await call.service.daily.today(call.actor):
        past = call.service.past_dailies.open(call.actor, day, key, partial(say_shuffling, call))
        await send_board(call, await past)
        return
    board = await call.service.daily.open(
        call.actor, key, DEAL_SECONDS, partial(say_shuffling, call), as_yesterday
    )
    left = await call.service.daily.left_from_yesterday(call.actor)
    # The row has room for one: this game's, if that is among them.
    left.sort(key=lambda attempt: attempt[1] != board.saved.game.key)
    taps = [Tap(Action.REOPEN, call.actor.player, game_id) for game_id, _ in left[:1]]
    board.extras = [Button(msg("Finish yesterday's"), tap) for tap in taps]
    await send_board(call, board)


async def _play(call: Call, tap: Tap) -> None:
    """The day is in the button, or is chosen in a menu, or else is today."""
    day = call.value if call.values else tap.text(1)
    await _open(call, tap.text(0) or None, read_day_number(day) if day else None, tap.text(2) == AS_YESTERDAY)


async def _reopen(call: Call, tap: Tap) -> None:
    await send_board(call, await call.service.daily.reopen(call.actor, tap.game))


async def _share(call: Call, tap: Tap) -> None:
    await call.require_public(sharing=True)
    result = await call.service.daily.share(call.actor, tap.game)
    heading, figures, progress = shared_result(result)
    play = play_button(result.board.saved.game.key, msg("Play today's"))
    async with call.service.daily.sharing(result.board.saved, call.interaction.channel_id or 0) as moves:
        went = await asyncio.to_thread(story, result.board.saved, moves)
        lines = [
            joined(" · ", [mention(call.actor.player), heading]),
            figures,
            "".join(went),
            progress,
            small(legend(went)),
        ]
        await call.responder.send(Reply(joined("\n", lines), [[play]], private=False, shared=True))


COMMANDS = [daily]
TAPS: dict[Action, TapHandler] = {Action.DAILY: _play, Action.REOPEN: _reopen, Action.SHARE: _share}
