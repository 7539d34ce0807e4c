"""/server: the time zone, the daily post, the champion's role, and where boards may be public."""

from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import ChannelType, app_commands

from bot.core.beginnings import game_for
from bot.core.controls import Button, Menu, Option, game_options
from bot.core.taps import Action, Tap, UnknownButton, read_number
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import describe, language_options, read_language
from bot.discord.replies.reply import ChannelMenu, Reply, RoleMenu, Row
from bot.features.daily_post.poster import INVITE_PERMISSIONS, POST_PERMISSIONS
from bot.features.servers import roles
from bot.features.servers.activity import ACTIVITY_PAGES
from bot.features.servers.admins import managed_guild
from bot.features.settings.zones import ZoneName, hour_in, read_zone, suggest_zones
from data.days import at_hour, day_in
from data.records import PostProblem, Server
from patience.errors import Refusal
from patience.games import DEFAULT_DAILY, GAMES
from patience.messages import joined, msg

_POST_CHANNELS = (ChannelType.text, ChannelType.news)
_BOARD_CHANNELS = (*_POST_CHANNELS, ChannelType.forum, ChannelType.voice)
_SECOND_PAGE = ("more", "role", "noping", "rotation", "language", "crown", "nocrown")
_PROBLEMS = {
    PostProblem.CHANNEL_GONE: msg("The channel has been deleted. Choose another."),
    PostProblem.NO_PERMISSION: msg(
        "I lack a permission in that channel. Give me View Channel and Send Messages there, "
        "then tap Try again."
    ),
    PostProblem.REFUSED: msg("Discord refused the post. Choose another channel, or tap Try again."),
}


@slash("server", msg("Set up the daily post, and where boards are public (needs Manage Server)"))
@app_commands.default_permissions(manage_guild=True)
@describe(timezone=msg("Whose midnight turns this server's day, such as Europe/Berlin"))
@app_commands.autocomplete(timezone=suggest_zones)
async def server(call: Call, timezone: ZoneName | None = None) -> None:
    guild = managed_guild(call, "/server")
    if timezone:
        await call.service.servers.change(guild, partial(replace, timezone=read_zone(timezone)))
    await call.responder.send(_panel(call, await call.service.servers.get(guild)))


def _problem(call: Call, server: Server) -> PostProblem | None:
    """What stopped the last post, or what would plainly stop the next."""
    # How the app is installed doesn't tell: a server can install its commands without the bot.
    if not (guild := call.interaction.client.get_guild(server.id)):
        return PostProblem.NOT_A_MEMBER
    if server.post_problem or not (server.post_channel and guild.me):
        return server.post_problem
    if not (channel := guild.get_channel(server.post_channel)):
        return PostProblem.CHANNEL_GONE
    return None if channel.permissions_for(guild.me) >= POST_PERMISSIONS else PostProblem.NO_PERMISSION


def _panel(call: Call, server: Server, more: bool = False) -> Reply:
    problem, keys = _problem(call, server), server.post_keys or (DEFAULT_DAILY,)
    zone = server.timezone
    today = day_in(zone, call.service.clock())
    when = discord.utils.format_dt(at_hour(today, server.post_hour, zone), "t")
    post = msg("**Daily post**: off. Choose the games and the hour, then a channel.")
    if server.post_channel:
        post = msg(
            "**Daily post**: in {channel} at {hour} ({local} your time), for {games}.",
            channel=f"<#{server.post_channel}>",
            hour=hour_in(zone, server.post_hour),
            local=when,
            games=joined("; ", (GAMES[key].title for key in keys)),
        )
    public = msg("**Public boards**: in every channel.")
    if channels := ", ".join(f"<#{channel}>" for channel in server.public_channels):
        public = msg("**Public boards**: only in {channels}; private elsewhere.", channels=channels)
    lines = [
        post,
        msg("The games take turns, one a day.") if server.post_rotates else "",
        _ping(call, server),
        joined(" ", ["⚠️", _explain(call, server, problem)]) if problem else "",
        msg(
            "**/daily** opens {game} unless a player chooses another game.",
            game=GAMES[server.keys_on(today)[0]].title,
        ),
        public,
        msg("**Time zone**: `{zone}`. `/server timezone:` changes it.", zone=zone),
        _champions_role(call, server),
    ]
    return Reply(
        joined("\n", lines), _more_controls(call, server) if more else _controls(call, server, keys, problem)
    )


def _ping(call: Call, server: Server) -> str:
    if not server.post_role:
        return ""
    guild, role = call.interaction.client.get_guild(server.id), f"<@&{server.post_role}>"
    known = guild and guild.get_role(server.post_role)
    if guild and known and not (known.mentionable or guild.me.guild_permissions.mention_everyone):
        return msg("It names {role}, but pings only once you let anyone mention that role.", role=role)
    return msg("It pings {role}.", role=role)


def _champions_role(call: Call, server: Server) -> str:
    if not server.champion_role:
        return ""
    why_not = roles.obstacle(call.interaction.client.get_guild(server.id), server.champion_role)
    passes = msg("**Champion's role**: {role}.", role=f"<@&{server.champion_role}>")
    return joined(" ⚠️ ", [passes, why_not])


def _explain(call: Call, server: Server, problem: PostProblem) -> str:
    if problem is not PostProblem.NOT_A_MEMBER:
        return _PROBLEMS[problem]
    invite = discord.utils.oauth_url(
        call.interaction.application_id, permissions=INVITE_PERMISSIONS, guild=discord.Object(server.id)
    )
    return msg(
        "I'm not a member of this server, only installed as an app, so I can't post by myself. "
        "[Add me to the server](<{invite}>), then tap Try again.",
        invite=invite,
    )


def _controls(call: Call, server: Server, keys: tuple[str, ...], problem: PostProblem | None) -> list[Row]:
    tap = partial(_tap, call)

    def existing(*channels: int | None) -> list[int]:
        guild = call.interaction.client.get_guild(server.id)
        return [channel for channel in channels if channel and guild and guild.get_channel(channel)]

    hours = [
        Option(
            msg("Post at {hour}", hour=hour_in(server.timezone, hour)), str(hour), hour == server.post_hour
        )
        for hour in range(24)
    ]
    offers = [
        (server.post_channel, Button(msg("Stop posting"), tap("stop"))),
        (server.public_channels, Button(msg("Public everywhere"), tap("everywhere"))),
        (problem, Button(msg("Try again"), tap("retry"))),
    ]
    buttons = [
        *(button for applies, button in offers if applies),
        Button(msg("Activity"), tap("activity")),
        Button(msg("More…"), tap("more")),
    ]
    return [
        [Menu(msg("Games in the daily post"), tap("games"), game_options(keys), len(GAMES))],
        [Menu(msg("Hour of the daily post"), tap("hour"), hours)],
        [
            ChannelMenu(
                msg("Channel for the daily post"),
                tap("channel"),
                _POST_CHANNELS,
                existing(server.post_channel),
            )
        ],
        [
            ChannelMenu(
                msg("Public boards only in…"),
                tap("public"),
                _BOARD_CHANNELS,
                existing(*server.public_channels),
                25,
            )
        ],
        buttons,
    ]


def _more_controls(call: Call, server: Server) -> list[Row]:
    tap, role, crown = partial(_tap, call), server.post_role, server.champion_role
    languages = language_options(server.language, msg("The language that Discord has for this server"))
    orders = [
        Option(msg("All the chosen games, every day"), "all", not server.post_rotates),
        Option(msg("A rotation: one game a day"), "rotate", server.post_rotates),
    ]
    return [
        [RoleMenu(msg("Role to ping in the daily post"), tap("role"), [role] if role else [])],
        [Menu(msg("Rotation of games"), tap("rotation"), orders)],
        [Menu(msg("Language of posts and shared boards"), tap("language"), languages)],
        [RoleMenu(msg("Role for each season's champion"), tap("crown"), [crown] if crown else [])],
        [
            Button(msg("No ping"), tap("noping"), enabled=bool(role)),
            Button(msg("No champion's role"), tap("nocrown"), enabled=bool(crown)),
            Button(msg("Back"), tap("back")),
        ],
    ]


def _tap(call: Call, name: str) -> Tap:
    return Tap(Action.SERVER, call.actor.player).with_arguments(name)


def _changes(call: Call, name: str) -> dict[str, Any]:
    match name:
        case "games":
            return {"post_keys": tuple(game_for(key).key for key in call.values)}
        case "hour" if read_number(call.value) < 24:
            return {"post_hour": read_number(call.value)}
        case "channel":
            return {"post_channel": read_number(call.value), "post_problem": None}
        case "role" if read_number(call.value) == call.actor.guild:
            raise Refusal(
                msg("A daily ping for everyone would be too much. Choose a role that members can leave.")
            )
        case "role" | "noping":
            return {"post_role": read_number(call.value) if call.values else None}
        case "crown":
            return {"champion_role": roles.checked_for(call.interaction, read_number(call.value))}
        case "nocrown":
            return {"champion_role": None}
        case "rotation":
            return {"post_rotates": call.value == "rotate"}
        case "language":
            return {"language": read_language(call.value)}
        case "more" | "back":
            return {}
        case "stop":
            return {"post_channel": None, "post_problem": None}
        case "retry":
            return {"post_problem": None}
        case "public" | "everywhere":
            return {"public_channels": tuple(map(read_number, call.values))}
    raise UnknownButton


async def _change(call: Call, tap: Tap) -> None:
    def change(server: Server) -> Server:
        server = replace(server, **changes)
        # A post that is known to fail isn't attempted.
        return replace(server, post_problem=_problem(call, server)) if server.post_channel else server

    guild = managed_guild(call, "/server")
    if page := ACTIVITY_PAGES.get(tap.text(0)):
        await page(call, guild)
        return
    changes = _changes(call, tap.text(0))
    server = await call.service.servers.change(guild, change)
    if "language" in changes:
        await call.follow_chosen_languages()
    await call.responder.update(_panel(call, server, more=tap.text(0) in _SECOND_PAGE))


COMMANDS = [server]
TAPS: dict[Action, TapHandler] = {Action.SERVER: _change}
