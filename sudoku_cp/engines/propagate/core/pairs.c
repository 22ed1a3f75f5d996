/* Pairs of variables, no two of which have the same pair of values: a cell's region and its digit,
 * say. If there are just as many pairs of values, each of them must have a place. */
#include "solver.h"

typedef struct {
    Propagator head; /* the scope is each pair's first variable, then its second */
    Mask seconds;    /* the values of the second variables, if every pair of values is needed */
    Mask firsts;
} Pairs;

/* A note is a pair of values; and, plus one, the pair of variables that holds them, if one does. */
static int note_of(Mask first, Mask second, int holder) {
    return (holder + 1) << 12 | lowest(first) << 6 | lowest(second);
}

static bool strike_repeats(Solver *s, Propagator *p) {
    Mask taken[2][64] = {{0}}; /* by a value of one side, the other side's values that go with it */
    for (int at = 0; at < p->size; at += 2) {
        Mask first = s->domains[p->scope[at]], second = s->domains[p->scope[at + 1]];
        if (!is_single(first) || !is_single(second)) continue;
        if (taken[0][lowest(first)] & second) return strike(s, p->scope[at], first, by(p, -1 - at));
        taken[0][lowest(first)] |= second;
        taken[1][lowest(second)] |= first;
    }
    for (int at = 0; at < p->size; at++) {
        Mask own = s->domains[p->scope[at]], mate = s->domains[p->scope[at ^ 1]];
        if (!is_single(mate) || is_single(own)) continue;
        if (!strike(s, p->scope[at], taken[!(at & 1)][lowest(mate)], by(p, -1 - at))) return false;
    }
    return true;
}

static bool filter(Solver *s, Propagator *p) {
    const Pairs *pairs = (Pairs *)p;
    int length = s->length;
    if (!strike_repeats(s, p)) return false;
    if (!pairs->seconds || s->length > length) return true;
    Mask once[64], twice[64];
    EACH_VALUE(value, pairs->firsts) once[value] = twice[value] = 0;
    for (int at = 0; at < p->size; at += 2) {
        Mask second = s->domains[p->scope[at + 1]];
        EACH_VALUE(value, s->domains[p->scope[at]]) {
            twice[value] |= once[value] & second;
            once[value] |= second;
        }
    }
    EACH_VALUE(value, pairs->firsts)
        if (once[value] != pairs->seconds)
            return fail(s, by(p, note_of(BIT(value), pairs->seconds & ~once[value], -1)));
    for (int at = 0; at < p->size; at += 2) {
        EACH_VALUE(value, s->domains[p->scope[at]]) {
            Mask lone = s->domains[p->scope[at + 1]] & ~twice[value];
            if (!lone) continue;
            Cause cause = by(p, note_of(BIT(value), lone, at / 2));
            if (!narrow(s, p->scope[at], BIT(value), cause)) return false;
            if (!narrow(s, p->scope[at + 1], BIT(lowest(lone)), cause)) return false;
        }
    }
    return true;
}

/* The values were struck where the mate is fixed, as other pairs have them with its value. */
static void explain_repeats(Solver *s, const Propagator *p, int place, Mask values) {
    Mask mate = s->domains[p->scope[place ^ 1]];
    blame(s, p->scope[place ^ 1], ALL);
    for (int at = place & 1; at < p->size; at += 2) {
        Mask held = s->domains[p->scope[at]];
        if (at == place || s->domains[p->scope[at ^ 1]] != mate || !is_single(held)) continue;
        if (!(held & values)) continue;
        blame(s, p->scope[at], ALL);
        blame(s, p->scope[at ^ 1], ALL);
        values &= ~held;
    }
}

static void explain(Solver *s, Propagator *p, int note, int variable, Mask values) {
    (void)variable;
    if (note < 0) {
        explain_repeats(s, p, -1 - note, values);
        return;
    }
    Mask wanted[2] = {BIT(note >> 6 & 63), BIT(note & 63)};
    for (int at = 0; at < p->size; at += 2) {
        if (at / 2 == (note >> 12) - 1) continue;
        int first = p->scope[at], second = p->scope[at + 1];
        bool is_second_free = (~s->roots[second] | s->blamed[second]) & wanted[1];
        int side = is_second_free || s->domains[first] & wanted[0];
        blame(s, p->scope[at + side], wanted[side]);
    }
}

static const Kind KIND = {filter, explain, NULL};

Propagator *new_pairs(Solver *s, int size, const int *scope) {
    Pairs *pairs = new_propagator(s, sizeof *pairs, &KIND, size, scope);
    for (int at = 0; at < size; at += 2) {
        pairs->firsts |= s->variables[scope[at]].full;
        pairs->seconds |= s->variables[scope[at + 1]].full;
    }
    if (size_of(pairs->firsts) * size_of(pairs->seconds) != size / 2) pairs->seconds = 0;
    pairs->head.cost = MODERATE;
    return &pairs->head;
}
