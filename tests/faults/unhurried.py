"""The bot with timers too long for a slow machine to set off. `FakeDiscord.delayed` does that instead."""

from bot.__main__ import main
from bot.discord.replies import responder

UNHURRIED = ("tests.faults.unhurried", "run")
DEFER_AFTER_SECONDS, ACK_DEADLINE = 100, 300

if __name__ == "__main__":
    responder.DEFER_AFTER_SECONDS = DEFER_AFTER_SECONDS
    main()
