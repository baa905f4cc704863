/* HIP for nvcc. */
#pragma once

#include <cuda_runtime.h>

#define __HIP_PLATFORM_NVIDIA__ 1
#define HONE_INLINE static __host__ __device__ __forceinline__

#include "../../hip_macros.h"
#include "../../vector_operators.h"
#include "../runtime_functions.h"

/* As the host executor has them: with the full mask. */
#define __shfl(...) __shfl_sync(~0u, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0u, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0u, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0u, __VA_ARGS__)
#define __ballot(...) ((unsigned long long)__ballot_sync(~0u, __VA_ARGS__))
#define __match_any(...) __match_any_sync(~0u, __VA_ARGS__)
#define __match_all(...) __match_all_sync(__ballot_sync(~0u, 1), __VA_ARGS__)
#define safeAtomicAdd atomicAdd
#define unsafeAtomicAdd atomicAdd

/* CUDA's own library has types of these names. */
#define __any hone_any
#define __all hone_all

static __device__ __forceinline__ int hone_any(int vote) {
    return __any_sync(~0u, vote);
}

static __device__ __forceinline__ int hone_all(int vote) {
    return __all_sync(~0u, vote);
}

static __device__ __forceinline__ unsigned __lane_id() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}
