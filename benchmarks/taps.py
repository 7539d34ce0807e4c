"""The taps that the coach's wins take by buttons alone, and the share of its moves that one tap plays.

python -m benchmarks.taps [--game KEY ...] [--deals 1-60] [--language de] [--lines FILE]

A carry or a swap stands in for its single moves, and deals count as taps.
"""

import argparse
import json
import statistics
from pathlib import Path

from bot.languages import language_for
from patience.advice import Verdict
from patience.games import GAMES
from patience.solver.coaching import autoplay
from patience.state import DEAL, Move, State, Swap
from patience.text.notation import read_move
from tests.support.keypads import board_at, explore
from tests.support.long_steps import in_steps


def coachs_line(game, deal, known):
    """Its moves if it wins, and otherwise none."""
    if (name := f"{game.key}/{deal}") not in known:
        line = autoplay(game, game.numbered(deal))
        known[name] = [*map(game.move_text, line.moves)] if line.verdict is Verdict.WON else []
    return [read_move(game, text) for text in known[name]]


def taps_for_each_step(game, deal, moves, language):
    for view, step in in_steps(game, game.numbered(deal), moves):
        for most_taps in (1, 99):  # exploring every screen is slow, and seldom needed
            taps = explore(board_at(game, State(view, ())), language, most_taps)[1]
            ways = [step, step.mirrored()] if isinstance(step, Swap) else _alike(game, view, step, taps)
            if found := [taps[way] for way in ways if way in taps]:
                break
        yield step, min(found)


def _alike(game, view, move, offered):
    """A player takes whichever empty place, or whichever card of a pair, has the button."""
    if move == DEAL or view.piles[move.target].size:
        return [move, Move(move.target, move.source)] if game.pair_total else [move]
    kind = game.places[move.target].kind
    empty = [pile for pile in game.piles_of(kind) if not view.piles[pile].size]
    return [each for each in offered if each[::2] == move[::2] and len(each) == 3 and each.target in empty]


def show(game, deals, language, known):
    lines = {deal: moves for deal in deals if (moves := coachs_line(game, deal, known))}
    wins = [list(taps_for_each_step(game, deal, moves, language)) for deal, moves in lines.items()]
    if not wins:
        print(f"{game.key:<14}{0:>5}")
        return
    at_once = statistics.fmean(taps == 1 for win in wins for step, taps in win if step != DEAL)
    steps = statistics.median(map(len, lines.values()))
    taps = statistics.median(sum(taps for _, taps in win) for win in wins)
    print(f"{game.key:<14}{len(wins):>5}{steps:>17g}{taps:>7g}{at_once:>15.1%}", flush=True)


def deal_range(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--deals", type=deal_range, default="1-60", metavar="FIRST-LAST")
    parser.add_argument("--language", type=language_for, default="en")
    parser.add_argument("--lines", type=Path, help="a file that keeps the coach's games for the next run")
    options = parser.parse_args()
    known = json.loads(options.lines.read_text()) if options.lines and options.lines.exists() else {}
    print(f"{'game':<14}{'wins':>5}{'moves and deals':>17}{'taps':>7}{'first screen':>15}")
    for key in options.game:
        show(GAMES[key], options.deals, options.language, known)
        if options.lines:
            options.lines.write_text(json.dumps(known))


if __name__ == "__main__":
    main()
