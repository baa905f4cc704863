/* The host executor. */
#include <stddef.h>
#include <stdint.h>

/* The executor declares the same layout. */
struct hone_host_block {
    int64_t block, blocks;
    int thread;
    void (*barrier)(struct hone_host_block *block, int site);
    uint64_t (*wave_exchange)(struct hone_host_block *block, uint64_t value, int lane, int site);
    void *(*shared)(struct hone_host_block *block, size_t bytes, int site);
    uint64_t (*wave_ballot)(struct hone_host_block *block, int vote, int site);
};

union hone_host_argument {
    int64_t scalar;
    void *pointer;
};

/* Tells barriers and shared arrays apart. A line alone would not, since a template may repeat one. */
#define HONE_SITE (__COUNTER__ % 0x8000 << 16 | __LINE__ % 0x10000)

static _Thread_local struct hone_host_block *hone_host;

#define HONE_KERNEL(threads) static void
#define HONE_FUNCTION static inline
#define HONE_SHARED(type, name, count)                                                                       \
    type *const name = hone_host->shared(hone_host, sizeof(type) * (count), HONE_SITE)
#define HONE_UNROLL
#define HONE_UNROLL_BY_4
#define HONE_KEEP_LOOP

#define hone_thread() (hone_host->thread)
#define hone_block() ((long long)hone_host->block)
#define hone_blocks() ((long long)hone_host->blocks)

#define hone_barrier() hone_host->barrier(hone_host, HONE_SITE)
#define hone_wave_barrier() ((void)hone_host->wave_exchange(hone_host, 0, 0, HONE_SITE))
#define hone_wave_read_real(value, lane) hone_host_wave_read(value, lane, HONE_SITE)
#define hone_wave_read_index(value, lane)                                                                    \
    ((long long)hone_host->wave_exchange(hone_host, value, lane, HONE_SITE))
#define hone_wave_read_int(value, lane) ((int)hone_wave_read_index(value, lane))
#define hone_wave_ballot(vote) ((hone_mask)hone_host->wave_ballot(hone_host, vote, HONE_SITE))
#define hone_count_bits(mask) __builtin_popcountll(mask)

/* One thread runs at a time. */
HONE_FUNCTION void hone_atomic_or(unsigned *word, unsigned bits) {
    *word |= bits;
}

HONE_FUNCTION void hone_atomic_max(long long *number, long long other) {
    *number = other > *number ? other : *number;
}

HONE_FUNCTION real hone_host_wave_read(real value, int lane, int site) {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    bits = hone_host->wave_exchange(hone_host, bits, lane, site);
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

HONE_FUNCTION int hone_arrive(unsigned *counter, unsigned arrivals) {
    *counter = (*counter + 1) % arrivals;
    return *counter == 0;
}

/* A GPU faults on a misaligned pack, so this does too. */
HONE_FUNCTION void hone_move_pack(void *to, const void *from, const void *in_memory) {
    if ((uintptr_t)in_memory % 16 != 0)
        __builtin_trap();
    __builtin_memcpy(to, from, 16);
}

#define hone_load_pack(to, from, streaming) ((void)(streaming), hone_move_pack(to, from, from))
#define hone_store_pack(to, from, streaming) ((void)(streaming), hone_move_pack(to, from, to))
#define hone_load_shared_pack(to, from) hone_load_pack(to, from, 0)
#define hone_store_shared_pack(to, from) hone_store_pack(to, from, 0)

HONE_FUNCTION long long hone_opaque(long long x) {
    return x;
}

HONE_FUNCTION void *hone_global(void *pointer) {
    return pointer;
}

HONE_FUNCTION real hone_abs(real x) {
    return _Generic(x, float : __builtin_fabsf((float)x), double : __builtin_fabs(x));
}

/* Host code is compiled with contraction off. */
HONE_FUNCTION real hone_unfused_product(real a, real b) {
    return a * b;
}

HONE_FUNCTION real hone_multiply_add(real a, real b, real c) {
    return a * b + c;
}

HONE_FUNCTION real hone_sqrt(real x) {
    return _Generic(x, float : __builtin_sqrtf((float)x), double : __builtin_sqrt(x));
}

HONE_FUNCTION real hone_rsqrt(real x) {
    return 1 / hone_sqrt(x);
}
