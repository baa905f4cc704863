/* Follows the host prelude in a twin, which the gate runs under its observer. The compiler reports plain
 * loads and stores; whatever else touches memory or orders threads calls tuning_db/gate/observer/hooks.h. */
__attribute__((const)) int hone_observed_thread(void);
__attribute__((const)) long long hone_observed_block(void);
__attribute__((const)) long long hone_observed_blocks(void);
void *hone_observed_shared(size_t bytes, int site, const char *name);
void hone_observed_barrier(int site);
uint64_t hone_observed_exchange(uint64_t value, int lane, int site);
uint64_t hone_observed_ballot(int vote, int site);
int hone_observed_arrive(unsigned *counter, unsigned arrivals);
void hone_observed_atomic_max(long long *number, long long other);
void hone_observed_load_pack(void *to, const void *from);
void hone_observed_store_pack(void *to, const void *from);
void *hone_observed_memmove(void *to, const void *from, size_t bytes);
void *hone_observed_memset(void *to, int value, size_t bytes);

#undef HONE_SITE
#undef HONE_KERNEL
#undef HONE_SHARED
#undef hone_thread
#undef hone_block
#undef hone_blocks
#undef hone_barrier
#undef hone_wave_barrier
#undef hone_wave_read_real
#undef hone_wave_read_index
#undef hone_wave_ballot
#undef hone_load_pack
#undef hone_store_pack

#define HONE_SITE (__COUNTER__ % 0x8000 << 16 | __LINE__ % 0x10000)
#define HONE_KERNEL(threads) static __attribute__((flatten)) void
#define HONE_SHARED(type, name, count)                                                                       \
    type *const name = hone_observed_shared(sizeof(type) * (count), HONE_SITE, #name)

#define hone_thread() hone_observed_thread()
#define hone_block() hone_observed_block()
#define hone_blocks() hone_observed_blocks()

#define hone_barrier() hone_observed_barrier(HONE_SITE)
#define hone_wave_barrier() ((void)hone_observed_exchange(0, 0, HONE_SITE))
#define hone_wave_read_real(value, lane) hone_observed_read_real(value, lane, HONE_SITE)
#define hone_wave_read_index(value, lane) ((long long)hone_observed_exchange(value, lane, HONE_SITE))
#define hone_wave_ballot(vote) ((hone_mask)hone_observed_ballot(vote, HONE_SITE))

HONE_FUNCTION real hone_observed_read_real(real value, int lane, int site) {
    union {
        uint64_t bits;
        real number;
    } word = {0};
    word.number = value;
    word.bits = hone_observed_exchange(word.bits, lane, site);
    return word.number;
}

#define hone_atomic_or(word, bits) ((void)__atomic_fetch_or((unsigned *){word}, bits, __ATOMIC_RELAXED))
#define hone_atomic_max(number, other) hone_observed_atomic_max(number, other)
#define hone_arrive(counter, arrivals) hone_observed_arrive(counter, arrivals)

#define hone_load_pack(to, from, streaming) ((void)(streaming), hone_observed_load_pack(to, from))
#define hone_store_pack(to, from, streaming) ((void)(streaming), hone_observed_store_pack(to, from))

/* A compiler would leave these to a sanitizer's own versions, or expand them unseen. */
#define memcpy hone_observed_memmove
#define memmove hone_observed_memmove
#define memset hone_observed_memset
#define __builtin_memcpy hone_observed_memmove
#define __builtin_memmove hone_observed_memmove
#define __builtin_memset hone_observed_memset
