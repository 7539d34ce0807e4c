// The search of patience/solver/coach/, for one warp. It keeps the first way to a position, not the shortest.
#pragma once
#include "network.cuh"

constexpr int MAX_NODES = 8192, MEMOS = 2048, PEAKS = 2048, SEEN = 32768, MAX_STEPS = 96;
constexpr int UNQUEUED = -2147483647 - 1;
constexpr float NEVER = -1e30f;

struct alignas(16) Node {
    float promise, value;
    unsigned key, tops, memo_tag;
    short parent, step, moves, mess;
    int8_t empty, end, judged;
};
struct alignas(16) Memo {
    unsigned tag, left, grown;
    float promise, value;
    short mess;
    int8_t empty, turns, judged;
};
struct alignas(8) Peak {
    unsigned tag;
    float worth;
};

// Nothing here is ever wiped: each search salts its tags.
struct Space {
    Board boards[MAX_NODES];  // of the judged nodes
    Node nodes[MAX_NODES];
    Memo memos[MEMOS];
    Peak peaks[PEAKS];
    unsigned seen[SEEN];
    int queue[32][MAX_NODES / 32];  // node n waits in row n % 32, whose best is kept by that lane
    unsigned searches;
};

struct Prices {
    float move, mess;
    INLINE float of(const Node& node) const { return move * node.moves + mess * node.mess; }
};
struct Found {
    int best, count, work, cut_short;
};

// The judged node with the highest score, or -1 if all score NEVER.
template <class Score>
INLINE int best_node(const Space& space, int count, Score score) {
    int best = UNQUEUED;
#pragma unroll 1
    for (int number = LANE; number < count; number += 32) {
        float worth = space.nodes[number].judged ? score(space.nodes[number], number) : NEVER;
        if (worth > NEVER) best = max(best, int(fmaxf(worth, -60) * 4096) * MAX_NODES + number);
    }
    best = __reduce_max_sync(ALL, best);
    return best == UNQUEUED ? -1 : best & (MAX_NODES - 1);
}

INLINE int most_promising(const Space& space, int count, Prices prices) {
    return max(0, best_node(space, count, [=](const Node& node, int) {
                   return node.end == TURN ? NEVER : node.promise - prices.of(node);
               }));
}

struct Search {
    Space& space;
    Weights weights;
    Prices prices;
    int stock, suits, hidden = 0, count = 1, room = 0, work = 0, last_gain = 0, turns = 0, best = -1,
                      my_best = UNQUEUED;
    float best_worth = NEVER, peak = NEVER;
    bool thorough = false;
    unsigned salt = 0;

    INLINE float priority(const Node& node) const {
        if (thorough && stock) return node.value - 10 * node.empty - prices.of(node);
        float hope = stock ? node.promise + 0.2f * (node.value - node.promise) - 0.008f * node.mess
                           : node.promise - (hidden ? 0.028f : 0.3f) * node.mess;
        return hope - prices.move * node.moves;
    }

    INLINE void note_peak(const Node& node) {
        if (node.judged && priority(node) > peak + 0.001f) peak = priority(node), last_gain = work;
    }

    INLINE unsigned stamp(unsigned key) const { return key + salt * (thorough ? 3 : 1); }
    INLINE bool is_seen(unsigned key) const { return space.seen[stamp(key) % SEEN] == stamp(key); }

    // Put the board that a step makes in `next`, and give the keys of the two columns.
    INLINE void take(int parent, int step, unsigned& left, unsigned& grown) const {
        Bench& bench = BENCH;
        copy(bench.next, space.boards[parent]);
        uint8_t *giver = bench.next.columns[step & 15], *taker = bench.next.columns[step >> 4 & 15];
        int size = step >> 8 & 15, back = step >> 12 & 15, kept = giver[SIZE] - size,
            held = taker[SIZE] - back;
        int first = LANE < kept ? giver[LANE] : taker[(held + LANE - kept) & 31];
        int second = LANE < held ? taker[LANE] : giver[(kept + LANE - held) & 31];
        left = put_column(giver, first, kept + back, giver[HIDDEN]);
        grown = put_column(taker, second, held + size, taker[HIDDEN]);
    }

    // Judge the board in `next`, which is this node's.
    INLINE void judge(int number, Node& node) {
        focus(weights);
        Verdict verdict = evaluate(weights, stock, suits);
        copy(space.boards[number], BENCH.next);
        node.promise = verdict.promise, node.value = verdict.value, node.tops = verdict.tops;
        node.mess = verdict.mess, node.empty = verdict.empty, node.end = verdict.end, node.judged = true;
        work += 5;
        if (!number) hidden = verdict.hidden;
        Memo memo = space.memos[node.memo_tag % MEMOS];
        if (number && memo.tag == node.memo_tag) {
            Node parent = space.nodes[node.parent];
            memo.turns = node.end == TURN, memo.judged = true;
            memo.promise = node.promise - parent.promise;
            memo.value = node.value - (memo.turns ? parent.promise : parent.value);
            memo.mess = node.mess - parent.mess, memo.empty = node.empty - parent.empty;
            store(space.memos[node.memo_tag % MEMOS], memo);
        }
        float worth = node.value - prices.of(node);
        if (node.end != NO_END && worth > best_worth) best = number, best_worth = worth, last_gain = work;
    }

    // Store a node, and line it up. The first ten lanes have the keys of its columns.
    INLINE void queue(int number, const Node& node, unsigned column_key) {
        int item = UNQUEUED;
        if (node.end != TURN && node.end != WIN) {
            float worth = priority(node);
            note_peak(node);
            Peak& place = space.peaks[(column_key + salt) % PEAKS];
            float was = LANE >= COLUMNS ? -NEVER : place.tag == column_key + salt ? place.worth : NEVER;
            bool stale = !__ballot_sync(ALL, worth >= was + 0.015f) && !(thorough && stock);
            if (worth > was) place = {column_key + salt, worth};
            item = int(fminf(fmaxf(worth - 3 * stale, -250), 250) * 1024) * MAX_NODES + number;
        }
        __syncwarp();
        if (LANE == number % 32) {
            space.nodes[number] = node, space.seen[stamp(node.key) % SEEN] = stamp(node.key);
            space.queue[LANE][number / 32] = item, my_best = max(my_best, item);
        }
        __syncwarp();
    }

    INLINE int pop() {
        int item = __reduce_max_sync(ALL, my_best), number = item & (MAX_NODES - 1), rest = UNQUEUED;
        if (item == UNQUEUED) return -1;
        store(space.queue[number % 32][number / 32], +UNQUEUED);
#pragma unroll 1
        for (int i = LANE; i * 32 + number % 32 < count; i += 32)
            rest = max(rest, space.queue[number % 32][i]);
        rest = __reduce_max_sync(ALL, rest);
        if (LANE == number % 32) my_best = rest;
        return number;
    }

    INLINE void reach(int number, const Node& parent, unsigned step, unsigned tag, unsigned column_key) {
        int source = step & 15, target = step >> 4 & 15;
        Memo memo = space.memos[tag % MEMOS];
        bool taken = memo.tag != tag;
        if (taken) {
            take(number, step, memo.left, memo.grown);
            memo.tag = tag, memo.judged = false;
            store(space.memos[tag % MEMOS], memo);
        }
        column_key = LANE == source ? memo.left : LANE == target ? memo.grown : column_key;
        Node node = parent;
        node.key = __reduce_add_sync(ALL, column_key);
        if (is_seen(node.key)) return;
        node.parent = number, node.step = step, node.moves += step >> 16, node.memo_tag = tag,
        node.judged = false;
        node.mess += memo.mess, node.empty += memo.empty, node.promise += memo.promise;
        node.end = memo.turns ? TURN : stock && !node.empty ? DEAL : node.empty == COLUMNS ? WIN : NO_END;
        node.value = (memo.turns ? parent.promise : parent.value) + memo.value;
        bool may_be_best =
            node.end == WIN || (node.end != NO_END && node.value - prices.of(node) > best_worth - 0.02f);
        work++;
        if (!memo.judged || may_be_best) {
            if (!taken) take(number, step, memo.left, memo.grown);
            judge(count, node);
        }
        turns += node.end == TURN;
        queue(count++, node, column_key);
    }

    // List the steps from the board in focus, as steps.py does. Three lanes share each source's targets.
    INLINE void list_steps(int empties) const {
        Bench& bench = BENCH;
        const Column* columns = bench.columns;
        int source = LANE % COLUMNS;
        const Column giver = columns[source];
        int empty = __ffs(__ballot_sync(ALL, !giver.size && !giver.hidden)) - 1,
            most = empties ? 1 << (empties - 1) : 0;
        auto runs = [=](int place, int size) {
            return 1 + __popc(columns[place].runs >> (columns[place].size - size + 1));
        };
        auto links = [&](int upper, int above, int lower, int size) {
            return int(bench.focus.columns[upper][columns[upper].size - above - 1] ==
                       bench.focus.columns[lower][columns[lower].size - size] + 1);
        };
        auto is_free = [&](int size) { return thorough || giver.runs >> (giver.size - size) & 1; };
        auto list = [&](int target, int size, int back) {
            if (max(columns[target].size + size - back, giver.size - size + back) > TALLEST) return;
            int moves =
                2 * runs(source, size) - 1 + (back ? 2 * (runs(source, size) + runs(target, back) - 1) : 0);
            int place = atomicAdd(&bench.step_count, 1);
            if (place < MAX_STEPS)
                bench.steps[place] = source | target << 4 | size << 8 | back << 12 | moves << 16;
        };
        store(bench.step_count, 0);
        if (LANE < 3 * COLUMNS && giver.size) {
#pragma unroll 1
            for (int target = LANE / COLUMNS; target < COLUMNS; target += 3) {
                int shift = rank_of(columns[target].top) - rank_of(giver.top), size = shift;
                if (size > 0 && size <= giver.ordered && runs(source, size) <= 1 << empties &&
                    (is_free(size) || links(target, 0, source, size)))
                    list(target, size, 0);
                int end =
                    empties && target < source ? min(int(giver.ordered), columns[target].ordered + shift) : 0;
#pragma unroll 1
                for (size = max(1, 1 + shift); size < end; size++) {
                    int back = size - shift,
                        made = links(source, size, target, back) + links(target, back, source, size);
                    int lost = links(source, size, source, size) + links(target, back, target, back);
                    if (made > lost && max(runs(source, size), runs(target, back)) <= most)
                        list(target, size, back);
                }
            }
#pragma unroll 1
            for (int size = 1 + LANE / COLUMNS; empties && size <= giver.ordered; size += 3)
                if (runs(source, size) <= most && size < giver.size + giver.hidden && is_free(size))
                    list(empty, size, 0);
        }
        __syncwarp();
    }

    INLINE void expand(int number, const Node& node) {
        Bench& bench = BENCH;
        unsigned column_key = LANE < COLUMNS ? bench.columns[LANE].key : 0;
        list_steps(node.empty);
        int steps = min(bench.step_count, MAX_STEPS);
#pragma unroll 1
        for (int first = 0; first < steps; first += 32) {
            unsigned step = bench.steps[min(first + LANE, steps - 1)];
            unsigned giver = __shfl_sync(ALL, column_key, step & 15),
                     taker = __shfl_sync(ALL, column_key, step >> 4 & 15);
            unsigned tag = mix(giver + mix(taker + (step & 0xff00) + min(int(node.empty), 3)) + salt);
            const Memo& memo = space.memos[tag % MEMOS];
            bool old = memo.tag == tag && is_seen(node.key - giver - taker + memo.left + memo.grown);
#pragma unroll 1
            for (unsigned left = __ballot_sync(ALL, first + LANE < steps && !old); left && count < room;
                 left &= left - 1)
                reach(number, node, __shfl_sync(ALL, step, __ffs(left) - 1),
                      __shfl_sync(ALL, tag, __ffs(left) - 1), column_key);
        }
    }

    // Expand nodes until this much effort has brought no gain, and say whether any were left.
    INLINE bool explore(int first, int effort) {
        Bench& bench = BENCH;
        for (int number = LANE; number < count; number += 32) space.queue[LANE][number / 32] = UNQUEUED;
        my_best = UNQUEUED, last_gain = work, peak = NEVER;
        copy(bench.next, space.boards[first]);
        focus(weights);
        queue(first, Node(space.nodes[first]), bench.columns[min(LANE, COLUMNS - 1)].key);
        while (count < room && best_worth < 20) {
            bool must_deal = thorough && stock && best < 0;
            if (work >= last_gain + 4 * effort * (turns || thorough ? 1 : 3) && !must_deal) break;
            int number = pop();
            if (number < 0) return false;
            Node node = space.nodes[number];
            if (node.judged) {
                copy(bench.next, space.boards[number]);
                focus(weights);
            } else {
                unsigned left, grown;
                take(node.parent, node.step, left, grown);
                judge(number, node);
                note_peak(node);
                store(space.nodes[number], node);
            }
            if (node.end != TURN) expand(number, node);
        }
        return true;
    }
};

__device__ __noinline__ Found search(Space& space, Weights weights, Prices prices, const Position& position,
                                     int suits, int effort, int last_resort) {
    Search search{space, weights, prices, position.stock, suits};
    store(space.searches, space.searches + 1);
    search.salt = mix(space.searches), search.room = min(24 * effort + 300, MAX_NODES * 3 / 4);
    prime(weights, position);
    copy(BENCH.next, position.board);
    Node root{};
    search.judge(0, root);
    root.key = __reduce_add_sync(ALL, LANE < COLUMNS ? BENCH.columns[LANE].key : 0);
    store(space.nodes[0], root);
    for (int first = 0;;) {
        bool cut_short = search.explore(first, effort), deals = position.stock;
        if (search.thorough || search.turns || (search.best >= 0 && !(deals && cut_short)) ||
            !(deals || last_resort))
            return {search.best, search.count, search.work, cut_short};
        search.thorough = true, search.room = min(search.room + 2 * last_resort + 1500, MAX_NODES);
        first = deals ? most_promising(space, search.count, prices) : 0,
        effort = deals ? effort / 2 : last_resort;
    }
}
