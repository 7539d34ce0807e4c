// Lessons, and how they become counts of features for the learner.
#pragma once
#include "network.cuh"

// As in ../lessons.py.
struct Aims {
    float kind, end, has_rival, gap, midway, midway_has_space, first_opinion;
};
struct Rules {
    int suits, effort[6], reply_effort[6], rows_tried, cards_tried;
    float move_cost, mess_cost, settled, restarts, careless, turns_taught, turn_trace, deal_trace,
        consolation;
};
struct Tally {
    double games, expected, won, luck, moves, work;
};

struct Lesson {
    Position end, rival, midway;
    Aims aims;
};
struct Counts {
    __half *own, *joint, *face, *head, *asks;
    Aims* aims;
};

__global__ void describe_kernel(const Lesson* lessons, const long long* picks, int suits, Counts counts) {
    Column* columns = BENCH.columns;
    long long number = blockIdx.x * WARPS + (threadIdx.x >> 5);
    const Lesson& lesson = lessons[picks[number / 3]];
    const Position& position = (&lesson.end)[number % 3];
    if (number % 3 == 0) store(counts.aims[number / 3], lesson.aims);
    auto count = [](__half* cell) { atomicAdd(cell, __float2half(1)); };
    auto own = [=](int place, int row) { count(counts.own + (number * COLUMNS + place) * OWN_ROWS + row); };
    auto joint = [=](int slot, int row) { count(counts.joint + (number * 16 + slot) * JOINT_ROWS + row); };
    auto face = [=](int card, int row) {
        count(counts.face + ((number * suits + (card >> 4)) * KING + rank_of(card) - 1) * FACE_ROWS + row);
    };
    for (int place = 0; place < COLUMNS; place++) {
        Lie lie(position.board.columns[place][LANE]);
        store(columns[place], lie.survey());
        if (LANE == 0) own(place, lie.shape());
        if (LANE < ASKS)
            count(counts.asks + ((number * COLUMNS + place) * ASKS + LANE) * 16 + columns[place].asks[LANE]);
        if (LANE < lie.size) face(lie.card, lie.face());
        if (lie.wanted()) face(lie.card + 1, lie.wanted());
        if (!lie.first) continue;
        int rows[7];
        lie.own(rows);
        for (int row : rows)
            if (row) own(place, row);
        joint(lie.high, lie.child()), joint(lie.low - 1, lie.parent());
    }
    Table table(columns, position.stock);
    if (LANE < COLUMNS) own(LANE, table.setting), own(LANE, table.prospect);
    if (LANE < JOINTS) {
        joint(LANE, table.setting), joint(LANE, JOINT_RANK + LANE);
        joint(LANE, JOINT_BELOW + unseen_cell(position, LANE)),
            joint(LANE, JOINT_ABOVE + unseen_cell(position, LANE + 1));
    }
    for (int card = LANE; card < 16 * suits; card += 32) {
        if (!rank_of(card) || rank_of(card) > KING) continue;
        face(card, table.setting), face(card, FACE_RANK + rank_of(card));
        face(card, FACE_UNSEEN + stage_of(position.stock) * 9 + position.unseen[card]);
    }
    int row = LANE == 0   ? table.setting
              : LANE == 1 ? table.hidden_row(position.stock)
                          : table.runs_row(position.stock);
    if (LANE < 3) count(counts.head + number * HEAD_ROWS + row);
}
