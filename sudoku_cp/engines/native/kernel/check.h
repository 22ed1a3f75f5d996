/* The test of finished grids. It knows nothing of the search, not even its header.
 *
 * A grid is right if every house holds all of 1 to 8, and every row a 9. The rows then have just
 * nine 9s, and each column and box has one cell left for one. Eight digits are the bits of a byte,
 * so a *run* of cells is tested at once. The path_*.c that includes this sets RUN, their number.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* SPAN is a grid's cells as far as its last house's start, rounded up to whole runs. Grids are
 * taken FEW at a time, so that one loop's writes have landed by the time the next reads them. */
enum { GRID = 81, SPAN = RUN == 16 ? 80 : 96, FEW = 16 };

typedef uint8_t Run __attribute__((vector_size(RUN)));
typedef uint16_t Pairs __attribute__((vector_size(RUN)));
typedef uint64_t Words __attribute__((vector_size(RUN)));

/* All eight bits, at the first cell of each house. */
enum { X = 0xFF };
static const uint8_t STARTS_ROW[SPAN] = {
    [0] = X, [9] = X, [18] = X, [27] = X, [36] = X, [45] = X, [54] = X, [63] = X, [72] = X};
static const uint8_t STARTS_BOX[SPAN] = {
    [0] = X, [3] = X, [6] = X, [27] = X, [30] = X, [33] = X, [54] = X, [57] = X, [60] = X};
static const uint8_t STARTS_COLUMN[RUN] = {X, X, X, X, X, X, X, X, X};

/* A byte for each cell of a few grids. Runs reach past the end, where no house starts. */
typedef struct {
    _Alignas(RUN) uint8_t at[FEW * GRID + 3 * RUN];
} Sheet;

static inline Run run_at(const uint8_t *cells) {
    Run run;
    memcpy(&run, cells, RUN);
    return run;
}

static inline void put(uint8_t *cells, Run run) { memcpy(cells, &run, RUN); }

/* For each cell, the union of it and two more, `step` apart. */
static inline Run three_at(const uint8_t *cells, int step) {
    return run_at(cells) | run_at(cells + step) | run_at(cells + 2 * step);
}

static inline bool is_blank(Run run) {
    uint64_t bits = 0;
    for (int k = 0; k < RUN / 8; k++) bits |= ((Words)run)[k];
    return !bits;
}

/* Bit d - 1 for a digit d from 1 to 8, and 0 for anything else. */
static inline Run bits_of(Run digits) {
#if defined(USE_AVX512) || defined(USE_AVX2)
    __m128i bits = _mm_setr_epi8(0, 1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0);
    __m256i index = _mm256_min_epu8((__m256i)digits, _mm256_set1_epi8(9));
    return (Run)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bits), index);
#else
    /* Few processors can shift each byte by its own amount, so the bit moves by 1, 2 and 4. */
    Run place = digits - 1;
    Run bits = ((place & 1) + 1) & (Run)((place & 0xF8) == 0);
    bits += (Run)((Pairs)(bits & (Run)((place & 2) == 2)) * 3);
    bits += (Run)((Pairs)(bits & (Run)((place & 4) == 4)) * 15);
    return bits;
#endif
}

/* A cell that differs from its given counts as holding no digit, so its row will lack one. */
static inline void read_cells(const uint8_t *givens, const uint8_t *grids, int cells, Sheet *bits,
                              Sheet *nines) {
    for (int next = 0; next < cells; next += RUN) {
        int c = next < cells - RUN ? next : cells - RUN;
        Run given = run_at(givens + c), digits = run_at(grids + c);
        digits &= (Run)(given == 0) | (Run)(given == digits);
        put(bits->at + c, bits_of(digits));
        put(nines->at + c, (Run)(digits == 9));
    }
}

static inline void join_threes(const Sheet *single, int cells, Sheet *threes) {
    for (int c = 0; c < cells; c += RUN) put(threes->at + c, three_at(single->at + c, 1));
}

static inline bool has_full_houses(const uint8_t *bits, const uint8_t *three_bits,
                                   const uint8_t *three_nines) {
    Run columns = three_at(bits, 9) | three_at(bits + 27, 9) | three_at(bits + 54, 9);
    Run missing = run_at(STARTS_COLUMN) & ~columns;
    _Pragma("GCC unroll 5") for (int c = 0; c < SPAN; c += RUN) {
        Run rows = three_at(three_bits + c, 3) & three_at(three_nines + c, 3);
        Run boxes = three_at(three_bits + c, 9);
        missing |= run_at(STARTS_ROW + c) & ~rows;
        missing |= run_at(STARTS_BOX + c) & ~boxes;
    }
    return is_blank(missing);
}

static void check(size_t count, const uint8_t *givens, const uint8_t *grids, uint8_t *verdicts) {
    Sheet bits = {{0}}, nines = {{0}}, three_bits = {{0}}, three_nines = {{0}};
    for (size_t first = 0; first < count; first += FEW) {
        int few = count - first < FEW ? (int)(count - first) : FEW;
        read_cells(givens + first * GRID, grids + first * GRID, few * GRID, &bits, &nines);
        join_threes(&bits, few * GRID, &three_bits);
        join_threes(&nines, few * GRID, &three_nines);
        for (int k = 0; k < few; k++) {
            int c = k * GRID;
            verdicts[first + k] =
                has_full_houses(bits.at + c, three_bits.at + c, three_nines.at + c);
        }
    }
}
