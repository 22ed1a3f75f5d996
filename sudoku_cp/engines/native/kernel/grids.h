/* From grids of digits to frames, and back.
 *
 * Either is done for LANES grids at once: they are turned on their side, so that each has a lane,
 * converted there, and turned back. A grid is turned as pairs of cells, which are as wide as masks.
 */
#include "frames.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pair's first cell is its low byte");

/* Transpose each square of PIECE by PIECE masks, by three perfect shuffles. */
INLINE void turn(Vector square[PIECE]) {
    UNROLLED for (int round = 0; round < 3; round++) {
        Vector before[PIECE];
        UNROLLED for (int k = 0; k < PIECE; k++) before[k] = square[k];
        UNROLLED for (int k = 0; k < PIECE / 2; k++) {
            square[2 * k] = zip_first_halves(before[k], before[k + PIECE / 2]);
            square[2 * k + 1] = zip_second_halves(before[k], before[k + PIECE / 2]);
        }
    }
}

/* A piece of each grid or frame, from this byte on, becomes a lane of these vectors. */
static void read_turned(Vector vectors[PIECE], void *const records[LANES], int offset) {
    Vector square[PIECE];
    UNROLLED for (int k = 0; k < PIECE; k++) square[k] = read_pieces(records + PIECES * k, offset);
    turn(square);
    UNROLLED for (int k = 0; k < PIECE; k++) vectors[k] = square[k];
}

static void write_turned(void *const records[LANES], int offset, const Vector vectors[PIECE]) {
    Vector square[PIECE];
    UNROLLED for (int k = 0; k < PIECE; k++) square[k] = vectors[k];
    turn(square);
    UNROLLED for (int k = 0; k < PIECE; k++) write_pieces(records + PIECES * k, offset, square[k]);
}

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

/* Where a cell lies: in which band and stack, and in which triad of each. */
typedef struct {
    int band, across, stack, down;
} Place;

INLINE Place place_of(int cell) {
    int row = cell / 9, column = cell % 9;
    int band = row / 3, stack = column / 3;
    return (Place){band, triad_at(row % 3, stack), 3 + stack, triad_at(column % 3, band)};
}

/* Each given closes the ways that miss its cell. */
static void frames_from_grids(void *const frames[LANES], void *const grids[LANES]) {
    Vector digits[CELLS], solved[CHUTES][TRIADS] = {{{0}}}, held[TRIADS];
    read_grids(digits, grids);
    UNROLLED for (int cell = 0; cell < CELLS; cell++) {
        Vector given = mask_of(digits[cell]);
        Place place = place_of(cell);
        solved[place.band][place.across] |= given;
        solved[place.stack][place.down] |= given;
    }
    Board board;
    UNROLLED for (int t = 0; t < TRIADS; t++) held[t] = splat(ALL_DIGITS);
    UNROLLED for (int chute = 0; chute < CHUTES; chute++)
        find_ways(board.open[chute], held, solved[chute]);
    write_frames(frames, &board);
}

/* In a solved frame, just one digit passes through both of a cell's triads. */
static void grids_from_frames(void *const grids[LANES], void *const frames[LANES]) {
    Board board;
    Vector digits[CELLS];
    read_frames(&board, frames);
    UNROLLED for (int cell = 0; cell < CELLS; cell++) {
        Place place = place_of(cell);
        Vector across = passing(board.open[place.band], place.across);
        Vector down = passing(board.open[place.stack], place.down);
        digits[cell] = digit_count((across & down) - 1) + 1;
    }
    write_grids(grids, digits);
}
