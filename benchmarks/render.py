"""How large Discord shows boards, and what they cost beside the plain baseline: python -m benchmarks.render

Spider's positions are those of the coach's games, won or lost. The other games are played by their hints.
"""

import argparse
import statistics
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise

from benchmarks.plain_board import plain_board
from patience.games import GAMES
from patience.session import Session
from patience.solver.coach import autoplay
from render.arrangement import arrange
from render.art.cards import GLYPH_HEIGHTS, WIDTH
from render.board import render_board, warm_up
from render.frame import DESKTOP_BOX, PHONE_BOX
from render.replay import render_replay
from render.scene import Deck
from tests.support.scenes import hinted_game, scene_of, unhinted

MOST_HINTED_MOVES = 300
TIMED_BOARDS = 200


def played(key, deal):
    """A game's scenes, each with the next move as its hint."""
    if not key.startswith("spider"):
        return hinted_game(key, deal, MOST_HINTED_MOVES)
    game = GAMES[key]
    session, scenes = Session.begin(game, game.numbered(deal)), []
    for move in autoplay(game, game.numbered(deal)).moves:
        scenes.append(replace(scene_of(session), hint=move))
        session.play(move)
    return [*scenes, scene_of(session)]


def scale(table, box):
    return min(box[0] / table.layout.width, box[1] / table.height)


def show_sizes(key, games):
    by_game = [[arrange(scene) for scene in scenes] for scenes in games]
    tables = [table for game in by_game for table in game]
    opening = min(game[0].layout.width * scale(game[0], DESKTOP_BOX) for game in by_game)
    widths = [table.layout.width * scale(table, DESKTOP_BOX) for table in tables]
    card = min(WIDTH * scale(table, PHONE_BOX) for table in tables)
    rank = min(
        GLYPH_HEIGHTS[laid.look.step] * scale(table, PHONE_BOX)
        for table in tables
        for pile in table.piles
        for laid in pile.cards
    )
    resized = statistics.mean(one.height != other.height for game in by_game for one, other in pairwise(game))
    print(
        f"{key:14}{len(tables):7}{opening:9.0f}{statistics.median(widths):8.0f}{min(widths):7.0f}"
        f"{card:9.1f}{rank:9.1f}{len({table.height for table in tables}):9}{resized:9.0%}"
    )


def timed(draw):
    """Milliseconds of this thread's processor time, so that other programs don't count, and kilobytes."""
    start = time.thread_time()
    picture = draw()
    return 1000 * (time.thread_time() - start), len(picture) / 1000


def show_cost(name, scenes, deck):
    """The two take turns. Each board is drawn once, so the sprites that it is first to need count too."""
    warm_up(deck)
    pairs = [(timed(partial(render_board, s, deck)), timed(partial(plain_board, s.view))) for s in scenes]
    (times, sizes), (plain_times, plain_sizes) = (
        zip(*side, strict=True) for side in zip(*pairs, strict=True)
    )
    ours, plain = statistics.mean(times), statistics.mean(plain_times)
    print(
        f"{name:26}{ours:7.1f}{plain:10.1f}{plain / ours:7.1f}"
        f"{statistics.median(sizes):11.1f}{max(sizes):9.1f}{statistics.median(plain_sizes):10.1f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10, help="of each game, from deal 1")
    deals = range(1, parser.parse_args().deals + 1)
    print(f"{'':21}{'desktop width, px':>24}{'phone, least dp':>18}")
    print(f"{'game':14} boards  opening  median  least     card     rank  heights  resized")
    games = {}
    for key in GAMES:
        games[key] = [played(key, deal) for deal in deals]
        show_sizes(key, games[key])

    scenes = [scene for game in games["spider4"] for scene in game]
    scenes = scenes[:: max(1, len(scenes) // TIMED_BOARDS)]
    print(f"\n{f'{len(scenes)} 4-suit boards':26}mean ms  plain ms  ratio  median KB  most KB  plain KB")
    for deck in Deck:
        show_cost(deck, [unhinted(scene) for scene in scenes], deck)
    show_cost("four-colour with a hint", scenes, Deck.FOUR_COLOUR)
    longest = [unhinted(scene) for scene in max(games["spider4"], key=len)]
    milliseconds, size = timed(partial(render_replay, longest, Deck.FOUR_COLOUR, 10_000_000))
    print(f"\nthe replay of {len(longest)} scenes: {milliseconds:.0f} ms, {size:.0f} KB")


if __name__ == "__main__":
    main()
