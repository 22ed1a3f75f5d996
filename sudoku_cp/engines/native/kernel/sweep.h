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
 * A digit is *forced* into a triad if it is solved there, or absent from the rest of the line
 * or of the box. That one idea covers naked singles and locked candidates.
 */
#include "lanes.h"

typedef struct {
    Vector cell[CELLS];
    Vector any[6][9]; /* for 3 bands then 3 stacks, the digits that each triad may hold */
} Board;

/* What a sweep learns about each lane. */
typedef struct {
    Vector missing; /* digits forced into a triad that has no place for them */
    Vector least;   /* the smallest mask: 0 if a cell has no candidate */
    Vector sum;     /* of all masks. Masks only shrink, so the same sum means no change */
} Tally;

/* Where a chute's cells are: `across` leads to the next line, `along` to a line's next cell. */
INLINE int triad_start(int triad, int across, int along) {
    return triad / 3 * across + triad % 3 * 3 * along;
}

INLINE int in_line(int triad, int step) { return triad / 3 * 3 + (triad + step) % 3; }
INLINE int in_box(int triad, int step) { return (triad + 3 * step) % 9; }

/* Keeps the compiler from holding one stage's values in registers through the next. */
#define STAGE() __asm__ volatile("" ::: "memory")

/* For each triad, find the digits that are not forced into it. */
INLINE void find_loose(const Vector *cell, int across, int along, Vector *loose) {
    Vector any[9];
    UNROLLED for (int t = 0; t < 9; t++) {
        const Vector *c = cell + triad_start(t, across, along);
        any[t] = c[0] | c[along] | c[2 * along];
        loose[t] = if_single(c[0]) | if_single(c[along]) | if_single(c[2 * along]);
        STAGE();
    }
    UNROLLED for (int t = 0; t < 9; t++) {
        Vector rest_of_line = any[in_line(t, 1)] | any[in_line(t, 2)];
        Vector rest_of_box = any[in_box(t, 1)] | any[in_box(t, 2)];
        loose[t] = rest_of_line & rest_of_box & ~loose[t];
    }
}

/* A solved digit stays in the other cells of its triad; the crossing chute removes it there.
 * Hidden singles and the tally are left to the `last` half of the sweep: once is enough. */
INLINE void sweep_chute(Vector *cell, int across, int along, bool last, Vector *any,
                        Tally *tally) {
    Vector loose[9];
    find_loose(cell, across, along, loose);
    UNROLLED for (int t = 0; t < 9; t++) {
        STAGE();
        Vector *c = cell + triad_start(t, across, along);
        Vector forced = loose[t] ^ ALL_DIGITS;

        /* Lose what the four neighbours must have; with three forced digits, lose all others. */
        Vector keep = loose[in_line(t, 1)] & loose[in_line(t, 2)] & loose[in_box(t, 1)] &
                      loose[in_box(t, 2)];
        keep &= forced | is_zero(without_lowest(without_lowest(forced)));
        Vector x = c[0] & keep, y = c[along] & keep, z = c[2 * along] & keep;
        any[t] = x | y | z;
        tally->missing |= forced & ~any[t];

        if (last) {
            Vector hidden = forced & ~((x & y) | ((x | y) & z));
            x = choose(is_zero(x & hidden), x, x & hidden);
            y = choose(is_zero(y & hidden), y, y & hidden);
            z = choose(is_zero(z & hidden), z, z & hidden);
            tally->least = lesser(tally->least, lesser(lesser(x, y), z));
            tally->sum += x + y + z;
            SETTLE(tally->least);
            SETTLE(tally->sum);
        }
        SETTLE(tally->missing);
        c[0] = x, c[along] = y, c[2 * along] = z;
    }
}

INLINE Tally sweep(Board *board) {
    Tally tally = {splat(0), splat(ALL_DIGITS), splat(0)};
    ROLLED for (int band = 0; band < 3; band++)
        sweep_chute(board->cell + 27 * band, 9, 1, false, board->any[band], &tally);
    ROLLED for (int stack = 0; stack < 3; stack++)
        sweep_chute(board->cell + 3 * stack, 1, 9, true, board->any[3 + stack], &tally);
    return tally;
}
