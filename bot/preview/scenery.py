"""The stand-in as the preview sets it up: one server, a delay, and a clock that can be moved."""

import asyncio
from pathlib import Path

from pydantic import BaseModel, ValidationError

from bot.core.chores import MovableClock
from bot.preview import cast
from bot.preview.standin.guilds import Channel, Role
from bot.preview.standin.interactions import Interaction
from bot.preview.standin.protocol import APP_ID, MANAGE_ROLES, Json
from bot.preview.standin.server import Request
from bot.preview.standin.users import StandInWithUsers
from bot.preview.standin.world import GUILD
from data.admin.files import staged

HISTORY = 2000


class _Remembered(BaseModel):
    """What has to match the database after a restart: time mustn't run backwards."""

    hours_ahead: int = 0
    names: dict[int, str] = {}


class Scenery(StandInWithUsers):
    def __init__(self, file: Path) -> None:
        super().__init__(history=HISTORY)
        try:
            remembered = _Remembered.model_validate_json(file.read_bytes())
        except (FileNotFoundError, ValidationError):
            remembered = _Remembered()
        self._file = file
        self.clock = MovableClock(remembered.hours_ahead)
        self.delay_ms = 0
        self.server_locale = ""  # empty to follow whoever acts
        self.names |= {key: remembered.names.get(key, player.name) for key, player in cast.PLAYERS.items()}
        guild = self.guilds[GUILD]
        guild.name = cast.SERVER_NAME
        guild.roles |= {key: Role(key, name) for key, name in cast.ROLES.items()}
        guild.roles[cast.BOTS_ROLE] = Role(
            cast.BOTS_ROLE, cast.BOT_NAME, permissions=MANAGE_ROLES, position=1
        )
        guild.worn.add((int(APP_ID), cast.BOTS_ROLE))
        guild.channels |= {key: Channel(key, GUILD, name=name) for key, name in cast.CHANNELS.items()}
        self.channels |= guild.channels

    async def deliver(self, interaction: Interaction) -> None:
        await self._half_the_delay()
        await super().deliver(interaction)

    async def answer(self, request: Request) -> object:
        if request.interaction:
            await self._half_the_delay()
        return await super().answer(request)

    async def next_day(self) -> None:
        try:
            await self.clock.skip(24)
        finally:
            self._remember()

    def rename(self, player: int, name: str) -> None:
        self.names[player] = name
        self._remember()

    async def follow_locale(self, locale: str) -> None:
        if (wanted := self.server_locale or locale) != self.guilds[GUILD].locale:
            await self.set_locale(wanted)

    def description(self) -> Json:
        """All that the page needs besides the messages."""
        return {
            "bot": {"id": APP_ID, "name": cast.BOT_NAME},
            "server": {"id": str(GUILD), "name": cast.SERVER_NAME},
            "players": [
                player._asdict() | {"id": str(key), "name": self.names[key]}
                for key, player in cast.PLAYERS.items()
            ],
            "channels": [{"id": str(key), "name": name} for key, name in cast.CHANNELS.items()],
            "roles": [{"id": str(key), "name": name} for key, name in cast.ROLES.items()],
            "locales": cast.LOCALES,
            "commands": list(self.commands.values()),
            "serverLocale": self.server_locale,
            "delay": self.delay_ms,
            "hoursAhead": self.clock.hours_ahead,
            "deadline": self.ack_deadline * 1000,
        }

    async def _half_the_delay(self) -> None:
        if self.delay_ms:
            await asyncio.sleep(self.delay_ms / 2000)

    def _remember(self) -> None:
        with staged(self._file) as partial:
            remembered = _Remembered(hours_ahead=self.clock.hours_ahead, names=self.names)
            partial.write_bytes(remembered.model_dump_json().encode())
