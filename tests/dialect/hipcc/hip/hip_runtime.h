/* As much of HIP's header as these tests' kernels need, so that clang alone can stand in for hipcc. */
#include <stddef.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))

struct position {
    unsigned x;
};

#define threadIdx (position{__builtin_amdgcn_workitem_id_x()})
#define blockIdx (position{__builtin_amdgcn_workgroup_id_x()})

/* Clang looks for it wherever host code names a kernel. */
extern "C" int hipLaunchKernel(...);
