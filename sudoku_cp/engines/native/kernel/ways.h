/* What a search knows: for each digit, the ways in which it can still cross each chute.
 *
 * A chute is a band of three rows or a stack of three columns. Its three lines cross its three
 * boxes in nine triads of three cells:
 *
 *                 box 0     box 1     box 2
 *               +---------+---------+---------+
 *       line 0  | triad 0 | triad 1 | triad 2 |    A digit stands in one triad of each
 *       line 1  | triad 3 | triad 4 | triad 5 |    line, and in one triad of each box.
 *       line 2  | triad 6 | triad 7 | triad 8 |
 *               +---------+---------+---------+
 *
 * So a digit crosses a chute in one of six *ways*. Three fall to the right and three to the left,
 * and each three share out the nine triads:
 *
 *                   0 1 2         3 4 5
 *                   2 0 1         4 5 3         the two ways through each triad
 *                   1 2 0         5 3 4
 *
 * A cell is where a band's triad meets a stack's, so the ways say all there is to say about the
 * cells, in 36 masks rather than 81.
 */
#ifndef SUDOKU_WAYS_H
#define SUDOKU_WAYS_H

#include "lanes.h"

enum { CHUTES = 6, WAYS = 6, TRIADS = 9, MASKS = CHUTES * WAYS };

static const int TRIADS_ON[WAYS][3] = {{0, 4, 8}, {1, 5, 6}, {2, 3, 7},
                                       {0, 5, 7}, {1, 3, 8}, {2, 4, 6}};
static const int WAYS_THROUGH[TRIADS][2] = {{0, 3}, {1, 4}, {2, 5}, {2, 4}, {0, 5},
                                            {1, 3}, {1, 5}, {2, 3}, {0, 4}};
/* The two ways that run beside each one, through all the triads that it misses. */
static const int BESIDE[WAYS][2] = {{1, 2}, {0, 2}, {0, 1}, {4, 5}, {3, 5}, {3, 4}};

/* For 3 bands and then 3 stacks, the digits for which each way is open. */
typedef union {
    Vector open[CHUTES][WAYS];
    Vector all[MASKS];
} Board;

INLINE int triad_at(int line, int box) { return 3 * line + box; }

/* The digits that have an open way through a triad. */
INLINE Vector passing(const Vector open[WAYS], int triad) {
    return open[WAYS_THROUGH[triad][0]] | open[WAYS_THROUGH[triad][1]];
}

/* A way is open to a digit that is `held` by all of its triads, and `solved` in no other. */
INLINE void find_ways(Vector open[WAYS], const Vector held[TRIADS], const Vector solved[TRIADS]) {
    Vector solved_on[WAYS];
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way];
        solved_on[way] = any_of(solved[t[0]], solved[t[1]], solved[t[2]]);
    }
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way], *beside = BESIDE[way];
        Vector held_by_all = all_of(held[t[0]], held[t[1]], held[t[2]]);
        open[way] = only_first(held_by_all, solved_on[beside[0]], solved_on[beside[1]]);
    }
}

#endif
