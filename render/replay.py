"""A whole game as an animated GIF, written frame by frame so that only two are ever in memory."""

from collections.abc import Iterator, Sequence

from PIL import GifImagePlugin, Image, ImageChops

from render.board import arranged, draw_board, theme_for
from render.palette import UNUSED, palette_of
from render.scene import Deck, Scene

MAX_FRAMES = 240
FIRST_FRAME_MS, FRAME_MS, LAST_FRAME_MS = 1000, 250, 5000
_FEWEST_FRAMES = 12
_SHRINKS = (2, 3, 4, 8, 16)
_KEEP_PREVIOUS = 1


def render_replay(scenes: Sequence[Scene], deck: Deck, max_bytes: int) -> bytes:
    """To fit, it skips frames, then shrinks. Raises ValueError if not even a thumbnail fits (about 3 KB)."""
    if not scenes:
        raise ValueError("A replay needs at least one scene.")
    frames = min(len(scenes), MAX_FRAMES)
    for shrink in _SHRINKS:
        while True:
            gif = _animate(_sample(scenes, frames), deck, shrink)
            if len(gif) <= max_bytes:
                return gif
            if frames <= _FEWEST_FRAMES:
                break
            # Frames that lie further apart differ more, so aim well under the limit.
            frames = max(_FEWEST_FRAMES, int(frames * 0.6 * max_bytes / len(gif)))
    if len(gif := _animate(scenes[-1:], deck, _SHRINKS[-1])) > max_bytes:
        raise ValueError(f"No replay fits in {max_bytes} bytes.")
    return gif


def _sample(scenes: Sequence[Scene], count: int) -> list[Scene]:
    """Evenly spaced, with the first and the last."""
    return [scenes[i * (len(scenes) - 1) // max(1, count - 1)] for i in range(count)]


def _animate(scenes: Sequence[Scene], deck: Deck, shrink: int) -> bytes:
    parts: list[bytes] = []
    shown: Image.Image | None = None
    for i, frame in enumerate(_frames(scenes, deck, shrink)):
        duration = LAST_FRAME_MS if i == len(scenes) - 1 else FRAME_MS if i else FIRST_FRAME_MS
        if shown is None:
            parts += GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0]
            first_colours = frame.getpalette()
        same_colours = shown is not None and shown.getpalette() == frame.getpalette()
        parts += GifImagePlugin.getdata(
            _changes(shown, frame) if shown and same_colours else frame,
            duration=duration,
            disposal=_KEEP_PREVIOUS,
            transparency=UNUSED,
            include_color_table=frame.getpalette() != first_colours,
        )
        shown = frame
    return b"".join(parts) + b";"


def _frames(scenes: Sequence[Scene], deck: Deck, shrink: int) -> Iterator[Image.Image]:
    """All are as tall as the tallest."""
    height, palette = max(arranged(scene).height for scene in scenes), palette_of(theme_for(scenes[0], deck))
    for scene in scenes:
        board = draw_board(scene, deck, height)
        colours = board.getpalette() or []
        board.putpalette(palette.playing)
        frame = palette.indexed(board.convert("RGB").reduce(shrink))
        frame.putpalette(colours)
        yield frame


def _changes(shown: Image.Image, frame: Image.Image) -> Image.Image:
    """The frame, transparent wherever it is as before."""
    same = ImageChops.difference(shown, frame).point([255] + [0] * 255, "1")
    changes = frame.copy()
    changes.paste(UNUSED, mask=same)
    return changes
