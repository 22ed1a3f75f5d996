/* Variables that all differ, and have no more values between them than they need: each value must
 * then have a place. Repeats are struck as peers, unless the group stands inside an any-of. */
#include "solver.h"

typedef struct {
    Propagator head;
    bool strikes_repeats;
} House;

enum { CROWDED = -1, LONE = -2 }; /* any other note is the fixed variable that struck a repeat */

static bool strike_repeats(Solver *s, Propagator *p) {
    for (int at = 0; at < p->size; at++) {
        Mask value = s->domains[p->scope[at]];
        for (int other = 0; other < p->size && is_single(value); other++)
            if (other != at && !strike(s, p->scope[other], value, by(p, p->scope[at])))
                return false;
    }
    return true;
}

static bool filter(Solver *s, Propagator *p) {
    if (((House *)p)->strikes_repeats && !strike_repeats(s, p)) return false;
    Mask once = 0, twice = 0, fixed = 0;
    for (int at = 0; at < p->size; at++) {
        Mask domain = s->domains[p->scope[at]];
        twice |= once & domain;
        once |= domain;
        fixed |= is_single(domain) ? domain : 0;
    }
    int spare = size_of(once) - p->size;
    if (spare < 0) return fail(s, by(p, CROWDED));
    Mask lone = spare ? 0 : once & ~twice & ~fixed;
    for (int at = 0; lone; at++) {
        Mask own = s->domains[p->scope[at]] & lone;
        if (!own) continue;
        narrow(s, p->scope[at], BIT(lowest(own)), by(p, LONE - lowest(own)));
        lone ^= own;
        if (!is_single(own)) break; /* a value has lost its place, as the next run will find */
    }
    return true;
}

static void explain(Solver *s, Propagator *p, int note, int variable, Mask values) {
    (void)values;
    if (note >= 0) {
        blame(s, note, ALL);
        return;
    }
    Mask present = 0, possible = 0;
    for (int at = 0; at < p->size; at++) {
        present |= s->domains[p->scope[at]];
        possible |= s->roots[p->scope[at]];
    }
    Mask absent = possible & ~present;
    while (note == CROWDED && size_of(possible & ~absent) < p->size - 1 && absent)
        absent &= absent - 1; /* one value too few is enough */
    for (int at = 0; at < p->size; at++) {
        bool is_rival = note != CROWDED && p->scope[at] != variable;
        blame(s, p->scope[at], absent | (is_rival ? BIT(LONE - note) : 0));
    }
}

static int premises(const Solver *s, const Propagator *p, int note, int variable, Mask values,
                    Literal *literals) {
    (void)variable, (void)values;
    Mask possible = 0;
    for (int at = 0; at < p->size; at++) possible |= s->roots[p->scope[at]];
    if (note > LONE || size_of(possible) != p->size) return -1;
    for (int at = 0; at < p->size; at++) literals[at] = (Literal){BIT(LONE - note), p->scope[at]};
    return p->size;
}

static const Kind KIND = {filter, explain, premises};

Propagator *new_house(Solver *s, int size, const int *scope, bool strikes_repeats) {
    House *house = new_propagator(s, sizeof *house, &KIND, size, scope);
    house->strikes_repeats = strikes_repeats;
    return &house->head;
}
