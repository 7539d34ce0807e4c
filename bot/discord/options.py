"""The list of games, as a command's choices."""

from discord import app_commands

from patience.games import GAMES

game_choices = app_commands.choices(
    game=[app_commands.Choice(name=game.title, value=game.key) for game in GAMES.values()]
)
