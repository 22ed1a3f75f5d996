/* A frame is one lane's masks, side by side. A search enters, waits and leaves as a frame.
 *
 * `load_lanes` and `save_lanes` copy between a set of lanes and `frames`, which has one for each.
 */
#ifndef SUDOKU_FRAMES_H
#define SUDOKU_FRAMES_H

#include "pieces.h"
#include "ways.h"

typedef uint16_t __attribute__((may_alias)) Mask;

/* Rounded up to whole pieces. */
typedef struct {
    _Alignas(16) Mask mask[(MASKS + PIECE - 1) / PIECE * PIECE];
} Frame;

/* A lane's masks are LANES apart. */
INLINE Mask *lane_masks(Board *board, int lane) { return (Mask *)board + lane; }

#if !defined(USE_AVX512)

/* Keeps a copy as a plain load and store. Compilers would make slower shuffles of them. */
INLINE unsigned by_itself(unsigned mask) {
    __asm__("" : "+r"(mask));
    return mask;
}

INLINE void load_lanes(Board *board, LaneSet lanes, Frame *const *frames) {
    for (; lanes; lanes = later_lanes(lanes)) {
        Mask *masks = lane_masks(board, first_lane(lanes));
        const Frame *frame = frames[first_lane(lanes)];
        UNROLLED for (int m = 0; m < MASKS; m++) masks[m * LANES] = by_itself(frame->mask[m]);
    }
}

INLINE void save_lanes(Board *board, LaneSet lanes, Frame *const *frames) {
    for (; lanes; lanes = later_lanes(lanes)) {
        Mask *masks = lane_masks(board, first_lane(lanes));
        Frame *frame = frames[first_lane(lanes)];
        UNROLLED for (int m = 0; m < MASKS; m++) frame->mask[m] = by_itself(masks[m * LANES]);
    }
}

#else

/* AVX-512 can move any mask of a vector to any other place, so it copies a group of four lanes at
 * once. They travel in *parcels*: vectors that have one piece of each of the four frames.
 * Masks are moved as pairs of bytes, which Intel's processors do faster. */
enum { GROUP = PIECES };

/* The two bytes of the mask at this place in a vector. */
INLINE Vector bytes_at(int place) { return splat(0x0100 + 0x0202 * place); }

typedef struct {
    int lane[GROUP];
    void *frame[GROUP];
} Group;

/* Take four lanes out of the set. If it runs short, the first is repeated. */
INLINE Group take_group(LaneSet *lanes, Frame *const *frames) {
    Group group;
    int first = first_lane(*lanes);
    UNROLLED for (int k = 0; k < GROUP; k++) {
        group.lane[k] = *lanes ? first_lane(*lanes) : first;
        group.frame[k] = frames[group.lane[k]];
        *lanes = later_lanes(*lanes);
    }
    return group;
}

INLINE void load_lanes(Board *board, LaneSet lanes, Frame *const *frames) {
    while (lanes) {
        Group group = take_group(&lanes, frames);
        LaneSet members = 0;
        __m512i starts = RAW(splat(0)); /* for each lane, where its piece starts */
        UNROLLED for (int k = 0; k < GROUP; k++) {
            LaneSet lane = only_lane(group.lane[k]);
            starts = _mm512_mask_mov_epi16(starts, lane, RAW(bytes_at(PIECE * k)));
            members |= lane;
        }
        UNROLLED for (int m = 0; m < MASKS; m += PIECE) {
            __m512i parcel = RAW(read_pieces(group.frame, m * sizeof(Mask)));
            UNROLLED for (int k = 0; k < PIECE; k++) {
                if (m + k >= MASKS) break;
                Vector sources = (Vector)starts + (bytes_at(k) - bytes_at(0));
                __m512i masks = _mm512_permutexvar_epi8(RAW(sources), parcel);
                _mm512_mask_storeu_epi16(board->all + m + k, members, masks);
            }
        }
    }
}

INLINE void save_lanes(Board *board, LaneSet lanes, Frame *const *frames) {
    const uint64_t starts = 0x0003000300030003; /* the first two bytes of each piece */
    while (lanes) {
        Group group = take_group(&lanes, frames);
        __m512i sources = RAW(splat(0)); /* throughout each piece, its lane */
        UNROLLED for (int k = 0; k < GROUP; k++) {
            uint32_t places = 0xFFu << PIECE * k;
            sources = _mm512_mask_mov_epi16(sources, places, RAW(bytes_at(group.lane[k])));
        }
        UNROLLED for (int m = 0; m < MASKS; m += PIECE) {
            __m512i parcel = _mm512_permutexvar_epi8(sources, RAW(board->all[m]));
            UNROLLED for (int k = 1; k < PIECE; k++) {
                if (m + k >= MASKS) break;
                __m512i masks = RAW(board->all[m + k]);
                parcel = _mm512_mask_permutexvar_epi8(parcel, starts << 2 * k, sources, masks);
            }
            write_pieces(group.frame, m * sizeof(Mask), (Vector)parcel);
        }
    }
}

#endif
#endif
