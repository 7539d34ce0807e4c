"""How much fits in a row on a phone. A row that wraps moves the keys from under the player's thumb."""

from collections.abc import Iterable, Sequence

from bot.discord.replies.reply import ROW_WIDTH, Button, Row, spread
from patience.messages import Language

# In pixels, on a screen 360 wide, as the preview draws them.
ROW, GAP, NARROWEST, PADDING, LETTER, SIGN = 284, 6, 52, 24, 7, 13
_CYRILLIC = map(chr, range(0x400, 0x460))
_WIDTHS = dict.fromkeys("♠♥♦♣→⇉⇄✕✂…↶↷", SIGN) | dict.fromkeys(_CYRILLIC, 8) | dict.fromkeys("()", 5)


def width(labels: Iterable[str]) -> int:
    texts = (sum(_WIDTHS.get(character, LETTER) for character in label) for label in labels)
    return sum(max(NARROWEST, PADDING + text) + GAP for text in texts) - GAP


def fits(row: Row, language: Language) -> bool:
    labels = [language.say(part.label) for part in row if isinstance(part, Button)]
    return len(row) <= ROW_WIDTH and width(labels) <= ROW


def filled(row: Sequence[Button], more: Iterable[Button], language: Language) -> list[Button]:
    """The row, with as many of the first of `more` as there is room for."""
    row = list(row)
    for button in more:
        if not fits([*row, button], language):
            break
        row.append(button)
    return row


def rows_that_fit(buttons: Sequence[Button], language: Language) -> list[Row]:
    """As few as hold them, evenly filled."""
    for count in range(1, len(buttons)):
        if all(fits(row, language) for row in spread(buttons, count)):
            return spread(buttons, count)
    return [[button] for button in buttons]
