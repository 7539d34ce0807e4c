"""The page's own words. It fills in the blanks itself."""

from patience.messages import Language, msg, msg_in

_WORDS = {
    "table": msg("Live table"),
    "score": msg("Score"),
    "moves": msg("Moves"),
    "time": msg_in("above a game's clock", "Time"),
    "menu": msg("Menu"),
    "deal": msg_in("the stock, to a screen reader", "Deal"),
    "undo": msg_in("under an icon: one word", "Undo"),
    "redo": msg_in("under an icon: one word", "Redo"),
    "hint": msg("Hint"),
    "game": msg("Game"),
    "winnable": msg("Only a deal that can be won"),
    "newGame": msg("New game"),
    "daily": msg("Today's daily"),
    "resume": msg("Resume"),
    "restart": msg("Restart"),
    "resign": msg("Resign"),
    "howToPlay": msg("How to play"),
    "touchHelp": msg("Tap a card for its best move, or drag it. Hold it to choose among its targets."),
    "keyHelp": msg(
        "Keys: the arrows go from card to card, Enter plays one, and Space picks it up. "
        "D deals, U undoes, R redoes and H hints."
    ),
    "close": msg_in("the live table's menu", "Close"),
    "cancel": msg("Cancel"),
    "somebody": msg("a player"),
    "faceDown": msg("face down: {count}", count="{count}"),
    "dealsLeft": msg("deals left: {count}", count="{count}"),
    "choose": msg("It can go to: {places}.", places="{places}"),
    "noGame": msg("You have no game in progress."),
    "overtaken": msg("The game changed elsewhere, so your last move wasn't played."),
    "notSent": msg("That has to wait for the connection."),
    "connecting": msg("Connecting…"),
    "offline": msg("Offline. Reconnecting…"),
    "full": msg("Too many tables are open. Close another of yours, or wait a moment."),
    "signedOut": msg("This link has expired or been used. Type /table in Discord for a new one."),
}


def page_words(language: Language) -> dict[str, str]:
    return {name: language.say(text) for name, text in _WORDS.items()}
