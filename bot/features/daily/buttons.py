"""The button that opens today's daily for whoever taps it."""

from bot.core.controls import Button, Colour
from bot.core.taps import Action, Tap

AS_YESTERDAY = "again"


def play_button(key: str, label: str, as_yesterday: bool = False) -> Button:
    """`as_yesterday` enters the attempt in the servers where the player was ranked yesterday."""
    arguments = (key, "", AS_YESTERDAY) if as_yesterday else (key,)
    return Button(label, Tap(Action.DAILY).with_arguments(*arguments), Colour.BLUE)
