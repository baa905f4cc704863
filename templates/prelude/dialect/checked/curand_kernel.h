/* cuRAND's generators for `hone check`, which judges no result. They read and write their states as cuRAND's
 * do, so that sharing one is a race, but their numbers are others. */
#pragma once

#include "../dialect.h"

/* Each belongs to one thread. */
template <int bytes> struct hone_generator { unsigned long long counter, rest[bytes / 8 - 1]; };

typedef struct curandStateXORWOW : hone_generator<48> {
} curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStateMRG32k3a : hone_generator<48> {
} curandStateMRG32k3a_t;
typedef struct curandStatePhilox4_32_10 : hone_generator<64> {
} curandStatePhilox4_32_10_t;

/* This belongs to one block of up to 256 threads, which draw together from a ring. */
typedef struct curandStateMtgp32 {
    unsigned ring[1024], offset, rest[5];
} curandStateMtgp32_t;

HONE_INLINE unsigned hone_scramble(unsigned long long x) {
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
    return x >> 32;
}

template <int bytes>
HONE_INLINE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                             hone_generator<bytes> *state) {
    const unsigned long long start = hone_scramble(hone_scramble(seed) * 0x100000001 + sequence);
    *state = {(start << 32) + offset};
}

template <int bytes> HONE_INLINE void skipahead(unsigned long long count, hone_generator<bytes> *state) {
    state->counter += count;
}

template <int bytes> HONE_INLINE unsigned curand(hone_generator<bytes> *state) {
    return hone_scramble(++state->counter);
}

/* The Mersenne twister's recurrence spans 351 words, and looks up to 95 ahead. */
HONE_INLINE unsigned curand(curandStateMtgp32 *state) {
    const dim3 size = hone_block_size(), thread = hone_thread_index();
    const unsigned rank = thread.x + size.x * (thread.y + size.y * thread.z), at = state->offset + rank;
    const unsigned drawn =
        hone_scramble(state->ring[at % 1024] + 0x100000001ull * state->ring[(at + 95) % 1024] + at);
    state->ring[(at + 351) % 1024] = drawn;
    __syncthreads();
    if (rank == 0)
        state->offset = (at + size.x * size.y * size.z) % 1024;
    __syncthreads();
    return drawn;
}

/* Above 0, and up to 1. */
template <typename State> HONE_INLINE double curand_uniform_double(State *state) {
    return (curand(state) + 1.0) / 0x1p32;
}

template <typename State> HONE_INLINE double curand_normal_double(State *state) {
    const double radius = sqrt(-2 * log(curand_uniform_double(state)));
    return radius * cos(2 * M_PI * curand_uniform_double(state));
}

template <typename State>
HONE_INLINE double curand_log_normal_double(State *state, double mean, double spread) {
    return exp(mean + spread * curand_normal_double(state));
}

template <typename State> HONE_INLINE float curand_uniform(State *state) {
    return curand_uniform_double(state);
}

template <typename State> HONE_INLINE float curand_normal(State *state) {
    return curand_normal_double(state);
}

template <typename State> HONE_INLINE float curand_log_normal(State *state, float mean, float spread) {
    return curand_log_normal_double(state, mean, spread);
}

template <typename State> HONE_INLINE float2 curand_normal2(State *state) {
    return {curand_normal(state), curand_normal(state)};
}

HONE_INLINE uint4 curand4(curandStatePhilox4_32_10 *state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}

HONE_INLINE float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}

HONE_INLINE float4 curand_normal4(curandStatePhilox4_32_10 *state) {
    return {curand_normal(state), curand_normal(state), curand_normal(state), curand_normal(state)};
}
