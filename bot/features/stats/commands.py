"""/stats."""

from datetime import date
from functools import partial

import discord

from bot.core.controls import Menu, Option
from bot.core.markup import mention, small
from bot.core.taps import Action, Tap
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe
from bot.discord.options import game_choices
from bot.discord.replies.reply import Picture, Reply, Row
from bot.features.races.words import race_lines
from bot.features.stats.service import Record
from bot.features.stats.words import calendar_text, day_mark, kind_of_deal, record_lines
from bot.features.together.words import shared_wins
from data.days import DAY
from patience.errors import Refusal
from patience.messages import dated, joined, msg
from render.stats import RateRow, render_stats

PAST_DAYS = 25


@slash("stats", msg("Show a player's wins, streaks and dailies"))
@game_choices
@describe(player=msg("Whose record; yours if left out"), game=msg("Only this game"))
async def stats(call: Call, player: discord.User | None = None, game: str | None = None) -> None:
    await _show_record(call, player.id if player else call.actor.player, game)


async def _show_record(call: Call, player: int, key: str | None) -> None:
    me, guild = call.actor.player, call.actor.guild
    if guild is None and player != me:
        raise Refusal(msg("Another player's record can only be seen in a server that you share."))
    record = await call.service.stats.record(player, guild, key)
    preferences = await call.service.preferences.get(me)
    # In a DM with other people, a record that covers every server is for its owner's eyes only.
    private = call.interaction.context.private_channel or await call.wants_privacy(preferences)
    private = call.is_repeat("stats", player, key) or private
    raced = await call.service.races.record(player, guild, key)
    lines, picture = (
        record_lines(record, race_lines(raced, await call.service.preferences.shown_names(raced.rivals), me)),
        None,
    )
    if (record.games or (player == me and (record.calendar or record.late))) and not preferences.text_only:
        days = record.calendar, record.today, call.language, record.late, record.full_months
        accuracies = [each.accuracy for each in record.reviewed]
        png = await call.painter.slowly(
            partial(render_stats, _rates(record), *days, accuracies, player == me), me
        )
        picture = Picture(png, "stats.png", calendar_text(record))
    heading = msg("**Record of** {player} in all servers and DMs", player=mention(player))
    if guild:
        heading = msg("**Record of** {player} in this server", player=mention(player))
        lines.append(shared_wins(await call.service.together.tally(guild)))
        lines.append(small(msg("Practice, and games begun elsewhere, show when you ask for /stats in a DM.")))
    rows = _past_days(record, me, key) if player == me else []
    await call.responder.send(Reply(joined("\n", [heading, *lines]), rows, picture, private))


def _rates(record: Record) -> list[RateRow]:
    """A game's random deals or, if it has none, each other kind that was played."""
    rows = []
    for row in record.games:
        if row.tally.played:
            server = row.server.rate if row.server else None
            rows.append(RateRow(row.game.title, *row.tally, server, row.game.people_win_rate))
        else:
            for origin, tally in row.others.items():
                rows.append(
                    RateRow(joined(" · ", [row.game.title, kind_of_deal(origin)]), *tally, None, None)
                )
    return rows


def _past_days(record: Record, me: int, key: str | None) -> list[Row]:
    days = (record.today - ago * DAY for ago in range(1, PAST_DAYS + 1))
    options = [
        Option(
            dated(day, "MMMEd", "%a %d %b"), str(day.toordinal()), description=day_mark(record, day) or None
        )
        for day in days
        if day >= (record.first_daily or date.max)
    ]
    tap = Tap(Action.DAILY, me).with_arguments(key or "")
    return [[Menu(msg("Play a past daily…"), tap, options)]] if options else []


async def _my_record(call: Call, _: Tap) -> None:
    await _show_record(call, call.actor.player, None)


COMMANDS = [stats]
TAPS: dict[Action, TapHandler] = {Action.STATS: _my_record}
