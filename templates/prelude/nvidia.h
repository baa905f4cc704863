/* NVIDIA GPUs. */
#define HONE_KERNEL(threads) extern "C" __global__ __launch_bounds__(threads) void
#define HONE_FUNCTION static __device__ __forceinline__
#define HONE_SHARED(type, name, count) __shared__ __align__(16) type name[count]
#define HONE_UNROLL _Pragma("unroll")
#define HONE_KEEP_LOOP _Pragma("unroll 1")

#define hone_thread() ((int)threadIdx.x)
#define hone_block() ((long long)blockIdx.x)
#define hone_blocks() ((long long)gridDim.x)

#define hone_barrier() __syncthreads()
#define hone_wave_barrier() __syncwarp()
#define hone_wave_read_real(value, lane) __shfl_sync(0xffffffff, value, lane)

HONE_FUNCTION long long hone_opaque(long long x) {
    asm volatile("" : "+l"(x));
    return x;
}

HONE_FUNCTION void *hone_global(void *pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

HONE_FUNCTION real hone_sqrt(real x) {
    return sqrt(x);
}

HONE_FUNCTION real hone_rsqrt(real x) {
    return rsqrt(x);
}
