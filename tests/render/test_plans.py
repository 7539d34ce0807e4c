import random
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image, ImageChops

from patience.advice.grades import Grade, Habit, Moment, Report
from patience.messages import ENGLISH
from patience.state import DEAL, Move
from patience.text.positions import read_position
from render.arrangement import arrange
from render.art.cards import HEIGHT
from render.board import arranged, draw_board
from render.chances import render_chances
from render.plans import arrows
from render.scene import Deck, Scene
from tests.support.tables import MIXED_PILE


def planned(length):
    game, state = read_position(MIXED_PILE)
    dice, view, plan = random.Random(length), state.view, []
    while len(plan) < length:
        move = dice.choice([move for move in game.moves(view) if move != DEAL and move.source != 9])
        view, _ = game.foresee(view, move)
        plan.append(move)
    return Scene(game, state.view, plan=(*plan, DEAL))


@pytest.mark.parametrize("length", [1, 7, 60])
def test_every_step_has_its_number_and_lies_below_the_earlier_ones_that_it_crosses(length):
    drawn = list(arrows(planned(length)))
    assert [arrow.number for arrow in drawn] == list(range(1, length + 2))
    for one, later in combinations(drawn, 2):
        apart = max(one.move[:2]) < min(later.move[:2]) or max(later.move[:2]) < min(one.move[:2])
        assert later.lane > one.lane or (apart and later.move != DEAL)


@pytest.mark.parametrize("length", [1, 7, 60])
def test_a_plan_covers_no_card_and_its_last_step_is_in_the_picture(length):
    scene = planned(length)
    whole, bare = (draw_board(each, Deck.CLASSIC) for each in (scene, replace(scene, plan=())))
    for pile in arrange(scene).piles[:10]:
        for x, y, look in pile.cards:
            card = (x + 6, y + 6, x + 68, y + max(7, min(look.shows, HEIGHT - 6)))
            assert whole.crop(card).tobytes() == bare.crop(card).tobytes()
    before = draw_board(replace(scene, plan=scene.plan[:-1]), Deck.CLASSIC)
    if before.size == whole.size:
        assert ImageChops.difference(whole, before).getbbox()[3] <= arranged(scene).floor
    else:
        assert whole.height > before.height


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
