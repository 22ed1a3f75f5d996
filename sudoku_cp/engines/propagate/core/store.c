/* What a solver owns: its memory, its variables and its propagators. */
#include <stdlib.h>
#include <string.h>

#include "solver.h"

typedef union Block {
    union Block *next;
    max_align_t alignment;
} Block;

#ifdef __SANITIZE_ADDRESS__
enum { SHARED_BYTES = 1 }; /* so that the sanitizer sees where each array ends */
#else
enum { SHARED_BYTES = 1 << 15 }; /* small arrays are cut from blocks of this size */
#endif

static void *new_block(Solver *s, size_t bytes) {
    Block *block = calloc(1, sizeof *block + bytes);
    if (!block) longjmp(s->escape, OUT_OF_MEMORY);
    block->next = s->blocks;
    s->blocks = block;
    return block + 1;
}

void *allocate(Solver *s, size_t count, size_t size) {
    size_t bytes = (count * size / sizeof(Mask) + 1) * sizeof(Mask);
    if (bytes > SHARED_BYTES / 4) return new_block(s, count * size);
    if (bytes > s->spare_bytes) {
        s->spare = new_block(s, SHARED_BYTES);
        s->spare_bytes = SHARED_BYTES;
    }
    s->spare_bytes -= bytes;
    return s->spare + s->spare_bytes;
}

void release(Solver *s) {
    for (int at = 0; at < s->clause_count; at++) free(s->clauses[at]);
    free(s->clauses);
    for (int at = 0; s->watches && at < 2 * s->value_count; at++)
        if (s->watches[at].items) free(s->watches[at].items);
    for (Block *block = s->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

int add_variable(Solver *s, Mask full) {
    s->variables[s->count] = (Variable){.full = full, .first_value = s->value_count};
    s->value_count += highest(full | 1) + 1;
    return s->count++;
}

void *new_propagator(Solver *s, size_t bytes, const Kind *kind, int size, const int *scope) {
    Propagator *propagator = allocate(s, 1, bytes + (size_t)size * sizeof *scope);
    *propagator =
        (Propagator){.kind = kind, .size = size, .scope = (int *)((char *)propagator + bytes)};
    memcpy(propagator->scope, scope, (size_t)size * sizeof *scope);
    return propagator;
}

void add_propagator(Solver *s, Propagator *propagator) {
    s->propagators[s->propagator_count++] = propagator;
}

bool are_all_peers(const Solver *s, int size, const int *scope) {
    for (int at = 0; at < size; at++)
        for (int other = 0; other < at; other++)
            if (!are_peers(s, scope[at], scope[other])) return false;
    return true;
}
