"""Which language each reply is said in, and the commands' descriptions in all of them."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import discord
from babel import Locale
from discord import app_commands

from bot.core.controls import Option
from bot.core.taps import UnknownButton
from bot.discord.replies.reply import Reply
from bot.features.settings.languages import ChosenLanguages
from bot.languages import language_for, languages
from patience.messages import Language

T = TypeVar("T")

_AUTOMATIC = "auto"


class Readers(NamedTuple):
    """The languages of those who will read the answers to one interaction."""

    player: Language
    server: Language

    def language(self, shared: bool = False) -> Language:
        return self.server if shared else self.player

    def of(self, reply: Reply) -> Language:
        return self.language(reply.shared)


def readers_of(interaction: discord.Interaction, chosen: ChosenLanguages) -> Readers:
    """What was chosen in /settings and /server, or else what Discord says."""
    player = chosen.players.get(interaction.user.id) or interaction.locale.value
    server = interaction.guild_locale.value if interaction.guild_locale else player
    server = chosen.servers.get(interaction.guild_id or 0) or server
    return Readers(language_for(player), language_for(server))


def server_language(client: discord.Client, guild_id: int, chosen: ChosenLanguages) -> Language:
    """For a post, which answers no interaction."""
    guild = client.get_guild(guild_id)
    return language_for(chosen.servers.get(guild_id) or (guild.preferred_locale.value if guild else None))


def language_options(chosen: str | None, automatic: str) -> list[Option]:
    """Each language under its own name, so that it can be found from any other."""
    names = {locale: str(Locale.parse(locale).get_language_name()).capitalize() for locale in languages()}
    options = [Option(name, locale, locale == chosen) for locale, name in names.items()]
    return [Option(automatic, _AUTOMATIC, chosen is None), *options]


def read_language(value: str) -> str | None:
    if value != _AUTOMATIC and value not in languages():
        raise UnknownButton
    return None if value == _AUTOMATIC else value


def describe(**options: str) -> Callable[[T], T]:
    """Like `app_commands.describe`, but keeps each description translatable."""
    return app_commands.describe(**{name: app_commands.locale_str(text) for name, text in options.items()})


class Descriptions(app_commands.Translator):
    """Translates descriptions. The names of commands and options are plain strings, and stay English."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        said = language_for(locale.value).say(string.message)
        return None if said == string.message else said
