"""Who may use an admin's command."""

from bot.discord.call import Call
from patience.errors import Refusal
from patience.messages import msg


def managed_guild(call: Call, command: str) -> int:
    if call.actor.guild is None:
        raise Refusal(
            msg(
                "{command} is for a server, so use it in one. /settings has your own choices.",
                command=command,
            )
        )
    permissions = call.interaction.permissions
    if not (permissions.manage_guild or permissions.administrator):
        raise Refusal(
            msg(
                "{command} needs the Manage Server permission. /settings has your own choices.",
                command=command,
            )
        )
    return call.actor.guild
