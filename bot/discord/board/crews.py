"""What a shared game's board says of its players."""

from dataclasses import replace

from bot.core.board import Board
from bot.core.names import shown_names
from bot.discord.call import Call
from bot.features.together.words import crew_lines


async def who_played(call: Call, board: Board) -> list[str]:
    if not (board.saved.kind.anyone_plays and (crew := await call.service.together.crew(board.saved))):
        return []
    players = {
        player for player in (*crew.last, *(share.player for share in crew.shares)) if player is not None
    }
    name = call.interaction.user.global_name or call.interaction.user.name
    if call.actor.player in players and name != board.player.name:
        # One who only ever taps here has no record yet to keep their name in.
        await call.service.preferences.change(call.actor.player, lambda player: replace(player, name=name))
    return crew_lines(board.saved, crew, await shown_names(call.service, players))


async def is_elsewhere(call: Call, board: Board) -> bool:
    """A typed command can come from any channel, but a shared game's one public board stays in its own."""
    crew = await call.service.together.crew(board.saved) if board.saved.kind.anyone_plays else None
    return crew is not None and crew.channel != call.interaction.channel_id
