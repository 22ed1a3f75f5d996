/* The grade of a classic 9x9, in microseconds, for sifting new puzzles.
 *
 * `explain` always takes the easiest step, which is slow. But its techniques only ever strike
 * candidates, so where they come to rest does not depend on their order, and the grade is just
 * the first whose techniques leave no choice. All of the easy and medium techniques are here, so
 * those two grades are exact. So are most of the hard ones: a puzzle that they solve is hard, and
 * one that they do not is unsettled, though usually harder.
 *
 * A cell that is solved keeps its one candidate. A single is then a subset of one cell.
 */
#include "grade.h"

#include <stdbool.h>
#include <string.h>

enum { SIZE = 9, HOUSES = 27, FIRST_BOX = 18, EVERY = (1 << SIZE) - 1 };

typedef unsigned Mask; /* a set of digits, or of places in a house: bits 0 to 8 */

#define EACH(at, mask) \
    for (Mask rest_##at = (mask), at; rest_##at && (at = lowest(rest_##at), true); \
         rest_##at &= rest_##at - 1)

static uint8_t houses[HOUSES][SIZE]; /* the rows, the columns, then the boxes */
static uint8_t counts[EVERY + 1];    /* how many members each mask has */
static bool sees[CELLS][CELLS];      /* whether two different cells share a house */

static Mask lowest(Mask mask) { return (Mask)__builtin_ctz(mask); }

void lay_out_grid(void) {
    for (int k = 0; k < SIZE; k++)
        for (int at = 0; at < SIZE; at++) {
            houses[k][at] = (uint8_t)(SIZE * k + at);
            houses[SIZE + k][at] = (uint8_t)(SIZE * at + k);
            houses[FIRST_BOX + k][at] = (uint8_t)(SIZE * (k / 3 * 3 + at / 3) + k % 3 * 3 + at % 3);
        }
    for (int house = 0; house < HOUSES; house++)
        for (int one = 0; one < SIZE; one++)
            for (int other = 0; other < SIZE; other++)
                sees[houses[house][one]][houses[house][other]] = one != other;
    for (Mask mask = 1; mask <= EVERY; mask++)
        counts[mask] = (uint8_t)(counts[mask >> 1] + mask % 2);
}

static Mask places_of(const Mask *cells, int house, Mask digit) {
    Mask places = 0;
    for (int at = 0; at < SIZE; at++) places |= (cells[houses[house][at]] >> digit & 1) << at;
    return places;
}

static bool sees_all(int cell, int house, Mask places) {
    EACH(at, places) if (!sees[cell][houses[house][at]]) return false;
    return true;
}

/* ---- Singles, subsets and fish: n sets that have just n members between them ---- */

/* Try each way to add sets from `rest` to those `chosen`, whose members are `joined`. */
static void lock_sets(Mask sets[SIZE], int most, Mask chosen, Mask joined, Mask rest) {
    if (chosen && counts[chosen] >= counts[joined]) {
        EACH(other, EVERY & ~chosen) sets[other] &= ~joined;
        return;
    }
    EACH(at, rest) {
        rest &= ~(1u << at);
        if (counts[joined | sets[at]] <= most && (!chosen || counts[sets[at]] > 1))
            lock_sets(sets, most, chosen | 1u << at, joined | sets[at], rest);
    }
}

static void transpose(Mask sets[SIZE]) {
    Mask holders[SIZE] = {0};
    for (int at = 0; at < SIZE; at++) EACH(member, sets[at]) holders[member] |= 1u << at;
    memcpy(sets, holders, sizeof holders);
}

/* Naked subsets, then hidden ones; or fish on rows, then on columns. */
static void lock_both_ways(Mask sets[SIZE], int most) {
    for (int way = 0; way < 2; way++) {
        lock_sets(sets, most, 0, 0, EVERY);
        transpose(sets);
    }
}

static void subsets(Mask *cells, int most) {
    for (int house = 0; house < HOUSES; house++) {
        Mask sets[SIZE];
        for (int at = 0; at < SIZE; at++) sets[at] = cells[houses[house][at]];
        lock_both_ways(sets, most);
        for (int at = 0; at < SIZE; at++) cells[houses[house][at]] = sets[at];
    }
}

static void fish(Mask *cells, int most) {
    for (Mask digit = 0; digit < SIZE; digit++) {
        Mask sets[SIZE];
        for (int row = 0; row < SIZE; row++) sets[row] = places_of(cells, row, digit);
        lock_both_ways(sets, most);
        for (int row = 0; row < SIZE; row++)
            EACH(at, EVERY & ~sets[row]) cells[houses[row][at]] &= ~(1u << digit);
    }
}

/* ---- The other techniques ---- */

static void locked_candidates(Mask *cells) {
    for (int house = 0; house < HOUSES; house++)
        for (Mask digit = 0; digit < SIZE; digit++) {
            Mask places = places_of(cells, house, digit);
            if (counts[places] != 2 && counts[places] != 3) continue;
            for (int cell = 0; cell < CELLS; cell++)
                if (sees_all(cell, house, places)) cells[cell] &= ~(1u << digit);
        }
}

/* A link joins a digit's only two places in a house. If the near ends of two links see each
 * other, one of the far ends holds the digit. */
static void turbot_fish(Mask *cells, Mask digit) {
    uint8_t near_end[2 * HOUSES], far_end[2 * HOUSES];
    int links = 0;
    for (int house = 0; house < HOUSES; house++) {
        Mask places = places_of(cells, house, digit);
        EACH(at, counts[places] == 2 ? places : 0) {
            near_end[links] = houses[house][at];
            far_end[links++] = houses[house][lowest(places ^ 1u << at)];
        }
    }
    for (int one = 0; one < links; one++)
        for (int other = 0; other < one; other++) {
            if (!sees[near_end[one]][near_end[other]]) continue;
            for (int cell = 0; cell < CELLS; cell++)
                if (sees[cell][far_end[one]] && sees[cell][far_end[other]])
                    cells[cell] &= ~(1u << digit);
        }
}

/* Some places of a house hold one digit more than they need. If a lone cell is x or z, and sees
 * all their x, then z is in the lone cell or in those places. */
static void wings_on(Mask *cells, int house, Mask places, Mask digits) {
    for (int lone = 0; lone < CELLS; lone++) {
        Mask pair = cells[lone];
        if (counts[pair] != 2 || pair & ~digits) continue;
        EACH(x, pair) {
            Mask z = lowest(pair ^ 1u << x);
            Mask with_x = places & places_of(cells, house, x);
            Mask with_z = places & places_of(cells, house, z);
            if (!sees_all(lone, house, with_x)) continue;
            for (int cell = 0; cell < CELLS; cell++)
                if (sees[cell][lone] && sees_all(cell, house, with_z)) cells[cell] &= ~(1u << z);
        }
    }
}

/* XY-, XYZ- and WXYZ-wings. */
static void wings(Mask *cells) {
    for (int house = 0; house < HOUSES; house++) {
        Mask open = 0;
        for (int at = 0; at < SIZE; at++)
            if (counts[cells[houses[house][at]]] > 1) open |= 1u << at;
        for (Mask places = open; places; places = (places - 1) & open) {
            if (counts[places] != 2 && counts[places] != 3) continue;
            Mask digits = 0;
            EACH(at, places) digits |= cells[houses[house][at]];
            if (counts[digits] == counts[places] + 1) wings_on(cells, house, places, digits);
        }
    }
}

/* ---- Grading ---- */

static void apply(Mask *cells, Grade grade) {
    if (grade == EASY) {
        subsets(cells, 1);
    } else if (grade == MEDIUM) {
        locked_candidates(cells);
        subsets(cells, 3);
        fish(cells, 3);
    } else {
        for (Mask digit = 0; digit < SIZE; digit++) turbot_fish(cells, digit);
        wings(cells);
        subsets(cells, 4);
        fish(cells, 4);
    }
}

static int candidates_in(const Mask *cells) {
    int total = 0;
    for (int cell = 0; cell < CELLS; cell++) total += counts[cells[cell]];
    return total;
}

Grade grade_of(const uint8_t givens[CELLS]) {
    Mask cells[CELLS];
    for (int cell = 0; cell < CELLS; cell++)
        cells[cell] = givens[cell] ? 1u << (givens[cell] - 1) : EVERY;
    Grade hardest = EASY, next = EASY;
    for (int left = candidates_in(cells); left > CELLS && next < UNSETTLED;) {
        apply(cells, next);
        int before = left;
        left = candidates_in(cells);
        next = left < before ? EASY : next + 1;
        if (next > hardest) hardest = next;
    }
    return hardest;
}
