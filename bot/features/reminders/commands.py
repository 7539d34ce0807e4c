"""The reminder: its page of /settings, and the DM."""

import asyncio
from datetime import timedelta
from typing import Any

import aiohttp
import discord
import structlog

from bot.core.chores import repeat
from bot.core.controls import Button, Menu, Option
from bot.core.markup import small, time_left
from bot.core.taps import Action, Tap, UnknownButton, read_number
from bot.discord.call import Call, TapHandler
from bot.discord.replies.outbox import Outbox, Undelivered
from bot.discord.replies.reply import Reply
from bot.discord.replies.uploads import Uploads
from bot.features.daily_post.poster import play_button
from bot.languages import language_for
from bot.service import Service
from data.days import end_of, start_of
from data.queries.reminders import Reminder
from patience.messages import joined, msg, plural

log = structlog.get_logger(__name__)

CHECK_SECONDS = 60
AT_ONCE = 4


def reminder_button(player: int) -> Button:
    return Button(msg("Reminder"), _tap(player, "page"))


async def send_reminders(client: discord.Client, service: Service) -> None:
    await client.wait_until_ready()
    await repeat(service.clock, CHECK_SECONDS, lambda: send_what_is_due(client, service), "couldn't remind")


async def send_what_is_due(client: discord.Client, service: Service) -> None:
    await service.reminders.stop_ignored()
    due, outbox = iter(await service.reminders.due()), Outbox(client, Uploads())

    async def work() -> None:
        for player, _, locale in due:
            if not (streak := await service.reminders.claim(player)):
                continue
            reply, today = _reminder(service, player, streak), service.clock().date()
            try:
                channel = await client.create_dm(discord.Object(player))
                language = language_for(service.languages.players.get(player, locale))
                await outbox.post(channel.id, reply, language, f"reminder/{player}/{today}")
            except (Undelivered, discord.DiscordServerError, OSError, aiohttp.ClientError) as error:
                log.warning("a reminder waits for the next pass", error=str(error))
                await service.reminders.release(player)
            except discord.HTTPException as error:
                log.info("a player's DMs are closed, so their reminder stops", code=error.code)
                await service.reminders.stop(player)

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))


def _reminder(service: Service, player: int, streak: int) -> Reply:
    text = plural(
        "Your streak of **{n} day** is at risk: today's daily closes {when}.",
        "Your streak of **{n} days** is at risk: today's daily closes {when}.",
        streak,
        when=time_left(end_of(service.clock().date())),
    )
    stop = Button(msg("Stop reminders"), _tap(player, "stop"))
    return Reply(text, [[play_button("", msg("Play today's")), stop]], private=False)


def _page(call: Call, hour: int | None) -> Reply:
    me, state = call.actor.player, msg("**Reminder**: off. Choose an hour to get one by DM.")
    if hour is not None:
        local = discord.utils.format_dt(start_of(call.service.clock().date()) + timedelta(hours=hour), "t")
        state = msg(
            "**Reminder**: by DM at {hour} UTC ({local} your time).", hour=f"{hour:02}:00", local=local
        )
    note = msg(
        "It comes only on days when your streak is at risk, and stops if your DMs are closed "
        "or you play no daily for a week after one."
    )
    hours = [Option(msg("Remind me at {hour} UTC", hour=f"{h:02}:00"), str(h), h == hour) for h in range(24)]
    buttons = [
        Button(msg("Stop reminders"), _tap(me, "off"), enabled=hour is not None),
        Button(msg("Back"), Tap(Action.SETTING, me)),
    ]
    return Reply(
        joined("\n", [state, small(note)]),
        [[Menu(msg("Hour of the reminder"), _tap(me, "hour"), hours)], buttons],
    )


def _tap(player: int, control: str) -> Tap:
    return Tap(Action.REMINDER, player).with_arguments(control)


async def _change(call: Call, tap: Tap) -> None:
    me, reminders = call.actor.player, call.service.reminders
    match tap.text(0):
        case "hour" if read_number(call.value) < 24:
            await reminders.ask_for(Reminder(me, read_number(call.value), call.interaction.locale.value))
        case "off":
            await reminders.stop(me)
        case "stop":
            await reminders.stop(me)
            await call.close_question(msg("No more reminders. /settings can turn them on again."))
            return
        case control if control != "page":
            raise UnknownButton
    await call.responder.update(_page(call, await reminders.hour(me)))


COMMANDS: list[discord.app_commands.Command[Any, ..., None]] = []
TAPS: dict[Action, TapHandler] = {Action.REMINDER: _change}
