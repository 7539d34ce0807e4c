// The games of ../selfplay.py, one to a warp.
#include "lessons.cuh"
#include "search.cuh"

constexpr int MAX_PLANS = 64, MOST_CARELESS_PLANS = 20;
constexpr float PLAYED_OUT = 0.15f, WORST_MESS = 520;

struct Plan {
    Lesson lesson;
    float luck;
    bool taught;
};
struct Game {
    Space space;
    Plan plans[MAX_PLANS];
    Position position, after;
    uint8_t cards[104];  // the unseen ones, which come up from the end
    int left, count, careless, moves, work, fresh;
    unsigned dice;
    float settled;
};
struct Library {
    Lesson* lessons;
    unsigned long long* written;
    long long room, newest, window;
};

INLINE float roll(Game& game) {
    store(game.dice, game.dice * 1664525 + 1013904223);
    return (mix(game.dice) >> 8) / float(1 << 24);
}

INLINE void begin(Game& game, const Rules& rules, const Library& library) {
    Position& position = game.position;
    bool restart = library.window && roll(game) < rules.restarts;
    if (restart) {
        long long number = library.newest - 1 - (long long)(roll(game) * (library.window - 1));
        copy(position, library.lessons[number % library.room].midway);
    } else {
        for (int card = LANE; card < 64; card += 32)
            position.unseen[card] =
                rank_of(card) && rank_of(card) <= KING && card >> 4 < rules.suits ? 8 / rules.suits : 0;
        for (int place = 0; place < COLUMNS; place++)
            put_column(position.board.columns[place], 0, 0, place < 4 ? 5 : 4);
        store(position.stock, 60);
    }
    int careless = roll(game) < rules.careless ? 1 + int(roll(game) * MOST_CARELESS_PLANS) : 0;
    float settled = roll(game) >= PLAYED_OUT ? rules.settled : -NEVER;
    if (LANE == 0) {
        game.left = game.count = game.moves = game.work = 0;
        game.careless = careless, game.settled = settled, game.fresh = !restart && !careless;
        for (int card = 0; card < 64; card++)
            for (int i = 0; i < position.unseen[card]; i++) {
                int place = mix(game.dice + game.left * 0x9e3779b9) % (game.left + 1);
                game.cards[game.left++] = game.cards[place], game.cards[place] = card;
            }
        for (int place = 0; place < COLUMNS && !restart; place++) {
            int card = game.cards[--game.left];
            position.board.columns[place][0] = card, position.board.columns[place][SIZE] = 1;
            position.unseen[card]--, position.stock--;
        }
    }
    __syncwarp();
}

// Work back from the result, and shelve the game's lessons.
INLINE void finish(Game& game, const Rules& rules, const Library& library, Tally* tally, float won,
                   float target) {
    float luck = 0;
#pragma unroll 1
    for (int number = game.count - 1; number >= 0; number--) {
        Plan& plan = game.plans[number];
        Aims aims = plan.lesson.aims;
        aims.end = target -= plan.luck, luck += plan.luck;
        float trace = aims.kind == TURN ? rules.turn_trace : aims.kind == DEAL ? rules.deal_trace : 1;
        aims.midway = target = trace * target + (1 - trace) * chance(aims.first_opinion);
        if (!plan.taught) continue;
        Lesson& shelved =
            library.lessons[__shfl_sync(ALL, LANE ? 0 : atomicAdd(library.written, 1), 0) % library.room];
        copy(shelved.end, plan.lesson.end), copy(shelved.rival, plan.lesson.rival),
            copy(shelved.midway, plan.lesson.midway);
        store(shelved.aims, aims);
    }
    if (LANE == 0 && game.fresh) {
        atomicAdd(&tally->games, 1), atomicAdd(&tally->won, won), atomicAdd(&tally->luck, luck);
        atomicAdd(&tally->expected, chance(game.plans[0].lesson.aims.first_opinion));
        atomicAdd(&tally->moves, game.moves), atomicAdd(&tally->work, game.work);
    }
    store(game.left, -1);
}

INLINE void unload(Game& game, int number, Position& position) {
    copy(position, game.position);
    copy(position.board, game.space.boards[number]);
}

// Search on from a plan's end and its rival, after the cards that will come and after a few others.
INLINE void contest(Game& game, const Rules& rules, Weights weights, Prices prices, Plan& plan) {
    Aims aims = plan.lesson.aims;
    int samples = aims.kind == TURN ? rules.cards_tried : rules.rows_tried,
        width = aims.kind == TURN ? 1 : COLUMNS;
    float luck = 0;
#pragma unroll 1
    for (int i = 0; i < samples * (1 + aims.has_rival); i++) {
        bool rival = i >= samples;
        int place = (samples - 1 - i % samples) * (game.left - width) / (samples - 1);
        show(rival ? plan.lesson.rival : plan.lesson.end, game.cards + place, game.after);
        Found found = search(game.space, weights, prices, game.after, rules.suits,
                             rules.reply_effort[stage_of(game.after.stock)], 0);
        float outlook =
            found.best >= 0 ? chance(game.space.nodes[found.best].value)
            : found.cut_short
                ? chance(game.space.nodes[most_promising(game.space, found.count, prices)].promise)
                : 0;
        aims.gap += (rival ? outlook : -outlook) / samples;
        if (!rival) luck += (i == 0) * outlook - outlook / samples;
    }
    store(plan.lesson.aims, aims), store(plan.luck, luck);
}

INLINE void play_plan(Game& game, const Rules& rules, Weights weights, const Library& library, Tally* tally) {
    Space& space = game.space;
    Prices prices{rules.move_cost, rules.mess_cost};
    int effort = rules.effort[stage_of(game.position.stock)];
    Found found = search(space, weights, prices, game.position, rules.suits, effort, effort);
    unsigned dice = roll(game) * (1 << 24);
    auto noise = [=](int number) { return (mix(dice + number) >> 8) / float(1 << 24); };
    bool careless = game.careless && found.best >= 0;
    int chosen = found.best < 0
                     ? best_node(
                           space, found.count,
                           [](const Node& node, int number) { return -0.1f * node.mess + 0.05f * !number; })
                 : careless ? best_node(
                                  space, found.count,
                                  [=](const Node& node, int number) {
                                      return node.end == NO_END ? NEVER : node.value + 2 * noise(number);
                                  })
                            : found.best;
    Node node = space.nodes[chosen];
    int rival = best_node(space, found.count, [=](const Node& other, int number) {
        bool near = number != chosen && other.end == node.end && other.value > node.value - 0.7f;
        return near ? other.value - prices.of(other) + 0.15f * (dice & 3 && other.tops != node.tops) +
                          0.25f * noise(number)
                    : NEVER;
    });
    int midway = 0, steps = 0;
    for (int number = chosen; number;) {
        number = space.nodes[number].parent;
        if (noise(MAX_NODES + number) * ++steps < 1) midway = number;
    }
    bool goes_on = node.end == TURN || node.end == DEAL, settled = goes_on && node.value > game.settled;
    float doubt = 1.5f / coshf((goes_on ? node.value : node.promise) / 2);
    bool taught =
        roll(game) < (node.end == WIN ? 0.3f : fminf(doubt, 1) * (node.end == TURN ? rules.turns_taught : 1));
    Plan& plan = game.plans[game.count];
    unload(game, chosen, plan.lesson.end), unload(game, max(rival, 0), plan.lesson.rival),
        unload(game, midway, plan.lesson.midway);
    bool has_space = node.end == DEAL && space.nodes[midway].end == NO_END;
    store(plan.lesson.aims, Aims{float(goes_on ? node.end : NO_END), 0, float(goes_on && rival >= 0), 0, 0,
                                 float(has_space), node.value});
    store(plan.luck, 0), store(plan.taught, taught && !settled && !careless);
    store(game.careless, game.careless - careless), store(game.count, game.count + !careless);
    store(game.moves, game.moves + node.moves), store(game.work, game.work + found.work);
    if (settled && !careless)
        return finish(game, rules, library, tally, chance(node.value), chance(node.value));
    if (node.end == WIN || (node.end == NO_END && !chosen) || game.count == MAX_PLANS) {
        float won = node.end == WIN;
        return finish(game, rules, library, tally, won,
                      won ? 1 : rules.consolation * fmaxf(0, 1 - node.mess / WORST_MESS));
    }
    if (!goes_on) return copy(game.position, plan.lesson.end);
    if (plan.taught) contest(game, rules, weights, prices, plan);
    store(game.left, game.left - (node.end == TURN ? 1 : COLUMNS));
    show(plan.lesson.end, game.cards + game.left, game.position);
}

__global__ void __launch_bounds__(32 * WARPS, 6)
    play_kernel(Game* games, Rules rules, Weights weights, Library library, Tally* tally, unsigned seed,
                long long cycles) {
    int number = blockIdx.x * WARPS + (threadIdx.x >> 5);
    Game& game = games[number];
    if (!game.space.searches) store(game.dice, mix(seed + number)), store(game.left, -1);
    for (long long end = clock64() + cycles; __ballot_sync(ALL, clock64() < end);) {
        if (game.left < 0) begin(game, rules, library);
        play_plan(game, rules, weights, library, tally);
    }
}

// Each call returns CUDA's error code.
extern "C" {
int game_size() { return sizeof(Game); }
int lesson_size() { return sizeof(Lesson); }

int play(cudaStream_t stream, Game* games, int count, Rules* rules, Weights* weights, Library* library,
         Tally* tally, unsigned seed, long long cycles) {
    play_kernel<<<count / WARPS, 32 * WARPS, 0, stream>>>(games, *rules, *weights, *library, tally, seed,
                                                          cycles);
    return cudaGetLastError();
}

int describe(cudaStream_t stream, Lesson* lessons, long long* picks, int count, int suits, Counts* counts) {
    describe_kernel<<<3 * count / WARPS, 32 * WARPS, 0, stream>>>(lessons, picks, suits, *counts);
    return cudaGetLastError();
}
}
