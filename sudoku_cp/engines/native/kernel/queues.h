/* Puzzles come in, and solutions go out, through queues that convert LANES of them at a time. */
#include "grids.h"

typedef struct {
    size_t first, count; /* which of the batch's puzzles are here */
    Frame frames[LANES];
} Inbox;

typedef struct {
    int count;
    Frame frames[LANES];
    void *places[LANES]; /* where each one's digits are to go */
} Outbox;

INLINE void prefetch(const uint8_t *bytes, size_t count) {
    for (size_t k = 0; k < count; k += 64) __builtin_prefetch(bytes + k);
}

/* If the puzzles run out, the first makes up the number. */
static void fill_inbox(Inbox *inbox, const Batch *batch, size_t first) {
    size_t left = batch->puzzles - first;
    void *frames[LANES], *grids[LANES];
    for (size_t k = 0; k < LANES; k++) {
        frames[k] = &inbox->frames[k];
        grids[k] = (void *)(batch->givens + CELLS * (k < left ? first + k : first));
    }
    frames_from_grids(frames, grids);
    if (left >= 2 * LANES) prefetch(batch->givens + CELLS * (first + LANES), CELLS * LANES);
    inbox->first = first;
    inbox->count = left < LANES ? left : LANES;
}

/* Where the search of a puzzle starts. It is quick when puzzles are asked for in order. */
INLINE const Frame *starting_frame(Inbox *inbox, const Batch *batch, size_t puzzle) {
    bool is_here = inbox->first <= puzzle && puzzle < inbox->first + inbox->count;
    if (!is_here) fill_inbox(inbox, batch, puzzle);
    return &inbox->frames[puzzle - inbox->first];
}

/* The frames are written in order, so of two for one place the later stays. */
static void empty_outbox(Outbox *outbox) {
    uint8_t unwanted[CELLS];
    void *frames[LANES], *grids[LANES];
    for (int k = 0; k < LANES; k++) {
        frames[k] = &outbox->frames[k];
        grids[k] = k < outbox->count ? outbox->places[k] : unwanted;
    }
    grids_from_frames(grids, frames);
    outbox->count = 0;
}

/* The digits reach their place by the time that the outbox has been emptied. */
INLINE void post(Outbox *outbox, const Frame *solved, uint8_t *place) {
    outbox->frames[outbox->count] = *solved;
    outbox->places[outbox->count] = place;
    if (++outbox->count == LANES) empty_outbox(outbox);
}
