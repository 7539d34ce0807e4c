"""The list of games, for commands and for menus."""

from collections.abc import Collection

from discord import app_commands

from bot.discord.replies.reply import Option
from patience.games import GAMES

game_choices = app_commands.choices(
    game=[app_commands.Choice(name=game.title, value=game.key) for game in GAMES.values()]
)


def game_options(chosen: Collection[str]) -> list[Option]:
    return [Option(game.title, game.key, game.key in chosen) for game in GAMES.values()]
