"""What a user does in Discord's app: run a command, press a button, choose from a menu."""

import secrets
from collections.abc import Iterable
from typing import Any

from bot.preview.standin import protocol
from bot.preview.standin.guilds import Channel, Guild, Role
from bot.preview.standin.interactions import Interaction, check_click, check_options, find_component
from bot.preview.standin.protocol import APP_ID, DM_CHANNELS, EPHEMERAL, POSTING, Impossible, Json, snowflake
from bot.preview.standin.world import GUILD, StandIn

_OPTIONS = {protocol.USER_OPTION: "users", protocol.CHANNEL_OPTION: "channels", protocol.ROLE_OPTION: "roles"}
_SELECTS = {protocol.USER_SELECT: "users", protocol.CHANNEL_SELECT: "channels", protocol.ROLE_SELECT: "roles"}


def _may_see(command: Json, permissions: int) -> bool:
    """By default. An admin can show it to anyone, which `force` stands for."""
    needed = int(command.get("default_member_permissions") or 0)
    return bool(permissions & protocol.ADMINISTRATOR) or not needed & ~permissions


class StandInWithUsers(StandIn):
    """In `slash` and `click`, `who` holds the keyword arguments of `interact`."""

    async def slash(
        self,
        name: str,
        options: Json | None = None,
        *,
        focused: str | None = None,
        force: bool = False,
        **who: Any,
    ) -> Interaction:
        """Run a synced command, or with `focused`, type into that option. Users and such go by id."""
        command, options = self.commands[name], options or {}
        if not force and not focused:
            check_options(command, options)
            if who.get("guild_id", GUILD) and not _may_see(command, who.get("permissions", 0)):
                raise Impossible(f"/{name} is hidden from this member")
        types = {option["name"]: option["type"] for option in command.get("options", ())}
        given = [
            {"name": key, "type": types[key], "value": str(value) if types[key] in _OPTIONS else value}
            | ({"focused": True} if key == focused else {})
            for key, value in options.items()
        ]
        named = [(_OPTIONS[types[key]], value) for key, value in options.items() if types[key] in _OPTIONS]
        data = {"id": command["id"], "name": name, "type": 1, "options": given}
        data |= self._resolved(named, who.get("guild_id", GUILD))
        return await self.interact(protocol.AUTOCOMPLETE if focused else protocol.COMMAND, data, **who)

    async def click(
        self,
        message: Json,
        custom_id: str,
        values: Iterable[object] | None = None,
        *,
        force: bool = False,
        **who: Any,
    ) -> Interaction:
        """Press a button, or with `values`, choose from a select, in the message's own channel.

        The click must be possible on `message` as given, so a copy from `Interaction.shown` stands for
        an app that hasn't caught up. `force` sends it regardless.
        """
        component = find_component(message, custom_id)
        chosen = None if values is None else [str(value) for value in values]
        if "guild_id" not in who:
            place = int(message.get("guild_id", 0)) or None
            who = {"guild_id": place, "channel_id": int(message["channel_id"])} | who
        origin = message.get("interaction_metadata", {})
        who.setdefault("user_installed", bool(origin) and "0" not in origin["authorizing_integration_owners"])
        if not force:
            check_click(component, custom_id, chosen)
            if message["flags"] & EPHEMERAL and origin["user"]["id"] != str(who.get("user_id", 1)):
                raise Impossible("the message is another user's private one")
        kind = protocol.BUTTON if chosen is None else (component or {}).get("type", protocol.STRING_SELECT)
        data = {"custom_id": custom_id, "component_type": kind}
        if chosen is not None:
            named = [(_SELECTS[kind], value) for value in chosen if kind in _SELECTS]
            data |= {"values": chosen} | self._resolved(named, who["guild_id"])
        return await self.interact(protocol.COMPONENT, data, message, **who)

    async def interact(
        self,
        kind: int,
        data: Json,
        message: Json | None = None,
        *,
        user_id: int = 1,
        guild_id: int | None = GUILD,
        channel_id: int | None = None,
        permissions: int = 0,
        app_permissions: int | None = None,
        user_installed: bool = False,
        external_apps: bool = True,
        group: bool = False,
        locale: str = "en-US",
        guild_locale: str | None = None,
    ) -> Interaction:
        """Send INTERACTION_CREATE without waiting for the answer.

        `guild_id=None` is a DM: with the bot, or with a `group` of people.
        A server's first channel has its id plus 100. The bot joins a server
        that is new to it, unless the app is `user_installed`. `permissions` are the member's.
        """
        payload: Json = {
            "id": snowflake(),
            "application_id": APP_ID,
            "type": kind,
            "data": data,
            "token": secrets.token_hex(16),
            "version": 1,
            "locale": locale,
            "attachment_size_limit": self.store.upload_limit,
            "authorizing_integration_owners": (
                {"1": str(user_id)} if user_installed else {"0": str(guild_id or 0)}
            ),
        }
        if guild_id:
            channel = await self._channel(guild_id, channel_id or guild_id + 100, join=not user_installed)
            guild_locale = guild_locale or (
                self.guilds[guild_id].locale if guild_id in self.guilds else "en-US"
            )
            payload |= {"context": 0, "guild_id": str(guild_id), "channel": channel.payload()}
            payload["guild"] = {"id": str(guild_id), "locale": guild_locale, "features": []}
            payload["guild_locale"] = guild_locale
            guild = self.guilds.get(guild_id) or Guild(guild_id, "")
            guild.departed.discard(user_id)
            member = guild.member(user_id, permissions | protocol.USE_EXTERNAL_APPS * external_apps)
            payload["member"] = member | {"user": self.user(user_id)}
        else:
            payload |= {"context": 2 if group else 1, "user": self.user(user_id)}
            payload["channel"] = {"id": str(channel_id or DM_CHANNELS + user_id), "type": 3 if group else 1}
        if app_permissions is None:
            app_permissions = channel.permissions if guild_id else POSTING
        payload |= {"channel_id": payload["channel"]["id"], "app_permissions": str(app_permissions)}
        if message:
            payload["message"] = dict(message)
            message = self.messages.get(message["id"], message)
        interaction = self.interactions[payload["token"]] = Interaction(payload, user_id, message)
        await self.deliver(interaction)
        return interaction

    async def _channel(self, guild_id: int, channel_id: int, join: bool) -> Channel:
        if join and guild_id not in self.guilds:
            await self.add_guild(guild_id, channels=[channel_id])
        elif channel_id not in self.channels:
            await self.add_channel(channel_id, guild_id)
        return self.channels[channel_id]

    def _resolved(self, named: list[tuple[str, Any]], guild_id: int | None) -> Json:
        """Discord sends the users, channels and roles that were chosen along with their ids."""
        resolved: dict[str, Json] = {}
        roles = self.guilds[guild_id].roles if guild_id in self.guilds else {}
        for kind, key in named:
            found = resolved.setdefault(kind, {})
            if kind == "channels":
                found[str(key)] = (self.channels.get(int(key)) or Channel(int(key), guild_id)).payload()
            elif kind == "roles":
                found[str(key)] = (roles.get(int(key)) or Role(int(key), f"role{key}")).payload()
            else:
                found[str(key)] = self.user(key)
                if guild_id:
                    resolved.setdefault("members", {})[str(key)] = protocol.member()
        return {"resolved": resolved} if resolved else {}
