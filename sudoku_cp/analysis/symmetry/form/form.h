/* The canonical form of a 9x9 grid: of all its arrangements, those whose pattern of givens is
 * least, and of those the one whose digits, numbered as they first appear, are least.
 *
 * There are 3,359,232 arrangements, and the two steps try few of them.
 *
 *   pattern.c  builds the least pattern a row at a time, and keeps each layout that ties. It
 *              never tries orders of columns: given the rows, the best order is a sort.
 *   digits.c   reads the digits of each layout that is left, and keeps the least reading.
 *
 * Two lines of one band or stack that have the same pattern are *twins*, and so are two such
 * bands or stacks. The pattern cannot tell them apart, so the first step takes twins in one order
 * only, and the second searches their orders. Most puzzles have one layout and no twins. A full
 * grid has nothing but twins.
 *
 * Nothing here assumes that the givens obey the rules. */
#ifndef FORM_H
#define FORM_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SIDE = 9,
    CELLS = 81,
    ALL_LINES = 0777,
    MOST_LAYOUTS = 2 * 1296, /* transposed or not, with every order of the rows */
};

/* Which cells of a line hold givens, or a set of lines. */
typedef uint16_t Bits;

/* The rows that are chosen so far, and the order of columns that they force. The source's rows
 * are lines 0 to 8, and its columns, which are the rows of its transpose, are lines 9 to 17. */
typedef struct {
    uint64_t chosen;   /* a field for each line, the latest lowest */
    uint32_t unused;   /* the lines that may yet be chosen */
    uint32_t rankings; /* orders that may have ties: of each stack's columns, and of the stacks */
} Draft;

typedef struct {
    Bits lines[2 * SIDE]; /* of the source; a line's first cell is its lowest bit */
    Bits least[SIDE];     /* the rows of the least pattern; a row's first cell is its highest bit */
    int layouts;          /* how many drafts reach it */
    const Draft *finished;
    Draft drafts[2][MOST_LAYOUTS + 1]; /* of this row and the next, with room for one on trial */
} Pattern;

/* A finished draft: cell (r, c) of the form comes from the source's cell rows[r] + columns[c]. */
typedef struct {
    uint8_t rows[SIDE], columns[SIDE];
    Bits row_givens[SIDE], column_givens[SIDE]; /* only for telling which lines are twins */
} Layout;

/* Fill the constant tables, once. */
void prepare_patterns(void);
void prepare_digits(void);

/* Every cell of `grid` is 0 to 9. */
void find_pattern(Pattern *pattern, const uint8_t *grid, bool may_transpose);
void get_layout(const Pattern *pattern, int index, Layout *layout);
void find_digits(const Pattern *pattern, const uint8_t *grid, uint8_t *form);

static inline int lowest(uint64_t bits) { return __builtin_ctzll(bits); }

/* The three lines of the band or stack that has this one. */
static inline uint32_t group_of(int line) { return 7u << line / 3 * 3; }

static inline bool are_twin_groups(const Bits *one, const Bits *other) {
    return one[0] == other[0] && one[1] == other[1] && one[2] == other[2];
}

#endif
