"""The bar along the bottom: the game's name or a legend on the left, the score and moves on the right."""

import re
from functools import lru_cache, partial

from PIL import Image

from patience.messages import joined, msg, msg_in
from patience.state import DEAL, Status
from render import sprites
from render.art.pen import Colour
from render.art.pointers import Pointer
from render.frame import BAR_HEIGHT
from render.palette import Sprite
from render.scene import Scene
from render.themes import BRONZE, CREAM, GOLD, HINT, MISTAKE, Theme

_TEXT_SIZE, _GAP = 23, 12
_INSET = 22
"""Clear of the corners, which a phone rounds off."""
_CAPTION_SIZES = (_TEXT_SIZE, 21, 19, 16)
_SCORE, _MOVES = msg_in("before a number", "Score"), msg_in("before a number", "Moves")
_PLAYED, _BETTER = msg_in("a move in a review", "Played"), msg_in("a move in a review", "Better")


def draw_status_bar(canvas: Image.Image, theme: Theme, scene: Scene) -> None:
    width, height = canvas.size
    top = height - BAR_HEIGHT
    canvas.paste(sprites.solid(theme, theme.shade), (0, top, width, height))
    canvas.paste(sprites.solid(theme, BRONZE), (0, top, width, top + 2))
    say = scene.language.say
    figures = [
        *_text(theme, f"{say(_SCORE)} ", GOLD),
        *_text(theme, str(scene.score), CREAM),
        *_text(theme, f"   {say(_MOVES)} ", GOLD),
        *_text(theme, str(scene.moves), CREAM),
    ]
    left = width - _INSET - _width(figures)
    captions = (_caption(theme, scene, size) for size in _CAPTION_SIZES)
    _write(canvas, _INSET, next((each for each in captions if _INSET + _GAP + _width(each) <= left), []))
    _write(canvas, left, figures)


def _width(pieces: list[Sprite]) -> int:
    return sum(piece.pixels.width for piece in pieces)


def _caption(theme: Theme, scene: Scene, size: int) -> list[Sprite]:
    say, text = scene.language.say, partial(_text, theme, size=size)
    if scene.mistake:
        played = [sprites.bead(theme, Pointer.MISTAKEN), *text(f" {say(_PLAYED)}   ", MISTAKE)]
        better = [sprites.bead(theme, Pointer.HINTED), *text(f" {say(_BETTER)}", HINT)]
        return played + better if scene.hint else played
    if scene.hint:
        return text(say(msg("Hint: deal") if scene.hint == DEAL else msg("Hint")), HINT)
    if scene.status is Status.LOST:
        return text(say(msg("Game over")), MISTAKE)
    game = scene.game
    passes = msg("pass {number} of {passes}", number=scene.view.redeals + 1, passes=game.passes)
    return text(say(joined(" · ", [game.title, passes if game.passes > 1 else ""])), CREAM)


@lru_cache(maxsize=256)
def _text(theme: Theme, text: str, colour: Colour, size: int = _TEXT_SIZE) -> list[Sprite]:
    """Digits are separate sprites, so a new score draws no new text."""
    pieces = re.findall(r"\d|\D+", text)
    return [sprites.words(theme, piece, size, colour, theme.shade) for piece in pieces]


def _write(canvas: Image.Image, x: int, pieces: list[Sprite]) -> None:
    for piece in pieces:
        piece.paste(canvas, x, canvas.height - (BAR_HEIGHT + piece.pixels.height) // 2)
        x += piece.pixels.width
