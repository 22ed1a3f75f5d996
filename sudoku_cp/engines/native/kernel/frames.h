/* A frame is one grid's 81 masks, side by side. Grids enter, wait and leave as frames. */
#include "lanes.h"

typedef uint16_t __attribute__((may_alias)) Mask;

/* With room to spare, so that it fills three cache lines. */
typedef struct {
    _Alignas(64) Mask mask[96];
} Frame;

/* The cells are converted a vector at a time. The last run overlaps the one before it. */
enum { RUNS = (CELLS + LANES - 1) / LANES };
INLINE int run_start(int run) { return run < RUNS - 1 ? run * LANES : CELLS - LANES; }

INLINE void frame_from_givens(Frame *frame, const uint8_t *givens) {
    UNROLLED for (int run = 0; run < RUNS; run++) {
        Vector masks = candidates_of(from_bytes(givens + run_start(run)));
        memcpy(frame->mask + run_start(run), &masks, sizeof masks);
    }
}

INLINE void frame_from_masks(Frame *frame, const uint16_t *masks) {
    for (int c = 0; c < CELLS; c++) frame->mask[c] = masks[c] & ALL_DIGITS;
}

INLINE void digits_from_frame(uint8_t *digits, const Frame *solved) {
    UNROLLED for (int run = 0; run < RUNS; run++) {
        Vector masks;
        memcpy(&masks, solved->mask + run_start(run), sizeof masks);
        to_bytes(digits + run_start(run), digit_count(masks - 1) + 1);
    }
}
