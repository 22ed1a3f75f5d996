/* Sums that the houses and the stated sums imply together. They change no answer.
 *
 * A block of houses has a known total. Take away the stated sums that lie in it, and what is left
 * has one too: innies and outies. And two long sums that pass through the same houses may be far
 * tighter as one, since more of their cells must differ. */
#include <string.h>

#include "solver.h"

enum {
    SHORT = 5,        /* a sum of so few cells is always worth having */
    MOST_TERMS = 9,   /* one of up to so many is if its cells all differ, */
    MOST_SLACK = 6,   /* or if its total is this near to the least or the most possible */
    MOST_HOUSES = 16, /* in a block */
    MOST_MERGED = 40, /* so many stated sums are tried in pairs */
    LEAST_GAIN = -4,  /* two are added up while that leaves hardly more slack than one has */
};

typedef struct {
    Solver *solver;
    const Total *stated;
    int stated_count;
    int room;        /* for more propagators */
    uint64_t *seen;  /* a hash of each sum so far; a chance match only loses an implied one */
    int seen_count;
    /* The block */
    Total houses[MOST_HOUSES];
    int house_count;
    bool *is_inside; /* by variable */
    bool *is_taken;  /* by variable: it is in a sum that has been taken away */
    int *inside;     /* by stated sum, how many of its cells are in the block */
    int *taken;      /* the stated sums that have been taken away */
    int taken_count;
} Finder;

static bool has_any(const Total *sum, const bool *marks) {
    for (int at = 0; at < sum->size; at++)
        if (marks[sum->cells[at]]) return true;
    return false;
}

static void mark(const Total *sum, bool *marks, bool value) {
    for (int at = 0; at < sum->size; at++) marks[sum->cells[at]] = value;
}

/* Note a sum, by its cells alone, and say whether it is the first with them. */
static bool is_new(Finder *f, int size, const int *cells) {
    uint64_t hash = 0;
    for (int at = 0; at < size; at++) {
        uint64_t mixed = (uint64_t)(cells[at] + 1) * 0x9e3779b97f4a7c15u;
        hash += (mixed ^ mixed >> 29) * mixed;
    }
    for (int at = 0; at < f->seen_count; at++)
        if (f->seen[at] == hash) return false;
    f->seen[f->seen_count++] = hash;
    return true;
}

static void add(Finder *f, int size, const int *cells, const int64_t *weights, int64_t total) {
    if (!f->room || !is_new(f, size, cells)) return;
    f->room--;
    add_propagator(f->solver, new_linear(f->solver, size, cells, weights, total, total, false));
}

/* ---- Innies and outies ---- */

static void add_remainder(Finder *f, int64_t total) {
    int cells[MOST_TERMS], size = 0;
    int64_t weights[MOST_TERMS];
    for (const Total *house = f->houses; house < f->houses + f->house_count; house++)
        for (int at = 0; at < house->size; at++)
            if (!f->is_taken[house->cells[at]]) cells[size++] = house->cells[at];
    int innies = size;
    for (int k = 0; k < f->taken_count; k++) {
        const Total *sum = &f->stated[f->taken[k]];
        for (int at = 0; at < sum->size; at++)
            if (!f->is_inside[sum->cells[at]]) cells[size++] = sum->cells[at];
    }
    for (int at = 0; at < size; at++) weights[at] = at < innies || !innies ? 1 : -1;
    if (!innies) total = -total;
    bool is_cage = weights[size - 1] == 1 && are_all_peers(f->solver, size, cells);
    if (size <= SHORT || is_cage || slack_of(f->solver, size, cells, weights, total) <= MOST_SLACK)
        add(f, size, cells, weights, total);
}

enum { WHOLLY, MOSTLY, PARTLY, OUTSIDE };

static int how_far_inside(const Finder *f, int sum) {
    int inside = f->inside[sum], outside = f->stated[sum].size - inside;
    return !inside ? OUTSIDE : !outside ? WHOLLY : outside < inside ? MOSTLY : PARTLY;
}

/* The block less the stated sums that lie in it wholly; then mostly; then at all. */
static void add_remainders(Finder *f) {
    int terms = 0;
    int64_t total = 0;
    for (int k = 0; k < f->house_count; k++) {
        terms += f->houses[k].size;
        total += f->houses[k].total;
    }
    for (int tier = WHOLLY; tier < OUTSIDE; tier++) {
        int before = f->taken_count;
        for (int k = 0; k < f->stated_count; k++) {
            const Total *sum = &f->stated[k];
            if (how_far_inside(f, k) != tier || has_any(sum, f->is_taken)) continue;
            mark(sum, f->is_taken, true);
            f->taken[f->taken_count++] = k;
            terms += sum->size - 2 * f->inside[k];
            total -= sum->total;
        }
        if (f->taken_count > before && 0 < terms && terms <= MOST_TERMS) add_remainder(f, total);
    }
    while (f->taken_count) mark(&f->stated[f->taken[--f->taken_count]], f->is_taken, false);
}

/* Add a house to the block, unless they meet. */
static bool grow_block(Finder *f, const Total *house) {
    if (f->house_count == MOST_HOUSES || has_any(house, f->is_inside)) return false;
    f->houses[f->house_count++] = *house;
    mark(house, f->is_inside, true);
    for (int k = 0; k < f->stated_count; k++) {
        f->inside[k] = 0;
        for (int at = 0; at < f->stated[k].size; at++)
            f->inside[k] += f->is_inside[f->stated[k].cells[at]];
    }
    return true;
}

static void empty_block(Finder *f) {
    while (f->house_count) mark(&f->houses[--f->house_count], f->is_inside, false);
}

/* Whether a stated sum lies in the block and a house, and in neither alone. */
static bool is_joined(const Finder *f, const Total *house) {
    bool is_found = false;
    mark(house, f->is_taken, true);
    for (int k = 0; k < f->stated_count && !is_found; k++)
        is_found = f->inside[k] && has_any(&f->stated[k], f->is_taken);
    mark(house, f->is_taken, false);
    return is_found;
}

/* The blocks are each run of houses that do not meet, as rows are, and each two that a sum joins. */
static void add_innies_and_outies(Finder *f, const Total *houses, int count) {
    for (int first = 0; first < count; first++) {
        for (int last = first; last < count && grow_block(f, &houses[last]); last++)
            add_remainders(f);
        empty_block(f);
        grow_block(f, &houses[first]);
        for (int other = first + 2; other < count; other++) {
            if (has_any(&houses[other], f->is_inside) || !is_joined(f, &houses[other])) continue;
            grow_block(f, &houses[other]);
            add_remainders(f);
            empty_block(f);
            grow_block(f, &houses[first]);
        }
        empty_block(f);
    }
}

/* ---- Long sums together ---- */

typedef struct {
    Total sum;
    int64_t slack;
    bool is_cage, is_spent;
} Part;

/* The two as one, in `cells`. */
static Total joined(const Total *one, const Total *other, int *cells) {
    memcpy(cells, one->cells, (size_t)one->size * sizeof *cells);
    memcpy(cells + one->size, other->cells, (size_t)other->size * sizeof *cells);
    return (Total){one->size + other->size, cells, one->total + other->total};
}

/* How much less slack the two have together than the looser has alone. */
static int64_t gain_of(Finder *f, const Part *one, const Part *other, const int64_t *ones) {
    mark(&one->sum, f->is_taken, true);
    bool meet = has_any(&other->sum, f->is_taken);
    mark(&one->sum, f->is_taken, false);
    bool is_long = one->sum.size + other->sum.size > MOST_MEASURED;
    if (meet || is_long || (one->is_cage && other->is_cage)) return LEAST_GAIN;
    int cells[MOST_MEASURED];
    Total both = joined(&one->sum, &other->sum, cells);
    int64_t looser = one->slack > other->slack ? one->slack : other->slack;
    return looser - slack_of(f->solver, both.size, cells, ones, both.total);
}

/* Add up the two sums that gain the most by it, for as long as any two do. */
static void add_merged(Finder *f) {
    Part parts[2 * MOST_MERGED];
    int64_t gains[2 * MOST_MERGED][2 * MOST_MERGED], ones[MOST_MEASURED];
    for (int at = 0; at < MOST_MEASURED; at++) ones[at] = 1;
    int count = 0;
    for (const Total *sum = f->stated; sum < f->stated + f->stated_count; sum++) {
        if (sum->size > MOST_MEASURED) continue;
        int64_t slack = slack_of(f->solver, sum->size, sum->cells, ones, sum->total);
        parts[count++] = (Part){*sum, slack, are_all_peers(f->solver, sum->size, sum->cells), false};
    }
    for (int measured = 0;; measured = count++) {
        int64_t best = LEAST_GAIN;
        Part *pair[2] = {NULL, NULL};
        for (int one = 0; one < count; one++) {
            for (int other = 0; other < one && !parts[one].is_spent; other++) {
                if (parts[other].is_spent) continue;
                if (one >= measured) gains[one][other] = gain_of(f, &parts[one], &parts[other], ones);
                if (gains[one][other] <= best) continue;
                best = gains[one][other];
                pair[0] = &parts[other];
                pair[1] = &parts[one];
            }
        }
        if (!pair[0]) return;
        int *cells = allocate(f->solver, MOST_MEASURED, sizeof *cells);
        Total both = joined(&pair[0]->sum, &pair[1]->sum, cells);
        add(f, both.size, cells, ones, both.total);
        pair[0]->is_spent = pair[1]->is_spent = true;
        parts[count] = (Part){both, slack_of(f->solver, both.size, cells, ones, both.total), 0, 0};
    }
}

void add_implied_sums(Solver *s, const Total *houses, int house_count, const Total *stated,
                      int count) {
    Finder f = {.solver = s, .stated = stated, .stated_count = count, .room = MOST_IMPLIED};
    f.seen = allocate(s, (size_t)(count + MOST_IMPLIED), sizeof *f.seen);
    f.is_inside = allocate(s, (size_t)s->count, sizeof *f.is_inside);
    f.is_taken = allocate(s, (size_t)s->count, sizeof *f.is_taken);
    f.inside = allocate(s, (size_t)count, sizeof *f.inside);
    f.taken = allocate(s, (size_t)count, sizeof *f.taken);
    for (int at = 0; at < count; at++) is_new(&f, stated[at].size, stated[at].cells);
    if (count <= MOST_MERGED) add_merged(&f);
    add_innies_and_outies(&f, houses, house_count);
}
