/* The search: sweep all lanes, then attend to those that are dead, solved or stuck. */
#include <stdlib.h>

#include "frames.h"
#include "guess.h"

/* A guess fixes one of a digit's triads in a chute, and two of them fix the third. */
enum { MAX_DEPTH = CHUTES * 9 * 2 };
/* The caller is asked whether to stop after a few milliseconds, then less and less often, down
 * to a few times a second: each question waits for the GIL, which a rival engine may hold. */
enum { FIRST_POLL = 1 << 13, LONGEST_POLL = 1 << 19 };
/* A lane keeps a puzzle to itself for this many backtracks. Most puzzles with several solutions
 * need fewer, so which ones are found depends on neither the processor nor the rest of the batch.
 * A search for only one has less to gain from help, as it need not cover the whole tree. */
enum { ALONE = 16, ALONE_FOR_ONE = 256 };

typedef struct {
    Board board;
    LaneSet running; /* lanes with a grid to work on */
    LaneSet idle;    /* lanes that found no puzzle left; all others are waiting for a refill */
    Batch *batch;
    size_t next; /* the first puzzle that no lane has taken */
    size_t puzzle[LANES];
    uint64_t guesses[LANES];
    uint64_t backtracks[LANES];
    int depth[LANES];
    Frame stack[MAX_DEPTH + 1][LANES];
} Search;

/* The free frame above a lane's alternatives. */
INLINE Frame *top(Search *s, int lane) { return &s->stack[s->depth[lane]][lane]; }

INLINE void take_puzzle(Search *s, int lane) {
    const Batch *batch = s->batch;
    Frame *frame = top(s, lane);
    size_t at = CELLS * s->next;
    if (batch->digits)
        frame_from_givens(frame, batch->digits + at);
    else
        for (int c = 0; c < CELLS; c++) frame->mask[c] = batch->masks[at + c] & ALL_DIGITS;
    s->puzzle[lane] = s->next++;
    s->guesses[lane] = s->backtracks[lane] = 0;
}

/* Give each lane its last alternative, or else the next puzzle. */
INLINE void refill(Search *s, LaneSet lanes) {
    Frame *frames[LANES];
    for (LaneSet rest = lanes; rest; rest = later_lanes(rest)) {
        int lane = first_lane(rest);
        if (s->depth[lane]) {
            s->depth[lane]--;
            s->backtracks[lane]++;
        } else if (s->next < s->batch->puzzles) {
            take_puzzle(s, lane);
        } else {
            s->idle |= only_lane(lane);
        }
        frames[lane] = top(s, lane);
    }
    lanes &= ~s->idle;
    load_lanes(s->board.cell, lanes, frames);
    s->running |= lanes;
}

/* Drop a lane's puzzle. Lanes share a puzzle only after the last one has been taken. */
static void abandon(Search *s, int lane) {
    bool shared = s->next == s->batch->puzzles;
    int first = shared ? 0 : lane, last = shared ? LANES - 1 : lane;
    for (int other = first; other <= last; other++) {
        if (s->puzzle[other] == s->puzzle[lane]) {
            s->depth[other] = 0;
            s->running &= ~only_lane(other);
        }
    }
}

INLINE void record_solution(Search *s, int lane, const Frame *solved) {
    Batch *batch = s->batch;
    size_t puzzle = s->puzzle[lane];
    int64_t found = batch->counts[puzzle];
    if (found < batch->kept) {
        size_t place = (size_t)found * batch->puzzles + puzzle;
        digits_from_frame(batch->solutions + CELLS * place, solved);
    }
    if (batch->report) {
        uint8_t digits[CELLS];
        digits_from_frame(digits, solved);
        if (!batch->report(batch->caller, digits)) batch->report = NULL;
    }
    s->running &= ~only_lane(lane);
    if (++batch->counts[puzzle] >= batch->limit) abandon(s, lane);
}

INLINE void strike(volatile Mask *first, int stride, uint16_t digit) {
    UNROLLED for (int k = 0; k < 3; k++) first[k * stride] &= (uint16_t)~digit;
}

/* The lane goes on with the digit in the triad, and its copy with the digit out of it. */
INLINE void split(Search *s, int lane, Frame *copy, const Guesses *guesses) {
    static const uint8_t FIRST[CHUTES] = {0, 27, 54, 0, 3, 6}, ALONG[CHUTES] = {1, 1, 1, 9, 9, 9};
    static const uint8_t START[2][TRIADS] = {{0, 3, 6, 9, 12, 15, 18, 21, 24},
                                             {0, 27, 54, 1, 28, 55, 2, 29, 56}};
    static const uint8_t LINE_MATES[TRIADS][2] = {{1, 2}, {0, 2}, {0, 1}, {4, 5}, {3, 5},
                                                  {3, 4}, {7, 8}, {6, 8}, {6, 7}};
    int chute = guesses->chute[lane], triad = __builtin_ctz(guesses->triads[lane]);
    int first = FIRST[chute], along = ALONG[chute];
    const uint8_t *start = START[chute >= 3];
    uint16_t digit = guesses->digit[lane];

    strike(copy->mask + first + start[triad], along, digit);
    UNROLLED for (int k = 0; k < 2; k++) {
        int cell = first + start[LINE_MATES[triad][k]];
        strike(lane_masks(s->board.cell + cell, lane), along * LANES, digit);
    }
}

/* The alternative stays on the lane's stack, unless an idle lane can take it. */
INLINE void guess(Search *s, int lane, Frame *copy, const Guesses *guesses) {
    s->batch->guesses++;
    if (++s->guesses[lane] > s->batch->budget) {
        s->batch->counts[s->puzzle[lane]] = OVER_BUDGET;
        abandon(s, lane);
        return;
    }
    split(s, lane, copy, guesses);
    int keeper = lane;
    if (s->idle && s->backtracks[lane] >= (s->batch->limit > 1 ? ALONE : ALONE_FOR_ONE)) {
        keeper = first_lane(s->idle);
        s->idle = later_lanes(s->idle);
        *top(s, keeper) = *copy;
        s->puzzle[keeper] = s->puzzle[lane];
        s->guesses[keeper] = s->guesses[lane];
        s->backtracks[keeper] = s->backtracks[lane];
    }
    s->depth[keeper]++;
}

static void step(Search *s) {
    Tally tally = sweep(&s->board);
    s->running &= lanes_equal(tally.possible, splat(ALL_DIGITS));
    s->running &= ~lanes_equal(tally.least, splat(0));

    /* With one way for each digit in each chute, a digit has at most one cell in a box, and none
     * twice in a line. If no cell is empty either, each has exactly one digit. */
    LaneSet decided = lanes_equal(tally.decided, splat(ALL_DIGITS));
    LaneSet quiet = lanes_equal(tally.removed, splat(0));
    LaneSet ready = s->running & (decided | quiet);
    if (!ready) return;

    Frame *copies[LANES];
    for (LaneSet rest = ready; rest; rest = later_lanes(rest))
        copies[first_lane(rest)] = top(s, first_lane(rest));
    save_lanes(s->board.cell, ready, copies);

    LaneSet solved = ready & decided, stuck = ready & ~decided;
    for (; (solved &= s->running); solved = later_lanes(solved))
        record_solution(s, first_lane(solved), copies[first_lane(solved)]);
    if (!stuck) return;
    Guesses guesses = choose_guesses(&s->board);
    for (; (stuck &= s->running); stuck = later_lanes(stuck))
        guess(s, first_lane(stuck), copies[first_lane(stuck)], &guesses);
}

static Outcome run(Search *s) {
    Batch *batch = s->batch;
    for (uint64_t sweeps = 1, poll = FIRST_POLL; s->idle != EVERY_LANE; sweeps++) {
        LaneSet waiting = EVERY_LANE & ~s->running & ~s->idle;
        refill(s, s->idle ? waiting : worth_loading(waiting));
        if (s->running) step(s);
        if (sweeps == poll) {
            poll += sweeps / 4 < LONGEST_POLL ? sweeps / 4 : LONGEST_POLL;
            if (batch->stopped(batch->caller)) return STOPPED;
        }
    }
    return FINISHED;
}

static Outcome solve(Batch *batch) {
    /* Aligned by hand, as Windows has no aligned_alloc. */
    char *memory = malloc(sizeof(Search) + _Alignof(Search));
    if (!memory) return OUT_OF_MEMORY;
    Search *s = (Search *)(memory + -(uintptr_t)memory % _Alignof(Search));
    memset(s, 0, offsetof(Search, stack));
    s->batch = batch;
    memset(batch->counts, 0, batch->puzzles * sizeof *batch->counts);
    memset(batch->solutions, 0, (size_t)batch->kept * batch->puzzles * CELLS);

    Outcome outcome = run(s);
    free(memory);
    return outcome;
}
