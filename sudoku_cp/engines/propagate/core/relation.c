/* A table of two variables: for each value of either, the mask of its partners in the other. */
#include "solver.h"

typedef struct {
    Propagator head;
    const Mask *partners; /* 64 for the first variable, then 64 for the second */
} Relation;

static Mask partners_of(const Propagator *p, int side, Mask values) {
    const Mask *partners = ((const Relation *)p)->partners + 64 * side;
    Mask found = 0;
    EACH_VALUE(value, values) found |= partners[value];
    return found;
}

static bool filter(Solver *s, Propagator *p) {
    for (int side = 0; side < 2; side++) {
        Mask supported = partners_of(p, side, s->domains[p->scope[side]]);
        if (!strike(s, p->scope[!side], ~supported, by(p, !side))) return false;
    }
    return true;
}

static void explain(Solver *s, Propagator *p, int side, int variable, Mask values) {
    (void)variable;
    blame(s, p->scope[!side], partners_of(p, side, values));
}

static int premises(const Solver *s, const Propagator *p, int side, int variable, Mask values,
                    Literal *literals) {
    (void)s, (void)variable;
    literals[0] = (Literal){partners_of(p, side, values), p->scope[!side]};
    return 1;
}

static const Kind KIND = {filter, explain, premises};

const Mask *new_partners(Solver *s, int count, const int64_t *values) {
    Mask *partners = allocate(s, 2 * 64, sizeof *partners);
    for (const int64_t *row = values; row < values + 2 * count; row += 2) {
        partners[row[0]] |= BIT(row[1]);
        partners[64 + row[1]] |= BIT(row[0]);
    }
    return partners;
}

Propagator *new_relation(Solver *s, const int *scope, const Mask *partners) {
    Relation *relation = new_propagator(s, sizeof *relation, &KIND, 2, scope);
    relation->partners = partners;
    relation->head.is_thorough = true;
    return &relation->head;
}
