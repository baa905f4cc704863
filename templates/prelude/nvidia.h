/* NVIDIA GPUs. */
#define HONE_KERNEL(threads) extern "C" __global__ __launch_bounds__(threads) void
#define HONE_FUNCTION static __device__ __forceinline__
#define HONE_SHARED(type, name, count) __shared__ __align__(16) type name[count]
#define HONE_UNROLL _Pragma("unroll")
#define HONE_UNROLL_BY_4 _Pragma("unroll 4")
#define HONE_KEEP_LOOP _Pragma("unroll 1")

#define hone_thread() ((int)threadIdx.x)
#define hone_block() ((long long)blockIdx.x)
#define hone_blocks() ((long long)gridDim.x)

#define hone_barrier() __syncthreads()
#define hone_wave_barrier() __syncwarp()
#define hone_wave_read_real(value, lane) __shfl_sync(0xffffffff, value, lane)
#define hone_wave_read_index(value, lane) __shfl_sync(0xffffffff, value, lane)
#define hone_wave_read_int(value, lane) __shfl_sync(0xffffffff, value, lane)
#define hone_wave_ballot(vote) __ballot_sync(0xffffffff, vote)
#define hone_count_bits(mask) __popc(mask)

#define hone_atomic_or(word, bits) ((void)atomicOr(word, bits))
#define hone_atomic_max(number, other) ((void)atomicMax(number, other))

/* The increment wraps to 0 by itself. */
HONE_FUNCTION int hone_arrive(unsigned *counter, unsigned arrivals) {
    unsigned before;
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(counter), "r"(arrivals - 1)
                 : "memory");
    return before == arrivals - 1;
}

/* The rest of a line will soon be wanted too, and memory is faster if it is asked for all of it at once. */
HONE_FUNCTION int4 hone_streamed_pack(const int4 *from) {
#if __CUDA_ARCH__ >= 750
    int4 pack;
    asm volatile("ld.global.cs.L2::128B.v4.s32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pack.x), "=r"(pack.y), "=r"(pack.z), "=r"(pack.w)
                 : "l"(from));
    return pack;
#else
    return __ldcs(from);
#endif
}

HONE_FUNCTION void hone_load_pack(void *to, const void *from, int streaming) {
    const int4 pack = streaming ? hone_streamed_pack((const int4 *)from) : *(const int4 *)from;
    memcpy(to, &pack, sizeof pack);
}

HONE_FUNCTION void hone_store_pack(void *to, const void *from, int streaming) {
    int4 pack;
    memcpy(&pack, from, sizeof pack);
    if (streaming)
        __stcs((int4 *)to, pack);
    else
        __stwb((int4 *)to, pack);
}

#define hone_load_shared_pack(to, from) hone_load_pack(to, from, 0)

HONE_FUNCTION void hone_store_shared_pack(void *to, const void *from) {
    int4 pack;
    memcpy(&pack, from, sizeof pack);
    *(int4 *)to = pack;
}

HONE_FUNCTION long long hone_opaque(long long x) {
    asm volatile("" : "+l"(x));
    return x;
}

HONE_FUNCTION void *hone_global(void *pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

HONE_FUNCTION real hone_abs(real x) {
    return fabs(x);
}

HONE_FUNCTION real hone_unfused_product(real a, real b) {
    return sizeof a == sizeof(float) ? __fmul_rn(a, b) : __dmul_rn(a, b);
}

HONE_FUNCTION real hone_multiply_add(real a, real b, real c) {
    return fma(a, b, c);
}

HONE_FUNCTION real hone_sqrt(real x) {
    return sqrt(x);
}

HONE_FUNCTION real hone_rsqrt(real x) {
    return rsqrt(x);
}
