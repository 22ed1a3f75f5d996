/* The search in 128-bit NEON vectors, which every 64-bit ARM processor has. */
#include "kernel.h"

#ifdef HAVE_NEON_PATH
#include <arm_neon.h>

#define LANES 8
#define USE_NEON
#include "search.h"

#define RUN 16
#include "check.h"

const Path NEON_PATH = {"neon", solve, check};
#endif
