"""Asking on the board before a result is given up. No key plays meanwhile, so a stray tap can't agree."""

from typing import NamedTuple

from discord import ButtonStyle

from bot.core.taps import AGREED, Action, UnknownButton
from bot.core.words.help import COST_OF_A_HINT
from bot.discord.board.keypad.controls import controls
from bot.discord.board.keypad.pad import Pad, Stage
from bot.discord.replies.reply import Button
from patience.messages import joined, msg


class Question(NamedTuple):
    prompt: str
    yes: str


QUESTIONS = {
    Action.RESIGN: Question(msg("**Resign?** It is a loss, and can't be undone."), msg("Yes, resign")),
    Action.FINISH: Question(msg("**Let the solver finish?** That counts as a hint."), msg("Yes, finish")),
    Action.HINT: Question(joined(" ", [msg("**Take a hint?**"), COST_OF_A_HINT]), msg("Yes, hint")),
}


def question(pad: Pad, action: Action, prompt: str = "") -> Stage:
    if action not in QUESTIONS:
        raise UnknownButton
    agreed = pad.tap(action, AGREED)
    keys = [pad.idle(slot, key)._replace(enabled=False) for slot, key in enumerate(pad.keys)]
    # The button that was tapped agrees too, once the question has been seen.
    middle = [
        button._replace(tap=agreed.with_arguments(AGREED, "b"), style=ButtonStyle.primary)
        if button.tap.action is action
        else button
        for button in controls(pad)
    ]
    last = [pad.cancel(), Button(QUESTIONS[action].yes, agreed, ButtonStyle.primary)]
    return Stage([*pad.key_rows(keys), middle, last], prompt or QUESTIONS[action].prompt)
