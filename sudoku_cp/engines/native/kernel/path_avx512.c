/* The search in 512-bit vectors. Only this file may use AVX-512; paths.c asks the processor. */
#include "kernel.h"

#ifdef HAVE_AVX_PATHS
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push( \
    __attribute__((target("avx512bw,avx512vl,avx512vbmi,avx512bitalg,bmi,bmi2,popcnt"))), \
    apply_to = function)
#else
#pragma GCC target("avx512bw,avx512vl,avx512vbmi,avx512bitalg,bmi,bmi2,popcnt")
#endif

#define LANES 32
#define USE_AVX512
#include "search.h"

#define RUN 32
#include "check.h"

const Path AVX512_PATH = {"avx512", solve, check};

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
