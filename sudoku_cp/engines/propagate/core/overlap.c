/* Two houses that share some cells hold the same digits outside those: locked candidates. */
#include "solver.h"

/* The scope is the cells that only the first house has, then as many that only the second has. */

static bool filter(Solver *s, Propagator *p) {
    int half = p->size / 2;
    Mask digits[2] = {0, 0};
    for (int at = 0; at < half; at++) {
        digits[0] |= s->domains[p->scope[at]];
        digits[1] |= s->domains[p->scope[half + at]];
    }
    for (int side = 0; side < 2 && digits[0] != digits[1]; side++)
        for (int at = side * half; at < (side + 1) * half; at++)
            if (!strike(s, p->scope[at], ~digits[!side], by(p, side))) return false;
    return true;
}

static int premises(const Solver *s, const Propagator *p, int side, int variable, Mask values,
                    Literal *literals) {
    (void)s, (void)variable;
    int half = p->size / 2;
    for (int at = 0; at < half; at++) literals[at] = (Literal){values, p->scope[!side * half + at]};
    return half;
}

static void explain(Solver *s, Propagator *p, int side, int variable, Mask values) {
    Literal literals[MOST_PREMISES];
    for (int at = premises(s, p, side, variable, values, literals); at--;)
        blame(s, literals[at].variable, literals[at].mask);
}

static const Kind KIND = {filter, explain, premises};

/* The cells of a house that are not among those of another, all of which are peers. */
static int gather_missing(const Solver *s, const Total *house, const Total *other, int *cells) {
    int count = 0;
    for (int at = 0; at < house->size; at++) {
        int cell = house->cells[at];
        int k = cell == other->cells[0] || are_peers(s, cell, other->cells[0]) ? 0 : other->size;
        while (k < other->size && other->cells[k] != cell) k++;
        if (k == other->size) cells[count++] = cell;
    }
    return count;
}

/* NULL unless the houses have the same values, and share two cells or more, but not all. */
Propagator *new_overlap(Solver *s, const Total *one, const Total *other) {
    int cells[2 * 64], half = gather_missing(s, one, other, cells);
    if (half == 0 || half > one->size - 2) return NULL;
    if (values_of(s, one->size, one->cells) != values_of(s, other->size, other->cells)) return NULL;
    gather_missing(s, other, one, cells + half);
    Propagator *overlap = new_propagator(s, sizeof *overlap, &KIND, 2 * half, cells);
    overlap->cost = COSTLY;
    overlap->is_thorough = true;
    return overlap;
}
