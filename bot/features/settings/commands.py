"""/settings and /forget."""

from dataclasses import replace
from typing import Any, NamedTuple

from discord import app_commands

from bot.core.board import Actor
from bot.core.controls import Button, Colour, Menu, Option
from bot.core.markup import small
from bot.core.taps import SIGN_OUT, Action, Tap, UnknownButton
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe, language_options, read_language
from bot.discord.replies.refusals import question
from bot.discord.replies.reply import Reply, Row
from bot.features.reminders.commands import reminder_button
from bot.features.settings.zones import AUTOMATIC, ZoneName, read_zone, suggest_own_zones
from data.records import Player
from patience.messages import joined, msg, msg_in
from render.scene import Deck


class _Setting(NamedTuple):
    title: str
    field: str
    choices: dict[str, tuple[Any, str, str]]
    """For each menu value: what is stored, its label, and what it does."""


_SETTINGS = {
    "deck": _Setting(
        msg_in("setting", "Deck"),
        "deck",
        {
            "auto": (
                None,
                msg("Deck: automatic"),
                msg("Four colours where there are four suits to tell apart"),
            ),
            Deck.FOUR_COLOUR: (Deck.FOUR_COLOUR, msg("Deck: four-colour"), msg("A colour for each suit")),
            Deck.CLASSIC: (Deck.CLASSIC, msg("Deck: classic"), msg("Red and black")),
            Deck.HIGH_CONTRAST: (
                Deck.HIGH_CONTRAST,
                msg("Deck: high-contrast"),
                msg("For low vision and bright sunlight"),
            ),
        },
    ),
    "board": _Setting(
        msg_in("setting", "Board"),
        "text_only",
        {
            "picture": (False, msg("Board: picture"), msg("The table as an image, with alt text")),
            "text": (True, msg("Board: text only"), msg("For screen readers and slow connections")),
        },
    ),
    "audience": _Setting(
        msg_in("setting", "Audience"),
        "private",
        {
            "public": (False, msg("Boards are public"), msg("The channel can watch; dailies stay private")),
            "private": (True, msg("Boards are private"), msg("Only you see them")),
        },
    ),
}


@slash("settings", msg("Choose your deck, language and reminder, and who sees your boards"))
@describe(timezone=msg("Your own, for DMs and reminders, such as Europe/Berlin"))
@app_commands.autocomplete(timezone=suggest_own_zones)
async def settings(call: Call, timezone: ZoneName | None = None) -> None:
    if timezone:
        zone = None if timezone.strip().casefold() == AUTOMATIC else read_zone(timezone)
        await call.service.preferences.change(
            call.actor.player, lambda player: replace(player, timezone=zone)
        )
    await call.responder.send(await _panel(call, msg("**Your settings**")))


@slash("forget", msg("Delete your games, results and settings"))
async def forget(call: Call) -> None:
    text = msg("This deletes all your games, results and settings, in every server. It can't be undone.")
    yes = Button(msg("Delete everything"), Tap(Action.FORGET, call.actor.player), Colour.RED)
    await call.responder.send(question(text, yes, msg("Keep my data")))


async def _panel(call: Call, heading: str) -> Reply:
    player = await call.service.preferences.get(call.actor.player)
    zone = await call.service.daily.zone(Actor(player.id))
    note = msg(
        "In DMs and for reminders, your time zone is `{zone}`. `/settings timezone:` changes it.", zone=zone
    )
    rows: list[Row] = []
    for name, (title, field, choices) in _SETTINGS.items():
        now = getattr(player, field)
        options = [
            Option(label, value, stored == now, does) for value, (stored, label, does) in choices.items()
        ]
        rows.append([Menu(title, Tap(Action.SETTING, player.id).with_arguments(name), options)])
    duels = msg("Duels: off") if player.declines_duels else msg("Duels: on")
    toggle = Tap(Action.SETTING, player.id).with_arguments("duels", int(not player.declines_duels))
    buttons = [
        Button(msg("🌐 Language"), _language_tap(player)),
        reminder_button(player.id),
        Button(duels, toggle),
    ]
    rows.append(buttons)
    if call.service.table_sessions.url:
        sign_out = Tap(Action.TABLE, player.id).with_arguments(SIGN_OUT)
        rows.append([Button(msg("Sign out of the live table"), sign_out)])
    return Reply(joined("\n", [heading, small(note)]), rows)


async def _change(call: Call, tap: Tap) -> None:
    if tap.text(0) in ("", "taps"):  # back from another page, or a menu that is no longer there
        await call.responder.update(await _panel(call, msg("**Your settings**")))
        return
    if tap.text(0) == "language":
        await _choose_language(call)
        return
    if tap.text(0) == "duels":
        changed: dict[str, Any] = {"declines_duels": bool(tap.number(1))}
    elif (setting := _SETTINGS.get(tap.text(0))) and call.value in setting.choices:
        changed = {setting.field: setting.choices[call.value][0]}
    else:
        raise UnknownButton
    await call.service.preferences.change(call.actor.player, lambda player: replace(player, **changed))
    await call.responder.update(
        await _panel(call, msg("**Your settings** are saved. /board shows your game with them."))
    )


def _language_tap(player: Player) -> Tap:
    return Tap(Action.SETTING, player.id).with_arguments("language")


async def _choose_language(call: Call) -> None:
    """The button opens the page, and the page's menu chooses."""
    me, preferences = call.actor.player, call.service.preferences
    if call.values:
        language = read_language(call.value)
        await preferences.change(me, lambda player: replace(player, language=language))
        await call.follow_chosen_languages()
    player = await preferences.get(me)
    menu = Menu(
        msg("Language"), _language_tap(player), language_options(player.language, msg("As in my Discord app"))
    )
    text = msg("**The language** of your boards, and of my replies to you.")
    await call.responder.update(Reply(text, [[menu], [Button(msg("Back"), Tap(Action.SETTING, me))]]))


async def _forget(call: Call, _: Tap) -> None:
    await call.service.preferences.forget(call.actor.player)
    call.service.moderation.look_again_at(call.actor.player)
    await call.close_question(msg("Your games, results and settings are deleted."))
    await call.service.languages.refresh()


COMMANDS = [settings, forget]
TAPS: dict[Action, TapHandler] = {Action.SETTING: _change, Action.FORGET: _forget}
