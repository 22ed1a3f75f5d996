/* What a search knows: for each digit, the ways in which it can still cross each chute.
 *
 * A chute is a band of three rows or a stack of three columns. Its three lines cross its three
 * boxes in nine *triads* of three cells:
 *
 *                 box 0     box 1     box 2
 *               +---------+---------+---------+
 *       line 0  |  triad  |  triad  |  triad  |    A digit stands in one triad of each
 *       line 1  |  triad  |  triad  |  triad  |    line, and in one triad of each box.
 *       line 2  |  triad  |  triad  |  triad  |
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

enum { CHUTES = 6, WAYS = 6, MASKS = CHUTES * WAYS };

/* By line, and then by box. */
static const size_t WAYS_THROUGH[3][3][2] = {
    {{0, 3}, {1, 4}, {2, 5}},
    {{2, 4}, {0, 5}, {1, 3}},
    {{1, 5}, {2, 3}, {0, 4}},
};

/* The digits for which each way is open. */
typedef union {
    struct {
        Vector band[3][WAYS], stack[3][WAYS];
    };
    Vector chute[CHUTES][WAYS];
    Vector all[MASKS];
} Board;

/* A set of digits for each cell of a box, by row and then by column. */
typedef struct {
    Vector at[3][3];
} Cells;

/* A set of digits for each of a box's three triads: its rows, or else its columns. */
typedef struct {
    Vector line[3];
} Triads;

INLINE int cell_at(int band, int stack, int row, int column) {
    return 9 * (3 * band + row) + 3 * stack + column;
}

INLINE Triads in_rows(Cells cells) {
    Triads rows;
    UNROLLED for (int k = 0; k < 3; k++)
        rows.line[k] = any_of(cells.at[k][0], cells.at[k][1], cells.at[k][2]);
    return rows;
}

INLINE Triads in_columns(Cells cells) {
    Triads columns;
    UNROLLED for (int k = 0; k < 3; k++)
        columns.line[k] = any_of(cells.at[0][k], cells.at[1][k], cells.at[2][k]);
    return columns;
}

INLINE Vector in_any(Triads triads) {
    return any_of(triads.line[0], triads.line[1], triads.line[2]);
}

INLINE Vector in_several(Triads triads) {
    return most_of(triads.line[0], triads.line[1], triads.line[2]);
}

/* The digits that have an open way through each triad of one of a chute's boxes. */
INLINE Triads passing(const Vector open[WAYS], int box) {
    Triads triads;
    UNROLLED for (int line = 0; line < 3; line++) {
        const size_t *way = WAYS_THROUGH[line][box];
        triads.line[line] = open[way[0]] | open[way[1]];
    }
    return triads;
}

/* Close the ways through each triad to all but these digits. */
INLINE void let_pass(Vector open[WAYS], int box, Triads digits) {
    UNROLLED for (int line = 0; line < 3; line++) {
        const size_t *way = WAYS_THROUGH[line][box];
        open[way[0]] &= digits.line[line];
        open[way[1]] &= digits.line[line];
    }
}

/* Of the digits that each triad holds, those that are not solved in another. */
INLINE Triads still_free(Triads held, Triads solved) {
    Triads unsolved;
    UNROLLED for (int line = 0; line < 3; line++) {
        Vector next = solved.line[(line + 1) % 3], last = solved.line[(line + 2) % 3];
        unsolved.line[line] = only_first(held.line[line], next, last);
    }
    return unsolved;
}

#endif
