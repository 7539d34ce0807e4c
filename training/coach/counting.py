"""Positions as counts of their features, by the coach's own code."""

from patience.cards import KING
from patience.solver.coach import features
from patience.solver.coach.board import COLUMNS
from patience.solver.coach.features import SLOT_BITS
from patience.solver.coach.layout import ASKS, JOINTS
from patience.solver.coach.search import start
from patience.solver.machinery.compiling import entry


@entry
def count(space, network, boards, own, joint, face, head, asks):
    """Fill the arrays of a lessons.Counts."""
    for number in range(len(boards)):
        board = boards[number]
        start(space, network, board)
        root = space.nodes[0]
        for place in range(COLUMNS):
            column = space.columns[root.columns[place]]
            for i in range(features.mark(space, column)):
                own[number, place, space.own_marks[i]] += 1
            own[number, place, space.prospects[place]] = own[number, place, space.setting] = 1
            for i in range(column.joint_count):
                row, slot = divmod(column.joint_marks[i], 1 << SLOT_BITS)
                joint[number, slot, row] += 1
            for i in range(column.face_count):
                row, slot = divmod(column.face_marks[i], 1 << SLOT_BITS)
                face[number, slot // KING, slot % KING, row] += 1
            for i in range(ASKS):
                asks[number, place * ASKS + i, column.asks[i]] = 1
        for slot in range(JOINTS):
            for row in (space.setting, *features.joint_rows(board, space.stage, slot)):
                joint[number, slot, row] = 1
        for slot in range(KING * board.suits):
            for row in (space.setting, *features.face_rows(board, space.stage, slot)):
                face[number, slot // KING, slot % KING, row] = 1
        for row in (space.setting, *features.head_rows(space.stage, space.hidden, root.cards + space.stock)):
            head[number, row] = 1
