/* What the dialect is built on, for AMD's GPUs with clang alone. The math is that of clang's own headers,
 * which call ROCm's device library. tuning_db/compile/translation.c rewrites a source to use the rest. */
#pragma once

#include <__clang_hip_runtime_wrapper.h>

#include "vectors.h"

#include <stddef.h>
#include <stdint.h>

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

/* Clang had these up to release 21. */
#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE HONE_WAVE
#define __AMDGCN_WAVEFRONT_SIZE__ HONE_WAVE
#endif

#define HONE_INLINE static inline __attribute__((device, always_inline))
#define HONE_MEMBER inline __attribute__((device, always_inline))

/* The compiler ignores hone_device, and the translation looks for it. */
#undef __global__
#undef __device__
#define __global__ __attribute__((global, hone_device))
#define __device__ __attribute__((device, hone_device))
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, ...)                                                                      \
    __attribute__((amdgpu_flat_work_group_size(1, threads) __VA_OPT__(, amdgpu_waves_per_eu(__VA_ARGS__))))
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

extern "C" {
__attribute__((host, device, noreturn)) void hone_host_function();
__attribute__((device, error("malloc in a kernel needs hipcc"))) void *hone_malloc_in_a_kernel(size_t bytes);
__attribute__((device)) int printf(const char *format, ...);
}

/* Only the host executor asks where a call came from. */
struct hone_place {};
#define HONE_HERE hone_place()

enum hone_meeting { HONE_SHUFFLE, HONE_VOTE, HONE_SYNC };
constexpr uint64_t HONE_CONVERGED_LANES = 0;

#define HONE_IN_3D(name)                                                                                     \
    { __builtin_amdgcn_##name##_x(), __builtin_amdgcn_##name##_y(), __builtin_amdgcn_##name##_z() }

HONE_INLINE uint3 hone_thread_index() {
    return HONE_IN_3D(workitem_id);
}

HONE_INLINE uint3 hone_block_index() {
    return HONE_IN_3D(workgroup_id);
}

HONE_INLINE dim3 hone_block_size() {
    return HONE_IN_3D(workgroup_size);
}

HONE_INLINE dim3 hone_grid_size() {
    const dim3 threads = HONE_IN_3D(grid_size), block = hone_block_size();
    return {threads.x / block.x, threads.y / block.y, threads.z / block.z};
}

HONE_INLINE int hone_lane() {
    const int below = __builtin_amdgcn_mbcnt_lo(~0u, 0);
    return HONE_WAVE == 64 ? __builtin_amdgcn_mbcnt_hi(~0u, below) : below;
}

#define hone_fence(scope) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, scope)
#define hone_trap() __builtin_trap()

/* s_barrier waits for threads, not for their stores: the release fence does that. */
HONE_INLINE void hone_plain_barrier(hone_place) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

HONE_INLINE uint64_t hone_meet(hone_meeting kind, uint64_t, uint64_t value, int lane, hone_place) {
    if (kind == HONE_SHUFFLE) {
        const int address = 4 * (lane & (HONE_WAVE - 1));
        const unsigned low = __builtin_amdgcn_ds_bpermute(address, value);
        return (uint64_t)__builtin_amdgcn_ds_bpermute(address, value >> 32) << 32 | low;
    } else if (kind == HONE_VOTE) {
#if HONE_WAVE == 64
        return __builtin_amdgcn_ballot_w64(value != 0);
#else
        return __builtin_amdgcn_ballot_w32(value != 0);
#endif
    }
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
    return 0;
}

/* Every thread clears the count, since any one of them may have returned. The last barrier keeps it until
 * all have read it. */
HONE_INLINE int hone_barrier(bool vote, hone_place place) {
    __shared__ int count;
    __hip_atomic_store(&count, 0, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    hone_plain_barrier(place);
    if (vote)
        __hip_atomic_fetch_add(&count, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    hone_plain_barrier(place);
    const int votes = count;
    hone_plain_barrier(place);
    return votes;
}

HONE_INLINE void hone_announce_return() {
}

HONE_INLINE void abort() {
    hone_trap();
}

HONE_INLINE void hone_fail_assertion(const char *, const char *, unsigned, const char *) {
    hone_trap();
}

HONE_INLINE void *hone_memmove(void *to, const void *from, size_t bytes) {
    return __builtin_memmove(to, from, bytes);
}

HONE_INLINE void *hone_memset(void *to, int value, size_t bytes) {
    return __builtin_memset(to, value, bytes);
}

namespace std {
using ::hone_memmove;
using ::hone_memset;
} // namespace std
