/* Cells that all differ and hold one of a few sets of digits, as under a known sum. A new variable
 * says which set, so that the search can guess at that and learn about it. */
#include <string.h>

#include "solver.h"

enum { MOST_CELLS = 16, MOST_SETS = 64, MOST_TRIES = 20000 };

typedef struct {
    int variable;
    unsigned blind; /* the cage's cells that it is no peer of */
} Outsider;

typedef struct {
    Propagator head; /* the scope is the cells, then the choice of set */
    int cells, set_count;
    Mask sets[MOST_SETS];
    Outsider *outsiders; /* those that see two or more of the cells */
    int outsider_count;
} Cage;

enum { CHOICE = -1, CELL = -2 }; /* any other note is an outsider's number */

/* What each cell could be under one set, by naked and hidden singles. False if it cannot fit. */
static inline bool fit(const Mask *domains, int cells, Mask set, Mask *kept) {
    Mask once = 0, twice = 0, fixed = 0;
    for (int at = 0; at < cells; at++) {
        Mask own = domains[at] & set;
        if (is_single(own)) {
            if (!own || own & fixed) return false;
            fixed |= own;
        }
        twice |= once & own;
        once |= own;
    }
    if (once != set) return false;
    Mask lone = once & ~twice;
    for (int at = 0; at < cells; at++) {
        Mask own = domains[at] & set;
        kept[at] |= own & lone ? own & lone : is_single(own) ? own : own & ~fixed;
    }
    return true;
}

/* A digit that the cage must hold leaves the cells that see all of its places. */
static bool strike_outside(Solver *s, Cage *cage, Mask needed) {
    unsigned blind = ~0u;
    Mask hidden = 0; /* the digits with a place among the `blind` cells */
    for (int k = 0; k < cage->outsider_count; k++) {
        Outsider outsider = cage->outsiders[k];
        if (!(s->domains[outsider.variable] & needed)) continue;
        if (outsider.blind != blind) {
            blind = outsider.blind;
            hidden = 0;
            EACH_VALUE(at, blind) hidden |= s->domains[cage->head.scope[at]];
        }
        if (!strike(s, outsider.variable, needed & ~hidden, by(&cage->head, k))) return false;
    }
    return true;
}

static bool filter(Solver *s, Propagator *p) {
    Cage *cage = (Cage *)p;
    int cells = cage->cells, choice = p->scope[cells];
    Mask domains[MOST_CELLS], kept[MOST_CELLS], unfit = 0, needed = ALL, fixed = 0;
    for (int at = 0; at < cells; at++) {
        domains[at] = s->domains[p->scope[at]];
        fixed |= is_single(domains[at]) ? domains[at] : 0;
        kept[at] = 0;
    }
    EACH_VALUE(number, s->domains[choice]) {
        if (fit(domains, cells, cage->sets[number], kept)) needed &= cage->sets[number];
        else unfit |= BIT(number);
    }
    if (!strike(s, choice, unfit, by(p, CHOICE))) return false;
    for (int at = 0; at < cells; at++)
        if (!strike(s, p->scope[at], ~kept[at], by(p, CELL))) return false;
    return !(needed & ~fixed) || strike_outside(s, cage, needed & ~fixed);
}

static void blame_cells(Solver *s, const Cage *cage, Mask digits, int but) {
    for (int at = 0; at < cage->cells; at++)
        if (cage->head.scope[at] != but) blame(s, cage->head.scope[at], digits);
}

static void explain_unfit(Solver *s, const Cage *cage, Mask set) {
    Mask present = 0;
    for (int at = 0; at < cage->cells; at++) {
        int cell = cage->head.scope[at];
        if (!(s->domains[cell] & set)) {
            blame(s, cell, set);
            return;
        }
        present |= s->domains[cell];
    }
    blame_cells(s, cage, set & ~present ? BIT(lowest(set & ~present)) : set, -1);
}

/* Under a set, the values left a cell because another has only them, or none has some other. */
static void explain_fit(Solver *s, const Cage *cage, Mask set, int variable, Mask values) {
    Mask elsewhere = 0;
    for (int at = 0; at < cage->cells; at++) {
        int cell = cage->head.scope[at];
        if (cell == variable) continue;
        Mask own = s->domains[cell] & set;
        elsewhere |= own;
        if (is_single(own) && (own & values || !own)) {
            blame(s, cell, set);
            values &= own ? ~own : 0;
        }
    }
    if (values & set) blame_cells(s, cage, set & ~elsewhere, variable);
}

static void explain(Solver *s, Propagator *p, int note, int variable, Mask values) {
    const Cage *cage = (Cage *)p;
    int choice = p->scope[cage->cells];
    EACH_VALUE(number, s->roots[choice]) {
        Mask set = cage->sets[number];
        if (note == CHOICE) {
            if (values & BIT(number)) explain_unfit(s, cage, set);
        } else if (note == CELL ? set & values : values & ~set) {
            if (s->domains[choice] & BIT(number)) explain_fit(s, cage, set, variable, values);
            else blame(s, choice, BIT(number));
        }
    }
    if (note >= 0) EACH_VALUE(at, cage->outsiders[note].blind) blame(s, p->scope[at], values);
}

static const Kind KIND = {filter, explain, NULL};

typedef struct {
    Mask sets[MOST_SETS];
    int set_count, tries;
} Sets;

/* Gather the sets that add `count` of the digits to `set`, within bounds. False if too many. */
static bool gather(Sets *found, Mask set, Mask digits, int count, int64_t low, int64_t high) {
    if (++found->tries > MOST_TRIES) return false;
    if (count == 0) {
        if (low > 0 || high < 0) return true;
        if (found->set_count == MOST_SETS) return false;
        found->sets[found->set_count++] = set;
        return true;
    }
    for (; digits && lowest(digits) * count <= high; digits &= digits - 1) {
        int digit = lowest(digits);
        if (digit + (count - 1) * highest(digits) < low) continue;
        Mask rest = digits & (digits - 1);
        if (!gather(found, set | BIT(digit), rest, count - 1, low - digit, high - digit))
            return false;
    }
    return true;
}

static void find_outsiders(Solver *s, Cage *cage) {
    const int *cells = cage->head.scope;
    unsigned *seen = (unsigned *)s->suspects; /* free until the search, and all zero */
    size_t most = 0;
    for (int at = 0; at < cage->cells; at++) {
        const Variable *cell = &s->variables[cells[at]];
        for (int k = 0; k < cell->peer_count; k++) seen[cell->peers[k]] |= 1u << at;
        most += (size_t)cell->peer_count;
    }
    cage->outsiders = allocate(s, most / 2, sizeof *cage->outsiders);
    for (int at = 0; at < cage->cells; at++) seen[cells[at]] = 0;
    for (int at = 0; at < cage->cells; at++) {
        const Variable *cell = &s->variables[cells[at]];
        for (const int *peer = cell->peers; peer < cell->peers + cell->peer_count; peer++) {
            unsigned blind = (unsigned)below(cage->cells) & ~seen[*peer];
            if (!is_single(seen[*peer]))
                cage->outsiders[cage->outsider_count++] = (Outsider){*peer, blind};
            seen[*peer] = 0;
        }
    }
}

static bool could_be_cage(const Solver *s, int size, const int *scope) {
    return 2 <= size && size <= MOST_CELLS && are_all_peers(s, size, scope);
}

Propagator *new_cage(Solver *s, int size, const int *scope, int set_count, const Mask *sets) {
    if (!could_be_cage(s, size, scope) || set_count < 1 || set_count > MOST_SETS) return NULL;
    int whole[MOST_CELLS + 1];
    memcpy(whole, scope, (size_t)size * sizeof *scope);
    whole[size] = add_variable(s, below(set_count));
    Cage *cage = new_propagator(s, sizeof *cage, &KIND, size + 1, whole);
    memcpy(cage->sets, sets, (size_t)set_count * sizeof *sets);
    cage->set_count = set_count;
    cage->cells = size;
    cage->head.cost = MODERATE;
    find_outsiders(s, cage);
    return &cage->head;
}

Propagator *new_summed_cage(Solver *s, int size, const int *scope, int64_t low, int64_t high) {
    Sets found = {0};
    Mask digits = values_of(s, size, scope);
    if (!could_be_cage(s, size, scope) || !gather(&found, 0, digits, size, low, high)) return NULL;
    return new_cage(s, size, scope, found.set_count, found.sets);
}
