/* The search in 128-bit NEON vectors, which every 64-bit ARM processor has. */
#include "kernel.h"

#ifdef HAVE_NEON_PATH
#include <arm_neon.h>

#define LANES 8
#define USE_NEON
#include "search.h"

Outcome solve_neon(Batch *batch) { return solve(batch); }
#endif
