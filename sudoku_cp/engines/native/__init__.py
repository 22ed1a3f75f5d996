"""The native engine: a C kernel for classic 9x9 that runs one search in each SIMD lane."""
