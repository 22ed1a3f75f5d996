/* The test of finished grids. It knows nothing of the search, not even its header. */
#include <stdbool.h>
#include <stdint.h>

/* Whether 81 digits keep the 81 givens (0 is a blank) and fill every row, column and box. */
bool is_solution(const uint8_t *givens, const uint8_t *digits);
