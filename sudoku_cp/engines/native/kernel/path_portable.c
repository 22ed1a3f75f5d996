/* The search in the compiler's generic 128-bit vectors: SSE2, say, or plain integers. */
#define LANES 8
#include "search.h"

#define RUN 16
#include "check.h"

const Path PORTABLE_PATH = {"portable", solve, check};
