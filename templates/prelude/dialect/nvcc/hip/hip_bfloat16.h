#define HONE_MEMBER __host__ __device__ __forceinline__

#include "../../include/hip/hip_bfloat16.h"
