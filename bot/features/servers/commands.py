"""/server: the daily post, and where boards may be public."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

import discord
from discord import ChannelType, app_commands

from bot.core.beginnings import game_for
from bot.core.controls import Button, Menu, Option, game_options
from bot.core.taps import Action, Tap, UnknownButton, read_number
from bot.discord.call import Call, TapHandler
from bot.discord.dispatch import slash
from bot.discord.locales import language_options, read_language
from bot.discord.replies.reply import ChannelMenu, Reply, RoleMenu, Row
from bot.features.daily_post.poster import INVITE_PERMISSIONS, POST_PERMISSIONS
from data.days import start_of
from data.records import PostProblem, Server
from patience.errors import Refusal
from patience.games import DEFAULT_DAILY, GAMES
from patience.messages import joined, msg

_POST_CHANNELS = (ChannelType.text, ChannelType.news)
_BOARD_CHANNELS = (*_POST_CHANNELS, ChannelType.forum, ChannelType.voice)
_SECOND_PAGE = ("more", "role", "noping", "rotation", "language")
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
async def server(call: Call) -> None:
    await call.responder.send(_panel(call, await call.service.servers.get(_managed_guild(call))))


def _managed_guild(call: Call) -> int:
    if call.actor.guild is None:
        raise Refusal(msg("/server sets up a server, so use it in one. /settings has your own choices."))
    permissions = call.interaction.permissions
    if not (permissions.manage_guild or permissions.administrator):
        raise Refusal(msg("/server needs the Manage Server permission. /settings has your own choices."))
    return call.actor.guild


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
    when = discord.utils.format_dt(
        start_of(call.service.clock().date()) + timedelta(hours=server.post_hour), "t"
    )
    post = msg("**Daily post**: off. Choose the games and the hour, then a channel.")
    if server.post_channel:
        post = msg(
            "**Daily post**: in {channel} at {hour} UTC ({local} your time), for {games}.",
            channel=f"<#{server.post_channel}>",
            hour=f"{server.post_hour:02}:00",
            local=when,
            games=joined("; ", (GAMES[key].title for key in keys)),
        )
    public = msg("**Public boards**: in every channel.")
    if channels := ", ".join(f"<#{channel}>" for channel in server.public_channels):
        public = msg("**Public boards**: only in {channels}; private elsewhere.", channels=channels)
    today = server.keys_on(call.service.clock().date())[0]
    lines = [
        post,
        msg("The games take turns, one a day.") if server.post_rotates else "",
        _ping(call, server),
        joined(" ", ["⚠️", _explain(call, server, problem)]) if problem else "",
        msg("**/daily** opens {game} unless a player chooses another game.", game=GAMES[today].title),
        public,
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
        Option(msg("Post at {hour} UTC", hour=f"{hour:02}:00"), str(hour), hour == server.post_hour)
        for hour in range(24)
    ]
    offers = [
        (server.post_channel, Button(msg("Stop posting"), tap("stop"))),
        (server.public_channels, Button(msg("Public everywhere"), tap("everywhere"))),
        (problem, Button(msg("Try again"), tap("retry"))),
    ]
    buttons = [*(button for applies, button in offers if applies), Button(msg("More…"), tap("more"))]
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
    tap, role = partial(_tap, call), server.post_role
    languages = language_options(server.language, msg("The language that Discord has for this server"))
    orders = [
        Option(msg("All the chosen games, every day"), "all", not server.post_rotates),
        Option(msg("A rotation: one game a day"), "rotate", server.post_rotates),
    ]
    return [
        [RoleMenu(msg("Role to ping in the daily post"), tap("role"), [role] if role else [])],
        [Menu(msg("Rotation of games"), tap("rotation"), orders)],
        [Menu(msg("Language of posts and shared boards"), tap("language"), languages)],
        [Button(msg("No ping"), tap("noping"), enabled=bool(role)), Button(msg("Back"), tap("back"))],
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

    guild, changes = _managed_guild(call), _changes(call, tap.text(0))
    server = await call.service.servers.change(guild, change)
    if "language" in changes:
        await call.follow_chosen_languages()
    await call.responder.update(_panel(call, server, more=tap.text(0) in _SECOND_PAGE))


COMMANDS = [server]
TAPS: dict[Action, TapHandler] = {Action.SERVER: _change}
