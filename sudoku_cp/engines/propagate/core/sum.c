/* A weighted sum within bounds. Its cells are put in groups that have one weight and all differ,
 * since three such cells come to at least 1 + 2 + 3. With two cells open, it is exact. */
#include "solver.h"

typedef struct {
    int first, end; /* in the scope */
    int64_t weight;
    /* For the low side, then the high, as of the last run: */
    Mask extreme[2];  /* the least, or the greatest, digits that the cells could hold */
    int64_t total[2]; /* their sum */
    int64_t loose[2]; /* the same sum, were repeats allowed */
    int widest;       /* the most that one cell can vary by */
} Group;

typedef struct {
    Propagator head;
    Group *groups;
    int group_count;
    int64_t bounds[2];
} Sum;

enum { LOW, HIGH, EXACT }; /* as a note: the sum would fall below its bounds, or rise above them */

static inline Mask digits_of_group(const Solver *s, const Sum *sum, const Group *group) {
    Mask digits = 0;
    for (int at = group->first; at < group->end; at++) digits |= s->domains[sum->head.scope[at]];
    return digits;
}

/* Give each cell in turn the lowest free digit that is not below its own; likewise the highest. */
static inline bool measure(const Solver *s, const Sum *sum, Group *group) {
    Mask digits = digits_of_group(s, sum, group), lows = 0, highs = 0;
    int64_t least = 0, most = 0, loose_least = 0, loose_most = 0;
    group->widest = 0;
    for (int at = group->first; at < group->end; at++) {
        Mask domain = s->domains[sum->head.scope[at]];
        Mask above = digits & ~lows & (domain | -domain);
        Mask under = digits & ~highs & (ALL >> __builtin_clzll(domain));
        if (!above || !under) return false;
        lows |= above & -above;
        highs |= BIT(highest(under));
        least += lowest(above);
        most += highest(under);
        loose_least += lowest(domain);
        loose_most += highest(domain);
        int width = highest(domain) - lowest(domain);
        group->widest = width > group->widest ? width : group->widest;
    }
    group->extreme[LOW] = lows, group->total[LOW] = least, group->loose[LOW] = loose_least;
    group->extreme[HIGH] = highs, group->total[HIGH] = most, group->loose[HIGH] = loose_most;
    return true;
}

/* The side of a group's digits that puts the sum at one of its own sides. */
static inline int side_of(const Group *group, int side) { return group->weight > 0 ? side : !side; }

/* Strike the digits that would move a group by more than `room` from one of its extremes. */
static inline bool confine(Solver *s, Sum *sum, const Group *group, int side, int64_t room,
                           int note) {
    int64_t weight = group->weight > 0 ? group->weight : -group->weight;
    if (room >= weight * group->widest) return true;
    if (weight > 1) room /= weight;
    int64_t gained = group->total[side] - group->loose[side];
    for (int at = group->first; at < group->end; at++) {
        int cell = sum->head.scope[at];
        Mask domain = s->domains[cell], beyond;
        if (side == LOW) {
            int64_t own = lowest(domain) + gained, shared = highest(group->extreme[LOW]);
            beyond = ~below((own < shared ? own : shared) + room + 1);
        } else {
            int64_t own = highest(domain) + gained, shared = lowest(group->extreme[HIGH]);
            beyond = below((own > shared ? own : shared) - room);
        }
        if (!strike(s, cell, beyond, by(&sum->head, note))) return false;
    }
    return true;
}

typedef struct {
    int count, cells[2];
    const Group *groups[2];
    int64_t rest; /* what they must come to */
} Open;

static Open open_cells(const Solver *s, const Sum *sum, int also) {
    Open open = {.rest = sum->bounds[LOW]};
    for (const Group *group = sum->groups; group < sum->groups + sum->group_count; group++) {
        for (int at = group->first; at < group->end; at++) {
            int cell = sum->head.scope[at];
            if (is_single(s->domains[cell]) && cell != also) {
                open.rest -= group->weight * lowest(s->domains[cell]);
            } else if (++open.count > 2) {
                return open;
            } else {
                open.cells[open.count - 1] = cell;
                open.groups[open.count - 1] = group;
            }
        }
    }
    return open;
}

/* The digits of the other open cell that complete the sum with these of one. */
static Mask partners(const Open *open, int one, Mask digits) {
    Mask found = 0;
    int64_t weight = open->groups[!one]->weight;
    EACH_VALUE(digit, digits) {
        int64_t rest = open->rest - open->groups[one]->weight * (int64_t)digit;
        int64_t other = weight == 1 ? rest : weight == -1 ? -rest : rest / weight;
        bool repeats = open->groups[0] == open->groups[1] && other == (int64_t)digit;
        if (other * weight == rest && 0 <= other && other < 64 && !repeats) found |= BIT(other);
    }
    return found;
}

static bool filter(Solver *s, Propagator *p) {
    Sum *sum = (Sum *)p;
    Group *end = sum->groups + sum->group_count;
    int64_t totals[2] = {0, 0};
    for (Group *group = sum->groups; group < end; group++) {
        if (!measure(s, sum, group)) return fail(s, by(p, EXACT));
        for (int side = LOW; side <= HIGH; side++)
            totals[side] += group->weight * group->total[side_of(group, side)];
    }
    int64_t rise = sum->bounds[HIGH] - totals[LOW], fall = totals[HIGH] - sum->bounds[LOW];
    if (rise < 0 || fall < 0) return fail(s, by(p, rise < 0 ? HIGH : LOW));
    int length = s->length;
    for (Group *group = sum->groups; group < end; group++) {
        int before = s->length;
        if (!confine(s, sum, group, side_of(group, LOW), rise, HIGH)) return false;
        if (s->length > before) continue; /* its measures are out of date; it will be run again */
        if (!confine(s, sum, group, side_of(group, HIGH), fall, LOW)) return false;
    }
    if (s->length > length || sum->bounds[LOW] < sum->bounds[HIGH]) return true;
    Open open = open_cells(s, sum, -1);
    for (int one = 0; one < 2 && open.count == 2; one++) {
        Mask supported = partners(&open, one, s->domains[open.cells[one]]);
        if (!strike(s, open.cells[!one], ~supported, by(p, EXACT))) return false;
    }
    return true;
}

static void explain_exact(Solver *s, const Sum *sum, int variable, Mask values) {
    Open open = open_cells(s, sum, variable);
    int own = open.cells[1] == variable;
    for (int at = 0; at < sum->head.size; at++) {
        int cell = sum->head.scope[at];
        bool is_partner = variable != FAILURE && open.count == 2 && cell == open.cells[!own];
        if (cell != variable) blame(s, cell, is_partner ? partners(&open, own, values) : ALL);
    }
}

/* Blame what keeps each group from going further to the side that would have made room. */
static void explain(Solver *s, Propagator *p, int note, int variable, Mask values) {
    Sum *sum = (Sum *)p;
    if (note == EXACT) {
        explain_exact(s, sum, variable, values);
        return;
    }
    for (Group *group = sum->groups; group < sum->groups + sum->group_count; group++) {
        bool is_measured = measure(s, sum, group), is_low = side_of(group, !note) == LOW;
        Mask extreme = group->extreme[!is_low];
        Mask gaps = ~digits_of_group(s, sum, group);
        if (is_measured) gaps &= is_low ? below(highest(extreme)) : ~below(lowest(extreme));
        for (int at = group->first; at < group->end; at++) {
            int cell = p->scope[at];
            Mask domain = s->domains[cell];
            Mask beyond = is_low ? below(lowest(domain)) : ~below(highest(domain));
            if (cell != variable || group->end - group->first > 1)
                blame(s, cell, is_measured ? beyond | gaps : ALL);
        }
    }
}

static const Kind KIND = {filter, explain, NULL};

/* Move to the front the largest group that greed finds among the cells from `first` on. */
static int take_group(const Solver *s, int *scope, int64_t *weights, int size, int first,
                      int *trial) {
    int best = 0, *chosen = trial + size;
    for (int seed = first; seed < size && best < size - seed; seed++) {
        int count = 0;
        for (int at = seed; at < size && (count == 0 || s->variables[scope[seed]].peer_count);
             at++) {
            bool joins = weights[at] == weights[seed];
            for (int k = 0; joins && k < count; k++)
                joins = are_peers(s, scope[at], scope[trial[k]]);
            if (joins) trial[count++] = at;
        }
        for (int k = 0; k < count && count > best; k++) chosen[k] = trial[k];
        best = count > best ? count : best;
        if (size > 64) break; /* too long to search */
    }
    for (int k = 0; k < best; k++) {
        int cell = scope[first + k];
        int64_t weight = weights[first + k];
        scope[first + k] = scope[chosen[k]], weights[first + k] = weights[chosen[k]];
        scope[chosen[k]] = cell, weights[chosen[k]] = weight;
    }
    return best;
}

Propagator *new_sum(Solver *s, int size, const int *scope, const int64_t *coefficients, int64_t low,
                    int64_t high) {
    Sum *sum = new_propagator(s, sizeof *sum, &KIND, size, scope);
    sum->bounds[LOW] = low;
    sum->bounds[HIGH] = high;
    sum->head.cost = MODERATE;
    sum->groups = allocate(s, (size_t)size, sizeof *sum->groups);
    int64_t *weights = allocate(s, (size_t)size, sizeof *weights);
    int *trial = allocate(s, 2 * (size_t)size, sizeof *trial);
    for (int at = 0; at < size; at++) weights[at] = coefficients[at];
    for (int first = 0; first < size;) {
        int end = first + take_group(s, sum->head.scope, weights, size, first, trial);
        sum->groups[sum->group_count++] =
            (Group){.first = first, .end = end, .weight = weights[first]};
        first = end;
    }
    return &sum->head;
}

int64_t slack_of(const Solver *s, int size, const int *scope, const int64_t *coefficients,
                 int64_t total) {
    int cells[MOST_MEASURED], trial[2 * MOST_MEASURED];
    int64_t weights[MOST_MEASURED], least = 0, most = 0;
    for (int at = 0; at < size; at++) cells[at] = scope[at], weights[at] = coefficients[at];
    for (int first = 0, count; first < size; first += count) {
        count = take_group(s, cells, weights, size, first, trial);
        Mask lows = values_of(s, count, cells + first), highs = lows;
        for (int k = 0; k < count && lows; k++) {
            int64_t low = weights[first] * lowest(lows), high = weights[first] * highest(highs);
            least += weights[first] > 0 ? low : high;
            most += weights[first] > 0 ? high : low;
            lows &= lows - 1;
            highs ^= BIT(highest(highs));
        }
    }
    return total - least < most - total ? total - least : most - total;
}
