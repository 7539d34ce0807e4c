"""The reminder: its page of /settings, and the DM."""

import asyncio
from enum import Enum, auto
from typing import Any

import aiohttp
import discord
import structlog

from bot.core.board import Actor
from bot.core.chores import repeat
from bot.core.controls import Button, Menu, Option
from bot.core.markup import small, time_left
from bot.core.taps import Action, Tap, UnknownButton, read_number
from bot.discord.call import Call, TapHandler
from bot.discord.replies.outbox import Outbox, Undelivered
from bot.discord.replies.reply import Reply
from bot.discord.replies.uploads import Uploads
from bot.features.daily.buttons import play_button
from bot.features.reminders.service import AtRisk
from bot.features.settings.zones import hour_in
from bot.languages import language_for
from bot.service import Service
from data.days import at_hour, day_in
from data.queries.reminders import Reminder
from patience.errors import Refusal
from patience.messages import Language, joined, msg, plural

log = structlog.get_logger(__name__)

CHECK_SECONDS = 60
AT_ONCE = 4
_DMS_ARE_CLOSED = (10013, 50001, 50007, 50278)
"""Unknown user, no access, DMs turned off, and no server in common. Any other error may pass."""


class _Delivery(Enum):
    SENT = auto()
    LATER = auto()
    CLOSED = auto()


def reminder_button(player: int) -> Button:
    return Button(msg("Reminder"), _tap(player, "page"))


async def send_reminders(client: discord.Client, service: Service) -> None:
    await client.wait_until_ready()
    await repeat(service.clock, CHECK_SECONDS, lambda: send_what_is_due(client, service), "couldn't remind")


async def send_what_is_due(client: discord.Client, service: Service) -> None:
    await service.reminders.stop_ignored()
    due = iter(await service.reminders.due())

    async def work() -> None:
        for player, _, locale in due:
            if not (risk := await service.reminders.claim(player)):
                continue
            language = language_for(service.languages.players.get(player, locale))
            match await _send(client, player, _reminder(player, risk), language, str(risk.closes)):
                case _Delivery.LATER:
                    await service.reminders.release(player)
                case _Delivery.CLOSED:
                    await service.reminders.stop(player)

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))


async def _send(
    client: discord.Client, player: int, reply: Reply, language: Language, occasion: str
) -> _Delivery:
    try:
        channel = await client.create_dm(discord.Object(player))
        await Outbox(client, Uploads()).post(channel.id, reply, language, f"reminder/{player}/{occasion}")
    except (Undelivered, discord.HTTPException, OSError, aiohttp.ClientError) as error:
        if isinstance(error, discord.HTTPException) and error.code in _DMS_ARE_CLOSED:
            log.info("a player's DMs are closed, so they get no reminder", code=error.code)
            return _Delivery.CLOSED
        log.warning("a reminder waits for the next pass", error=str(error))
        return _Delivery.LATER
    return _Delivery.SENT


def _reminder(player: int, risk: AtRisk) -> Reply:
    text = plural(
        "Your streak of **{n} day** is at risk: today's daily closes {when}.",
        "Your streak of **{n} days** is at risk: today's daily closes {when}.",
        risk.streak,
        when=time_left(risk.closes),
    )
    play = play_button(risk.key, msg("Play today's"), as_yesterday=True)
    return Reply(text, [[play, Button(msg("Stop reminders"), _tap(player, "stop"))]], private=False)


async def _turn_on(call: Call, hour: int) -> None:
    """Only a message tells whether a player's DMs are open."""
    me = call.actor.player
    if await call.service.reminders.hour(me) is None:
        hello = Reply(msg("Your reminders will come here."), private=False)
        sent = await _send(call.interaction.client, me, hello, call.language, str(call.interaction.id))
        if sent is _Delivery.CLOSED:
            raise Refusal(
                msg("I can't send you a DM. Allow DMs from a server that I'm in, then choose again.")
            )
    await call.service.reminders.ask_for(Reminder(me, hour, call.interaction.locale.value))


async def _page(call: Call) -> Reply:
    me, state = call.actor.player, msg("**Reminder**: off. Choose an hour to get one by DM.")
    hour, zone = await call.service.reminders.hour(me), await call.service.daily.zone(Actor(me))
    if hour is not None:
        local = discord.utils.format_dt(at_hour(day_in(zone, call.service.clock()), hour, zone), "t")
        state = msg(
            "**Reminder**: by DM at {hour} ({local} your time).", hour=hour_in(zone, hour), local=local
        )
    note = msg(
        "It comes only on days when your streak is at risk, and stops if your DMs are closed "
        "or you play no daily for a week after one."
    )
    hours = [Option(msg("Remind me at {hour}", hour=hour_in(zone, h)), str(h), h == hour) for h in range(24)]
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
            await _turn_on(call, read_number(call.value))
        case "off":
            await reminders.stop(me)
        case "stop":
            await reminders.stop(me)
            await call.close_question(msg("No more reminders. /settings can turn them on again."))
            return
        case control if control != "page":
            raise UnknownButton
    await call.responder.update(await _page(call))


COMMANDS: list[discord.app_commands.Command[Any, ..., None]] = []
TAPS: dict[Action, TapHandler] = {Action.REMINDER: _change}
