/* The vector type, and the operations on it that C has no operator for.
 *
 * Each ends with its meaning in plain C. Above that stands the same in the instructions of any
 * processor that has a shorter way. The path_*.c that includes this sets LANES, and a USE_ name.
 */
#ifndef SUDOKU_LANES_H
#define SUDOKU_LANES_H

#include <string.h>

#include "kernel.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 81")
#define ROLLED _Pragma("GCC unroll 1")

typedef uint16_t Vector __attribute__((vector_size(2 * LANES)));

/* The same bits, as the type that the processor's own functions take. */
#if defined(USE_AVX512)
#define RAW(v) ((__m512i)(v))
#elif defined(USE_AVX2)
#define RAW(v) ((__m256i)(v))
#define BYTE_TABLE(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)
#elif defined(USE_NEON)
#define RAW(v) ((uint16x8_t)(v))
#endif

/* A set of lanes, with bit k for lane k. */
typedef uint32_t LaneSet;
#define EVERY_LANE (UINT32_MAX >> (32 - LANES))

INLINE int first_lane(LaneSet lanes) { return __builtin_ctz(lanes); }
INLINE LaneSet only_lane(int lane) { return (LaneSet)1 << lane; }
INLINE LaneSet later_lanes(LaneSet lanes) { return lanes & (lanes - 1); }

INLINE Vector splat(uint16_t value) { return (Vector){0} + value; }
INLINE Vector without_lowest(Vector v) { return v & (v - 1); }

/* Keeps the compiler from holding one stage's values in registers through the next. */
#define STAGE() __asm__ volatile("" ::: "memory")

/* Define a bitwise function of a, b and c. AVX-512 does any such function in one instruction,
 * given its truth table, which is its value on three bytes that hold all eight cases. */
#if defined(USE_AVX512)
#define BITWISE(name, formula)                                                     \
    INLINE Vector name(Vector x, Vector y, Vector z) {                             \
        enum { a = 0xF0, b = 0xCC, c = 0xAA, TABLE = (formula) & 0xFF };           \
        return (Vector)_mm512_ternarylogic_epi32(RAW(x), RAW(y), RAW(z), TABLE);   \
    }
#else
#define BITWISE(name, formula) \
    INLINE Vector name(Vector a, Vector b, Vector c) { return formula; }
#endif

BITWISE(any_of, a | b | c)
BITWISE(most_of, (a & b) | ((a ^ b) & c))
BITWISE(only_first, a & ~(b | c))
BITWISE(with_difference, a | (b ^ c))

INLINE LaneSet lanes_equal(Vector a, Vector b) {
#if defined(USE_AVX512)
    return _mm512_cmpeq_epi16_mask(RAW(a), RAW(b));
#elif defined(USE_AVX2)
    __m256i same = RAW(a == b);
    __m128i low = _mm256_castsi256_si128(same), high = _mm256_extracti128_si256(same, 1);
    return (LaneSet)_mm_movemask_epi8(_mm_packs_epi16(low, high));
#elif defined(USE_NEON)
    const Vector bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(RAW((Vector)(a == b) & bits));
#else
    Vector same = (Vector)(a == b);
    LaneSet lanes = 0;
    UNROLLED for (int lane = 0; lane < LANES; lane++)
        lanes |= (LaneSet)(same[lane] & 1) << lane;
    return lanes;
#endif
}

/* `a == b ? yes : no`, lane by lane. */
INLINE Vector if_equal(Vector a, Vector b, Vector yes, Vector no) {
#if defined(USE_AVX512)
    return (Vector)_mm512_mask_mov_epi16(RAW(no), lanes_equal(a, b), RAW(yes));
#elif defined(USE_AVX2)
    return (Vector)_mm256_blendv_epi8(RAW(no), RAW(yes), RAW(a == b));
#elif defined(USE_NEON)
    return (Vector)vbslq_u16(RAW(a == b), RAW(yes), RAW(no));
#else
    Vector same = (Vector)(a == b);
    return (same & yes) | (~same & no);
#endif
}

/* Like Python's `a or b`. */
INLINE Vector or_else(Vector a, Vector b) {
#if defined(USE_AVX512) || defined(USE_AVX2) || defined(USE_NEON)
    return if_equal(a, splat(0), b, a);
#else
    return a | (b & (Vector)(a == 0));
#endif
}

INLINE Vector lesser(Vector a, Vector b) {
#if defined(USE_AVX512)
    return (Vector)_mm512_min_epu16(RAW(a), RAW(b));
#elif defined(USE_AVX2)
    return (Vector)_mm256_min_epu16(RAW(a), RAW(b));
#elif defined(USE_NEON)
    return (Vector)vminq_u16(RAW(a), RAW(b));
#else
    Vector less = (Vector)(a < b);
    return (less & a) | (~less & b);
#endif
}

INLINE Vector digit_count(Vector v) {
#if defined(USE_AVX512)
    return (Vector)_mm512_popcnt_epi16(RAW(v));
#elif defined(USE_AVX2)
    const __m256i bits = BYTE_TABLE(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    __m256i low = _mm256_shuffle_epi8(bits, RAW(v & 0x10F));
    __m256i high = _mm256_shuffle_epi8(bits, RAW(v >> 4 & 15));
    return (Vector)_mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1));
#elif defined(USE_NEON)
    return (Vector)vpaddlq_u8(vcntq_u8((uint8x16_t)v));
#else
    v -= v >> 1 & 0x5555;
    v = (v & 0x3333) + (v >> 2 & 0x3333);
    return (v + (v >> 4) + (v >> 8)) & 15;
#endif
}

/* A mask of one digit is kept; any other becomes 0.
 * v ^ (v - 1) exceeds v - 1 only when v has one bit, and then by exactly v. */
INLINE Vector if_single(Vector v) {
#if defined(USE_AVX512)
    return (Vector)_mm512_subs_epu16(RAW(v ^ (v - 1)), RAW(v - 1));
#elif defined(USE_AVX2)
    return (Vector)_mm256_subs_epu16(RAW(v ^ (v - 1)), RAW(v - 1));
#elif defined(USE_NEON)
    return (Vector)vbicq_u16(RAW(v), vtstq_u16(RAW(v), RAW(v - 1)));
#else
    return v & (Vector)(without_lowest(v) == 0);
#endif
}

/* `few` where it has three digits or more, and elsewhere `all`, of which it is a part. */
INLINE Vector if_three(Vector few, Vector all) {
#if defined(USE_AVX512)
    LaneSet three = _mm512_cmpgt_epi16_mask(RAW(digit_count(few)), RAW(splat(2)));
    return (Vector)_mm512_mask_mov_epi16(RAW(all), three, RAW(few));
#elif defined(USE_AVX2)
    return if_equal(without_lowest(without_lowest(few)), splat(0), all, few);
#elif defined(USE_NEON)
    return (Vector)vbslq_u16(RAW(digit_count(few) > 2), RAW(few), RAW(all));
#else
    return few | (all & (Vector)(without_lowest(without_lowest(few)) == 0));
#endif
}

/* A given as a mask: no digit for 0, one for 1 to 9, and all for anything else. */
INLINE Vector mask_of(Vector given) {
    Vector index = lesser(given, splat(10));
#if defined(USE_AVX512)
    const Vector masks = {0, 1, 2, 4, 8, 16, 32, 64, 128, 256, ALL_DIGITS};
    return (Vector)_mm512_permutexvar_epi16(RAW(index), RAW(masks));
#elif defined(USE_AVX2)
    const __m256i low = BYTE_TABLE(0, 1, 2, 4, 8, 16, 32, 64, -128, 0, -1, 0, 0, 0, 0, 0);
    const __m256i high = BYTE_TABLE(0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0);
    return (Vector)_mm256_shuffle_epi8(low, RAW(index)) |
           (Vector)_mm256_shuffle_epi8(high, RAW(index)) << 8;
#else
    return (splat(1) << index >> 1 | (Vector)(index == 10)) & ALL_DIGITS;
#endif
}

#endif
