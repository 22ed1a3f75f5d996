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
 * locked candidates. A digit with no open way round a triad is *forced* into it; if only one
 * of the triad's cells has it, that is a hidden single.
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

/* For each way through one chute, the digits for which it is open, and those for which the two
 * beside it are not. */
typedef struct {
    Vector open[WAYS], alone[WAYS];
} Ways;

/* What a sweep learns about each lane. */
typedef struct {
    Vector possible; /* the digits that have an open way in every chute */
    Vector decided;  /* the digits that have no more than one in any chute */
    Vector least;    /* the smallest mask: 0 if a cell has no candidate */
    Vector removed;  /* the digits that the stacks took from any cell */
} Tally;

/* Where a chute's cells are: `across` leads to the next line, `along` to a line's next cell. */
typedef struct {
    Vector *first;
    int across, along;
} Chute;

INLINE Vector *triad_in(Chute chute, int triad) {
    return chute.first + triad / 3 * chute.across + triad % 3 * 3 * chute.along;
}

/* The digits that are solved in each triad of a band, and in the stacks' triads that cross it. */
INLINE void find_solved(const Board *board, int band, Vector *in_band, Vector (*in_stack)[TRIADS]) {
    UNROLLED for (int box = 0; box < 3; box++) {
        const Vector *corner = board->cell + 27 * band + 3 * box;
        Vector single[3][3];
        UNROLLED for (int row = 0; row < 3; row++) {
            UNROLLED for (int k = 0; k < 3; k++) single[row][k] = if_single(corner[9 * row + k]);
            in_band[3 * row + box] = any_of(single[row][0], single[row][1], single[row][2]);
        }
        UNROLLED for (int k = 0; k < 3; k++)
            in_stack[box][3 * k + band] = any_of(single[0][k], single[1][k], single[2][k]);
        STAGE();
    }
}

INLINE Ways find_ways(Chute chute, const Vector *solved) {
    Vector solved_on[WAYS], held[TRIADS];
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way];
        solved_on[way] = any_of(solved[t[0]], solved[t[1]], solved[t[2]]);
    }
    UNROLLED for (int t = 0; t < TRIADS; t++) {
        const Vector *c = triad_in(chute, t);
        held[t] = any_of(c[0], c[chute.along], c[2 * chute.along]);
    }
    Ways ways;
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way], *beside = BESIDE[way];
        Vector held_by_all = all_of(held[t[0]], held[t[1]], held[t[2]]);
        ways.open[way] = only_first(held_by_all, solved_on[beside[0]], solved_on[beside[1]]);
    }
    UNROLLED for (int way = 0; way < WAYS; way++)
        ways.alone[way] = (ways.open[BESIDE[way][0]] | ways.open[BESIDE[way][1]]) ^ ALL_DIGITS;
    return ways;
}

/* Note what is left of each digit's freedom in this chute, for the tally and for the guess. */
INLINE void count_ways(const Ways *ways, Board *board, int chute, Tally *tally) {
    const Vector *open = ways->open, *alone = ways->alone;
    Vector right = any_of(open[0], open[1], open[2]);
    Vector left = any_of(open[3], open[4], open[5]);
    Vector right_under_two = any_of(alone[0], alone[1], alone[2]);
    Vector left_under_two = any_of(alone[3], alone[4], alone[5]);
    Vector decided = right_under_two & left_under_two & ~(right & left);

    UNROLLED for (int way = 0; way < WAYS; way++) board->open[chute][way] = open[way];
    board->several[chute] = decided ^ ALL_DIGITS;
    board->many[chute] = (right_under_two | left_under_two) ^ ALL_DIGITS;
    tally->possible &= right | left;
    tally->decided &= decided;
}

/* A solved digit stays in the other cells of its triad; the crossing chute removes it there.
 * Hidden singles are left to the `last` half of the sweep: once is enough. */
INLINE void narrow_cells(Chute chute, const Ways *ways, bool last, Tally *tally) {
    UNROLLED for (int t = 0; t < TRIADS; t++) {
        STAGE();
        Vector *a = triad_in(chute, t), *b = a + chute.along, *c = b + chute.along;
        const int *way = WAYS_THROUGH[t];
        Vector forced = ways->alone[way[0]] & ways->alone[way[1]];
        Vector keep = ways->open[way[0]] | ways->open[way[1]];
        keep = if_three(forced, keep); /* three forced digits leave no room for another */
        Vector x = *a & keep, y = *b & keep, z = *c & keep;

        if (last) {
            Vector only_x = only_first(forced, y, z);
            Vector only_y = only_first(forced, x, z);
            Vector only_z = only_first(forced, x, y);
            x = or_else(only_x, x);
            y = or_else(only_y, y);
            z = or_else(only_z, z);
            tally->least = lesser(tally->least, lesser(lesser(x, y), z));
            tally->removed = with_difference(tally->removed, *a, x);
            tally->removed = with_difference(tally->removed, *b, y);
            tally->removed = with_difference(tally->removed, *c, z);
            SETTLE(tally->least);
            SETTLE(tally->removed);
        }
        *a = x;
        *b = y;
        *c = z;
    }
}

/* The stacks make do with the solved cells that the bands found. To look again would cost more
 * than the few sweeps that it saves. */
INLINE Tally sweep(Board *board) {
    Tally tally = {splat(ALL_DIGITS), splat(ALL_DIGITS), splat(ALL_DIGITS), splat(0)};
    Vector solved_in_band[TRIADS], solved_in_stack[3][TRIADS];
    ROLLED for (int band = 0; band < 3; band++) {
        Chute chute = {board->cell + 27 * band, .across = 9, .along = 1};
        find_solved(board, band, solved_in_band, solved_in_stack);
        Ways ways = find_ways(chute, solved_in_band);
        count_ways(&ways, board, band, &tally);
        narrow_cells(chute, &ways, false, &tally);
    }
    ROLLED for (int stack = 0; stack < 3; stack++) {
        Chute chute = {board->cell + 3 * stack, .across = 1, .along = 9};
        Ways ways = find_ways(chute, solved_in_stack[stack]);
        count_ways(&ways, board, 3 + stack, &tally);
        narrow_cells(chute, &ways, true, &tally);
    }
    return tally;
}
