/* Tests the classic kernel with no Python, so that it can run under an emulator.
 * Each path named on the command line must agree with plain backtracking on seeded puzzles. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { PUZZLES = 600, LIMIT = 20 };

static const char HARD[] =
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400";

static uint8_t givens[PUZZLES][CELLS], solutions[2][PUZZLES][CELLS];
static uint8_t verdicts[2][PUZZLES];
static int64_t expected[PUZZLES], counts[PUZZLES];

/* The digits that no other cell of this one's row, column or box holds, with bit d for digit d. */
static unsigned free_digits(const uint8_t *grid, int cell) {
    int row = cell / 9, column = cell % 9, corner = row / 3 * 27 + column / 3 * 3;
    unsigned used = 0;
    for (int k = 0; k < 9; k++) {
        int peers[3] = {9 * row + k, 9 * k + column, corner + k / 3 * 9 + k % 3};
        for (int p = 0; p < 3; p++)
            if (peers[p] != cell) used |= 1u << grid[peers[p]];
    }
    return ~used & 0x3FE;
}

/* Count solutions up to `limit`, at the blank with the fewest digits. Copy the last to `found`. */
static int backtrack(uint8_t *grid, int limit, uint8_t *found) {
    int best = -1, fewest = 10, count = 0;
    for (int cell = 0; cell < CELLS && fewest > 1; cell++) {
        int choices = grid[cell] ? 10 : __builtin_popcount(free_digits(grid, cell));
        if (choices < fewest) best = cell, fewest = choices;
    }
    if (best < 0) {
        memcpy(found, grid, CELLS);
        return 1;
    }
    for (unsigned left = free_digits(grid, best); left && count < limit; left &= left - 1) {
        grid[best] = (uint8_t)__builtin_ctz(left);
        count += backtrack(grid, limit - count, found);
    }
    grid[best] = 0;
    return count;
}

static int count_solutions(uint8_t *grid) {
    uint8_t found[CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        if (grid[cell] > 9) return 0;
        if (grid[cell] && !(free_digits(grid, cell) >> grid[cell] & 1)) return 0;
    }
    return backtrack(grid, LIMIT, found);
}

/* The hard puzzle, then parts of its solution, of which every third has one cell overwritten. */
static void make_puzzles(void) {
    uint8_t solved[CELLS];
    for (int cell = 0; cell < CELLS; cell++) givens[0][cell] = (uint8_t)(HARD[cell] - '0');
    backtrack(givens[0], 1, solved);
    srand(1);
    for (int k = 1; k < PUZZLES; k++) {
        int share = 30 + k % 30;
        for (int cell = 0; cell < CELLS; cell++)
            givens[k][cell] = rand() % 100 < share ? solved[cell] : 0;
        if (k % 3 == 0) givens[k][rand() % CELLS] = (uint8_t)(1 + rand() % 10);
    }
    for (int k = 0; k < PUZZLES; k++) expected[k] = count_solutions(givens[k]);
}

/* Whether the check refuses a solution with any two of its different digits swapped. */
static bool refuses_swaps(const Path *path) {
    uint8_t blank[CELLS] = {0}, grid[CELLS], verdict;
    for (int a = 0; a < CELLS; a++) {
        for (int b = 0; b < a; b++) {
            memcpy(grid, solutions[0][0], CELLS);
            grid[a] = solutions[0][0][b];
            grid[b] = solutions[0][0][a];
            path->check(1, blank, grid, &verdict);
            if (verdict != (grid[a] == grid[b])) return false;
        }
    }
    return true;
}

/* Whether the solutions are those of every run before. */
static bool is_as_before(void) {
    static uint8_t before[sizeof solutions];
    static bool has_run;
    if (!has_run) memcpy(before, solutions, sizeof solutions);
    has_run = true;
    return !memcmp(before, solutions, sizeof solutions);
}

static bool never(void *caller) {
    (void)caller;
    return false;
}

static bool is_right(int k) {
    const uint8_t *first = solutions[0][k], *second = solutions[1][k];
    if (counts[k] != expected[k]) return false;
    if (verdicts[0][k] != (counts[k] > 0)) return false;
    if (verdicts[1][k] != (counts[k] > 1)) return false;
    return counts[k] < 2 || memcmp(first, second, CELLS);
}

/* The count of a puzzle whose givens are stated as pencilmarks, on a blank grid. */
static int64_t count_from_marks(const Path *path, const uint8_t *grid) {
    uint8_t blank[CELLS] = {0};
    uint16_t marks[CELLS];
    int64_t count;
    for (int cell = 0; cell < CELLS; cell++)
        marks[cell] = grid[cell] ? 1 << (grid[cell] - 1) : ALL_DIGITS;
    Batch batch = {
        .puzzles = 1,
        .givens = blank,
        .marks = marks,
        .limit = LIMIT,
        .budget = UINT64_MAX,
        .kept = 1,
        .solutions = (uint8_t[CELLS]){0},
        .counts = &count,
        .stopped = never,
    };
    return path->solve(&batch) == FINISHED ? count : -1;
}

static bool passes(const Path *path) {
    Batch batch = {
        .puzzles = PUZZLES,
        .givens = (uint8_t *)givens,
        .limit = LIMIT,
        .budget = UINT64_MAX,
        .kept = 2,
        .solutions = (uint8_t *)solutions,
        .counts = counts,
        .stopped = never,
    };
    if (path->solve(&batch) != FINISHED) return false;
    for (int n = 0; n < 2; n++)
        path->check(PUZZLES, (uint8_t *)givens, (uint8_t *)solutions[n], verdicts[n]);
    int tally[3] = {0};
    for (int k = 0; k < PUZZLES; k++) {
        if (!is_right(k) || count_from_marks(path, givens[k]) != expected[k]) {
            printf("%s: wrong on puzzle %d\n", path->name, k);
            return false;
        }
        tally[counts[k] < 2 ? counts[k] : 2]++;
    }
    if (!refuses_swaps(path) || !is_as_before()) {
        printf("%s: a wrong check, or other solutions than before\n", path->name);
        return false;
    }
    printf("%s: right on %d with no solution, %d with one and %d with more\n", path->name,
           tally[0], tally[1], tally[2]);
    return true;
}

int main(int count, char **names) {
    Path paths[MOST_PATHS];
    if (find_paths(paths) != count - 1) {
        puts("this processor has another number of paths");
        return EXIT_FAILURE;
    }
    make_puzzles();
    for (int k = 0; k < count - 1; k++) {
        if (strcmp(paths[k].name, names[k + 1])) {
            printf("expected %s, found %s\n", names[k + 1], paths[k].name);
            return EXIT_FAILURE;
        }
        if (!passes(&paths[k])) return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
