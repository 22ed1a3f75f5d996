/* The choice of a guess, in every lane at once.
 *
 * Take the chute that is nearest to being decided, and in it an undecided digit, with two open
 * ways if possible. The guess is that the digit takes the first of them. Against guessing at a
 * cell, this about halves the search on hard puzzles.
 */
#include "ways.h"

typedef struct {
    Vector chute; /* 0 to 5 */
    Vector digit; /* as a mask, or 0 if every chute is decided */
    Vector ways;  /* see ways_of */
} Guesses;

/* The digits that have at least so many open ways in a chute, or near enough for a guess. */
typedef struct {
    Vector two, three, four;
} Freedom;

INLINE Freedom freedom_in(const Vector open[WAYS]) {
    Vector two_right = most_of(open[0], open[1], open[2]);
    Vector two_left = most_of(open[3], open[4], open[5]);
    Vector both_sides = any_of(open[0], open[1], open[2]) & any_of(open[3], open[4], open[5]);
    return (Freedom){
        .two = any_of(two_right, two_left, both_sides),
        .three = (two_right | two_left) & both_sides,
        .four = two_right & two_left,
    };
}

/* Roughly the bits that it would take to say which way each digit goes. */
INLINE Vector doubt_in(Freedom freedom) {
    return digit_count(freedom.two) + digit_count(freedom.four);
}

/* The digits that are undecided in most of the crossing chutes, where a guess can do more. */
INLINE Vector undecided_across(const Vector undecided[CHUTES], Vector chute) {
    Vector in_bands = most_of(undecided[0], undecided[1], undecided[2]);
    Vector in_stacks = most_of(undecided[3], undecided[4], undecided[5]);
    return if_equal(lesser(chute, splat(3)), splat(3), in_bands, in_stacks);
}

/* Bit w for each open way w of the digit, shifted up by the digit's own place. */
INLINE Vector ways_of(const Vector open[WAYS], Vector digit) {
    Vector ways = splat(0);
    UNROLLED for (int way = 0; way < WAYS; way++) ways |= (open[way] & digit) << way;
    return ways;
}

INLINE Guesses choose_guesses(const Board *board) {
    Vector best = splat(0), least = splat(UINT16_MAX), open[WAYS] = {{0}}, undecided[CHUTES];
    ROLLED for (int chute = 0; chute < CHUTES; chute++) {
        Freedom freedom = freedom_in(board->chute[chute]);
        undecided[chute] = freedom.two;
        /* A decided chute wraps round, and never wins. */
        Vector lower = lesser(least, doubt_in(freedom) - 1);
        best = if_equal(lower, least, best, splat(chute));
        UNROLLED for (int way = 0; way < WAYS; way++)
            open[way] = if_equal(lower, least, open[way], board->chute[chute][way]);
        least = lower;
    }
    Freedom freedom = freedom_in(open);
    Vector digits = or_else(freedom.two & ~freedom.three, freedom.two);
    digits = or_else(digits & undecided_across(undecided, best), digits);
    Vector digit = digits ^ without_lowest(digits);
    return (Guesses){best, digit, ways_of(open, digit)};
}

/* The first of the digit's open ways. */
INLINE int guessed_way(const Guesses *guesses, int lane) {
    return __builtin_ctz(guesses->ways[lane]) - __builtin_ctz(guesses->digit[lane]);
}
