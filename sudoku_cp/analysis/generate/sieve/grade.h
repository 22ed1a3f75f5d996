#include <stdint.h>

enum { CELLS = 81 };
typedef enum { EASY, MEDIUM, HARD, UNSETTLED } Grade;

void lay_out_grid(void); /* once, before all else */
/* The givens are digits up to 9, with 0 for a blank. */
Grade grade_of(const uint8_t givens[CELLS]);
