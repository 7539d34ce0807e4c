import random
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from patience.advice.grades import Grade, Habit, Moment, Report
from patience.games import GAMES
from patience.messages import ENGLISH
from patience.places import Kind
from patience.state import DEAL, Move
from render.arrangement import arrange
from render.art.cards import FULL_STEP
from render.board import draw_board
from render.chances import render_chances
from render.plans import arrows
from render.scene import Deck, Scene


def planned(key, number, played):
    """Random moves from a position on the way through a random game."""
    game, dice = GAMES[key], random.Random(played)
    states, moves = [game.numbered(number)], []
    while len(moves) < played + 8 and (legal := game.moves(states[-1].view)):
        moves.append(dice.choice(legal))
        states.append(game.apply(states[-1], moves[-1]))
    played = min(played, len(moves) - 1)
    return Scene(game, states[played].view, plan=tuple(moves[played:]))


@pytest.mark.parametrize("key", ["spider4", "klondike1", "freecell", "golf"])
@pytest.mark.parametrize("played", [0, 9, 20, 35, 60])
def test_a_plan_is_at_most_three_arrows_that_cover_no_columns_index_and_enlarge_nothing(key, played):
    scene = planned(key, 1, played)
    whole, bare = (draw_board(each, Deck.CLASSIC) for each in (scene, replace(scene, plan=())))
    assert whole.size == bare.size and whole.tobytes() != bare.tobytes()
    assert [arrow.number for arrow in arrows(scene, arrange(scene))] in ([1], [1, 2], [1, 2, 3])
    for column in scene.game.piles_of(Kind.COLUMN):
        for x, y, look in arrange(scene).piles[column].cards:
            index = (x + 6, y + 2, x + 68, y + min(look.shows, FULL_STEP))
            assert whole.crop(index).tobytes() == bare.crop(index).tobytes()


def test_the_chart_marks_deals_mistakes_and_luck():
    move = Move(0, 1, 1)
    plain = Report(tuple(Grade(move, 0.5, move) for _ in range(9)), (), 90, 0.5)

    def changed(**fields):
        return plain._replace(
            grades=(*plain.grades[:4], plain.grades[4]._replace(**fields), *plain.grades[5:])
        )

    costly = plain._replace(moments=(Moment(4, 5, 0.1, (move,), Habit.OTHER),))
    reports = [
        plain,
        changed(move=DEAL),
        changed(luck=0.1),
        changed(luck=-0.1),
        costly,
        plain._replace(grades=()),
    ]
    pictures = [render_chances(report, ENGLISH) for report in reports]
    assert len(set(pictures)) == len(reports)
    assert len({Image.open(BytesIO(picture)).size for picture in pictures}) == 1
