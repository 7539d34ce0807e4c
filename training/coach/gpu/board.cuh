// Positions and their features, as in patience/solver/coach/features.py. A warp works on one column at a
// time, with a lane for each card.
#pragma once
#include <cuda_fp16.h>
#include <stdint.h>

constexpr unsigned ALL = 0xffffffff;
constexpr int COLUMNS = 10, KING = 13, JOINTS = 14, ASKS = 4;
constexpr int SIZE = 30, HIDDEN = 31;  // where a column keeps these, after its cards
constexpr int TALLEST = 25;            // no step builds higher, so that five deals still fit
enum End { NO_END, TURN, DEAL, WIN };

// A card is its rank plus 16 times its suit, and 0 is no card.
struct alignas(16) Board {
    uint8_t columns[COLUMNS][32];
};
struct alignas(16) Position {
    Board board;
    uint8_t unseen[64];
    int stock;
};

struct Column {
    unsigned key, runs;
    short needs, wants, mess;
    uint8_t size, hidden, top, lead, ordered, asks[ASKS];
};

#define LANE (int(threadIdx.x) & 31)
#define INLINE __device__ __forceinline__

INLINE int rank_of(int card) { return card & 15; }
INLINE int highest(unsigned bits) { return 31 - __clz(bits); }
INLINE int stage_of(int stock) { return min((stock + COLUMNS - 1) / COLUMNS, 5); }
INLINE float chance(float odds) { return 1 / (1 + expf(-odds)); }

INLINE unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

// For a value that every lane has worked out alike.
template <class T, class V>
INLINE void store(T& place, const V& value) {
    __syncwarp();
    if (LANE == 0) place = value;
    __syncwarp();
}

template <class T>
INLINE void copy(T& to, const T& from) {
    static_assert(sizeof(T) <= 32 * sizeof(uint4));
    __syncwarp();
    if (LANE < sizeof(T) / sizeof(uint4)) ((uint4*)&to)[LANE] = ((const uint4*)&from)[LANE];
    __syncwarp();
}

INLINE unsigned key_of(int byte) { return mix(__reduce_add_sync(ALL, mix(byte * 32 + LANE))); }

// Write a column, less any full run at its end, and return its key.
INLINE unsigned put_column(uint8_t* column, int card, int size, int hidden) {
    int top = __shfl_sync(ALL, card, max(size - 1, 0));
    unsigned in_run = __ballot_sync(ALL, LANE < size && card == top + size - 1 - LANE);
    if (size >= KING && rank_of(top) == 1 && in_run >> (size - KING) == (1 << KING) - 1) size -= KING;
    int byte = LANE < size ? card : LANE == SIZE ? size : LANE == HIDDEN ? hidden : 0;
    column[LANE] = byte;
    return key_of(byte);
}

// Turn a card if one is due, or else deal.
INLINE void show(const Position& end, const uint8_t* cards, Position& after) {
    copy(after, end);
    const uint8_t* mine = after.board.columns[min(LANE, COLUMNS - 1)];
    int turning = __ffs(__ballot_sync(ALL, mine[HIDDEN] && !mine[SIZE])) - 1;
    int count = turning < 0 ? COLUMNS : 1;
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        uint8_t* column = after.board.columns[turning < 0 ? i : turning];
        int size = column[SIZE];
        put_column(column, LANE == size ? cards[i] : column[LANE], size + 1, column[HIDDEN] - (turning >= 0));
        store(after.unseen[cards[i]], after.unseen[cards[i]] - 1);
    }
    store(after.stock, after.stock - (turning < 0) * COLUMNS);
}

// How this lane's card lies. `runs` and `sequences` have a bit for the first card of each.
struct Lie {
    int card, size, hidden, high, low, gap, base, depth, breaks;
    bool first, last, covered_in_order;
    unsigned runs, sequences;

    INLINE Lie(int byte) {
        size = __shfl_sync(ALL, byte, SIZE), hidden = __shfl_sync(ALL, byte, HIDDEN);
        card = byte, high = rank_of(card);
        int below = __shfl_up_sync(ALL, card, 1);
        gap = rank_of(below) - high;
        first = LANE < size && below != card + 1;
        runs = __ballot_sync(ALL, first), sequences = __ballot_sync(ALL, first && gap != 1);
        unsigned above = ~1u << LANE, kings = __ballot_sync(ALL, first && high == KING);
        int end = runs & above ? __ffs(runs & above) - 1 : size;
        last = end == LANE + 1, low = high - (end - 1 - LANE);
        covered_in_order = (runs & ~sequences) >> end & 1;
        breaks = __popc(sequences & above);
        int changes = __popc(runs & ~sequences & above);
        depth = kings & above ? 11 + min(breaks, 4)
                : breaks == 0 ? min(changes, 3)
                : breaks == 1 ? 4 + min(changes, 2)
                : breaks == 2 ? 7 + min(changes, 1)
                              : 6 + min(breaks, 5);
        base = gap == 1    ? hidden > 0
               : LANE == 0 ? 2 + min(hidden, 3)
                           : 6 + 2 * (hidden > 0) + (__popc(sequences) - 1 - breaks > 1);
    }

    INLINE int lie() const { return depth * 10 + base; }
    INLINE int shape() const { return OWN_SHAPE + 9 * min(hidden, 6) + min(__popc(sequences), 8); }
    INLINE int child() const { return JOINT_CHILD + lie() * 3 + (high > low) + (high > low + 2); }
    INLINE int parent() const { return JOINT_PARENT + lie() * 2 + covered_in_order; }
    INLINE int face() const { return FACE_CARD + depth * 4 + 2 * first + last; }
    INLINE int wanted() const { return first && high != KING ? FACE_WANTED + depth * 2 + (gap == 1) : 0; }

    // A run's rows of the table `own`. The last is 0 if it has none.
    INLINE void own(int (&rows)[7]) const {
        rows[0] = OWN_LIE + lie();
        rows[1] = OWN_HIGH + (high - 1) * 10 + base;
        rows[2] = OWN_LOW + (low - 1) * 3 + (depth > 0) + covered_in_order;
        rows[3] = OWN_SPAN + (high - 1) * KING + low - 1;
        rows[4] = OWN_LENGTH + (high - low) * 16 + depth;
        rows[5] = OWN_BURIED + (high - 1) * 16 + depth;
        rows[6] = LANE && gap != 1 ? OWN_GAP + 2 * (gap + 12) + (breaks > 0) : 0;
    }

    INLINE Column survey() const {
        Column column;
        column.key = key_of(card), column.runs = runs, column.size = size, column.hidden = hidden;
        column.top = __shfl_sync(ALL, card, max(size - 1, 0));
        column.lead = __shfl_sync(ALL, card, highest(runs | 1));
        column.ordered = size - highest(sequences | 1);
        bool starts_sequence = sequences >> LANE & 1;
        int freed = sequences >> LANE & 2 ? 1 << high : 0;
#pragma unroll
        for (int reach = 1; reach < 32; reach *= 2) freed |= __shfl_down_sync(ALL, freed, reach);
        int waits = first ? 1 << (high + 1) & ~freed & ~(1 << rank_of(column.top)) : 0;
        column.needs = __reduce_or_sync(ALL, starts_sequence ? waits : 0);
        column.wants = __reduce_or_sync(ALL, starts_sequence ? 0 : waits);
        bool settled = !hidden && __shfl_sync(ALL, high, 0) == KING;
        column.mess = 2 * __popc(runs) + 3 * __popc(sequences) + 6 * hidden - settled;
        unsigned asks = __reduce_or_sync(ALL, starts_sequence && breaks + 1 < ASKS ? high << 8 * breaks : 0);
        column.asks[0] = size ? rank_of(column.top) - 1 : JOINTS;
#pragma unroll
        for (int i = 1; i < ASKS; i++)
            column.asks[i] = asks >> 8 * (i - 1) & 15 ? asks >> 8 * (i - 1) & 15 : JOINTS;
        return column;
    }
};

// What depends on all the columns. The first ten lanes each have one.
struct Table {
    int mess, empty, cards, hidden, end, setting, prospect;
    unsigned tops;  // a hash of the free cards' ranks, place by place

    INLINE Table(const Column* columns, int stock) {
        bool mine = LANE < COLUMNS;
        Column column = columns[min(LANE, COLUMNS - 1)];
        int counts = __reduce_add_sync(ALL, mine ? column.size | column.hidden << 8 | column.mess << 16 : 0);
        hidden = counts >> 8 & 255, cards = hidden + (counts & 255), mess = counts >> 16;
        empty = __popc(__ballot_sync(ALL, mine && !column.size && !column.hidden));
        bool turning = __ballot_sync(ALL, !column.size && column.hidden);
        end = turning ? TURN : stock ? (empty ? NO_END : DEAL) : (cards ? NO_END : WIN);
        if (stock && !turning && cards < COLUMNS) end = DEAL;
        setting = (stage_of(stock) * 4 + min(empty, 3)) * 2 + turning;
        tops = __reduce_add_sync(ALL, mix(rank_of(column.top) * 32 + LANE));
        int ranks = __reduce_or_sync(ALL, 1 << rank_of(column.top)), in_suit = 0;
#pragma unroll
        for (int place = 0; place < COLUMNS; place++) in_suit |= columns[place].top == column.lead + 1;
        int fits = column.size ? (ranks >> (rank_of(column.lead) + 1) & 1) * (1 + in_suit) : 0;
        int cell = min(int(column.hidden), 2) * 5 + min(__popc(column.needs & ~ranks), 4);
        prospect = OWN_PROSPECT + (cell * 3 + min(__popc(column.wants & ~ranks), 2)) * 3 + fits;
    }

    INLINE int hidden_row(int stock) const {
        return HEAD_HIDDEN + stage_of(stock) * 16 + min((hidden + 2) / 3, 15);
    }
    INLINE int runs_row(int stock) const {
        return HEAD_RUNS_LEFT + stage_of(stock) * 9 + (cards + stock) / KING;
    }
};

// The stage, and how many cards of a rank are unseen. There are none of ranks 0 and 14.
INLINE int unseen_cell(const Position& position, int rank) {
    const uint8_t* counts = position.unseen + rank;
    return stage_of(position.stock) * 9 + counts[0] + counts[16] + counts[32] + counts[48];
}
