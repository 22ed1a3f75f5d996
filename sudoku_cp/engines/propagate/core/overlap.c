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

static int gather_missing(const Propagator *house, const Propagator *other, int *cells) {
    int count = 0;
    for (int at = 0; at < house->size; at++) {
        int k = 0;
        while (k < other->size && other->scope[k] != house->scope[at]) k++;
        if (k == other->size) cells[count++] = house->scope[at];
    }
    return count;
}

/* NULL unless the houses share two cells or more, but not all. */
Propagator *new_overlap(Solver *s, const Propagator *one, const Propagator *other) {
    int cells[2 * 64], half = gather_missing(one, other, cells);
    if (half == 0 || half > one->size - 2) return NULL;
    gather_missing(other, one, cells + half);
    Propagator *overlap = new_propagator(s, sizeof *overlap, &KIND, 2 * half, cells);
    overlap->cost = COSTLY;
    overlap->is_thorough = true;
    return overlap;
}
