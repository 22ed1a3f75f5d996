/* The search in 256-bit vectors. Only this file may use AVX2; paths.c asks the processor. */
#include "kernel.h"

#ifdef HAVE_AVX_PATHS
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,popcnt")
#endif

#define LANES 16
#define USE_AVX2
#include "search.h"

#define RUN 32
#include "check.h"

const Path AVX2_PATH = {"avx2", solve, check};

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
