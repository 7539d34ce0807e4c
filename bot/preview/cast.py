"""Who and what is in the preview's server."""

from typing import NamedTuple

from bot.preview.standin.protocol import MANAGE_MESSAGES, MANAGE_SERVER, POSTING
from bot.preview.standin.world import CHANNEL


class Member(NamedTuple):
    name: str
    badge: str = ""
    permissions: int = POSTING


BOT_NAME, SERVER_NAME = "spiderbot", "Card Room"
PLAYERS = {
    1: Member("Ada", "admin", POSTING | MANAGE_SERVER | MANAGE_MESSAGES),
    2: Member("Ben"),
    3: Member("Cleo"),
    4: Member("Dev", "moderator", POSTING | MANAGE_MESSAGES),
}
CHANNELS = {CHANNEL: "general", CHANNEL + 1: "games"}
ROLES = {400: "Regulars", 401: "Early birds", 402: "Champion"}
BOTS_ROLE = 403
LOCALES = {
    "en-US": "English",
    "pt-BR": "Português do Brasil",
    "es-ES": "Español",
    "es-419": "Español, LATAM",
    "fr": "Français",
    "de": "Deutsch",
    "ru": "Русский",
}
