/* The choice of a guess, in every lane at once.
 *
 * A digit crosses a chute in one of six *ways*: three triads, no two in one line or box.
 * Take the chute with the fewest ways left, and in it a digit with few ways, two if possible.
 * The guess is a triad that one of those ways uses and another avoids. Against guessing at a
 * cell, this about halves the search on hard puzzles.
 */
#include "sweep.h"

static const int WAYS[6][3] = {{0, 4, 8}, {1, 5, 6}, {2, 3, 7}, {0, 5, 7}, {1, 3, 8}, {2, 4, 6}};

typedef struct {
    Vector chute;  /* 0 to 5 */
    Vector digit;  /* as a mask. A grid that is stable and unsolved always has one */
    Vector triads; /* bit t is set if triad t would do */
} Guesses;

/* The digits for which a way is open. */
INLINE Vector open_for(const Vector *any, int way) {
    return any[WAYS[way][0]] & any[WAYS[way][1]] & any[WAYS[way][2]];
}

INLINE Vector carry(Vector a, Vector b, Vector c) { return (a & b) | ((a ^ b) & c); }

/* Count the ways of all nine digits side by side, in binary: one mask for each place value.
 * Return the total, and set `digits` to those with the fewest ways above one. */
INLINE Vector count_ways(const Vector *any, Vector *digits) {
    Vector w[6];
    UNROLLED for (int way = 0; way < 6; way++) w[way] = open_for(any, way);
    Vector odd_a = w[0] ^ w[1] ^ w[2], two_a = carry(w[0], w[1], w[2]);
    Vector odd_b = w[3] ^ w[4] ^ w[5], two_b = carry(w[3], w[4], w[5]);
    Vector ones = odd_a ^ odd_b;
    Vector twos = two_a ^ two_b ^ (odd_a & odd_b);
    Vector fours = carry(two_a, two_b, odd_a & odd_b);

    Vector two_or_three = twos & ~fours, two = two_or_three & ~ones;
    *digits = choose(is_zero(two), choose(is_zero(two_or_three), fours, two_or_three), two);
    return digit_count(ones) + 2 * (digit_count(twos) + 2 * digit_count(fours));
}

INLINE Guesses choose_guesses(const Board *board) {
    Guesses best = {splat(0), splat(0), splat(0)};
    Vector fewest = splat(0xFFFF), any[9] = {{0}};
    ROLLED for (int chute = 0; chute < 6; chute++) {
        Vector digits, ways = count_ways(board->any[chute], &digits);
        Vector lower = lesser(fewest, ways | is_zero(digits));
        Vector same = (Vector)(lower == fewest);
        fewest = lower;
        best.chute = choose(same, best.chute, splat(chute));
        best.digit = choose(same, best.digit, digits);
        UNROLLED for (int t = 0; t < 9; t++) any[t] = choose(same, any[t], board->any[chute][t]);
    }
    best.digit &= -best.digit;

    Vector used = splat(0), avoided = splat(0);
    UNROLLED for (int way = 0; way < 6; way++) {
        uint16_t triads = 1 << WAYS[way][0] | 1 << WAYS[way][1] | 1 << WAYS[way][2];
        Vector closed = is_zero(open_for(any, way) & best.digit);
        used |= ~closed & triads;
        avoided |= ~closed & (uint16_t)~triads;
    }
    best.triads = used & avoided;
    return best;
}
