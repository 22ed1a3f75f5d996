/* At least one option holds. Each is tried on the trail, and what all of them strike is struck. */
#include "solver.h"

typedef struct {
    Propagator head;
    int options;
    const int *ends; /* by option, where its parts end */
    Propagator **parts;
    Mask *kept; /* by variable */
} AnyOf;

/* Run an option's parts until they strike no more. The caller undoes that. */
static bool try_option(Solver *s, const AnyOf *any_of, int option) {
    int length;
    do {
        length = s->length;
        for (int at = option ? any_of->ends[option - 1] : 0; at < any_of->ends[option]; at++)
            if (!any_of->parts[at]->kind->filter(s, any_of->parts[at])) return false;
    } while (s->length > length);
    return true;
}

static bool filter(Solver *s, Propagator *p) {
    AnyOf *any_of = (AnyOf *)p;
    int length = s->length;
    bool is_possible = false;
    for (int at = 0; at < p->size; at++) any_of->kept[at] = 0;
    for (int option = 0; option < any_of->options; option++) {
        if (try_option(s, any_of, option)) {
            if (s->length == length) return true;
            is_possible = true;
            for (int at = 0; at < p->size; at++) any_of->kept[at] |= s->domains[p->scope[at]];
        }
        undo_to(s, length);
    }
    if (!is_possible) return fail(s, by(p, 0));
    for (int at = 0; at < p->size; at++) strike(s, p->scope[at], ~any_of->kept[at], by(p, 0));
    return true;
}

/* Try each option again, and trace its failure, or its striking of the values, back to here. */
static void explain(Solver *s, Propagator *p, int note, int variable, Mask values) {
    (void)note;
    const AnyOf *any_of = (AnyOf *)p;
    int length = s->length;
    for (int option = 0; option < any_of->options; option++) {
        bool is_possible = try_option(s, any_of, option);
        /* A filter may find less in narrower domains. Everything is then to blame. */
        bool is_lost = is_possible && (variable == FAILURE || s->domains[variable] & values);
        if (!is_possible) blame_conflict(s);
        else if (!is_lost) blame(s, variable, values);
        blame_back_to(s, length);
        for (int at = 0; is_lost && at < p->size; at++) blame(s, p->scope[at], ALL);
    }
}

static const Kind KIND = {filter, explain, NULL};

Propagator *new_any_of(Solver *s, int size, const int *scope, int options, const int *ends,
                       Propagator **parts) {
    AnyOf *any_of = new_propagator(s, sizeof *any_of, &KIND, size, scope);
    any_of->options = options;
    any_of->ends = ends;
    any_of->parts = parts;
    any_of->kept = allocate(s, (size_t)size, sizeof *any_of->kept);
    any_of->head.cost = COSTLY;
    return &any_of->head;
}
