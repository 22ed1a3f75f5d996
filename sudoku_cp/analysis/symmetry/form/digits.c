/* The second step: the least reading of the givens, over the layouts and the orders of twins.
 *
 * The search reads the givens in order, and stops where a reading exceeds the best. It decides
 * which twin stands in a place only when it must read a cell there.
 *
 * A first row with no repeat reads 1, 2, 3... in any order of the columns, so it decides nothing,
 * and its digits are left *pending*. When a later row shows such a digit, its label is least if its
 * column in the first row goes as far left as it can. That replaces 1,296 orders by a few. */
#include <string.h>

#include "form.h"

enum {
    NO_LABEL = 0,
    PENDING = 16,   /* plus a column: the digit's label depends on where that column goes */
    UNREAD = 0xFF,  /* above every label */
    PADDED = 16,    /* nine entries, in whole vectors */
};

/* For each place, the lines that may yet stand there; or the reverse. */
typedef struct {
    Bits of[PADDED];
} Options;

/* What is decided on one path of the search. */
typedef struct {
    Options rows, columns;
    Options places;      /* of the columns */
    uint8_t label[10];   /* of each digit */
    uint8_t labels_used;
} Path;

typedef struct {
    int count;
    uint8_t row[CELLS], column[CELLS]; /* of each given of the form, in reading order */
    uint8_t best[CELLS + 1];           /* the least reading, which ends at the first UNREAD */
    /* The rest is for twins. */
    int first_row_count;
    uint8_t first_row_label[SIDE];     /* by place */
    uint8_t grid[SIDE][SIDE];          /* in the layout at hand */
    Bits row_copies[SIDE], column_copies[SIDE]; /* earlier twins that have the same digits too */
} Search;

/* What is still possible once a line stands in a place. */
static Options after[SIDE][SIDE];

/* For each row of a pattern, its givens' columns from the left, and how many there are. */
static struct {
    uint8_t column[SIDE], count;
} givens_in[512];

void prepare_digits(void) {
    for (int bits = 0; bits < 512; bits++) {
        int count = 0;
        for (int column = 0; column < SIDE; column++)
            if (bits >> (SIDE - 1 - column) & 1) givens_in[bits].column[count++] = column;
        givens_in[bits].count = count;
    }
    for (int place = 0; place < SIDE; place++) {
        for (int line = 0; line < SIDE; line++) {
            Bits *options = after[place][line].of;
            for (int other = 0; other < SIDE; other++) {
                bool is_beside = other / 3 == place / 3;
                options[other] = is_beside ? group_of(line) ^ 1u << line : ~group_of(line);
            }
            options[place] = 1u << line;
        }
    }
}

static inline void narrow(Options *restrict options, int place, int line) {
    for (int at = 0; at < PADDED; at++) options->of[at] &= after[place][line].of[at];
}

static inline void put_column(Path *path, int place, int column) {
    narrow(&path->columns, place, column);
    narrow(&path->places, column, place);
}

static inline bool is_several(Bits lines) { return lines & (lines - 1); }

/* Whether a reading that equals the best so far may go on with this label. If less, it is best. */
static inline bool offer(Search *search, int given, uint8_t label) {
    if (label < search->best[given]) {
        search->best[given] = label;
        search->best[given + 1] = UNREAD;
    }
    return label == search->best[given];
}

/* Labels */

static inline uint8_t label_of(const Search *search, Path *path, uint8_t digit) {
    if (path->label[digit] == NO_LABEL) {
        path->label[digit] = ++path->labels_used;
    } else if (path->label[digit] >= PENDING) {
        int column = path->label[digit] - PENDING;
        int place = lowest(path->places.of[column]);
        put_column(path, place, column);
        path->label[digit] = search->first_row_label[place];
    }
    return path->label[digit];
}

/* Leave the digits of the first row pending, unless one of them repeats. */
static bool defer(const Search *search, Path *path, const uint8_t *row) {
    uint8_t label[10] = {NO_LABEL};
    for (int column = 0; column < SIDE; column++) {
        if (row[column] && label[row[column]] != NO_LABEL) return false;
        label[row[column]] = PENDING + column;
    }
    memcpy(path->label, label, sizeof label);
    path->labels_used = search->first_row_count;
    return true;
}

/* The search among twins */

static void read_on(Search *search, Path *path, int given);

static void try_rows(Search *search, const Path *path, int given) {
    int place = search->row[given];
    Bits options = path->rows.of[place];
    for (Bits left = options; left; left &= left - 1) {
        int row = lowest(left);
        if (search->row_copies[row] & options) continue;
        Path next = *path;
        narrow(&next.rows, place, row);
        read_on(search, &next, given);
    }
}

static void try_columns(Search *search, const Path *path, int given) {
    int place = search->column[given];
    Bits options = path->columns.of[place];
    for (Bits left = options; left; left &= left - 1) {
        int column = lowest(left);
        if (search->column_copies[column] & options) continue;
        Path next = *path;
        put_column(&next, place, column);
        read_on(search, &next, given);
    }
}

/* Read from this given to the last, or until the reading exceeds the best. */
static void read_on(Search *search, Path *path, int given) {
    while (given < search->count) {
        Bits rows = path->rows.of[search->row[given]];
        if (is_several(rows)) {
            try_rows(search, path, given);
            return;
        }
        const uint8_t *row = search->grid[lowest(rows)];
        if (given == 0 && defer(search, path, row)) {
            for (; given < search->first_row_count; given++)
                if (!offer(search, given, given + 1)) return;
            continue;
        }
        Bits columns = path->columns.of[search->column[given]];
        if (is_several(columns)) {
            try_columns(search, path, given);
            return;
        }
        if (!offer(search, given, label_of(search, path, row[lowest(columns)]))) return;
        given++;
    }
}

/* Twins */

/* Whether some twins have givens. In a least pattern, twins are neighbours. */
static inline bool has_twins(const Bits *lines) {
    bool found = false;
#pragma GCC unroll 3
    for (const Bits *group = lines; group < lines + SIDE; group += 3) {
        found |= group[1] && (group[1] == group[0] || group[1] == group[2]);
        found |= group > lines && group[2] && are_twin_groups(group - 3, group);
    }
    return found;
}

/* Each line may stand in its own place, or in that of a twin. */
static Options twins_of(const Bits *lines) {
    Options twins = {{0}};
    for (int top = 0; top < SIDE; top += 3) {
        Bits group_tops = 0;
        for (int other = 0; other < SIDE; other += 3)
            if (are_twin_groups(lines + top, lines + other)) group_tops |= 1u << other;
        for (int line = top; line < top + 3; line++)
            for (int offset = 0; offset < 3; offset++)
                if (lines[line] == lines[top + offset]) twins.of[line] |= group_tops << offset;
    }
    return twins;
}

/* Twins with the same digits need be tried in one order only. Only clashing givens make them. */
static void find_copies(const uint8_t *grid, int line_step, const Options *twins, Bits *copies) {
    int cell_step = SIDE / line_step;
    for (int line = 0; line < SIDE; line++) {
        copies[line] = 0;
        Bits earlier = twins->of[line] & group_of(line) & ((1u << line) - 1);
        for (; earlier; earlier &= earlier - 1) {
            const uint8_t *one = grid + line * line_step;
            const uint8_t *other = grid + lowest(earlier) * line_step;
            int same = 0;
            while (same < SIDE && one[same * cell_step] == other[same * cell_step]) same++;
            if (same == SIDE) copies[line] |= 1u << lowest(earlier);
        }
    }
}

/* The two ways to read the layouts */

static inline uint8_t digit_at(const Search *search, int given, const Layout *layout,
                               const uint8_t *grid) {
    return grid[layout->rows[search->row[given]] + layout->columns[search->column[given]]];
}

static void read_with_twins(Search *search, const Pattern *pattern, Layout *layout,
                            const uint8_t *grid) {
    Path start = {.rows = twins_of(layout->row_givens), .columns = twins_of(layout->column_givens)};
    start.places = start.columns;
    int given = 0;
    for (; given < search->count && search->row[given] == search->row[0]; given++)
        search->first_row_label[search->column[given]] = given + 1;
    search->first_row_count = given;
    search->best[0] = UNREAD;
    memset(search->grid, 0, sizeof search->grid);

    for (int index = 0; index < pattern->layouts; index++) {
        if (index) get_layout(pattern, index, layout);
        for (given = 0; given < search->count; given++)
            search->grid[search->row[given]][search->column[given]] =
                digit_at(search, given, layout, grid);
        find_copies((const uint8_t *)search->grid, SIDE, &start.rows, search->row_copies);
        find_copies((const uint8_t *)search->grid, 1, &start.columns, search->column_copies);
        Path path = start;
        read_on(search, &path, 0);
    }
}

static inline void read_layout(const Search *search, const Layout *layout, const uint8_t *grid,
                               uint8_t *restrict reading) {
    uint8_t label[10] = {NO_LABEL};
    unsigned used = 0;
    for (int given = 0; given < search->count; given++) {
        uint8_t digit = digit_at(search, given, layout, grid);
        unsigned is_new = label[digit] == NO_LABEL;
        used += is_new;
        label[digit] |= used & -is_new; /* an `if` here would be mispredicted */
        reading[given] = label[digit];
    }
}

static void read_without_twins(Search *search, const Pattern *pattern, Layout *layout,
                               const uint8_t *grid) {
    read_layout(search, layout, grid, search->best);
    for (int index = 1; index < pattern->layouts; index++) {
        uint8_t reading[CELLS];
        get_layout(pattern, index, layout);
        read_layout(search, layout, grid, reading);
        if (memcmp(reading, search->best, search->count) < 0)
            memcpy(search->best, reading, search->count);
    }
}

static void list_givens(Search *search, const Bits *rows) {
    int count = 0;
#pragma GCC unroll 9
    for (int row = 0; row < SIDE; row++) {
        memset(search->row + count, row, SIDE); /* the next row overwrites what is too much */
        memcpy(search->column + count, givens_in[rows[row]].column, SIDE);
        count += givens_in[rows[row]].count;
    }
    search->count = count;
}

void find_digits(const Pattern *pattern, const uint8_t *grid, uint8_t *form) {
    Search search;
    Layout layout;
    list_givens(&search, pattern->least);
    get_layout(pattern, 0, &layout);
    if (has_twins(layout.row_givens) || has_twins(layout.column_givens))
        read_with_twins(&search, pattern, &layout, grid);
    else
        read_without_twins(&search, pattern, &layout, grid);
    memset(form, 0, CELLS);
    for (int given = 0; given < search.count; given++)
        form[SIDE * search.row[given] + search.column[given]] = search.best[given];
}
