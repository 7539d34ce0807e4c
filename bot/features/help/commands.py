"""/help, in pages that each fit a phone's screen."""

import re
from enum import StrEnum

from bot.core.beginnings import game_for
from bot.core.controls import Button, Menu, game_options
from bot.core.markup import small
from bot.core.taps import Action, Tap, read_choice
from bot.core.words import help as words
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.replies.reply import Reply, Row
from patience.messages import joined, msg, msg_in
from patience.rules import Game


class _Page(StrEnum):
    RULES = "rules"
    MOVES = "moves"
    ADVICE = "advice"
    COMMANDS = "commands"


_TABS = {
    _Page.RULES: msg("Rules"),
    _Page.MOVES: msg("Moves"),
    _Page.ADVICE: msg("Advice"),
    _Page.COMMANDS: msg_in("a page of /help", "Commands"),
}
_BUTTONS = msg(
    "Each is one move, named by its card and target. Green ones get you further, and **Choose** has the rest."
)
_MORE_COMMANDS = "/replay · /leaderboard"
_SETTING_UP = msg("- Set up: /settings · /server · /forget")


@slash("help", msg("The rules, how to move, and advice"))
async def help_(call: Call) -> None:
    lead = msg("New here? /learn, then /new.")
    await call.responder.send(_reply(await call.service.lobby.game_at_hand(call.actor), _Page.RULES, lead))


def _reply(game: Game, page: _Page, lead: str = "") -> Reply:
    tabs = [
        Button(label, Tap(Action.HELP).with_arguments(game.key, each))
        for each, label in _TABS.items()
        if each is not page
    ]
    menu = Menu(msg("Another game"), Tap(Action.HELP).with_arguments("", page), game_options([game.key]))
    rows: list[Row] = [tabs, [menu]]
    return Reply(joined("\n", [small(lead) if lead else "", joined("\n\n", _sections(game, page))]), rows)


def _sections(game: Game, page: _Page) -> list[str]:
    match page:
        case _Page.RULES:
            return [words.section(game.title, game.rules)]
        case _Page.MOVES:
            return [words.section(msg("Buttons"), _BUTTONS), words.typed_moves(game)]
        case _Page.ADVICE:
            return [words.section(msg("Advice"), game.advice), words.section(msg("Score"), game.scoring)]
        case _Page.COMMANDS:
            return [words.section(_TABS[page], _commands())]


def _commands() -> str:
    """The commands that no line names come last, so that none is ever missing."""
    from bot.discord.features import COMMANDS  # which imports this module

    lines = [msg("- Learn to play: /learn"), joined(" · ", [words.COMMANDS, _MORE_COMMANDS]), _SETTING_UP]
    named = {"help", *re.findall(r"/(\w+)", " ".join(lines))}
    others = " · ".join(f"/{command.name}" for command in COMMANDS if command.name not in named)
    return joined("\n", [*lines, msg("- More: {commands}", commands=others) if others else ""])


async def _turn_page(call: Call, tap: Tap) -> None:
    """A board's Rules button names only its game, a tab names its page too, and the menu only its page."""
    key, page = tap.text(0), tap.text(1)
    reply = _reply(game_for(key or call.value), read_choice(page or _Page.RULES, _Page))
    await (call.responder.send(reply) if key and not page else call.responder.update(reply))


COMMANDS = [help_]
TAPS: dict[Action, TapHandler] = {Action.HELP: _turn_page}
