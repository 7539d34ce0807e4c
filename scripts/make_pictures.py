"""Make docs/images with the real renderer: python -m scripts.make_pictures [folder] [deck]"""

import sys
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

from patience.advice.hints import follow
from patience.advice.stages import stages
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.session import replay
from patience.solver.coach import grade
from patience.state import DEAL, Move
from render.board import render_board
from render.chances import render_chances
from render.replay import render_replay
from render.scene import Deck, Scene
from render.stats import RateRow, render_stats
from tests.support.scenes import hinted_game, unhinted, won_game

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def spider_scenes() -> dict[str, Scene]:
    game = won_game("spider4")
    turning = next(scene for scene in game[40:] if scene.marks.turned and scene.marks.moved)
    far = next(s for s in game[30:] if s.hint != DEAL and abs(s.hint.source - s.hint.target) > 3)
    other = next(move for move in far.game.moves(far.view) if not {*move[:2]} & {*far.hint[:2]})
    turns = [i for i, scene in enumerate(game) if scene.marks.turned or game[i - 1].hint == DEAL]
    ahead = next(game[start:end] for start, end in pairwise(turns) if 4 <= end - start <= 7)
    planned, choice = ahead[0], next(s for s in game[20:] if len(_longest_choice(s)) >= 3)
    return {
        "opening": unhinted(game[0]),
        "mid-game": unhinted(turning),
        "choice": replace(choice, chosen=_longest_choice(choice)),
        "hint": far,
        "plan": planned.showing(stages(planned.game, planned.view, [s.hint for s in ahead])[0]),
        "review": replace(far, mistake=other),
        "win": game[-1],
    }


def _longest_choice(scene: Scene) -> tuple[Move, ...]:
    moves = [move for move in scene.game.moves(scene.view) if move != DEAL]
    return max((tuple(move for move in moves if move.source == pile) for pile in range(10)), key=len)


def other_games() -> dict[str, Scene]:
    keys = [key for key in GAMES if not key.startswith("spider")]
    return {key: unhinted(hinted_game(key, deal=3, most_moves=9)[-1]) for key in keys}


def sample_stats() -> bytes:
    records = (("spider4", 5, 31, 0.092), ("spider2", 12, 27, 0.31), ("spider1", 40, 50, 0.64))
    rates = [RateRow(GAMES[key].title, *record, GAMES[key].people_win_rate) for key, *record in records]
    today = date(2026, 10, 23)
    calendar = {today - timedelta(days): days % 5 != 4 for days in range(30) if days % 9 != 7}
    return render_stats([*rates, RateRow("Golf", 3, 14, 0.18, None)], calendar, today, ENGLISH)


def sample_review() -> bytes:
    game = GAMES["spider4"]
    moves = follow(game, game.numbered(1)).moves
    return render_chances(
        grade(game, [state.view for state in replay(game, game.numbered(1), moves)], moves), ENGLISH
    )


def main(folder: Path, deck: Deck) -> None:
    scenes = spider_scenes() | other_games()
    files = {f"{name}.png": render_board(scene, deck) for name, scene in scenes.items()}
    files |= {f"deck-{each}.png": render_board(scenes["opening"], each) for each in Deck if each is not deck}
    files["chances.png"] = sample_review()
    files["stats.png"] = sample_stats()
    files["replay.gif"] = render_replay([unhinted(scene) for scene in won_game("spider1")], deck, 1_000_000)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
        print(f"{name:24}{len(content) / 1000:6.1f} KB")


if __name__ == "__main__":
    main(
        Path(sys.argv[1]) if sys.argv[1:] else IMAGES, Deck(sys.argv[2]) if sys.argv[2:] else Deck.FOUR_COLOUR
    )
