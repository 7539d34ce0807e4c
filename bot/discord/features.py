"""One module a feature, each with its slash commands and the handlers of its buttons."""

from bot.core.taps import Action
from bot.discord.call import TapHandler
from bot.features.daily import commands as daily
from bot.features.help import commands as help
from bot.features.lessons import commands as learn
from bot.features.moderation import commands as moderation
from bot.features.play import commands as play
from bot.features.play import new_games as lobby
from bot.features.puzzles import commands as puzzles
from bot.features.races import commands as races
from bot.features.rankings import commands as leaderboard
from bot.features.reminders import commands as reminders
from bot.features.reviews import commands as reviews
from bot.features.reviews import replays as history
from bot.features.servers import commands as server
from bot.features.settings import commands as settings
from bot.features.stats import commands as stats
from bot.features.table import commands as table
from bot.features.together import commands as together

_FEATURES = (
    lobby,
    play,
    daily,
    races,
    together,
    puzzles,
    table,
    stats,
    leaderboard,
    reminders,
    reviews,
    history,
    learn,
    help,
    settings,
    server,
    moderation,
)

COMMANDS = [command for feature in _FEATURES for command in feature.COMMANDS]
TAPS: dict[Action, TapHandler] = {
    action: handler for feature in _FEATURES for action, handler in feature.TAPS.items()
}
