/* From grids of digits to frames, and back.
 *
 * Either is done for LANES grids at once: they are turned on their side, so that each has a lane,
 * converted there, and turned back. A grid is turned as pairs of cells, which are as wide as masks.
 */
#include "frames.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pair's first cell is its low byte");

/* Where a piece of so many items starts. The last piece overlaps the one before it. */
INLINE int piece_start(int wanted, int piece, int items) {
    return wanted + piece <= items ? wanted : items - piece;
}

INLINE void read_frames(Board *board, void *const frames[LANES]) {
    for (int next = 0; next < MASKS; next += PIECE) {
        int first = piece_start(next, PIECE, MASKS);
        read_turned(board->all + first, frames, first * sizeof(Mask));
    }
}

INLINE void write_frames(void *const frames[LANES], const Board *board) {
    for (int next = 0; next < MASKS; next += PIECE) {
        int first = piece_start(next, PIECE, MASKS);
        write_turned(frames, first * sizeof(Mask), board->all + first);
    }
}

INLINE void read_grids(Vector digits[CELLS], void *const grids[LANES]) {
    for (int next = 0; next < CELLS; next += PIECE_BYTES) {
        int first = piece_start(next, PIECE_BYTES, CELLS);
        Vector pairs[PIECE];
        read_turned(pairs, grids, first);
        UNROLLED for (int k = 0; k < PIECE; k++) {
            digits[first + 2 * k] = pairs[k] & 0xFF;
            digits[first + 2 * k + 1] = pairs[k] >> 8;
        }
    }
}

INLINE void write_grids(void *const grids[LANES], const Vector digits[CELLS]) {
    for (int next = 0; next < CELLS; next += PIECE_BYTES) {
        int first = piece_start(next, PIECE_BYTES, CELLS);
        Vector pairs[PIECE];
        UNROLLED for (int k = 0; k < PIECE; k++)
            pairs[k] = digits[first + 2 * k] | digits[first + 2 * k + 1] << 8;
        write_turned(grids, first, pairs);
    }
}

INLINE Cells givens_in(const Vector digits[CELLS], int band, int stack) {
    Cells givens;
    UNROLLED for (int row = 0; row < 3; row++)
        UNROLLED for (int column = 0; column < 3; column++)
            givens.at[row][column] = mask_of(digits[cell_at(band, stack, row, column)]);
    return givens;
}

/* Each given closes the ways that miss its cell. */
static void frames_from_grids(void *const frames[LANES], void *const grids[LANES]) {
    const Triads all = {{splat(ALL_DIGITS), splat(ALL_DIGITS), splat(ALL_DIGITS)}};
    Vector digits[CELLS];
    Board board;
    read_grids(digits, grids);
    for (int m = 0; m < MASKS; m++) board.all[m] = splat(ALL_DIGITS);
    ROLLED for (int band = 0; band < 3; band++) {
        UNROLLED for (int stack = 0; stack < 3; stack++) {
            Cells givens = givens_in(digits, band, stack);
            let_pass(board.band[band], stack, still_free(all, in_rows(givens)));
            let_pass(board.stack[stack], band, still_free(all, in_columns(givens)));
        }
    }
    write_frames(frames, &board);
}

/* In a solved frame, just one digit passes through both of a cell's triads. */
INLINE void write_box(Vector digits[CELLS], const Board *board, int band, int stack) {
    Triads rows = passing(board->band[band], stack);
    Triads columns = passing(board->stack[stack], band);
    UNROLLED for (int row = 0; row < 3; row++) {
        UNROLLED for (int column = 0; column < 3; column++) {
            Vector mask = rows.line[row] & columns.line[column];
            digits[cell_at(band, stack, row, column)] = digit_count(mask - 1) + 1;
        }
    }
}

static void grids_from_frames(void *const grids[LANES], void *const frames[LANES]) {
    Board board;
    Vector digits[CELLS];
    read_frames(&board, frames);
    ROLLED for (int band = 0; band < 3; band++)
        UNROLLED for (int stack = 0; stack < 3; stack++) write_box(digits, &board, band, stack);
    write_grids(grids, digits);
}
