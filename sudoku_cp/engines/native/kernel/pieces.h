/* Moves between vectors and *records*, which are grids or frames that lie flat in memory.
 *
 * Processors shuffle most cheaply within *pieces* of 16 bytes, so records move a piece at a time.
 */
#ifndef SUDOKU_PIECES_H
#define SUDOKU_PIECES_H

#include "lanes.h"

enum { PIECE_BYTES = 16, PIECE = PIECE_BYTES / 2, PIECES = LANES / PIECE };

/* In each piece, a[0], b[0], a[1], b[1], and so on. */
INLINE Vector zip_first_halves(Vector a, Vector b) {
#if defined(USE_AVX512)
    return (Vector)_mm512_unpacklo_epi16(RAW(a), RAW(b));
#elif defined(USE_AVX2)
    return (Vector)_mm256_unpacklo_epi16(RAW(a), RAW(b));
#else
    return (Vector){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
#endif
}

INLINE Vector zip_second_halves(Vector a, Vector b) {
#if defined(USE_AVX512)
    return (Vector)_mm512_unpackhi_epi16(RAW(a), RAW(b));
#elif defined(USE_AVX2)
    return (Vector)_mm256_unpackhi_epi16(RAW(a), RAW(b));
#else
    return (Vector){a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
#endif
}

#if defined(USE_AVX512) || defined(USE_AVX2)
INLINE __m128i_u *piece_at(void *record, int offset) {
    return (__m128i_u *)((char *)record + offset);
}
#endif

/* The vector that is made of a piece of each record, from this byte on. */
INLINE Vector read_pieces(void *const records[PIECES], int offset) {
#if defined(USE_AVX512)
    __m512i v = _mm512_castsi128_si512(*piece_at(records[0], offset));
    v = _mm512_inserti32x4(v, *piece_at(records[1], offset), 1);
    v = _mm512_inserti32x4(v, *piece_at(records[2], offset), 2);
    return (Vector)_mm512_inserti32x4(v, *piece_at(records[3], offset), 3);
#elif defined(USE_AVX2)
    return (Vector)_mm256_set_m128i(*piece_at(records[1], offset), *piece_at(records[0], offset));
#else
    Vector v;
    memcpy(&v, (char *)records[0] + offset, PIECE_BYTES);
    return v;
#endif
}

INLINE void write_pieces(void *const records[PIECES], int offset, Vector v) {
#if defined(USE_AVX512)
    *piece_at(records[0], offset) = _mm512_castsi512_si128(RAW(v));
    *piece_at(records[1], offset) = _mm512_extracti32x4_epi32(RAW(v), 1);
    *piece_at(records[2], offset) = _mm512_extracti32x4_epi32(RAW(v), 2);
    *piece_at(records[3], offset) = _mm512_extracti32x4_epi32(RAW(v), 3);
#elif defined(USE_AVX2)
    *piece_at(records[0], offset) = _mm256_castsi256_si128(RAW(v));
    *piece_at(records[1], offset) = _mm256_extracti128_si256(RAW(v), 1);
#else
    memcpy((char *)records[0] + offset, &v, PIECE_BYTES);
#endif
}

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

/* A piece of each record, from this byte on, becomes a lane of these vectors. The lanes are
 * not in the records' order, but `write_turned` undoes that, and writes the records in order. */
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

#endif
