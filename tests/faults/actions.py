"""Choosing an action in a modelled game, sending it typed or tapped, and reading the answer."""

from bot.preview.standin.protocol import components_in
from tests.faults.ledger import Action

BOARD, DEAL, UNDO, REDO = Action("board"), Action("deal"), Action("undo", (1,)), Action("redo")


def onward(game, random):
    """A legal action: mostly a move, now and then a deal or, with the stock gone, a long undo."""
    moves = game.here.legal_moves()
    if moves and random.random() > 0.05:
        return Action("move", random.choice(moves))
    return DEAL if game.here.can_deal() else Action("undo", (random.randint(5, 50),))


def one_tap(game, random):
    """A legal action that a single tap plays: a move of a whole run, or else Deal or Undo."""
    plain = [move for move in game.here.legal_moves() if move[2] == game.here.run(move[0])]
    if game.here.can_deal() and (not plain or random.random() < 0.05):
        action = DEAL
    else:
        action = Action("move", random.choice(plain)) if plain else UNDO
    return action._replace(tapped_at=game.actions)


def typed(action):
    """A move or a deal as /move takes it."""
    if action.name == "deal":
        return "deal"
    source, target, size = action.args
    return f"{source + 1} {target + 1} {size}"


def button(message, label):
    """The id of the button whose label starts with this word."""
    return next(c["custom_id"] for c in components_in(message) if c.get("label", "").split()[:1] == [label])


async def send(fake, action, user_id, guild_id, message=None, channel_id=None):
    """A tap goes to `message`, in whichever server that is."""
    if action.tapped_at is not None:
        if action.name != "move":
            return await fake.click(message, button(message, action.name.title()), user_id=user_id)
        # A crowded position may have the move's button behind Choose, so its id is made from that one's.
        custom_id = ":".join([button(message, "Choose").replace("choose", "move"), *map(str, action.args)])
        return await fake.click(message, custom_id, user_id=user_id, force=True)
    if action.name in ("move", "deal"):
        name, options = "move", {"move": typed(action)}
    else:
        name, options = action.name, {"steps": action.args[0]} if action.args else {}
    return await fake.slash(name, options, user_id=user_id, guild_id=guild_id, channel_id=channel_id)


def board_on(message):
    """The board's text, from the picture's alt text. None if the message has no picture."""
    return message["attachments"][0].get("description", "") if message["attachments"] else None
