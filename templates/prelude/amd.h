/* AMD GPUs. Only the compiler's builtins are used, so that building needs no ROCm. */
#define HONE_KERNEL(threads)                                                                                 \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(threads, threads))) void
#define HONE_FUNCTION static inline __attribute__((device, always_inline))
#define HONE_SHARED(type, name, count) __attribute__((shared, aligned(16))) type name[count]
#define HONE_UNROLL _Pragma("unroll")
#define HONE_UNROLL_BY_4 _Pragma("unroll 4")
#define HONE_KEEP_LOOP _Pragma("nounroll")

#define hone_thread() ((int)__builtin_amdgcn_workitem_id_x())
#define hone_block() ((long long)__builtin_amdgcn_workgroup_id_x())
#define hone_blocks() ((long long)(__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x()))

/* s_barrier waits for threads, not for their stores: the release fence does that. */
HONE_FUNCTION void hone_barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

HONE_FUNCTION void hone_wave_barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#if HONE_WAVE == 64
#define hone_wave_ballot(vote) __builtin_amdgcn_ballot_w64(vote)
#else
#define hone_wave_ballot(vote) __builtin_amdgcn_ballot_w32(vote)
#endif
#define hone_count_bits(mask) __builtin_popcountll(mask)

enum { HONE_SCOPE_AGENT = 4 };

/* A workspace may be pinned or managed memory, which lies across PCIe. That carries only add, swap and
 * compare-and-swap, and any other atomic is lost without an error. */
template <typename T> HONE_FUNCTION bool hone_replace(T *place, T *expected, T wanted) {
    return __hip_atomic_compare_exchange_strong(place, expected, wanted, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                                HONE_SCOPE_AGENT);
}

HONE_FUNCTION void hone_atomic_or(unsigned *word, unsigned bits) {
    unsigned seen = __hip_atomic_load(word, __ATOMIC_RELAXED, HONE_SCOPE_AGENT);
    while ((seen | bits) != seen && !hone_replace(word, &seen, seen | bits)) {
    }
}

HONE_FUNCTION void hone_atomic_max(long long *number, long long other) {
    long long seen = __hip_atomic_load(number, __ATOMIC_RELAXED, HONE_SCOPE_AGENT);
    while (seen < other && !hone_replace(number, &seen, other)) {
    }
}

/* The last to arrive leaves the counter at 0. */
HONE_FUNCTION int hone_arrive(unsigned *counter, unsigned arrivals) {
    const bool is_last =
        __hip_atomic_fetch_add(counter, 1u, __ATOMIC_ACQ_REL, HONE_SCOPE_AGENT) == arrivals - 1;
    if (is_last)
        __hip_atomic_store(counter, 0u, __ATOMIC_RELAXED, HONE_SCOPE_AGENT);
    return is_last;
}

typedef int hone_pack __attribute__((ext_vector_type(4)));

HONE_FUNCTION void hone_load_pack(void *to, const void *from, int streaming) {
    const hone_pack pack =
        streaming ? __builtin_nontemporal_load((const hone_pack *)from) : *(const hone_pack *)from;
    __builtin_memcpy(to, &pack, sizeof pack);
}

HONE_FUNCTION void hone_store_pack(void *to, const void *from, int streaming) {
    hone_pack pack;
    __builtin_memcpy(&pack, from, sizeof pack);
    if (streaming)
        __builtin_nontemporal_store(pack, (hone_pack *)to);
    else
        *(hone_pack *)to = pack;
}

#define hone_load_shared_pack(to, from) hone_load_pack(to, from, 0)
#define hone_store_shared_pack(to, from) hone_store_pack(to, from, 0)

HONE_FUNCTION long long hone_opaque(long long x) {
    asm volatile("" : "+s"(x));
    return x;
}

HONE_FUNCTION void *hone_global(void *pointer) {
    return (void *)(__attribute__((address_space(1))) void *)(unsigned long long)pointer;
}

HONE_FUNCTION real hone_abs(real x) {
    return sizeof x == sizeof(float) ? __builtin_fabsf(x) : __builtin_fabs(x);
}

HONE_FUNCTION real hone_unfused_product(real a, real b) {
#pragma clang fp contract(off)
    return a * b;
}

HONE_FUNCTION real hone_multiply_add(real a, real b, real c) {
    return sizeof a == sizeof(float) ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c);
}

/* clang-format off */
% include("amd/lanes.h")
% include("amd/roots.h")
