"""Endings that are small enough to try every move, and the search that tries them."""

import random
from collections import Counter
from copy import copy

from patience.cards import JACK, KING, full_suits, rank, suit
from patience.families.building import BuildingGame
from patience.families.runs import collect_run, run_length
from patience.places import Kind
from patience.state import DEAL, StateBuilder, Status


def steps(game, by_hand=False, columns=None):
    """What gives a position's successors. `by_hand`, nothing goes to a foundation until the player sends it.

    With `columns`, only so many columns and one cell are played on: on a whole table few endings are lost.
    """
    closed = {*game.piles_of(Kind.COLUMN)[columns:], *game.piles_of(Kind.CELL)[1:]} if columns else set()
    game, of_runs = copy(game), not isinstance(game, BuildingGame)
    if by_hand:
        game.send_home = lambda *_: None

    def successors(state):
        for move in game.moves(state.view):
            if move.target in closed or (move.size > 1 and game.piles_of(Kind.CELL)):
                continue
            table = StateBuilder(state)
            if by_hand and of_runs and move != DEAL:
                table.move(*move)
                table.turn(move.source)
            else:
                game.play(table, move)
            yield table.state()
        for column in game.piles_of(Kind.COLUMN) if by_hand and of_runs else ():
            if run_length(state.view.piles[column].cards) == KING:
                collect_run(table := StateBuilder(state), column, game.foundations)
                yield table.state()

    return successors


def can_be_won(game, state, successors, limit=2000):
    """By trying everything; None if there is too much to try."""
    columns = len(game.piles_of(Kind.COLUMN))

    def key(state):
        piles = list(zip(state.face_down, state.view.piles, strict=True))
        return *sorted(piles[:columns]), *piles[columns:]

    seen, waiting = {key(state)}, [state]
    while waiting and len(seen) <= limit:
        here = waiting.pop()
        if game.status(here.view) is Status.WON:
            return True
        for after in sorted(successors(here), key=lambda after: game.progress(after.view)):
            if key(after) not in seen:
                seen.add(key(after))
                waiting.append(after)
    return None if waiting else False


def endings(game, count, columns):
    dice = random.Random(game.key)
    make = _building_ending if isinstance(game, BuildingGame) else _run_ending
    return [make(game, dice, columns) for _ in range(count)]


def _building_ending(game, dice, columns):
    """One suit lags behind the others. Where cards are hidden, it lies in the first column, on most Kings."""
    table, copies = StateBuilder.empty(len(game.places)), len(game.deck) // 52
    lagging = dice.randrange(4)
    heights = [dice.randint(11, 10 + copies) for _ in range(4)]
    heights[lagging] = dice.randint(7, 9) if copies > 1 else dice.choice([8, 8, 7])
    home = [card for each in range(4) for card in full_suits([each])[: heights[each]]] * copies
    cards = list((Counter(game.deck) - Counter(home)).elements())
    dice.shuffle(cards)
    for stock in game.piles_of(Kind.STOCK):
        table.set(stock, down=[cards.pop() for _ in range(dice.choice([0, 0, 2, 4]))])
    piles = [[] for _ in range(columns)]
    for card in sorted(cards, key=lambda card: game.hidden_in_columns and rank(card) < JACK):
        is_deep = game.hidden_in_columns and (suit(card) == lagging or rank(card) == KING)
        piles[0 if is_deep and dice.random() < 0.85 else dice.randrange(columns)].append(card)
    for column, pile in enumerate(piles):
        hidden = max(len(pile) - 1, 0) * game.hidden_in_columns
        table.set(column, pile[:hidden], pile[hidden:])
    game.fill_in(table, home)
    return table.state()


def _run_ending(game, dice, columns):
    """The pieces of two runs."""
    table = StateBuilder.empty(len(game.places))
    piles, pieces = [[] for _ in range(columns)], []
    for run in (game.deck[:KING][::-1], game.deck[2 * KING : 3 * KING][::-1]):
        cuts = sorted(dice.sample(range(1, KING), dice.randint(1, 4)))
        pieces += [run[start:end] for start, end in zip([0, *cuts], [*cuts, KING], strict=True)]
    for piece in dice.sample(pieces, len(pieces)):
        dice.choice(piles).extend(piece)
    for column, pile in enumerate(piles):
        table.set(column, up=pile)
    game.fill_in(table, [*game.deck[KING : 2 * KING], *game.deck[3 * KING :]])
    return table.state()
