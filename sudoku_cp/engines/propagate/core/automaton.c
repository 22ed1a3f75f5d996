/* Paths through layers of states. The edges between two states are one arc, with a mask. */
#include <string.h>

#include "solver.h"

enum { START, END };

typedef struct {
    Mask values;
    int from, to;
} Arc;

struct Arcs {
    int states;
    Arc *arcs;         /* layer by layer, and within a layer by the state that they leave */
    int *layer_starts; /* into `arcs`, with one more for the end */
    int *exits;        /* by state, its first arc */
    /* Room to work in */
    unsigned char *marks; /* by state */
    int *frontier;        /* states, as they are reached */
    const Arc **taken;    /* arcs, as they are reached */
    int *taken_starts;
    Mask *masks; /* by layer */
};

typedef struct {
    Propagator head;
    const Arcs *arcs;
} Automaton;

enum { REACHED = 1, LEADS_ON = 2 };

/* Walk forward along the arcs that the domains allow, then back along those that reach the end. */
static bool filter(Solver *s, Propagator *p) {
    const Arcs *a = ((Automaton *)p)->arcs;
    int visited = 0, reached = 1, taken = 0;
    a->frontier[0] = START;
    for (int layer = 0; layer < p->size; layer++) {
        Mask domain = s->domains[p->scope[layer]];
        const Arc *end = &a->arcs[a->layer_starts[layer + 1]];
        a->taken_starts[layer] = taken;
        for (int last = reached; visited < last; visited++) {
            int state = a->frontier[visited];
            for (const Arc *arc = &a->arcs[a->exits[state]]; arc < end && arc->from == state;
                 arc++) {
                if (!(arc->values & domain)) continue;
                a->taken[taken++] = arc;
                if (!a->marks[arc->to]) a->frontier[reached++] = arc->to;
                a->marks[arc->to] = REACHED;
            }
        }
    }
    a->marks[END] = LEADS_ON;
    for (int layer = p->size - 1; layer >= 0; layer--) {
        Mask supported = 0;
        while (taken > a->taken_starts[layer]) {
            const Arc *arc = a->taken[--taken];
            if (a->marks[arc->to] != LEADS_ON) continue;
            a->marks[arc->from] = LEADS_ON;
            supported |= arc->values;
        }
        a->masks[layer] = supported;
    }
    a->marks[END] = 0;
    while (reached) a->marks[a->frontier[--reached]] = 0;
    if (!a->masks[0]) return fail(s, by(p, FAILURE));
    for (int layer = 0; layer < p->size; layer++)
        if (!strike(s, p->scope[layer], ~a->masks[layer], by(p, layer))) return false;
    return true;
}

/* No path has one of the values. Going forward, let each struck value back in, unless it would
 * lead from a state that is reached to one from which the end can still be. */
static void explain(Solver *s, Propagator *p, int own, int variable, Mask values) {
    (void)variable;
    const Arcs *a = ((Automaton *)p)->arcs;
    a->marks[END] = LEADS_ON;
    for (int layer = p->size - 1; layer > 0; layer--) {
        Mask domain = layer == own ? values : s->domains[p->scope[layer]];
        for (int at = a->layer_starts[layer]; at < a->layer_starts[layer + 1]; at++)
            if (a->arcs[at].values & domain && a->marks[a->arcs[at].to])
                a->marks[a->arcs[at].from] = LEADS_ON;
    }
    a->marks[START] = REACHED;
    for (int layer = 0; layer < p->size; layer++) {
        const Arc *first = &a->arcs[a->layer_starts[layer]];
        const Arc *end = &a->arcs[a->layer_starts[layer + 1]];
        int cell = p->scope[layer];
        Mask open = values;
        if (layer != own) {
            for (const Arc *arc = first; arc < end; arc++)
                if (a->marks[arc->from] == REACHED && a->marks[arc->to] == LEADS_ON)
                    blame(s, cell, arc->values);
            open = s->roots[cell] & ~s->blamed[cell];
        }
        for (const Arc *arc = first; arc < end; arc++)
            if (a->marks[arc->from] == REACHED && arc->values & open) a->marks[arc->to] = REACHED;
    }
    memset(a->marks, 0, (size_t)a->states);
}

static const Kind KIND = {filter, explain, NULL};

/* Each edge is a state, a value and a state. A layer's are sorted by the first. */
Arcs *new_arcs(Solver *s, int layers, const int64_t *layer_sizes, const int64_t *edges) {
    Arcs *a = allocate(s, 1, sizeof *a);
    size_t edge_count = 0;
    for (int layer = 0; layer < layers; layer++) edge_count += (size_t)layer_sizes[layer];
    a->states = END + 1;
    for (size_t at = 0; at < 3 * edge_count; at++)
        if (at % 3 != 1 && edges[at] >= a->states) a->states = (int)edges[at] + 1;
    a->arcs = allocate(s, edge_count, sizeof *a->arcs);
    a->layer_starts = allocate(s, (size_t)layers + 1, sizeof *a->layer_starts);
    a->exits = allocate(s, (size_t)a->states, sizeof *a->exits);
    int count = 0;
    for (int layer = 0; layer < layers; layer++) {
        for (int64_t k = 0; k < layer_sizes[layer]; k++, edges += 3) {
            int from = (int)edges[0], to = (int)edges[2];
            if (k == 0 || edges[-3] != from) a->exits[from] = count;
            int at = a->exits[from];
            while (at < count && a->arcs[at].to != to) at++;
            a->arcs[at] = (Arc){a->arcs[at].values | BIT(edges[1]), from, to};
            count += at == count;
        }
        a->layer_starts[layer + 1] = count;
    }
    a->marks = allocate(s, (size_t)a->states, sizeof *a->marks);
    a->frontier = allocate(s, (size_t)a->states + 1, sizeof *a->frontier);
    a->taken = allocate(s, (size_t)count, sizeof *a->taken);
    a->taken_starts = allocate(s, (size_t)layers, sizeof *a->taken_starts);
    a->masks = allocate(s, (size_t)layers, sizeof *a->masks);
    return a;
}

Propagator *new_automaton(Solver *s, int size, const int *scope, const Arcs *arcs) {
    Automaton *automaton = new_propagator(s, sizeof *automaton, &KIND, size, scope);
    automaton->arcs = arcs;
    automaton->head.cost = COSTLY;
    automaton->head.is_thorough = true;
    for (int at = 0; at < size; at++)
        for (int other = 0; other < at; other++)
            automaton->head.is_thorough &= scope[at] != scope[other];
    return &automaton->head;
}
