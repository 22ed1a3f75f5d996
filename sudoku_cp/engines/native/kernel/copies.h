/* Copies between lanes and frames. `frames` has a frame for each lane of the set. */
#include "frames.h"

/* A lane's masks are LANES apart. Volatile keeps the copies as plain loads and stores, which
 * are faster than the vector shuffles that compilers make of them. */
INLINE volatile Mask *lane_masks(Vector *cell, int lane) { return (Mask *)cell + lane; }

#if !defined(USE_AVX512)

/* Of the lanes that wait for a frame, those to load now. */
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

/* AVX-512 can move any mask of a vector to any other place, so it copies a group of four lanes at
 * once. They travel in *parcels*: vectors whose four quarters are eight cells of the four frames.
 * Masks are moved as pairs of bytes, which Intel's processors do faster. */
enum { GROUP = 4, QUARTER = 8 };

/* The two bytes of the mask at this place in a vector. */
INLINE Vector bytes_at(int place) { return splat(0x0100 + 0x0202 * place); }

/* One or two lanes lose less by waiting for the next sweep than all would by loading them. */
INLINE LaneSet worth_loading(LaneSet lanes) {
    int count = (__builtin_popcount(lanes) + 1) / GROUP * GROUP;
    return _pdep_u32(_bzhi_u32(UINT32_MAX, count), lanes); /* the first `count` of them */
}

typedef struct {
    int lane[GROUP];
    Mask *frame[GROUP];
} Group;

/* Take four lanes out of the set. If it runs short, the first is repeated. */
INLINE Group take_group(LaneSet *lanes, Frame *const *frames) {
    Group group;
    int first = first_lane(*lanes);
    UNROLLED for (int k = 0; k < GROUP; k++) {
        group.lane[k] = *lanes ? first_lane(*lanes) : first;
        group.frame[k] = frames[group.lane[k]]->mask;
        *lanes = later_lanes(*lanes);
    }
    return group;
}

INLINE __m128i *quarter(const Group *group, int k, int cell) {
    return (__m128i *)(group->frame[k] + cell);
}

INLINE __m512i read_parcel(const Group *group, int cell) {
    __m512i parcel = _mm512_castsi128_si512(*quarter(group, 0, cell));
    parcel = _mm512_inserti32x4(parcel, *quarter(group, 1, cell), 1);
    parcel = _mm512_inserti32x4(parcel, *quarter(group, 2, cell), 2);
    return _mm512_inserti32x4(parcel, *quarter(group, 3, cell), 3);
}

INLINE void write_parcel(const Group *group, int cell, __m512i parcel) {
    *quarter(group, 0, cell) = _mm512_castsi512_si128(parcel);
    *quarter(group, 1, cell) = _mm512_extracti32x4_epi32(parcel, 1);
    *quarter(group, 2, cell) = _mm512_extracti32x4_epi32(parcel, 2);
    *quarter(group, 3, cell) = _mm512_extracti32x4_epi32(parcel, 3);
}

static void load_lanes(Vector *cell, LaneSet lanes, Frame *const *frames) {
    while (lanes) {
        Group group = take_group(&lanes, frames);
        LaneSet members = 0;
        __m512i starts = RAW(splat(0)); /* for each lane, where its quarter starts */
        UNROLLED for (int k = 0; k < GROUP; k++) {
            LaneSet lane = only_lane(group.lane[k]);
            starts = _mm512_mask_mov_epi16(starts, lane, RAW(bytes_at(QUARTER * k)));
            members |= lane;
        }
        UNROLLED for (int c = 0; c < CELLS; c += QUARTER) {
            __m512i parcel = read_parcel(&group, c);
            UNROLLED for (int k = 0; k < QUARTER; k++) {
                if (c + k >= CELLS) break;
                Vector sources = (Vector)starts + (bytes_at(k) - bytes_at(0));
                __m512i masks = _mm512_permutexvar_epi8(RAW(sources), parcel);
                _mm512_mask_storeu_epi16(cell + c + k, members, masks);
            }
        }
    }
}

static void save_lanes(Vector *cell, LaneSet lanes, Frame *const *frames) {
    const uint64_t starts = 0x0003000300030003; /* the first two bytes of each quarter */
    while (lanes) {
        Group group = take_group(&lanes, frames);
        __m512i sources = RAW(splat(0)); /* throughout each quarter, its lane */
        UNROLLED for (int k = 0; k < GROUP; k++) {
            uint32_t places = 0xFFu << QUARTER * k;
            sources = _mm512_mask_mov_epi16(sources, places, RAW(bytes_at(group.lane[k])));
        }
        ROLLED for (int c = 0; c < CELLS - 1; c += QUARTER) {
            __m512i parcel = _mm512_permutexvar_epi8(sources, RAW(cell[c]));
            UNROLLED for (int k = 1; k < QUARTER; k++) {
                uint64_t places = starts << 2 * k;
                parcel = _mm512_mask_permutexvar_epi8(parcel, places, sources, RAW(cell[c + k]));
            }
            write_parcel(&group, c, parcel);
        }
        write_parcel(&group, CELLS - 1, _mm512_permutexvar_epi8(sources, RAW(cell[CELLS - 1])));
    }
}

#endif
