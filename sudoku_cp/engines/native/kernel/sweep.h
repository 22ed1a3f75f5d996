/* Inference, in every lane at once.
 *
 * A sweep visits the nine boxes in turn. In each, it goes from the ways to the cells, and back:
 *
 *   - A triad may hold the digits that have a way through it. This covers locked candidates.
 *   - A digit with no way through the other two is *forced* into it. Three such leave room for no
 *     other digit.
 *   - A cell may hold what both of its triads may. A digit that is forced into both takes the cell,
 *     which is a hidden single.
 *   - A cell with one candidate is *solved*, which is a naked single.
 *   - A way is closed to a digit that its triad's cells lack, or that is solved in another triad.
 */
#include "ways.h"

/* What a sweep learns about each lane. */
typedef struct {
    Vector possible; /* the digits that are not known to lack a place */
    Vector borrows;  /* the union of each cell's mask less 1: all ones if any cell is empty */
    Vector placed;   /* the digits that are solved in every box */
    Vector changed;  /* the digits that lost a way in any stack */
} Tally;

INLINE Triads with_room(Triads passing) {
    Vector unforced = in_several(passing);
    Triads allowed;
    UNROLLED for (int line = 0; line < 3; line++)
        allowed.line[line] = if_three(passing.line[line] & ~unforced, passing.line[line]);
    return allowed;
}

/* `loose` has the digits that are not forced into both a row and a column. */
INLINE Cells candidates_in(Triads rows, Triads columns, Vector loose) {
    Cells cells;
    UNROLLED for (int row = 0; row < 3; row++) {
        UNROLLED for (int column = 0; column < 3; column++) {
            Vector allowed = rows.line[row] & columns.line[column];
            cells.at[row][column] = or_else(allowed & ~loose, allowed);
        }
    }
    return cells;
}

INLINE Cells within_marks(Cells cells, const uint16_t *marks, int band, int stack) {
    UNROLLED for (int row = 0; row < 3; row++)
        UNROLLED for (int column = 0; column < 3; column++)
            cells.at[row][column] &= marks[cell_at(band, stack, row, column)];
    return cells;
}

INLINE Cells singles_in(Cells cells, Tally *tally) {
    Cells singles;
    UNROLLED for (int row = 0; row < 3; row++) {
        const Vector *cell = cells.at[row];
        UNROLLED for (int k = 0; k < 3; k++) singles.at[row][k] = if_single(cell[k]);
        tally->borrows |= any_of(cell[0] - 1, cell[1] - 1, cell[2] - 1);
    }
    return singles;
}

INLINE void sweep_box(Board *board, int band, int stack, const uint16_t *marks, Tally *tally) {
    STAGE();
    Triads rows = passing(board->band[band], stack);
    Triads columns = passing(board->stack[stack], band);
    Vector loose = in_several(rows) | in_several(columns);
    Cells cells = candidates_in(with_room(rows), with_room(columns), loose);
    if (marks) cells = within_marks(cells, marks, band, stack);
    Cells singles = singles_in(cells, tally);

    /* A digit that is neither loose nor solved has lost its cell, or shares it with another. */
    Vector placed = in_any(in_rows(singles));
    tally->possible &= loose | placed;
    tally->placed &= placed;

    Triads rows_now = still_free(in_rows(cells), in_rows(singles));
    Triads columns_now = still_free(in_columns(cells), in_columns(singles));
    let_pass(board->band[band], stack, rows_now);
    let_pass(board->stack[stack], band, columns_now);
    UNROLLED for (int k = 0; k < 3; k++)
        tally->changed = with_difference(tally->changed, columns.line[k], columns_now.line[k]);
}

/* `marks` is NULL, or the pencilmarks of every lane's puzzle. */
INLINE Tally sweep(Board *board, const uint16_t *marks) {
    Tally tally = {.possible = splat(ALL_DIGITS), .placed = splat(ALL_DIGITS)};
    ROLLED for (int band = 0; band < 3; band++)
        UNROLLED for (int stack = 0; stack < 3; stack++)
            sweep_box(board, band, stack, marks, &tally);
    UNROLLED for (int chute = 0; chute < CHUTES; chute++) {
        const Vector *open = board->chute[chute];
        tally.possible &= any_of(open[0], open[1], open[2]) | any_of(open[3], open[4], open[5]);
    }
    return tally;
}
