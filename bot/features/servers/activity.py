"""The Activity page of /server, and its export."""

from functools import partial

from bot.core.controls import Button
from bot.core.taps import Action, Tap
from bot.discord.call import Call
from bot.discord.replies.reply import Picture, Reply
from bot.features.servers.export import export_results
from data.days import DAY, day_in
from data.queries import activity, zones
from patience.messages import dated, joined, msg, plural
from render.activity import render_activity

DAYS = 35


async def _show(call: Call, guild: int) -> None:
    async with call.service.database.read() as connection:
        zone = await zones.of_server(connection, guild)
        days = [day_in(zone, call.service.clock()) - ago * DAY for ago in reversed(range(DAYS))]
        by_day, in_all = await activity.by_day(connection, guild, zone, days)
    lines: list[str] = [msg("**Activity** in the last five weeks")]
    picture = None
    if in_all.games:
        counts = dict(zip(days, by_day, strict=True))
        busiest = max(reversed(days), key=counts.__getitem__)
        lines += [
            _figures(in_all),
            msg(
                "Busiest day: {day} · {figures}",
                day=dated(busiest, "MMMd", "%d %b"),
                figures=_figures(counts[busiest]),
            ),
        ]
        png = await call.painter.slowly(partial(render_activity, counts, call.language), call.actor.player)
        picture = Picture(png, "activity.png", msg("A chart of this server's players and games, day by day."))
    else:
        lines.append(msg("Nobody has played here in that time."))
    tap = Tap(Action.SERVER, call.actor.player).with_arguments
    buttons = [Button(msg("Export"), tap("export")), Button(msg("Back"), tap("back"))]
    await call.responder.update(Reply(joined("\n", lines), [buttons], picture))


def _figures(busyness: activity.Busyness) -> str:
    players = plural("{n} player", "{n} players", busyness.players)
    return joined(" · ", [players, plural("{n} game", "{n} games", busyness.games)])


async def _export(call: Call, guild: int) -> None:
    call.limits.step_aside()
    export = await export_results(call.service.core, guild, call.interaction.filesize_limit)
    text = plural("This server's {n} result.", "This server's {n} results.", export.rows)
    if not export.is_whole:
        text = msg("Not all results fit in one file, so the oldest are left out.")
    await call.responder.send(Reply(text, picture=Picture(export.content, "results.csv", text)))


ACTIVITY_PAGES = {"activity": _show, "export": _export}
