/* Inference, in every lane at once.
 *
 * A sweep goes from the ways to the triads and the cells, and back to fewer ways:
 *
 *   - A triad may hold the digits that have a way through it. This covers locked candidates.
 *   - A digit with no way round a triad is *forced* into it. Three such leave room for no other.
 *   - A cell may hold what both of its triads may. A digit that is forced into both takes the cell,
 *     which is a hidden single.
 *   - A cell with one candidate is *solved*, which is a naked single.
 *   - The cells then say which ways are still open: first the bands', and then the stacks'.
 */
#include "ways.h"

/* What a chute's ways say about its triads. */
typedef struct {
    Vector allowed[TRIADS], forced[TRIADS];
} Triads;

/* What the cells say about a chute's triads. */
typedef struct {
    Vector held[TRIADS], solved[TRIADS];
} Findings;

/* What a sweep learns about each lane. */
typedef struct {
    Vector possible; /* the digits that have an open way in every chute */
    Vector borrows;  /* the union of each cell's mask less 1: all ones if any is empty */
    Vector placed;   /* the digits that are solved in every row */
    Vector changed;  /* the digits that lost a way in any stack */
} Tally;

INLINE void find_triads(Triads *triads, const Vector open[WAYS]) {
    UNROLLED for (int line = 0; line < 3; line++) {
        Vector through[3];
        UNROLLED for (int box = 0; box < 3; box++)
            through[box] = passing(open, triad_at(line, box));
        UNROLLED for (int box = 0; box < 3; box++) {
            Vector next = through[(box + 1) % 3], last = through[(box + 2) % 3];
            Vector forced = only_first(through[box], next, last);
            triads->forced[triad_at(line, box)] = forced;
            triads->allowed[triad_at(line, box)] = if_three(forced, through[box]);
        }
    }
}

/* One band's turn in a sweep. */
typedef struct {
    int index;
    const uint16_t *marks; /* the pencilmarks of its 27 cells, or NULL */
    Triads triads;
    Vector cell[3][3][3]; /* by box, row and column */
    Findings findings;
} Band;

INLINE Vector candidates_at(const Band *band, const Triads *stack, int box, int row, int column) {
    int across = triad_at(row, box), down = triad_at(column, band->index);
    Vector allowed = band->triads.allowed[across] & stack->allowed[down];
    Vector forced = band->triads.forced[across] & stack->forced[down];
    Vector candidates = or_else(forced, allowed);
    return band->marks ? candidates & band->marks[9 * row + 3 * box + column] : candidates;
}

INLINE void find_cells(Band *band, int box, const Triads *stack, Findings *in_stack, Tally *tally) {
    Vector single[3][3];
    UNROLLED for (int row = 0; row < 3; row++) {
        Vector *cell = band->cell[box][row];
        UNROLLED for (int column = 0; column < 3; column++) {
            cell[column] = candidates_at(band, stack, box, row, column);
            single[row][column] = if_single(cell[column]);
        }
        int across = triad_at(row, box);
        band->findings.held[across] = any_of(cell[0], cell[1], cell[2]);
        band->findings.solved[across] = any_of(single[row][0], single[row][1], single[row][2]);
        tally->borrows |= any_of(cell[0] - 1, cell[1] - 1, cell[2] - 1);
        SETTLE(tally->borrows);
    }
    UNROLLED for (int column = 0; column < 3; column++) {
        int down = triad_at(column, band->index);
        in_stack->solved[down] = any_of(single[0][column], single[1][column], single[2][column]);
    }
}

/* What a stack's triads hold, now that the band has fewer ways. The stack makes do with the solved
 * cells that it has been told of. To look again would cost more than the sweeps that it saves. */
INLINE void find_held(const Band *band, const Vector open[WAYS], int box, Findings *in_stack) {
    Vector through[3];
    UNROLLED for (int row = 0; row < 3; row++) through[row] = passing(open, triad_at(row, box));
    UNROLLED for (int column = 0; column < 3; column++) {
        Vector held = band->cell[box][0][column] & through[0];
        held = with_common(held, band->cell[box][1][column], through[1]);
        held = with_common(held, band->cell[box][2][column], through[2]);
        in_stack->held[triad_at(column, band->index)] = held;
    }
}

INLINE Vector with_a_way(const Vector open[WAYS]) {
    return any_of(open[0], open[1], open[2]) | any_of(open[3], open[4], open[5]);
}

INLINE void sweep_band(Band *band, Vector open[WAYS], const Triads stacks[3], Findings in_stacks[3],
                       Tally *tally) {
    find_triads(&band->triads, open);
    UNROLLED for (int box = 0; box < 3; box++) {
        STAGE();
        find_cells(band, box, &stacks[box], &in_stacks[box], tally);
    }
    STAGE();
    const Vector *solved = band->findings.solved;
    UNROLLED for (int t = 0; t < TRIADS; t += 3)
        tally->placed &= any_of(solved[t], solved[t + 1], solved[t + 2]);
    find_ways(open, band->findings.held, solved);
    tally->possible &= with_a_way(open);
    UNROLLED for (int box = 0; box < 3; box++) find_held(band, open, box, &in_stacks[box]);
}

INLINE void sweep_stack(Vector open[WAYS], const Findings *findings, Tally *tally) {
    Vector left[WAYS];
    find_ways(left, findings->held, findings->solved);
    tally->possible &= with_a_way(left);
    UNROLLED for (int way = 0; way < WAYS; way++) {
        tally->changed = with_difference(tally->changed, open[way], left[way]);
        open[way] = left[way];
    }
}

INLINE Tally sweep(Board *board, const uint16_t *marks) {
    Tally tally = {.possible = splat(ALL_DIGITS), .placed = splat(ALL_DIGITS)};
    Triads stacks[3];
    Findings in_stacks[3];
    Band band;
    ROLLED for (int stack = 0; stack < 3; stack++)
        find_triads(&stacks[stack], board->open[3 + stack]);
    ROLLED for (int index = 0; index < 3; index++) {
        band.index = index;
        band.marks = marks ? marks + 27 * index : NULL;
        sweep_band(&band, board->open[index], stacks, in_stacks, &tally);
    }
    ROLLED for (int stack = 0; stack < 3; stack++)
        sweep_stack(board->open[3 + stack], &in_stacks[stack], &tally);
    return tally;
}
