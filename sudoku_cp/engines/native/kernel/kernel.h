/* A batch solver for classic 9x9 Sudoku that runs one search in each SIMD lane.
 *
 * A search's state is 36 sets of digits, each a 16-bit mask: one for each *way* in which a digit
 * can cross a band of three rows or a stack of three columns. Lane k of every vector is search k:
 *
 *                 lane 0   lane 1   lane 2        lane 15
 *               +--------+--------+--------+     +--------+
 *     way   0   |  mask  |  mask  |  mask  | ... |  mask  |  <- one vector
 *     way   1   |  mask  |  mask  |  mask  | ... |  mask  |
 *       ...
 *     way  35   |  mask  |  mask  |  mask  | ... |  mask  |
 *               +--------+--------+--------+     +--------+
 *                   |        |        |              |
 *                 to try   to try   to try         to try    each lane's alternatives
 *
 * There are 32 lanes with AVX-512, 16 with AVX2, and 8 with NEON or anything else.
 *
 * One sweep draws inferences in all lanes at once, without a branch. Then each lane that is
 * dead, solved or stuck gets a little work of its own: it pops, reports or guesses. A lane that
 * has finished its puzzle loads the next, so that none waits for another to finish. When there is
 * no next, it helps a lane that has a hard one.
 *
 *     lanes.h   the vector type and its few operations
 *     pieces.h  moves between vectors and memory
 *     ways.h    the state
 *     sweep.h   inference
 *     guess.h   the choice of a guess
 *     frames.h  one lane's state, outside the lanes
 *     grids.h   from givens to frames, and from frames to solutions
 *     queues.h  where those wait to be converted together
 *     search.h  the loop, the alternatives and the hand-over of work between lanes
 *     check.h   the test of finished grids, which shares nothing with the search
 *     path_*.c  all of those, compiled once for each instruction set
 *     paths.c   the choice among them, by what the processor has
 *     module.c  the Python binding
 */
#ifndef SUDOKU_KERNEL_H
#define SUDOKU_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CELLS = 81, ALL_DIGITS = 0x1FF };

/* The count of a puzzle that ran past its budget of guesses; its solutions then mean nothing. As
 * lanes may share a hard puzzle, which ones do so depends on the path and the batch. */
enum { OVER_BUDGET = -1 };

typedef struct {
    /* The question. */
    size_t puzzles;
    const uint8_t *givens; /* 81 a puzzle: 0 for a blank; above 9, a cell with no candidate */
    const uint16_t *marks; /* NULL, or 81 sets of candidates for all: bit d - 1 for digit d */
    int64_t limit;         /* leave a puzzle at this many solutions */
    uint64_t budget;       /* give a puzzle up when one lane needs more guesses than this in it */

    /* The answer. Unless they are reported, the first two solutions of a puzzle that keeps within
     * its budget are the same on every path and in any batch. */
    int64_t kept;       /* how many solutions of each puzzle there is room for */
    uint8_t *solutions; /* every puzzle's first solution, then every second one, ...; or zeros */
    int64_t *counts;
    uint64_t guesses;

    /* Calls back. `stopped` is asked a few times a second. `report`, if set, is given each
     * solution until it returns false. */
    void *caller;
    bool (*stopped)(void *caller);
    bool (*report)(void *caller, const uint8_t *solution);
} Batch;

typedef enum { FINISHED, STOPPED, OUT_OF_MEMORY } Outcome;

/* The kernel, compiled for one instruction set. */
typedef struct {
    const char *name;
    Outcome (*solve)(Batch *batch);
    /* Set each verdict to whether that grid of 81 digits solves those 81 givens. */
    void (*check)(size_t count, const uint8_t *givens, const uint8_t *grids, uint8_t *verdicts);
} Path;

enum { MOST_PATHS = 3 };

/* List the paths that this processor can run, fastest first, and return their number. */
int find_paths(Path paths[MOST_PATHS]);

extern const Path PORTABLE_PATH;

/* On Windows, GCC does not align the stack for vectors of more than 128 bits. */
#if defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define HAVE_AVX_PATHS
extern const Path AVX2_PATH, AVX512_PATH;
#elif defined(__aarch64__) && defined(__ARM_NEON)
#define HAVE_NEON_PATH
extern const Path NEON_PATH;
#endif

#endif
