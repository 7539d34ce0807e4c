"""The REST routes that an interactions-only bot uses, with the interaction lifecycle on the real clock."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.preview.standin.guilds import Channel, Guild
from bot.preview.standin.interactions import Interaction
from bot.preview.standin.messages import blank_message
from bot.preview.standin.protocol import (
    APP_ID,
    ATTACH_FILES,
    COMPONENT,
    DEFER_REPLY,
    DEFER_UPDATE,
    DM_CHANNELS,
    EMBED_LINKS,
    ENTRY_POINT,
    EPHEMERAL,
    LOADING,
    MANAGE_ROLES,
    REPLY,
    SEND_MESSAGES,
    UPDATE,
    VIEW_CHANNEL,
    ApiError,
    Json,
    snowflake,
    user,
)

if TYPE_CHECKING:
    from bot.preview.standin.server import Request
    from bot.preview.standin.world import StandIn

USER_INSTALL_FOLLOWUPS = 5
NONCE_SECONDS = 120


def login(standin: StandIn, request: Request) -> Json:
    return user(APP_ID)


def application(standin: StandIn, request: Request) -> Json:
    return {
        "id": APP_ID,
        "name": "app",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "integration_types_config": {str(kind): {} for kind in standin.integration_types},
    }


def gateway_bot(standin: StandIn, request: Request) -> Json:
    return {
        "url": standin.gateway_url,
        "shards": standin.shards,
        "session_start_limit": standin.session_start_limit,
    }


def commands(standin: StandIn, request: Request) -> list[Json]:
    return list(standin.commands.values())


def sync(standin: StandIn, request: Request) -> list[Json]:
    if any(set(c.get("integration_types") or ()) - set(standin.integration_types) for c in request.body):
        raise ApiError(50035, "the application doesn't support that integration type")
    had = [command for command in standin.commands.values() if command.get("type") == ENTRY_POINT]
    if had and not any(c.get("type") == ENTRY_POINT and c.get("handler") for c in request.body):
        raise ApiError(50240)
    ids = {name: command["id"] for name, command in standin.commands.items()}  # a command keeps its id
    standin.commands = {
        c["name"]: c | {"id": ids.get(c["name"]) or snowflake(), "application_id": APP_ID}
        for c in request.body
    }
    return commands(standin, request)


def callback(standin: StandIn, request: Request) -> Json:
    interaction = request.interaction
    if interaction and interaction.callback:
        raise ApiError(40060)
    if not interaction or time.monotonic() - interaction.started > standin.ack_deadline:
        raise ApiError(10062)
    kind, data = request.body["type"], request.body.get("data") or {}
    if kind in (UPDATE, DEFER_UPDATE) and interaction.payload["type"] != COMPONENT:
        raise ApiError(50035, "only a component's interaction can update a message")
    result: Json = {"interaction": {"id": interaction.payload["id"], "type": interaction.payload["type"]}}
    if kind == DEFER_REPLY:
        message = interaction.message = _new_reply(standin, interaction, data)
        message["flags"] |= LOADING
        standin.store.put(message)
    elif kind in (REPLY, UPDATE):
        message = (
            _new_reply(standin, interaction, data)
            if kind == REPLY
            else _existing(standin, interaction.message)
        )
        interaction.message = _show(standin, request, message, data)
        result["resource"] = {"type": kind, "message": message}
    if kind in (REPLY, DEFER_REPLY, UPDATE):
        result["interaction"]["response_message_id"] = message["id"]
    interaction.callback, interaction.ack_seconds = request.body, time.monotonic() - interaction.started
    if kind not in (DEFER_REPLY, DEFER_UPDATE):
        interaction.answered.set()
    return result


def followup(standin: StandIn, request: Request) -> Json:
    interaction = _acknowledged(standin, request)
    original = interaction.message
    if original and original["flags"] & LOADING and original["id"] in standin.messages:
        # It fills the deferred reply, which stays as public or private as the defer made it.
        return _show(standin, request, original, request.body)
    if interaction.user_installed and len(interaction.followups) >= USER_INSTALL_FOLLOWUPS:
        raise ApiError(40094)
    message = _show(standin, request, _new_reply(standin, interaction, request.body), request.body)
    interaction.followups.append(message)
    return message


def fetch(standin: StandIn, request: Request) -> Json:
    interaction, wanted = _acknowledged(standin, request), request.params["message"]
    if wanted == "@original":
        return _existing(standin, interaction.message)
    own = [interaction.message, *interaction.followups]
    return _existing(standin, next((message for message in own if message and message["id"] == wanted), None))


def edit(standin: StandIn, request: Request) -> Json:
    return _show(standin, request, fetch(standin, request), request.body)


def delete(standin: StandIn, request: Request) -> None:
    standin.store.delete(fetch(standin, request))


def open_dm(standin: StandIn, request: Request) -> Json:
    user_id = int(request.body["recipient_id"])
    return {"id": str(DM_CHANNELS + user_id), "type": 1, "recipients": [standin.user(user_id)]}


def channel(standin: StandIn, request: Request) -> Json:
    return _visible_channel(standin, request).payload()


def post(standin: StandIn, request: Request) -> Json:
    where, data = _visible_channel(standin, request), request.body
    needed = SEND_MESSAGES | (EMBED_LINKS if data.get("embeds") else 0)
    if (needed | (ATTACH_FILES if request.uploads else 0)) & ~where.permissions:
        raise ApiError(50013)
    if where.id - DM_CHANNELS in standin.closed_dms:
        raise ApiError(50007)
    nonce = data.get("nonce") or ""
    if nonce and data.get("enforce_nonce") and nonce in standin.nonces:
        when, earlier = standin.nonces[nonce]
        if time.monotonic() - when < NONCE_SECONDS:
            return earlier
    message = standin.store.write(blank_message(where.id, where.guild_id), data, request.uploads)
    standin.nonces[nonce] = time.monotonic(), message
    standin.posts.append(message)
    return message


def fetch_post(standin: StandIn, request: Request) -> Json:
    """Through the channel, the bot reaches any public message of its own, however old."""
    where, message = _visible_channel(standin, request), standin.messages.get(request.params["message"])
    if not message or message["flags"] & EPHEMERAL or message["channel_id"] != str(where.id):
        raise ApiError(10008)
    return message


def edit_post(standin: StandIn, request: Request) -> Json:
    return standin.store.write(fetch_post(standin, request), request.body, request.uploads)


def delete_post(standin: StandIn, request: Request) -> None:
    standin.store.delete(fetch_post(standin, request))


def fetch_member(standin: StandIn, request: Request) -> Json:
    guild, user_id = _membership(standin, request)
    return guild.member(user_id) | {"user": standin.user(user_id)}


def change_role(standin: StandIn, request: Request) -> None:
    """The bot needs Manage Roles, and a role above this one."""
    guild, user_id = _membership(standin, request)
    if not (role := guild.roles.get(int(request.params["role"]))):
        raise ApiError(10011)
    own = guild.roles_of(int(APP_ID))
    if not any(it.permissions & MANAGE_ROLES for it in own) or all(
        it.position <= role.position for it in own
    ):
        raise ApiError(50013)
    (guild.worn.add if request.method == "PUT" else guild.worn.discard)((user_id, role.id))


def _membership(standin: StandIn, request: Request) -> tuple[Guild, int]:
    if not (guild := standin.guilds.get(int(request.params["guild"]))):
        raise ApiError(50001)
    if (user_id := int(request.params["user"])) in guild.departed:
        raise ApiError(10007)
    return guild, user_id


def _visible_channel(standin: StandIn, request: Request) -> Channel:
    channel_id = int(request.params["channel"])
    found = standin.channels.get(channel_id)
    if found is None and channel_id > DM_CHANNELS:
        return Channel(channel_id, None)
    if found is None:
        raise ApiError(10003)
    if found.guild_id not in standin.guilds or not found.permissions & VIEW_CHANNEL:
        raise ApiError(50001)
    return found


def _acknowledged(standin: StandIn, request: Request) -> Interaction:
    interaction = request.interaction
    if not interaction or not interaction.callback:
        raise ApiError(10015)
    if time.monotonic() - interaction.started > standin.token_lifetime:
        raise ApiError(50027)
    return interaction


def _existing(standin: StandIn, message: Json | None) -> Json:
    if not message or message["id"] not in standin.messages:
        raise ApiError(10008)
    return standin.messages[message["id"]]


def _new_reply(standin: StandIn, interaction: Interaction, data: Json) -> Json:
    payload = interaction.payload
    origin = {name: payload[name] for name in ("id", "type", "authorizing_integration_owners")}
    message = blank_message(payload["channel_id"], payload.get("guild_id"), data.get("flags"))
    if name := payload["data"].get("name"):
        origin["name"] = name
    return message | {
        "type": 20,
        "interaction_metadata": origin | {"user": standin.user(interaction.user_id)},
    }


def _show(standin: StandIn, request: Request, message: Json, data: Json) -> Json:
    assert request.interaction
    request.interaction.show(standin.store.write(message, data, request.uploads))
    return message


_HOOK = "/webhooks/{app}/{token}"
_POST = "/channels/{channel}/messages/{message}"
_MEMBER = "/guilds/{guild}/members/{user}"
ROUTES: dict[str, tuple[str, str, Callable[[StandIn, Request], object]]] = {
    "login": ("GET", "/users/@me", login),
    "application": ("GET", "/oauth2/applications/@me", application),
    "gateway_bot": ("GET", "/gateway/bot", gateway_bot),
    "commands": ("GET", "/applications/{app}/commands", commands),
    "sync": ("PUT", "/applications/{app}/commands", sync),
    "callback": ("POST", "/interactions/{id}/{token}/callback", callback),
    "followup": ("POST", _HOOK, followup),
    "fetch": ("GET", _HOOK + "/messages/{message}", fetch),
    "edit": ("PATCH", _HOOK + "/messages/{message}", edit),
    "delete": ("DELETE", _HOOK + "/messages/{message}", delete),
    "channel": ("GET", "/channels/{channel}", channel),
    "post": ("POST", "/channels/{channel}/messages", post),
    "fetch_post": ("GET", _POST, fetch_post),
    "edit_post": ("PATCH", _POST, edit_post),
    "delete_post": ("DELETE", _POST, delete_post),
    "open_dm": ("POST", "/users/@me/channels", open_dm),
    "fetch_member": ("GET", _MEMBER, fetch_member),
    "give_role": ("PUT", _MEMBER + "/roles/{role}", change_role),
    "take_role": ("DELETE", _MEMBER + "/roles/{role}", change_role),
}
