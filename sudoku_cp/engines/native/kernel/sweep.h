/* Inference, in every lane at once.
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
 * A way is *open* if the digit is a candidate in all of its triads, and solved in no other.
 * A triad keeps only the digits with an open way through it, which covers naked singles and
 * locked candidates. A digit with no open way round a triad is *forced* into it.
 */
#include "lanes.h"

enum { CHUTES = 6, WAYS = 6, TRIADS = 9 };

static const int TRIADS_ON[WAYS][3] = {{0, 4, 8}, {1, 5, 6}, {2, 3, 7},
                                       {0, 5, 7}, {1, 3, 8}, {2, 4, 6}};
static const int WAYS_THROUGH[TRIADS][2] = {{0, 3}, {1, 4}, {2, 5}, {2, 4}, {0, 5},
                                            {1, 3}, {1, 5}, {2, 3}, {0, 4}};
/* The two ways that run beside each one, through all the triads that it misses. */
static const int BESIDE[WAYS][2] = {{1, 2}, {0, 2}, {0, 1}, {4, 5}, {3, 5}, {3, 4}};

typedef struct {
    Vector cell[CELLS];
    Vector open[CHUTES][WAYS]; /* for 3 bands then 3 stacks, the digits for which a way is open */
    Vector several[CHUTES];    /* the digits with two open ways or more */
    Vector many[CHUTES];       /* and with four or more */
} Board;

/* What a sweep learns about each lane. */
typedef struct {
    Vector possible; /* the digits that have an open way in every chute */
    Vector decided;  /* the digits that have no more than one in any chute */
    Vector least;    /* the smallest mask: 0 if a cell has no candidate */
    Vector removed;  /* the digits that the stacks took from any cell */
} Tally;

/* Keeps the compiler from holding one stage's values in registers through the next. */
#define STAGE() __asm__ volatile("" ::: "memory")

/* Where a chute's cells are: `across` leads to the next line, `along` to a line's next cell. */
INLINE int triad_start(int triad, int across, int along) {
    return triad / 3 * across + triad % 3 * 3 * along;
}

/* The digits solved in each triad of a band, and in each of its nine columns. */
INLINE void find_solved(const Vector *cell, Vector *in_triad, Vector *in_column) {
    UNROLLED for (int box = 0; box < 3; box++) {
        Vector single[3][3];
        UNROLLED for (int row = 0; row < 3; row++) {
            UNROLLED for (int k = 0; k < 3; k++)
                single[row][k] = if_single(cell[9 * row + 3 * box + k]);
            in_triad[3 * row + box] = any_of(single[row][0], single[row][1], single[row][2]);
        }
        UNROLLED for (int k = 0; k < 3; k++)
            in_column[3 * (3 * box + k)] = any_of(single[0][k], single[1][k], single[2][k]);
        STAGE();
    }
}

INLINE void find_open(const Vector *cell, int across, int along, const Vector *solved,
                      Vector *open) {
    Vector solved_on[WAYS], any[TRIADS];
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way];
        solved_on[way] = any_of(solved[t[0]], solved[t[1]], solved[t[2]]);
    }
    UNROLLED for (int t = 0; t < TRIADS; t++) {
        const Vector *c = cell + triad_start(t, across, along);
        any[t] = any_of(c[0], c[along], c[2 * along]);
    }
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way], *beside = BESIDE[way];
        Vector candidate = all_of(any[t[0]], any[t[1]], any[t[2]]);
        open[way] = only_first(candidate, solved_on[beside[0]], solved_on[beside[1]]);
    }
}

/* A solved digit stays in the other cells of its triad; the crossing chute removes it there.
 * Hidden singles are left to the `last` half of the sweep: once is enough. */
INLINE void sweep_chute(Board *board, int chute, Vector *cell, int across, int along, bool last,
                        const Vector *solved, Tally *tally) {
    Vector open[WAYS], alone[WAYS];
    find_open(cell, across, along, solved, open);
    UNROLLED for (int way = 0; way < WAYS; way++) {
        board->open[chute][way] = open[way];
        alone[way] = (open[BESIDE[way][0]] | open[BESIDE[way][1]]) ^ ALL_DIGITS;
    }
    Vector right = any_of(open[0], open[1], open[2]), left = any_of(open[3], open[4], open[5]);
    Vector few_right = any_of(alone[0], alone[1], alone[2]);
    Vector few_left = any_of(alone[3], alone[4], alone[5]);
    Vector decided = few_right & few_left & ~(right & left);
    board->several[chute] = decided ^ ALL_DIGITS;
    board->many[chute] = (few_right | few_left) ^ ALL_DIGITS;
    tally->possible &= right | left;
    tally->decided &= decided;

    UNROLLED for (int t = 0; t < TRIADS; t++) {
        STAGE();
        Vector *c = cell + triad_start(t, across, along);
        const int *way = WAYS_THROUGH[t];
        Vector keep = open[way[0]] | open[way[1]];
        Vector forced = alone[way[0]] & alone[way[1]];
        keep = if_three(forced, keep); /* three forced digits leave no room for another */
        Vector x = c[0] & keep, y = c[along] & keep, z = c[2 * along] & keep;

        if (last) {
            Vector only_x = only_first(forced, y, z);
            Vector only_y = only_first(forced, x, z);
            Vector only_z = only_first(forced, x, y);
            x = or_else(only_x, x), y = or_else(only_y, y), z = or_else(only_z, z);
            tally->least = lesser(tally->least, lesser(lesser(x, y), z));
            tally->removed = with_difference(tally->removed, c[0], x);
            tally->removed = with_difference(tally->removed, c[along], y);
            tally->removed = with_difference(tally->removed, c[2 * along], z);
            SETTLE(tally->least);
            SETTLE(tally->removed);
        }
        c[0] = x, c[along] = y, c[2 * along] = z;
    }
}

/* The stacks make do with the solved cells that the bands found. To look again would cost more
 * than the few sweeps that it saves. */
INLINE Tally sweep(Board *board) {
    Tally tally = {splat(ALL_DIGITS), splat(ALL_DIGITS), splat(ALL_DIGITS), splat(0)};
    Vector in_band[TRIADS], in_stacks[3 * TRIADS];
    ROLLED for (int band = 0; band < 3; band++) {
        Vector *cell = board->cell + 27 * band;
        find_solved(cell, in_band, in_stacks + band);
        sweep_chute(board, band, cell, 9, 1, false, in_band, &tally);
    }
    ROLLED for (int stack = 0; stack < 3; stack++) {
        Vector *cell = board->cell + 3 * stack;
        sweep_chute(board, 3 + stack, cell, 1, 9, true, in_stacks + TRIADS * stack, &tally);
    }
    return tally;
}
