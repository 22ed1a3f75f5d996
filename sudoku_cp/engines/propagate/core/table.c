/* Allowed rows. Each value of each column has the set of rows that hold it, 64 rows to a word. */
#include "solver.h"

struct Rows {
    int words;
    Mask last_word; /* the rows that it has */
    Mask *used;     /* by column, the values that any row holds */
    int *starts;    /* by column, where its sets begin */
    Mask *sets;     /* by column and value, `words` each */
    Mask *live;     /* room for one set */
};

typedef struct {
    Propagator head;
    const Rows *rows;
} Table;

static inline const Mask *rows_with(const Rows *rows, int column, Mask value) {
    return &rows->sets[((size_t)rows->starts[column] + value) * (size_t)rows->words];
}

static inline bool meets(const Rows *rows, const Mask *set) {
    for (int word = 0; word < rows->words; word++)
        if (rows->live[word] & set[word]) return true;
    return false;
}

static inline void remove_rows(const Rows *rows, int column, Mask values) {
    EACH_VALUE(value, values & rows->used[column]) {
        const Mask *set = rows_with(rows, column, value);
        for (int word = 0; word < rows->words; word++) rows->live[word] &= ~set[word];
    }
}

static void take_all_rows(const Rows *rows) {
    for (int word = 0; word < rows->words; word++) rows->live[word] = ALL;
    rows->live[rows->words - 1] = rows->last_word;
}

static bool filter(Solver *s, Propagator *p) {
    const Rows *rows = ((Table *)p)->rows;
    take_all_rows(rows);
    for (int column = 0; column < p->size; column++)
        remove_rows(rows, column, ~s->domains[p->scope[column]]);
    for (int column = 0; column < p->size; column++) {
        Mask supported = 0;
        EACH_VALUE(value, s->domains[p->scope[column]] & rows->used[column])
            if (meets(rows, rows_with(rows, column, value))) supported |= BIT(value);
        if (!strike(s, p->scope[column], ~supported, by(p, column))) return false;
    }
    return true;
}

/* Each row with one of the values needs a struck value. Those that cost no new blame go first. */
static void explain(Solver *s, Propagator *p, int own, int variable, Mask values) {
    (void)variable;
    const Rows *rows = ((Table *)p)->rows;
    take_all_rows(rows);
    remove_rows(rows, own, ~values);
    for (int column = 0; column < p->size; column++) {
        int other = p->scope[column];
        if (column != own) remove_rows(rows, column, ~s->roots[other] | s->blamed[other]);
    }
    for (int column = 0; column < p->size; column++) {
        int other = p->scope[column];
        EACH_VALUE(value, column == own ? 0 : rows->used[column] & ~s->domains[other]) {
            if (!meets(rows, rows_with(rows, column, value))) continue;
            blame(s, other, BIT(value));
            remove_rows(rows, column, BIT(value));
        }
    }
}

static const Kind KIND = {filter, explain, NULL};

Rows *new_rows(Solver *s, int width, int count, const int64_t *values) {
    Rows *rows = allocate(s, 1, sizeof *rows);
    rows->words = count / 64 + 1;
    rows->last_word = below(count % 64);
    rows->used = allocate(s, (size_t)width, sizeof *rows->used);
    rows->starts = allocate(s, (size_t)width + 1, sizeof *rows->starts);
    rows->live = allocate(s, (size_t)rows->words, sizeof *rows->live);
    for (size_t at = 0; at < (size_t)width * (size_t)count; at++)
        rows->used[at % (size_t)width] |= BIT(values[at]);
    for (int column = 0; column < width; column++)
        rows->starts[column + 1] = rows->starts[column] + highest(rows->used[column] | 1) + 1;
    rows->sets = allocate(s, (size_t)rows->starts[width] * (size_t)rows->words, sizeof(Mask));
    for (int row = 0; row < count; row++)
        for (int column = 0; column < width; column++)
            ((Mask *)rows_with(rows, column, (Mask)*values++))[row / 64] |= BIT(row % 64);
    return rows;
}

Propagator *new_table(Solver *s, int size, const int *scope, const Rows *rows) {
    Table *table = new_propagator(s, sizeof *table, &KIND, size, scope);
    table->rows = rows;
    table->head.cost = size == 1 ? CHEAP : rows->words <= 2 ? MODERATE : COSTLY;
    table->head.is_thorough = true;
    return &table->head;
}
