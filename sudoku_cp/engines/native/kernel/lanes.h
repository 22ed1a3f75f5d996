/* The vector type, and the operations on it that C has no operator for. */
#include <string.h>

#include "kernel.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 81")
#define ROLLED _Pragma("GCC unroll 1")

typedef uint16_t Vector __attribute__((vector_size(2 * LANES)));

/* A set of lanes, with bit 2k for lane k. */
typedef uint32_t LaneSet;
#define EVERY_LANE ((LaneSet)0x55555555 >> (32 - 2 * LANES))

INLINE int first_lane(LaneSet lanes) { return __builtin_ctz(lanes) / 2; }
INLINE LaneSet only_lane(int lane) { return (LaneSet)1 << 2 * lane; }

INLINE Vector splat(uint16_t value) { return (Vector){0} + value; }
INLINE Vector is_zero(Vector v) { return (Vector)(v == 0); }
INLINE Vector without_lowest(Vector v) { return v & (v - 1); }

/* Each operation stands twice: its meaning in plain C, then the same in AVX2. */
#ifndef USE_AVX2

/* Compute an accumulator here and now. GCC would put it off, and spill all of its terms. */
#define SETTLE(v) (void)(v)

INLINE Vector choose(Vector test, Vector yes, Vector no) { return (test & yes) | (~test & no); }
INLINE Vector lesser(Vector a, Vector b) { return choose((Vector)(a < b), a, b); }

/* A mask of one digit is kept; any other becomes 0. */
INLINE Vector if_single(Vector v) { return v & is_zero(without_lowest(v)); }

INLINE Vector digit_count(Vector v) {
    v -= v >> 1 & 0x5555;
    v = (v & 0x3333) + (v >> 2 & 0x3333);
    return (v + (v >> 4) + (v >> 8)) & 15;
}

INLINE LaneSet lanes_where(Vector test) {
    LaneSet lanes = 0;
    UNROLLED for (int lane = 0; lane < LANES; lane++) lanes |= test[lane] & only_lane(lane);
    return lanes;
}

INLINE void masks_from_digits(uint16_t *masks, const uint8_t *digits) {
    for (int cell = 0; cell < CELLS; cell++) {
        int digit = digits[cell];
        masks[cell] = digit == 0 ? ALL_DIGITS : digit <= 9 ? 1 << (digit - 1) : 0;
    }
}

#else

#define SETTLE(v) __asm__("" : "+x"(v))
#define RAW(v) ((__m256i)(v))
#define BYTE_TABLE(...) _mm256_setr_epi8(__VA_ARGS__, __VA_ARGS__)

INLINE Vector choose(Vector test, Vector yes, Vector no) {
    return (Vector)_mm256_blendv_epi8(RAW(no), RAW(yes), RAW(test));
}

INLINE Vector lesser(Vector a, Vector b) { return (Vector)_mm256_min_epu16(RAW(a), RAW(b)); }

/* v ^ (v - 1) exceeds v - 1 only when v has one bit, and then by exactly v. */
INLINE Vector if_single(Vector v) {
    return (Vector)_mm256_subs_epu16(RAW(v ^ (v - 1)), RAW(v - 1));
}

INLINE Vector digit_count(Vector v) {
    const __m256i bits = BYTE_TABLE(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    __m256i low = _mm256_shuffle_epi8(bits, RAW(v & 0x10F));
    __m256i high = _mm256_shuffle_epi8(bits, RAW(v >> 4 & 15));
    return (Vector)_mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1));
}

INLINE LaneSet lanes_where(Vector test) {
    return (LaneSet)_mm256_movemask_epi8(RAW(test)) & EVERY_LANE;
}

INLINE void masks_from_digits(uint16_t *masks, const uint8_t *digits) {
    const __m256i low = BYTE_TABLE(-1, 1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0);
    const __m256i high = BYTE_TABLE(1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    UNROLLED for (int run = 0; run < 6; run++) {
        int at = run < 5 ? 16 * run : CELLS - 16;
        __m128i bytes = _mm_loadu_si128((const __m128i *)(digits + at));
        Vector digit = lesser((Vector)_mm256_cvtepu8_epi16(bytes), splat(10));
        Vector mask = (Vector)_mm256_shuffle_epi8(low, RAW(digit | 0x8000)) |
                      (Vector)_mm256_shuffle_epi8(high, RAW(digit)) << 8;
        memcpy(masks + at, &mask, sizeof mask);
    }
}

#endif
