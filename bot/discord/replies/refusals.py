"""Private replies that say no, or ask first."""

from bot.core.board import FillOffer, SupermoveOffer
from bot.core.controls import Button, Colour
from bot.core.taps import Action, Tap
from bot.discord.replies.reply import Reply
from patience.errors import Refusal
from patience.messages import joined, msg, plural


def refusal_reply(refusal: Refusal, player: int) -> Reply:
    if isinstance(refusal, SupermoveOffer):
        tap = Tap(Action.OFFER, player, refusal.ref.game, refusal.ref.revision or 0).with_arguments(
            *refusal.move
        )
        label = plural("Play the {n} move", "Play the {n} moves", refusal.moves)
        return question(refusal.text, Button(label, tap, Colour.GREEN), msg("Cancel"))
    if isinstance(refusal, FillOffer):
        tap = Tap(Action.FILL, player, refusal.ref.game, refusal.ref.revision or 0).on_a_question()
        yes = Button(msg("Fill and deal"), tap, Colour.GREEN)
        return question(joined(" ", [refusal.text, refusal.offer]), yes, msg("Cancel"))
    return Reply(refusal.text)


def question(text: str, yes: Button, no: str) -> Reply:
    return Reply(text, [[yes, Button(no, Tap(Action.DISMISS, yes.tap.owner))]])


def bystander_reply(player: int) -> Reply:
    offers = [
        Button(msg("New game"), Tap(Action.AGAIN, player), Colour.BLUE),
        Button(msg("Today's daily"), Tap(Action.DAILY, player)),
    ]
    return Reply(msg("Those buttons belong to another player. Would you like a game of your own?"), [offers])
