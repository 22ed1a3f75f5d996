/* Copies between lanes and frames. A frame is one lane's 81 masks, side by side. */
#include "lanes.h"


typedef uint16_t __attribute__((may_alias)) Mask;

/* With room to spare, so that it is a whole number of vectors on every path. */
typedef struct {
    _Alignas(64) Mask mask[96];
} Frame;

typedef uint8_t Bytes __attribute__((vector_size(LANES)));

/* The cells are converted a vector at a time. The last run overlaps the one before it. */
enum { RUNS = (CELLS + LANES - 1) / LANES };
INLINE int run_start(int run) { return run < RUNS - 1 ? run * LANES : CELLS - LANES; }

INLINE Vector widened(const uint8_t *bytes) {
#if defined(USE_AVX512)
    return (Vector)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)bytes));
#elif defined(USE_AVX2)
    return (Vector)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)bytes));
#else
    Bytes narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, Vector);
#endif
}

INLINE void frame_from_givens(Frame *frame, const uint8_t *givens) {
    UNROLLED for (int run = 0; run < RUNS; run++) {
        Vector masks = candidates_of(widened(givens + run_start(run)));
        memcpy(frame->mask + run_start(run), &masks, sizeof masks);
    }
}

INLINE void frame_from_masks(Frame *frame, const uint16_t *masks) {
    for (int c = 0; c < CELLS; c++) frame->mask[c] = masks[c] & ALL_DIGITS;
}

INLINE void digits_from_frame(uint8_t *digits, const Frame *solved) {
    UNROLLED for (int run = 0; run < RUNS; run++) {
        Vector masks;
        memcpy(&masks, solved->mask + run_start(run), sizeof masks);
        Bytes narrow = __builtin_convertvector(digit_count(masks - 1) + 1, Bytes);
        memcpy(digits + run_start(run), &narrow, sizeof narrow);
    }
}

/* A lane's masks are LANES apart. Volatile keeps the copies as plain loads and stores, which
 * are faster than the vector shuffles that compilers make of them. */
INLINE volatile Mask *lane_masks(Vector *cell, int lane) { return (Mask *)cell + lane; }

#if !defined(USE_AVX512)
INLINE LaneSet worth_loading(LaneSet lanes) { return lanes; }

static void load_lanes(Vector *cell, LaneSet lanes, Frame *const *frames) {
    for (; lanes; lanes = later_lanes(lanes)) {
        volatile Mask *masks = lane_masks(cell, first_lane(lanes));
        const Frame *frame = frames[first_lane(lanes)];
        UNROLLED for (int c = 0; c < CELLS; c++) masks[c * LANES] = frame->mask[c];
    }
}

static void save_lanes(Vector *cell, LaneSet lanes, Frame *const *frames) {
    for (; lanes; lanes = later_lanes(lanes)) {
        volatile Mask *masks = lane_masks(cell, first_lane(lanes));
        Frame *frame = frames[first_lane(lanes)];
        UNROLLED for (int c = 0; c < CELLS; c++) frame->mask[c] = masks[c * LANES];
    }
}

#else
/* AVX-512 can move any word of a vector to any other place, so it copies four lanes at once.
 * They travel in *parcels*: vectors whose four quarters are eight cells of the four frames. */
enum { GROUP = 4, QUARTER = 8 };

/* One or two lanes lose less by waiting for the next sweep than all would by loading them. */
INLINE LaneSet worth_loading(LaneSet lanes) {
    int count = (__builtin_popcount(lanes) + 1) / GROUP * GROUP;
    return _pdep_u32(_bzhi_u32(UINT32_MAX, count), lanes);
}

/* Take four lanes out of the set. If it runs short, the last is repeated. */
INLINE void take_group(LaneSet *lanes, int *group) {
    UNROLLED for (int k = 0; k < GROUP; k++) {
        group[k] = *lanes ? first_lane(*lanes) : group[0];
        *lanes = later_lanes(*lanes);
    }
}

/* Words are moved as pairs of bytes, which Intel's processors do faster. */
INLINE Vector word_at(int place) { return splat(0x0100 + 0x0202 * place); }

static void load_lanes(Vector *cell, LaneSet lanes, Frame *const *frames) {
    while (lanes) {
        int group[GROUP];
        LaneSet taken = lanes;
        take_group(&lanes, group);
        taken ^= lanes;
        const Frame *frame[GROUP];
        __m512i source = RAW(splat(0));
        UNROLLED for (int k = 0; k < GROUP; k++) {
            frame[k] = frames[group[k]];
            source = _mm512_mask_mov_epi16(source, only_lane(group[k]), RAW(word_at(QUARTER * k)));
        }
        UNROLLED for (int first = 0; first < CELLS; first += QUARTER) {
            __m512i parcel = _mm512_castsi128_si512(*(const __m128i *)(frame[0]->mask + first));
            parcel = _mm512_inserti32x4(parcel, *(const __m128i *)(frame[1]->mask + first), 1);
            parcel = _mm512_inserti32x4(parcel, *(const __m128i *)(frame[2]->mask + first), 2);
            parcel = _mm512_inserti32x4(parcel, *(const __m128i *)(frame[3]->mask + first), 3);
            UNROLLED for (int k = 0; k < QUARTER; k++) {
                if (first + k >= CELLS) break;
                __m512i masks = _mm512_permutexvar_epi8(RAW((Vector)source + (uint16_t)(0x0202 * k)), parcel);
                _mm512_mask_storeu_epi16(cell + first + k, taken, masks);
            }
        }
    }
}

static void save_lanes(Vector *cell, LaneSet lanes, Frame *const *frames) {
    while (lanes) {
        int group[GROUP];
        take_group(&lanes, group);
        Frame *frame[GROUP];
        __m512i source = RAW(splat(0));
        UNROLLED for (int k = 0; k < GROUP; k++) {
            frame[k] = frames[group[k]];
            source = _mm512_mask_mov_epi16(source, 0xFFu << QUARTER * k, RAW(word_at(group[k])));
        }
        ROLLED for (int first = 0; first < CELLS; first += QUARTER) {
            __m512i parcel = _mm512_permutexvar_epi8(source, RAW(cell[first]));
            if (first + 1 < CELLS)
            UNROLLED for (int k = 1; k < QUARTER; k++)
                parcel = _mm512_mask_permutexvar_epi8(parcel, 0x0003000300030003ull << 2 * k, source, RAW(cell[first + k]));
            *(__m128i *)(frame[0]->mask + first) = _mm512_castsi512_si128(parcel);
            *(__m128i *)(frame[1]->mask + first) = _mm512_extracti32x4_epi32(parcel, 1);
            *(__m128i *)(frame[2]->mask + first) = _mm512_extracti32x4_epi32(parcel, 2);
            *(__m128i *)(frame[3]->mask + first) = _mm512_extracti32x4_epi32(parcel, 3);
        }
    }
}
#endif
