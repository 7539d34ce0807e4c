// The network of patience/solver/coach/network.py. Its first layer is in fixed point, two units to an int,
// so that a column can be taken out again exactly.
#pragma once
#include "board.cuh"

constexpr int WARPS = 4;  // to a block

struct Weights {
    const float* floats;  // in the order of NETWORK
    const int* fixed;     // the same, in pairs
    const uint4* head;    // the matrices that feed the head, as halves: by stage, four inputs, then lane
};

// A warp's shared memory.
struct alignas(16) Bench {
    Board focus, next;
    float face_sums[4][16];
    __half2 pooled[64];
    int own[COLUMNS][32], joints[JOINTS][16], faces[KING][4][8];
    __half2 heard[JOINTS + 2][16];
    Column columns[COLUMNS];
    unsigned steps[96];
    int step_count;
};

__shared__ Bench benches[WARPS];
#define BENCH (benches[threadIdx.x >> 5])

struct Verdict {
    float promise, value;
    short mess, empty, hidden, end;
    unsigned tops;
};

INLINE float2 unpack(int pair) { return make_float2(short(pair) * UNIT, ((pair + 0x8000) >> 16) * UNIT); }
INLINE float2 relu(float2 units) { return make_float2(fmaxf(units.x, 0), fmaxf(units.y, 0)); }
INLINE void add(float2& sum, float2 units) { sum.x += units.x, sum.y += units.y; }

INLINE float total(float part) {
#pragma unroll
    for (int reach = 16; reach; reach /= 2) part += __shfl_xor_sync(ALL, part, reach);
    return part;
}

INLINE void prime(Weights weights, const Position& position) {
    Bench& bench = BENCH;
    const int* joint = weights.fixed + AT_JOINT / 2 + (LANE & 15);
    const int* face = weights.fixed + AT_FACE / 2 + (LANE & 7);
    __syncwarp();
#pragma unroll 1
    for (int slot = LANE >> 4; slot < JOINTS; slot += 2)
        bench.joints[slot][LANE & 15] = joint[(JOINT_RANK + slot) * 16] +
                                        joint[(JOINT_BELOW + unseen_cell(position, slot)) * 16] +
                                        joint[(JOINT_ABOVE + unseen_cell(position, slot + 1)) * 16];
#pragma unroll 1
    for (int rank = 1; rank <= KING; rank++) {
        int cell = stage_of(position.stock) * 9 + position.unseen[(LANE >> 3) * 16 + rank];
        bench.faces[rank - 1][LANE >> 3][LANE & 7] =
            face[(FACE_RANK + rank) * 8] + face[(FACE_UNSEEN + cell) * 8];
    }
    // No column is like this one, so each will be brought into focus.
    for (int place = 0; place < COLUMNS; place++) bench.focus.columns[place][LANE] = LANE == HIDDEN ? 255 : 0;
    bench.heard[JOINTS + (LANE >> 4)][LANE & 15] = __floats2half2_rn(0, 0);
    __syncwarp();
}

INLINE void scatter(Weights weights, const Lie& lie, int sign) {
    Bench& bench = BENCH;
    const int* joint = weights.fixed + AT_JOINT / 2 + (LANE & 15);
    const int* face = weights.fixed + AT_FACE / 2 + (LANE & 7);
    int marks = lie.child() << 4 | lie.high | (lie.parent() << 4 | ((lie.low - 1) & 15)) << 16;
#pragma unroll 1
    for (unsigned runs = lie.runs; runs; runs &= runs - 1) {
        int mark = __shfl_sync(ALL, marks, __ffs(runs) - 1) >> (LANE & 16) & 0xffff;
        atomicAdd(&bench.joints[mark & 15][LANE & 15], sign * joint[(mark >> 4) * 16]);
    }
    marks = lie.card | lie.face() << 8 | lie.wanted() << 16;
#pragma unroll 1
    for (int first = 0; first < lie.size; first += 4) {
        int i = first + (LANE >> 3), mark = __shfl_sync(ALL, marks, i);
        if (i < lie.size) {
            int* slot = &bench.faces[rank_of(mark) - 1][mark >> 4 & 3][LANE & 7];
            atomicAdd(slot, sign * face[(mark >> 8 & 255) * 8]);
            if (mark >> 16) atomicAdd(slot + 32, sign * face[(mark >> 16) * 8]);
        }
    }
}

// Bring the first layer from `focus` to `next`.
__device__ __noinline__ void focus(Weights weights) {
    Bench& bench = BENCH;
    __syncwarp();
    uint4 was = ((uint4*)&bench.focus)[min(LANE, 19)], is = ((uint4*)&bench.next)[min(LANE, 19)];
    unsigned halves = __ballot_sync(ALL, was.x != is.x || was.y != is.y || was.z != is.z || was.w != is.w);
#pragma unroll 1
    for (unsigned changed = (halves | halves >> 1) & 0x55555; changed; changed &= changed - 1) {
        int place = __ffs(changed) / 2;
        scatter(weights, Lie(bench.focus.columns[place][LANE]), -1);
        Lie lie(bench.focus.columns[place][LANE] = bench.next.columns[place][LANE]);
        scatter(weights, lie, 1);
        store(bench.columns[place], lie.survey());
        const int* own = weights.fixed + AT_OWN / 2 + LANE;
        int units = own[lie.shape() * 32], rows[7];
        lie.own(rows);
#pragma unroll 1
        for (unsigned runs = lie.runs; runs; runs &= runs - 1) {
#pragma unroll
            for (int i = 0; i < 7; i++) {
                int row = __shfl_sync(ALL, rows[i], __ffs(runs) - 1);
                if (i < 6 || row) units += own[row * 32];
            }
        }
        bench.own[place][LANE] = units;
    }
    __syncwarp();
}

INLINE void pool_cards(Weights weights, int stage, int setting, int suits) {
    Bench& bench = BENCH;
    float2 joints = make_float2(0, 0);
    int shared = weights.fixed[AT_JOINT / 2 + setting * 16 + (LANE & 15)];
#pragma unroll
    for (int pair = 0; pair < JOINTS; pair += 2) {
        float2 units = relu(unpack(bench.joints[pair + (LANE >> 4)][LANE & 15] + shared));
        bench.heard[pair + (LANE >> 4)][LANE & 15] = __float22half2_rn(units);
        add(joints, units);
    }
    add(joints, make_float2(__shfl_xor_sync(ALL, joints.x, 16), __shfl_xor_sync(ALL, joints.y, 16)));
    if (LANE < 16) bench.pooled[32 + LANE] = __float22half2_rn(joints);
    shared = weights.fixed[AT_FACE / 2 + setting * 8 + (LANE & 7)];
    int low = 0, high = 0;
#pragma unroll
    for (int rank = 0; rank < KING; rank++) {
        int pair = bench.faces[rank][LANE >> 3][LANE & 7] + shared;
        low += max(int(short(pair)), 0), high += max((pair + 0x8000) >> 16, 0);
    }
    ((float2*)bench.face_sums)[LANE] = make_float2(low * UNIT, high * UNIT);
    __syncwarp();
    float bias = weights.floats[AT_SUIT + setting * 32 + LANE], units[4] = {bias, bias, bias, bias}, sum = 0;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        float weight = weights.floats[AT_FACE_TO_SUIT + (stage * 16 + i) * 32 + LANE];
#pragma unroll
        for (int suit = 0; suit < 4; suit++) units[suit] += weight * bench.face_sums[suit][i];
    }
#pragma unroll
    for (int suit = 0; suit < 4; suit++) sum += suit < suits ? fmaxf(units[suit], 0) : 0;
    ((__half*)bench.pooled)[96 + LANE] = __float2half(sum * (suits == 4 ? 1 : suits == 2 ? 2 : 4));
}

INLINE void pool_columns(Weights weights, const Table& table) {
    Bench& bench = BENCH;
    const int* own = weights.fixed + AT_OWN / 2 + LANE;
    __half2 hearing[ASKS];
#pragma unroll
    for (int i = 0; i < ASKS; i++)
        hearing[i] = __float22half2_rn(((const float2*)(weights.floats + AT_HEARING))[i * 32 + LANE]);
    float2 pooled = make_float2(0, 0);
    int setting = own[table.setting * 32];
#pragma unroll 5
    for (int place = 0; place < COLUMNS; place++) {
        float2 units =
            unpack(bench.own[place][LANE] + own[__shfl_sync(ALL, table.prospect, place) * 32] + setting);
        __half2 heard = __floats2half2_rn(0, 0);
#pragma unroll
        for (int i = 0; i < ASKS; i++)
            heard = __hfma2(bench.heard[bench.columns[place].asks[i]][LANE & 15], hearing[i], heard);
        add(units, __half22float2(heard));
        add(pooled, relu(units));
    }
    bench.pooled[LANE] = __float22half2_rn(pooled);
}

// Judge the board in focus.
__device__ __noinline__ Verdict evaluate(Weights weights, int stock, int suits) {
    Bench& bench = BENCH;
    Table table(bench.columns, stock);
    int stage = stage_of(stock);
    pool_cards(weights, stage, table.setting, suits);
    pool_columns(weights, table);
    __syncwarp();
    const float2* rows = (const float2*)(weights.floats + AT_HEAD) + LANE;
    float2 head = rows[table.setting * 32];
    add(head, rows[table.hidden_row(stock) * 32]);
    add(head, rows[table.runs_row(stock) * 32]);
#pragma unroll 4
    for (int eight = 0; eight < 16; eight++) {
        uint4 loaded[3] = {weights.head[(stage * 32 + 2 * eight) * 32 + LANE],
                           weights.head[(stage * 32 + 2 * eight + 1) * 32 + LANE],
                           ((uint4*)bench.pooled)[eight]};
        const __half2* halves = (const __half2*)loaded;
        __half2 sum = __floats2half2_rn(0, 0);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            sum = __hfma2(halves[2 * i], __low2half2(halves[8 + i]), sum);
            sum = __hfma2(halves[2 * i + 1], __high2half2(halves[8 + i]), sum);
        }
        add(head, __half22float2(sum));
    }
    head = relu(head);
    float odds[2];
#pragma unroll
    for (int i = 0; i < 2; i++) {
        int output = stage * 3 + (i == 0 ? NO_END : table.end == TURN ? TURN : DEAL);
        float2 row = ((const float2*)(weights.floats + AT_OUTPUT))[output * 32 + LANE];
        odds[i] = total(head.x * row.x + head.y * row.y) + weights.floats[AT_OUTPUT_BIAS + output];
    }
    return {odds[0],
            table.end == WIN ? 30 : odds[1],
            short(table.mess),
            short(table.empty),
            short(table.hidden),
            short(table.end),
            table.tops};
}
