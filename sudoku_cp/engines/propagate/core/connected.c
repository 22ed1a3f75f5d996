/* The cells that hold some values form one region, perhaps of a known size.
 *
 * A cell is sure if it can only be inside, and open if it could be either. The region is flooded
 * from a sure cell: what cannot be reached is outside, and an open cell that alone joins sure ones,
 * or leads to cells that the size cannot do without, is inside. */
#include "solver.h"

typedef enum { OUT, OPEN, SURE } Status;

typedef struct {
    Propagator head;
    Mask *inside; /* by cell, the values that put it inside */
    int cells;    /* the region's size, or 0 for any */
    int *starts;  /* by cell, where its neighbours begin, with one more for the end */
    int *neighbours;
    /* Room to work in, by cell */
    unsigned char *status;
    int *cost; /* the open cells on the best path from the seed, or -1 */
    int *queue, *order, *lowest_order, *parent, *cursor, *sure_below, *below;
    int sure, possible, seed;
} Connected;

enum { COUNT = -1, FULL = -2 }; /* any other note is the seed of a flood */

static void survey(const Solver *s, Connected *c) {
    c->sure = c->possible = 0;
    c->seed = -1;
    for (int at = c->head.size - 1; at >= 0; at--) {
        Mask domain = s->domains[c->head.scope[at]];
        c->status[at] = !(domain & c->inside[at]) ? OUT : domain & ~c->inside[at] ? OPEN : SURE;
        c->possible += c->status[at] != OUT;
        c->sure += c->status[at] == SURE;
        if (c->status[at] == SURE) c->seed = at;
    }
}

/* How many more cells the region may take. */
static int spare_of(const Connected *c) { return c->cells ? c->cells - c->sure : c->head.size; }

/* Fill in `cost` for the cells within reach, and return how many they are. */
static int flood(Connected *c, int seed) {
    int size = c->head.size, spare = spare_of(c), front = size, back = size, reached = 0;
    for (int at = 0; at < size; at++) c->cost[at] = -1;
    c->cost[c->queue[back++] = seed] = 0;
    while (front < back) { /* a cell's cost depends on itself alone, so the first way in is best */
        int at = c->queue[front++];
        reached++;
        for (int k = c->starts[at]; k < c->starts[at + 1]; k++) {
            int next = c->neighbours[k], cost = c->cost[at] + (c->status[next] == OPEN);
            if (c->status[next] == OUT || c->cost[next] >= 0 || cost > spare) continue;
            c->cost[next] = cost;
            c->queue[c->status[next] == SURE ? --front : back++] = next;
        }
    }
    return reached;
}

static bool put(Solver *s, Connected *c, int at, bool is_inside, int note) {
    Mask struck = is_inside ? ~c->inside[at] : c->inside[at];
    return strike(s, c->head.scope[at], struck, by(&c->head, note));
}

/* A depth-first search finds the cells whose loss would cut off too much. */
static void fill_bottlenecks(Solver *s, Connected *c) {
    int size = c->head.size, count = 0;
    for (int at = 0; at < size; at++) c->order[at] = 0, c->cursor[at] = c->starts[at];
    for (int at = c->seed, from = -1; at >= 0;) {
        if (!c->order[at]) {
            c->order[at] = c->lowest_order[at] = ++count;
            c->parent[at] = from;
            c->sure_below[at] = c->status[at] == SURE;
            c->below[at] = 1;
        }
        if (c->cursor[at] < c->starts[at + 1]) {
            int next = c->neighbours[c->cursor[at]++];
            if (c->status[next] == OUT) continue;
            if (!c->order[next]) from = at, at = next;
            else if (c->order[next] < c->lowest_order[at]) c->lowest_order[at] = c->order[next];
            continue;
        }
        int parent = c->parent[at];
        if (parent >= 0) {
            bool is_needed = c->sure_below[at] || c->possible - c->below[at] - 1 < c->cells;
            if (c->lowest_order[at] >= c->order[parent] && is_needed)
                put(s, c, parent, true, c->seed);
            if (c->lowest_order[at] < c->lowest_order[parent])
                c->lowest_order[parent] = c->lowest_order[at];
            c->sure_below[parent] += c->sure_below[at];
            c->below[parent] += c->below[at];
        }
        at = parent;
    }
}

static bool filter(Solver *s, Propagator *p) {
    Connected *c = (Connected *)p;
    survey(s, c);
    int least = c->cells ? c->cells : 1;
    if (spare_of(c) < 0) return fail(s, by(p, FULL));
    if (c->possible < least) return fail(s, by(p, COUNT));
    if (c->possible == least && c->sure < least) {
        for (int at = 0; at < p->size; at++)
            if (c->status[at] == OPEN) put(s, c, at, true, COUNT);
        return true;
    }
    if (!c->sure) return true;
    if (flood(c, c->seed) < c->possible) {
        for (int at = 0; at < p->size; at++)
            if (c->status[at] == SURE && c->cost[at] < 0) return put(s, c, at, false, c->seed);
        for (int at = 0; at < p->size; at++)
            if (c->cost[at] < 0) put(s, c, at, false, c->seed);
    } else if (c->sure < c->possible) {
        fill_bottlenecks(s, c);
    }
    return true;
}

static void blame_status(Solver *s, const Connected *c, int at) {
    blame(s, c->head.scope[at], c->status[at] == SURE ? ~c->inside[at] : c->inside[at]);
}

static void explain(Solver *s, Propagator *p, int note, int variable, Mask values) {
    Connected *c = (Connected *)p;
    survey(s, c);
    if (spare_of(c) < 0) note = FULL;
    if (note < 0) {
        for (int at = 0; at < p->size; at++)
            if (c->status[at] == (note == FULL ? SURE : OUT)) blame_status(s, c, at);
        return;
    }
    /* Flood as if the struck values were true, and blame whatever holds the flood back. */
    int own = 0, spare = spare_of(c);
    while (p->scope[own] != variable) own++;
    bool was_put_inside = !(values & c->inside[own]);
    if (was_put_inside) c->status[own] = OUT;
    int reached = flood(c, note);
    bool is_budgeted = false, needs_witness = was_put_inside && reached >= c->cells;
    for (int at = 0; at < p->size; at++) {
        for (int k = c->starts[at]; k < c->starts[at + 1] && c->cost[at] >= 0; k++) {
            int next = c->neighbours[k];
            if (c->cost[next] >= 0 || (next == own && was_put_inside)) continue;
            if (c->cost[at] == spare) is_budgeted = true;
            else blame_status(s, c, next);
        }
    }
    for (int at = 0; at < p->size; at++) {
        if (c->status[at] != SURE) continue;
        bool is_witness = needs_witness && c->cost[at] < 0;
        if (at == note || is_budgeted || is_witness) blame_status(s, c, at);
        needs_witness &= !is_witness;
    }
}

static const Kind KIND = {filter, explain, NULL};

Propagator *new_connected(Solver *s, int size, const int *scope, const int64_t *inside, int cells,
                          int links, const int64_t *ends) {
    Connected *c = new_propagator(s, sizeof *c, &KIND, size, scope);
    size_t room = (size_t)size + 2;
    c->head.cost = COSTLY;
    c->cells = cells;
    c->inside = allocate(s, room, sizeof *c->inside);
    c->status = allocate(s, room, sizeof *c->status);
    c->queue = allocate(s, 2 * room, sizeof *c->queue);
    c->neighbours = allocate(s, 2 * (size_t)links, sizeof *c->neighbours);
    int **arrays[] = {&c->starts, &c->cost,   &c->order,      &c->lowest_order,
                      &c->parent, &c->cursor, &c->sure_below, &c->below};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = allocate(s, room, sizeof(int));
    for (int at = 0; at < size; at++) c->inside[at] = (Mask)inside[at];
    for (int k = 0; k < 2 * links; k++) c->starts[ends[k] + 1]++;
    for (int at = 0; at < size; at++) c->starts[at + 1] += c->cursor[at] = c->starts[at];
    for (int k = 0; k < 2 * links; k++) c->neighbours[c->cursor[ends[k]]++] = (int)ends[k ^ 1];
    return &c->head;
}
