/* The search: sweep all lanes, then attend to those that are dead, solved or stuck. */
#include <stdlib.h>

#include "guess.h"
#include "queues.h"
#include "sweep.h"

/* A guess decides one digit's way through one chute. */
enum { MAX_DEPTH = CHUTES * 9 };
/* The caller is asked whether to stop after a few milliseconds, then less and less often, down
 * to a few times a second: each question waits for the GIL, which a rival engine may hold. */
enum { FIRST_POLL = 1 << 13, LONGEST_POLL = 1 << 19 };
/* A lane keeps a puzzle to itself for so many backtracks, which is enough for most of those that
 * have several solutions. Lanes that share a puzzle find them in an order that depends on luck. */
enum { BACKTRACKS_ALONE = 16 };

/* A lane's part in a puzzle. */
typedef struct {
    size_t puzzle;
    uint64_t guesses, backtracks;
    enum { ALONE, SHARED, NEVER_SHARED } sharing;
} Task;

typedef struct {
    Board board;
    LaneSet running; /* lanes with a grid to work on */
    LaneSet idle;    /* lanes that found no puzzle left; a lane in neither set awaits a refill */
    Batch *batch;
    size_t next; /* the first puzzle that no lane has taken */
    Inbox inbox;
    Outbox outbox;
    Task task[LANES];
    Frame *top[LANES]; /* the free frame above a lane's alternatives */
    Frame alternatives[LANES][MAX_DEPTH + 1];
} Search;

/* Put a puzzle in the lane's free frame. */
INLINE void take_puzzle(Search *s, int lane, size_t puzzle) {
    const Batch *batch = s->batch;
    *s->top[lane] = *starting_frame(&s->inbox, batch, puzzle);
    bool only_first_counts = batch->limit == 1 && !batch->report;
    s->task[lane] = (Task){.puzzle = puzzle, .sharing = only_first_counts ? NEVER_SHARED : ALONE};
}

/* Give each lane its last alternative, or else the next puzzle. */
INLINE void refill(Search *s, LaneSet lanes) {
    for (LaneSet rest = lanes; rest; rest = later_lanes(rest)) {
        int lane = first_lane(rest);
        if (s->top[lane] > s->alternatives[lane]) {
            s->top[lane]--;
            s->task[lane].backtracks++;
        } else if (s->next < s->batch->puzzles) {
            take_puzzle(s, lane, s->next++);
        } else {
            s->idle |= only_lane(lane);
        }
    }
    lanes &= ~s->idle;
    load_lanes(&s->board, lanes, s->top);
    s->running |= lanes;
}

INLINE void stop_lane(Search *s, int lane) {
    s->top[lane] = s->alternatives[lane];
    s->running &= ~only_lane(lane);
}

/* Drop a lane's puzzle, there and in any lane that shares it. */
static void abandon(Search *s, int lane) {
    stop_lane(s, lane);
    if (s->task[lane].sharing != SHARED) return;
    for (int other = 0; other < LANES; other++)
        if (s->task[other].puzzle == s->task[lane].puzzle) stop_lane(s, other);
}

static void start_again_alone(Search *s, int lane) {
    size_t puzzle = s->task[lane].puzzle;
    abandon(s, lane);
    s->batch->counts[puzzle] = 0;
    take_puzzle(s, lane, puzzle);
    s->task[lane].sharing = NEVER_SHARED;
    s->top[lane]++; /* as an alternative, which the next refill takes */
}

INLINE void record_solution(Search *s, int lane) {
    const Frame *solved = s->top[lane];
    Batch *batch = s->batch;
    size_t puzzle = s->task[lane].puzzle;
    int64_t found = batch->counts[puzzle];
    if (found == 1 && s->task[lane].sharing == SHARED && !batch->report) {
        start_again_alone(s, lane); /* there are several, so their order matters after all */
        return;
    }
    if (found < batch->kept) {
        size_t place = (size_t)found * batch->puzzles + puzzle;
        post(&s->outbox, solved, batch->solutions + CELLS * place);
    }
    if (batch->report) {
        uint8_t digits[CELLS];
        post(&s->outbox, solved, digits);
        empty_outbox(&s->outbox);
        if (!batch->report(batch->caller, digits)) batch->report = NULL;
    }
    s->running &= ~only_lane(lane);
    if (++batch->counts[puzzle] >= batch->limit) abandon(s, lane);
}

/* The lane goes on with the digit on the guessed way, and its copy with the digit off it. */
INLINE void split(Search *s, int lane, const Guesses *guesses) {
    size_t first = WAYS * guesses->chute[lane], guessed = first + guessed_way(guesses, lane);
    uint16_t digit = guesses->digit[lane];
    Mask *masks = lane_masks(&s->board, lane);
    UNROLLED for (int way = 0; way < WAYS; way++) masks[(first + way) * LANES] &= ~digit;
    masks[guessed * LANES] |= digit;
    s->top[lane]->mask[guessed] &= ~digit;
}

/* The copy stays with the lane as an alternative, unless an idle lane can take it. */
INLINE void guess(Search *s, int lane, const Guesses *guesses) {
    Task *task = &s->task[lane];
    s->batch->guesses++;
    if (++task->guesses > s->batch->budget) {
        s->batch->counts[task->puzzle] = OVER_BUDGET;
        abandon(s, lane);
        return;
    }
    split(s, lane, guesses);
    int keeper = lane;
    if (s->idle && task->sharing != NEVER_SHARED && task->backtracks >= BACKTRACKS_ALONE) {
        keeper = first_lane(s->idle);
        s->idle = later_lanes(s->idle);
        task->sharing = SHARED;
        s->task[keeper] = *task;
        *s->top[keeper] = *s->top[lane];
    }
    s->top[keeper]++;
}

static void step(Search *s) {
    const uint16_t *marks = s->batch->marks;
    Tally tally = marks ? sweep(&s->board, marks) : sweep(&s->board, NULL); /* compiled twice */
    s->running &= lanes_equal(tally.possible, splat(ALL_DIGITS));
    s->running &= ~lanes_equal(tally.borrows, splat(UINT16_MAX));

    /* Each box has every digit, and a digit that still has a way is not twice in a line. */
    LaneSet solved = s->running & lanes_equal(tally.placed, splat(ALL_DIGITS));

    /* If the stacks found nothing, another sweep seldom would. A guess is sound either way. */
    LaneSet stuck = s->running & ~solved & lanes_equal(tally.changed, splat(0));
    Guesses guesses = {{0}, {0}, {0}};
    if (stuck) guesses = choose_guesses(&s->board);
    stuck &= ~lanes_equal(guesses.digit, splat(0)); /* the next sweep will solve or end those */

    save_lanes(&s->board, solved | stuck, s->top);

    /* Attending to one lane may stop others that share its puzzle. */
    for (; (solved &= s->running); solved = later_lanes(solved))
        record_solution(s, first_lane(solved));
    for (; (stuck &= s->running); stuck = later_lanes(stuck))
        guess(s, first_lane(stuck), &guesses);
}

static Outcome run(Search *s) {
    Batch *batch = s->batch;
    for (uint64_t sweeps = 1, poll = FIRST_POLL; s->idle != EVERY_LANE; sweeps++) {
        refill(s, EVERY_LANE & ~s->running & ~s->idle);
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
    memset(s, 0, offsetof(Search, alternatives));
    s->batch = batch;
    for (int lane = 0; lane < LANES; lane++) s->top[lane] = s->alternatives[lane];
    memset(batch->counts, 0, batch->puzzles * sizeof *batch->counts);
    memset(batch->solutions, 0, (size_t)batch->kept * batch->puzzles * CELLS);

    Outcome outcome = run(s);
    empty_outbox(&s->outbox);
    free(memory);
    return outcome;
}
