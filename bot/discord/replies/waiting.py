"""Waiting for the solver: the reply says so, and turns into the answer by itself."""

from bot.discord.call import Call
from bot.discord.replies.reply import Reply
from patience.messages import msg

DEAL_SECONDS = 600
"""Long enough to compile a solver, and within the 15 minutes for which a reply can be edited."""


async def say_shuffling(call: Call, private: bool = True) -> None:
    """The next message that the call sends takes this one's place."""
    call.limits.step_aside()
    await call.responder.think(private)
    call.responder.meanwhile(
        Reply(msg("Shuffling a deal that can be won. It will appear here."), private=private)
    )
