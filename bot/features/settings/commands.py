"""/settings and /forget."""

from dataclasses import replace
from typing import Any, NamedTuple

from bot.core.controls import Button, Colour, Menu, Option
from bot.core.taps import SIGN_OUT, Action, Tap, UnknownButton
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import language_options, read_language
from bot.discord.replies.refusals import question
from bot.discord.replies.reply import Reply, Row
from bot.features.reminders.commands import reminder_button
from data.records import Player
from patience.messages import msg, msg_in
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
async def settings(call: Call) -> None:
    await call.responder.send(
        _panel(call, await call.service.preferences.get(call.actor.player), msg("**Your settings**"))
    )


@slash("forget", msg("Delete your games, results and settings"))
async def forget(call: Call) -> None:
    text = msg("This deletes all your games, results and settings, in every server. It can't be undone.")
    yes = Button(msg("Delete everything"), Tap(Action.FORGET, call.actor.player), Colour.RED)
    await call.responder.send(question(text, yes, msg("Keep my data")))


def _panel(call: Call, player: Player, text: str) -> Reply:
    rows: list[Row] = []
    for name, (title, field, choices) in _SETTINGS.items():
        now = getattr(player, field)
        options = [
            Option(label, value, stored == now, does) for value, (stored, label, does) in choices.items()
        ]
        rows.append([Menu(title, Tap(Action.SETTING, player.id).with_arguments(name), options)])
    rows.append([Button(msg("🌐 Language"), _language_tap(player)), reminder_button(player.id)])
    if call.service.table_sessions.url:
        sign_out = Tap(Action.TABLE, player.id).with_arguments(SIGN_OUT)
        rows.append([Button(msg("Sign out of the live table"), sign_out)])
    return Reply(text, rows)


async def _change(call: Call, tap: Tap) -> None:
    if tap.text(0) in ("", "taps"):  # back from another page, or a menu that is no longer there
        player = await call.service.preferences.get(call.actor.player)
        await call.responder.update(_panel(call, player, msg("**Your settings**")))
        return
    if tap.text(0) == "language":
        await _choose_language(call)
        return
    setting = _SETTINGS.get(tap.text(0))
    if setting is None or call.value not in setting.choices:
        raise UnknownButton
    changed = {setting.field: setting.choices[call.value][0]}
    player = await call.service.preferences.change(
        call.actor.player, lambda player: replace(player, **changed)
    )
    await call.responder.update(
        _panel(call, player, msg("**Your settings** are saved. /board shows your game with them."))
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
    await call.close_question(msg("Your games, results and settings are deleted."))
    await call.service.languages.refresh()


COMMANDS = [settings, forget]
TAPS: dict[Action, TapHandler] = {Action.SETTING: _change, Action.FORGET: _forget}
