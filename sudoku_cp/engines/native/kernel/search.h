/* The search: sweep all lanes, then attend to those that are dead, solved or stuck. */
#include <stdlib.h>

#include "guess.h"

/* A guess fixes one of a digit's triads in a chute, and two of them fix the third. */
enum { MAX_DEPTH = 6 * 9 * 2 };
/* The caller is asked whether to stop after a few milliseconds, then less and less often, down
 * to a few times a second: each question waits for the GIL, which a rival engine may hold. */
enum { FIRST_POLL = 1 << 13, LONGEST_POLL = 1 << 19 };

typedef uint16_t __attribute__((may_alias)) Mask;
typedef struct {
    Mask mask[CELLS];
} Frame;

typedef struct {
    Board board;
    Vector sums;     /* each lane's tally after its last sweep; 0 if it was changed since */
    LaneSet running; /* lanes with a grid to work on */
    LaneSet idle;    /* lanes that found no puzzle left; all others are waiting for a refill */
    Batch *batch;
    size_t next; /* the first puzzle that no lane has taken */
    size_t puzzle[LANES];
    uint64_t guesses[LANES];
    int depth[LANES];
    Frame stack[MAX_DEPTH][LANES];
} Search;

/* A lane's masks are LANES apart. Volatile keeps the copies as plain loads and stores, which
 * are faster than the vector shuffles that compilers make of them. */
INLINE volatile Mask *lane_masks(Search *s, int lane) { return (Mask *)s->board.cell + lane; }

static void load(Search *s, int lane, const Frame *frame) {
    volatile Mask *masks = lane_masks(s, lane);
    UNROLLED for (int cell = 0; cell < CELLS; cell++) masks[cell * LANES] = frame->mask[cell];
    s->sums[lane] = 0;
    s->running |= only_lane(lane);
}

static void save(Search *s, int lane, Frame *frame) {
    volatile Mask *masks = lane_masks(s, lane);
    UNROLLED for (int cell = 0; cell < CELLS; cell++) frame->mask[cell] = masks[cell * LANES];
}

/* Give a lane its last alternative, or else the next puzzle. */
INLINE void refill(Search *s, int lane) {
    Batch *batch = s->batch;
    if (s->depth[lane]) {
        load(s, lane, &s->stack[--s->depth[lane]][lane]);
    } else if (s->next < batch->puzzles) {
        Frame *frame = &s->stack[0][lane];
        size_t at = CELLS * s->next;
        if (batch->digits)
            masks_from_digits(frame->mask, batch->digits + at);
        else
            for (int c = 0; c < CELLS; c++) frame->mask[c] = batch->masks[at + c] & ALL_DIGITS;
        load(s, lane, frame);
        s->puzzle[lane] = s->next++;
        s->guesses[lane] = 0;
    } else {
        s->idle |= only_lane(lane);
    }
}

/* Drop a puzzle from every lane that works on it. */
static void abandon(Search *s, size_t puzzle) {
    for (int lane = 0; lane < LANES; lane++) {
        if (s->puzzle[lane] == puzzle) {
            s->depth[lane] = 0;
            s->running &= ~only_lane(lane);
        }
    }
}

static void write_digits(Search *s, int lane, uint8_t *digits) {
    volatile Mask *masks = lane_masks(s, lane);
    UNROLLED for (int c = 0; c < CELLS; c++) digits[c] = __builtin_ctz(masks[c * LANES]) + 1;
}

INLINE void record_solution(Search *s, int lane) {
    Batch *batch = s->batch;
    size_t puzzle = s->puzzle[lane];
    int64_t found = batch->counts[puzzle];
    if (found < batch->kept)
        write_digits(s, lane, batch->solutions + CELLS * ((size_t)found * batch->puzzles + puzzle));
    if (batch->report) {
        uint8_t digits[CELLS];
        write_digits(s, lane, digits);
        if (!batch->report(batch->caller, digits)) batch->report = NULL;
    }
    s->running &= ~only_lane(lane);
    if (++batch->counts[puzzle] >= batch->limit) abandon(s, puzzle);
}

INLINE void strike(volatile Mask *first, int stride, uint16_t digit) {
    UNROLLED for (int k = 0; k < 3; k++) first[k * stride] &= (uint16_t)~digit;
}

/* This lane goes on with the digit in the triad. The alternative, with the digit out of it,
 * goes to an idle lane if there is one, and on this lane's stack if not. */
INLINE void guess(Search *s, int lane, const Guesses *guesses) {
    s->batch->guesses++;
    if (++s->guesses[lane] > s->batch->budget) {
        s->batch->counts[s->puzzle[lane]] = OVER_BUDGET;
        abandon(s, s->puzzle[lane]);
        return;
    }
    static const uint8_t FIRST[6] = {0, 27, 54, 0, 3, 6}, ALONG[6] = {1, 1, 1, 9, 9, 9};
    static const uint8_t START[2][9] = {{0, 3, 6, 9, 12, 15, 18, 21, 24},
                                        {0, 27, 54, 1, 28, 55, 2, 29, 56}};
    static const uint8_t LINE_MATES[9][2] = {{1, 2}, {0, 2}, {0, 1}, {4, 5}, {3, 5},
                                             {3, 4}, {7, 8}, {6, 8}, {6, 7}};
    int chute = guesses->chute[lane], triad = __builtin_ctz(guesses->triads[lane]);
    int first = FIRST[chute], along = ALONG[chute];
    const uint8_t *start = START[chute >= 3];
    uint16_t digit = guesses->digit[lane];

    Frame *alternative = &s->stack[s->depth[lane]][lane];
    save(s, lane, alternative);
    strike(alternative->mask + first + start[triad], along, digit);
    UNROLLED for (int k = 0; k < 2; k++) {
        int cell = first + start[LINE_MATES[triad][k]];
        strike(lane_masks(s, lane) + cell * LANES, along * LANES, digit);
    }
    s->sums[lane] = 0;

    if (s->idle) {
        int helper = first_lane(s->idle);
        s->idle &= ~only_lane(helper);
        load(s, helper, alternative);
        s->puzzle[helper] = s->puzzle[lane];
        s->guesses[helper] = s->guesses[lane];
    } else {
        s->depth[lane]++;
    }
}

static void step(Search *s) {
    Tally tally = sweep(&s->board);
    s->running &= lanes_where(is_zero(tally.missing) & ~is_zero(tally.least));
    LaneSet stable = s->running & lanes_where((Vector)(tally.sum == s->sums));
    s->sums = tally.sum;

    /* Every row of a live lane has all nine digits, so this sum leaves one for each cell. */
    LaneSet solved = stable & lanes_where((Vector)(tally.sum == 9 * ALL_DIGITS));
    LaneSet stuck = stable & ~solved;
    for (; (solved &= s->running); solved &= solved - 1) record_solution(s, first_lane(solved));
    if (!stuck) return;
    Guesses guesses = choose_guesses(&s->board);
    for (; (stuck &= s->running); stuck &= stuck - 1) guess(s, first_lane(stuck), &guesses);
}

static Outcome solve(Batch *batch) {
    Search *s;
    if (posix_memalign((void **)&s, 64, sizeof *s)) return OUT_OF_MEMORY;
    memset(s, 0, offsetof(Search, stack));
    s->batch = batch;
    memset(batch->counts, 0, batch->puzzles * sizeof *batch->counts);
    memset(batch->solutions, 0, (size_t)batch->kept * batch->puzzles * CELLS);

    Outcome outcome = FINISHED;
    for (uint64_t sweeps = 1, poll = FIRST_POLL; outcome == FINISHED; sweeps++) {
        LaneSet waiting = EVERY_LANE & ~s->running & ~s->idle;
        for (; waiting; waiting &= waiting - 1) refill(s, first_lane(waiting));
        if (!s->running) break;
        step(s);
        if (sweeps == poll) {
            poll += sweeps / 4 < LONGEST_POLL ? sweeps / 4 : LONGEST_POLL;
            if (batch->stopped(batch->caller)) outcome = STOPPED;
        }
    }
    free(s);
    return outcome;
}
