from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat

from patience.games import GAMES
from patience.state import Status
from render.board import draw_board
from render.frame import frame_of
from render.layouts import layout_of
from render.replay import FRAME_MS, MAX_FRAMES, render_replay
from render.scene import Deck
from tests.support.scenes import hinted_game, tall_column, unhinted, won_game


@pytest.fixture(scope="module")
def game():
    return [unhinted(scene) for scene in won_game("spider1")]


def frames_of(gif):
    return [
        (frame.convert("RGB"), frame.info["duration"])
        for frame in ImageSequence.Iterator(Image.open(BytesIO(gif)))
    ]


def distance(frame, scene, deck=Deck.CLASSIC):
    """From the scene as drawn in the frame's shape."""
    width, heights = layout_of(scene.game).width, frame_of(scene.game).heights
    height = min(heights, key=lambda height: abs(height / width - frame.height / frame.width))
    board = draw_board(scene, deck, height).convert("RGB").reduce(2).resize(frame.size, Image.Resampling.BOX)
    return max(ImageStat.Stat(ImageChops.difference(frame, board)).mean)


def test_every_frame_shows_its_scene_and_the_last_one_is_held(game):
    scenes = game[-20:]
    frames = frames_of(render_replay(scenes, Deck.CLASSIC, 10_000_000))
    assert max(distance(frame, scene) for (frame, _), scene in zip(frames, scenes, strict=True)) < 3
    assert frames[-1][1] >= 10 * FRAME_MS


@pytest.mark.parametrize("key", GAMES)
def test_a_replay_of_a_loss_ends_on_the_grey_table(key):
    *scenes, last = hinted_game(key, 1, 3)
    lost = replace(last, status=Status.LOST)
    frame, _ = frames_of(render_replay([*scenes, lost], Deck.FOUR_COLOUR, 10_000_000))[-1]
    assert distance(frame, lost, Deck.FOUR_COLOUR) < 4 < distance(frame, last, Deck.FOUR_COLOUR)


@pytest.mark.parametrize("limit", [200_000, 40_000, 4_000])
@pytest.mark.slow
def test_a_replay_fits_its_limit_and_still_ends_on_the_win(game, limit):
    gif = render_replay(game, Deck.CLASSIC, limit)
    frame, _ = frames_of(gif)[-1]
    assert len(gif) <= limit
    assert distance(frame, game[-1]) < distance(frame, game[-2])


def test_ten_thousand_scenes_are_thinned_out(game):
    gif = render_replay(game * 100, Deck.CLASSIC, 8_000_000)
    assert len(gif) <= 8_000_000
    assert Image.open(BytesIO(gif)).n_frames == MAX_FRAMES


def test_one_scene_makes_one_frame(game):
    ((frame, _),) = frames_of(render_replay(game[:1], Deck.CLASSIC, 100_000))
    assert distance(frame, game[0]) < 3


def test_every_frame_is_as_tall_as_the_tallest_board(game):
    frames = frames_of(render_replay([game[0], tall_column(), game[1]], Deck.CLASSIC, 1_000_000))
    assert distance(frames[1][0], tall_column()) < 3
    assert frames[0][0].height == (draw_board(tall_column(), Deck.CLASSIC).height + 1) // 2
    assert distance(frames[2][0], game[1]) < 3


def test_what_cannot_be_done_is_refused(game):
    with pytest.raises(ValueError, match="at least one scene"):
        render_replay([], Deck.CLASSIC, 100_000)
    with pytest.raises(ValueError, match="fits in 100 bytes"):
        render_replay(game[:2], Deck.CLASSIC, 100)
