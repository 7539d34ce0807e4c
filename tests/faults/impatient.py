"""The bot with its long waits cut to a second or two, for the tests that sit them out."""

from bot.__main__ import main
from bot.discord.replies import responder
from data import database

IMPATIENT = ("tests.faults.impatient", "run")

if __name__ == "__main__":
    database.WAIT_SECONDS, responder.REQUEST_SECONDS = 1, 2
    responder.UPLOAD_SECONDS = 60  # so that an upload which hangs lasts until REQUEST_SECONDS
    main()
