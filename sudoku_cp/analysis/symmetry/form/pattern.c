/* The first step: the least pattern of givens, and the layouts that have it.
 *
 * A new row can only reorder columns that all the rows above it left tied. So a draft holds a
 * ranking of the columns in each stack and one of the stacks, and a row breaks some of their ties,
 * blanks first. Four look-ups in tables do that. */
#include "form.h"

enum {
    RANKINGS = 27,
    ALL_TIED = 0,
    FIELD_BITS = 5, /* enough for a line or a ranking */
    FIELD_MASK = 31,
    STACKS = 3, /* the field of the stacks' ranking; those of their columns are 0 to 2 */
};

/* A ranking has a digit in base 3 for each thing: the number of things strictly before it. */
static const int PLACE_VALUE[3] = {1, 3, 9};

/* Some cells in their new order, in the low nine bits, and above them a field for each ranking.
 * Each table fills its own part, so that `|` joins their answers. */
typedef uint32_t Sorted;

static uint8_t order_of[RANKINGS][3];     /* the things, first to last; ties keep their order */
static Sorted sort_cells[3][RANKINGS][8]; /* the three cells in a stack */
static Sorted sort_stacks[RANKINGS][512]; /* the three stacks, whose cells are sorted */
static Bits as_top_row[512];              /* a line at its least, when nothing is ranked yet */
static uint32_t band_of[2 * SIDE];

static inline unsigned field(uint64_t fields, int index) {
    return fields >> FIELD_BITS * index & FIELD_MASK;
}

static int rank(int ranking, int thing) { return ranking / PLACE_VALUE[thing] % 3; }

/* Break a ranking's ties by three values of `width` bits each, and put the values in that order.
 * The first is lowest in `*values` before, and highest after. Returns the new ranking. */
static int sort_three(int ranking, int *values, int width) {
    int value[3], key[3], refined = ALL_TIED;
    for (int thing = 0; thing < 3; thing++) {
        value[thing] = *values >> thing * width & ((1 << width) - 1);
        key[thing] = rank(ranking, thing) << width | value[thing];
    }
    for (int thing = 0; thing < 3; thing++)
        for (int other = 0; other < 3; other++)
            if (key[other] < key[thing]) refined += PLACE_VALUE[thing];
    *values = 0;
    for (int place = 0; place < 3; place++)
        *values = *values << width | value[order_of[refined][place]];
    return refined;
}

/* One more row as it stands in a draft, with the rankings once it has broken their ties. */
static inline Sorted refine(uint32_t rankings, unsigned line) {
    Sorted cells = sort_cells[0][field(rankings, 0)][line & 7] |
                   sort_cells[1][field(rankings, 1)][line >> 3 & 7] |
                   sort_cells[2][field(rankings, 2)][line >> 6];
    return (cells & ~ALL_LINES) | sort_stacks[field(rankings, STACKS)][cells & ALL_LINES];
}

static void prepare_sorts(int ranking) {
    for (int before = 0; before < 8; before++) {
        int cells = before, refined = sort_three(ranking, &cells, 1);
        for (int stack = 0; stack < 3; stack++)
            sort_cells[stack][ranking][before] =
                refined << (SIDE + FIELD_BITS * stack) | cells << 3 * stack;
    }
    for (int before = 0; before < 512; before++) {
        int cells = before, refined = sort_three(ranking, &cells, 3);
        sort_stacks[ranking][before] = refined << (SIDE + FIELD_BITS * STACKS) | cells;
    }
}

void prepare_patterns(void) {
    for (int ranking = 0; ranking < RANKINGS; ranking++) {
        int place = 0;
        for (int before = 0; before < 3; before++)
            for (int thing = 0; thing < 3; thing++)
                if (rank(ranking, thing) == before) order_of[ranking][place++] = thing;
    }
    for (int ranking = 0; ranking < RANKINGS; ranking++) prepare_sorts(ranking);
    for (int line = 0; line < 512; line++) as_top_row[line] = refine(ALL_TIED, line) & ALL_LINES;
    for (int line = 0; line < 2 * SIDE; line++) band_of[line] = group_of(line);
}

/* Eight cells as a word, with 1 in the byte of each given. Compilers make one load of it. */
static inline uint64_t given_bytes(const uint8_t *cells) {
    uint64_t word = (uint64_t)cells[0] | (uint64_t)cells[1] << 8 | (uint64_t)cells[2] << 16 |
                    (uint64_t)cells[3] << 24 | (uint64_t)cells[4] << 32 | (uint64_t)cells[5] << 40 |
                    (uint64_t)cells[6] << 48 | (uint64_t)cells[7] << 56;
    return (word + 0x0F0F0F0F0F0F0F0F) >> 4 & 0x0101010101010101;
}

/* The givens of each row and column. The first eight cells of a line are taken at once. */
static void read_lines(const uint8_t *grid, Bits *rows, Bits *columns) {
    const uint64_t GATHER = 0x0102040810204080; /* times this, each byte's bit is in the top byte */
    uint64_t upper_columns = 0;                 /* a byte for each column, less its last cell */
    Bits last_column = 0;
#pragma GCC unroll 9
    for (int row = 0; row < SIDE; row++) {
        uint64_t givens = given_bytes(grid + SIDE * row);
        Bits last = grid[SIDE * row + 8] != 0;
        rows[row] = givens * GATHER >> 56 | last << 8;
        last_column |= last << row;
        if (row < 8) upper_columns |= givens << row;
    }
#pragma GCC unroll 8
    for (int column = 0; column < 8; column++)
        columns[column] = (uint8_t)(upper_columns >> 8 * column) | (rows[8] >> column & 1) << 8;
    columns[8] = last_column;
}

/* For each line, those that must be chosen before it, so that twins come in one order only. */
static void order_twins(const Bits *lines, uint32_t *waits_for) {
#pragma GCC unroll 6
    for (int top = 0; top < 2 * SIDE; top += 3) {
        const Bits *band = lines + top;
        uint32_t bands = 0;
        for (int above = top / SIDE * SIDE; above < top; above += 3)
            if (are_twin_groups(lines + above, band)) bands |= group_of(above);
        waits_for[top] = bands;
        waits_for[top + 1] = bands | (band[1] == band[0]) << top;
        waits_for[top + 2] = bands | (band[2] == band[0]) << top;
        waits_for[top + 2] |= (band[2] == band[1]) << (top + 1);
    }
}

/* Those of the first `count` lines that would make the least top row. */
static uint32_t best_top_rows(const Bits *lines, int count) {
    Bits least = ALL_LINES;
    for (int line = 0; line < count; line++)
        if (as_top_row[lines[line]] < least) least = as_top_row[lines[line]];
    uint32_t best = 0;
    for (int line = 0; line < count; line++) best |= (as_top_row[lines[line]] == least) << line;
    return best;
}

/* The lines that may be a draft's next row. */
static inline uint32_t choices(const Draft *draft, int row, uint32_t top_rows) {
    if (row == 0) return draft->unused & top_rows;
    if (row % 3 == 0) return draft->unused;
    return draft->unused & band_of[field(draft->chosen, 0)];
}

void find_pattern(Pattern *pattern, const uint8_t *grid, bool may_transpose) {
    const Bits *lines = pattern->lines;
    uint32_t waits_for[2 * SIDE];
    read_lines(grid, pattern->lines, pattern->lines + SIDE);
    order_twins(lines, waits_for);

    int count = may_transpose ? 2 : 1;
    uint32_t top_rows = best_top_rows(lines, count * SIDE);
    pattern->drafts[0][0] = (Draft){.unused = ALL_LINES};
    pattern->drafts[0][1] = (Draft){.unused = ALL_LINES << SIDE};

#pragma GCC unroll 9
    for (int row = 0; row < SIDE; row++) {
        const Draft *drafts = pattern->drafts[row % 2];
        Draft *next = pattern->drafts[(row + 1) % 2];
        unsigned least = ALL_LINES;
        int kept = 0;
        for (const Draft *draft = drafts; draft < drafts + count; draft++) {
            for (uint32_t left = choices(draft, row, top_rows); left; left &= left - 1) {
                int line = lowest(left);
                if (waits_for[line] & draft->unused) continue;
                Sorted sorted = refine(draft->rankings, lines[line]);
                unsigned bits = sorted & ALL_LINES;
                /* A lesser row starts the list afresh, and a greater one is overwritten.
                 * Branches here would be mispredicted. */
                kept *= bits >= least;
                least = bits < least ? bits : least;
                next[kept] = (Draft){.chosen = draft->chosen << FIELD_BITS | line,
                                     .unused = draft->unused ^ 1u << line,
                                     .rankings = sorted >> SIDE};
                kept += bits == least;
            }
        }
        pattern->least[row] = least;
        count = kept;
    }
    pattern->layouts = count;
    pattern->finished = pattern->drafts[SIDE % 2];
}

void get_layout(const Pattern *pattern, int index, Layout *layout) {
    const Draft *draft = &pattern->finished[index];
    bool is_transposed = field(draft->chosen, 0) >= SIDE;
    int first_row = is_transposed ? SIDE : 0, first_column = SIDE - first_row;
    int row_step = is_transposed ? 1 : SIDE, column_step = is_transposed ? SIDE : 1;
#pragma GCC unroll 9
    for (int at = 0; at < SIDE; at++) {
        int line = field(draft->chosen, SIDE - 1 - at);
        layout->rows[at] = (line - first_row) * row_step;
        layout->row_givens[at] = pattern->lines[line];
        int stack = order_of[field(draft->rankings, STACKS)][at / 3];
        int column = 3 * stack + order_of[field(draft->rankings, stack)][at % 3];
        layout->columns[at] = column * column_step;
        layout->column_givens[at] = pattern->lines[first_column + column];
    }
}
