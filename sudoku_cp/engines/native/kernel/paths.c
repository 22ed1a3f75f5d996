/* Asks the processor what it has. The features are those that each path_*.c is compiled for. */
#include "kernel.h"

#define HAS(feature) __builtin_cpu_supports(feature)

int find_paths(Path paths[MOST_PATHS]) {
    int count = 0;
#ifdef HAVE_AVX_PATHS
    bool avx2 = HAS("avx2") && HAS("bmi") && HAS("popcnt");
    bool avx512 = HAS("avx512bw") && HAS("avx512vl") && HAS("avx512vbmi") && HAS("avx512bitalg");
    if (avx512 && avx2 && HAS("bmi2")) paths[count++] = AVX512_PATH;
    if (avx2) paths[count++] = AVX2_PATH;
#endif
#ifdef HAVE_NEON_PATH
    paths[count++] = NEON_PATH;
#endif
    paths[count++] = PORTABLE_PATH;
    return count;
}
