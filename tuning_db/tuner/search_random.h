/* The search's random numbers: SplitMix64. */
#ifndef HONE_SEARCH_RANDOM_H
#define HONE_SEARCH_RANDOM_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t search_random_below(uint64_t *state, size_t bound) {
    assert(bound > 0);
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return (size_t)((bits ^ (bits >> 31)) % bound);
}

#endif
