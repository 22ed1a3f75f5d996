/* The search in the compiler's generic 128-bit vectors: SSE2, say, or plain integers. */
#define LANES 8
#include "search.h"

Outcome solve_portable(Batch *batch) { return solve(batch); }
