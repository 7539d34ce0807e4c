"""/moderate."""

import datetime
import math
from collections.abc import Mapping

import discord
from discord import app_commands

from bot.core.controls import Button
from bot.core.markup import mention, small, time_left
from bot.core.taps import Action, Tap
from bot.dates import MAX_CHARACTERS
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.replies.reply import Reply
from bot.features.daily.commands import typed_day
from bot.features.rankings.words import iso_day, time_played
from bot.features.servers.admins import managed_guild
from data.queries.exclusions import EVERY_DAY, Exclusion
from data.queries.fair_play import Doubt
from patience.errors import Refusal
from patience.games import GAMES
from patience.messages import joined, msg, plural

PAGE = 12
_ACTIONS = {
    "hide": msg("Hide a player from the rankings"),
    "show": msg("Show a hidden player again"),
    "void": msg("Void a player's results of one day"),
    "restore": msg("Restore void results"),
}


@slash("moderate", msg("Hide a player, void a result, or list doubtful wins (needs Manage Server)"))
@app_commands.default_permissions(manage_guild=True)
@app_commands.choices(
    action=[app_commands.Choice(name=name, value=value) for value, name in _ACTIONS.items()]
)
@describe(
    action=msg("What to do"),
    player=msg("Which player"),
    date=msg("The day to void or restore; today if left out"),
)
async def moderate(
    call: Call,
    action: str | None = None,
    player: discord.User | None = None,
    date: app_commands.Range[str, 1, MAX_CHARACTERS] | None = None,
) -> None:
    guild = managed_guild(call, "/moderate")
    if not (action or player or date):
        await call.responder.send(await _overview(call, guild, 0))
        return
    if action and action not in _ACTIONS:
        raise Refusal(msg("There is no such action. Type /moderate again, and choose from its list."))
    if not (action and player):
        raise Refusal(msg("Choose both an action and a player, or neither to see the list."))
    day = EVERY_DAY
    if action in ("void", "restore"):
        day = await typed_day(call, date) if date else await call.service.daily.today(call.actor)
    elif date:
        raise Refusal(msg("Hiding a player covers every day. Leave out the date, or void that day."))
    if action in ("hide", "void"):
        changed = await call.service.moderation.exclude(guild, player.id, day, call.actor.player)
    else:
        changed = await call.service.moderation.lift(guild, player.id, day)
    outcome = _outcome(action, mention(player.id), day)
    await call.responder.send(Reply(joined(" ", ["" if changed else msg("Nothing had to change."), outcome])))


def _outcome(action: str, player: str, day: datetime.date) -> str:
    match action:
        case "hide":
            return msg("{player} is hidden from this server's rankings, posts and figures.", player=player)
        case "show":
            return msg("{player} isn't hidden in this server.", player=player)
        case "void":
            return msg("The results of {player} on {day} are void here.", player=player, day=iso_day(day))
    return msg("The results of {player} on {day} count here.", player=player, day=iso_day(day))


async def _overview(call: Call, guild: int, page: int) -> Reply:
    exclusions, doubts = await call.service.moderation.overview(guild)
    items: list[Doubt | Exclusion] = [*exclusions, *doubts]
    pages = max(1, math.ceil(len(items) / PAGE))
    page = min(page, pages - 1)
    shown = items[page * PAGE :][:PAGE]
    people = [it.player_id for it in shown] + [it.moderator for it in shown if isinstance(it, Exclusion)]
    names = await call.service.preferences.shown_names([each for each in people if each])
    lines = [_doubt(it, names) if isinstance(it, Doubt) else _exclusion(it, names) for it in shown]
    if doubts:
        lines.append(small(msg("A doubt is no proof, and changes nothing until you void or hide.")))
    tap = Tap(Action.MODERATE, call.actor.player).with_arguments
    pager = [
        Button(msg("Previous"), tap(max(page - 1, 0), "back"), enabled=page > 0),
        Button(msg("Next"), tap(page + 1), enabled=page + 1 < pages),
    ]
    return Reply(
        joined("\n", lines or [msg("Nothing here is hidden, void or doubtful.")]),
        [pager] if pages > 1 else [],
    )


def _who(player: int | None, names: Mapping[int, str]) -> str:
    """With the mention, as two players can have one name."""
    if player is None:
        return msg("someone who has deleted their data")
    return " ".join(dict.fromkeys([names[player], mention(player)]))


def _exclusion(exclusion: Exclusion, names: Mapping[int, str]) -> str:
    hidden = exclusion.day == EVERY_DAY
    what = [msg("**Hidden**")] if hidden else [msg("**Void**"), iso_day(exclusion.day)]
    by = msg("by {admin}, {when}", admin=_who(exclusion.moderator, names), when=time_left(exclusion.made_at))
    return joined(" · ", [*what, _who(exclusion.player_id, names), by])


def _doubt(doubt: Doubt, names: Mapping[int, str]) -> str:
    fast = plural(
        "{n} move in {time}", "{n} moves in {time}", doubt.moves, time=time_played(doubt.played_ms or 1)
    )
    reasons = (
        fast if doubt.too_fast else "",
        msg("repeats another account's line") if doubt.repeats_a_line else "",
    )
    about = iso_day(doubt.day), _who(doubt.player_id, names), GAMES[doubt.game_key].title
    return joined(" · ", [msg("**Doubtful**"), *about, *reasons])


async def _turn_page(call: Call, tap: Tap) -> None:
    await call.responder.update(await _overview(call, managed_guild(call, "/moderate"), tap.number(0)))


COMMANDS = [moderate]
TAPS: dict[Action, TapHandler] = {Action.MODERATE: _turn_page}
