"""How much fits in a row of buttons on a phone. A row that wraps moves the controls under the thumb."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from bot.core.controls import Button
from bot.discord.replies.reply import ROW_WIDTH, spread
from patience.messages import Language

# In dp, as Discord's Android app draws them on a screen 360 wide. The letters' widths err on the wide side.
ROW, GAP, NARROWEST, PADDING, LETTER = 284, 8, 52, 32, 8
_WIDTHS = (
    dict.fromkeys(map(chr, range(0x400, 0x460)), 8.5)
    | dict.fromkeys("mwMWжшщюыфЖШЩЮМ", 12.0)
    | dict.fromkeys("♠♥♦♣→…↶↷", 14.0)
    | dict.fromkeys(" :,.", 4.0)
)


def width(labels: Iterable[str]) -> float:
    return sum(_button_width(label) + GAP for label in labels) - GAP


def fits(row: Sequence[Button], language: Language) -> bool:
    return len(row) <= ROW_WIDTH and width(language.say(button.label) for button in row) <= ROW


def packed(buttons: Iterable[Button], language: Language) -> list[list[Button]]:
    """The buttons in order, with each row as full as it can be."""
    rows: list[list[Button]] = []
    for button in buttons:
        if rows and fits([*rows[-1], button], language):
            rows[-1].append(button)
        else:
            rows.append([button])
    return rows


def evened_out(buttons: Sequence[Button], count: int, language: Language) -> list[list[Button]]:
    """The buttons in order, in `count` rows of about equal length if they fit so, and otherwise packed."""
    rows = spread(buttons, min(count, len(buttons)))
    return rows if all(fits(row, language) for row in rows) else packed(buttons, language)


def rows_that_fit(buttons: Sequence[Button], language: Language) -> list[list[Button]]:
    return evened_out(buttons, len(packed(buttons, language)), language)


@lru_cache(maxsize=4096)
def _button_width(label: str) -> float:
    return max(NARROWEST, PADDING + sum(_WIDTHS.get(character, LETTER) for character in label))
