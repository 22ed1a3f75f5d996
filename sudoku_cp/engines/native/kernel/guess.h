/* The choice of a guess, in every lane at once.
 *
 * Take the chute that is nearest to being decided, and in it a digit with few open ways, two if
 * possible. The guess is a triad that one of those ways uses and another avoids. Against guessing
 * at a cell, this about halves the search on hard puzzles.
 */
#include "sweep.h"

typedef struct {
    Vector chute;  /* 0 to 5 */
    Vector digit;  /* as a mask. A lane that is neither dead nor solved always has one */
    Vector triads; /* bit t is set if triad t would do */
    Vector used;   /* and here, if any of the digit's open ways goes through it */
} Guesses;

/* Of the digits with several open ways, those with two; failing that three; failing that more. */
INLINE Vector tightest_digits(const Vector *open) {
    Vector two_right = most_of(open[0], open[1], open[2]);
    Vector two_left = most_of(open[3], open[4], open[5]);
    Vector both_sides = any_of(open[0], open[1], open[2]) & any_of(open[3], open[4], open[5]);
    Vector two_up = any_of(two_right, two_left, both_sides);
    Vector three_up = (two_right | two_left) & both_sides;
    Vector four_up = two_right & two_left;
    return or_else(two_up & ~three_up, or_else(three_up & ~four_up, four_up));
}

/* In proportion, roughly, to the bits that it would take to say which way each digit goes. */
INLINE Vector doubt_in(const Board *board, int chute) {
    return 3 * digit_count(board->several[chute]) + 2 * digit_count(board->many[chute]);
}

/* The digits that are undecided in most of the crossing chutes, where a guess can do more. */
INLINE Vector undecided_across(const Board *board, Vector chute) {
    const Vector *several = board->several;
    Vector in_bands = most_of(several[0], several[1], several[2]);
    Vector in_stacks = most_of(several[3], several[4], several[5]);
    return if_equal(lesser(chute, splat(3)), splat(3), in_bands, in_stacks);
}

INLINE Guesses choose_guesses(const Board *board) {
    Guesses best = {splat(0), splat(0), splat(0), splat(0)};
    Vector least = splat(UINT16_MAX), open[WAYS] = {{0}};
    ROLLED for (int chute = 0; chute < CHUTES; chute++) {
        Vector doubt = doubt_in(board, chute);
        Vector lower = lesser(least, doubt - 1); /* a decided chute wraps round, and never wins */
        best.chute = if_equal(lower, least, best.chute, splat(chute));
        UNROLLED for (int way = 0; way < WAYS; way++)
            open[way] = if_equal(lower, least, open[way], board->open[chute][way]);
        least = lower;
    }
    Vector digits = tightest_digits(open);
    digits = or_else(digits & undecided_across(board, best.chute), digits);
    best.digit = digits ^ without_lowest(digits);

    Vector avoided = splat(0);
    UNROLLED for (int way = 0; way < WAYS; way++) {
        const int *t = TRIADS_ON[way];
        uint16_t triads = 1 << t[0] | 1 << t[1] | 1 << t[2];
        Vector is_open = (Vector)((open[way] & best.digit) != 0);
        best.used |= is_open & triads;
        avoided |= is_open & (uint16_t)~triads;
    }
    best.triads = best.used & avoided;
    return best;
}
