/* See conformance.lua. No result depends on the size of a wave. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <math_constants.h>

#include <iostream>
#include <vector>

#include "operands.h"

namespace cg = cooperative_groups;

template <typename T> struct Column {
    T *next;
    int n;

    __device__ void operator()(T value) {
        *next = value;
        next += n;
    }
};

typedef Column<unsigned> Exact;

__device__ void integers(Exact &put, operands o) {
    const unsigned a = o.a, b = o.b, by = o.c % 40;
    const unsigned long long wide = (unsigned long long)a << 32 | b, sparse = wide >> by << o.c % 61;
    put(__popc(a));
    put(__popcll(wide));
    put(__clz((unsigned long long)a >> by));
    put(__clzll(sparse));
    put(__ffs((unsigned long long)a << by));
    put(__ffsll(sparse));
    put(__brev(a));
    put(__brevll(wide) >> 16);
    put(__mul24(a, b));
    put(__umul24(a, b));
    put(__mulhi(a, b));
    put(__umulhi(a, b));
    put(__mul64hi(wide, sparse) >> 20);
    put(__umul64hi(wide, sparse) >> 20);
    put(__hadd((int)a, (int)b));
    put(__urhadd(a, b));
    put(__sad(a, b, o.c));
    put(__usad(a, b, o.c));
    put(__funnelshift_l(a, b, by));
    put(__funnelshift_r(a, b, by));
    put(__funnelshift_lc(a, b, by));
    put(__funnelshift_rc(a, b, by));
    put(__byte_perm(a, b, o.c & 0x7777));
    put(__dp4a((int)a, (int)b, (int)o.c));
    put(__dp4a(a, b, o.c));
    put(__dp2a_hi((int)a, (int)b, (int)o.c));
    put(__vsubss4(a, b));
    put(__vaddus2(a, b));
    put(__vcmplts4(a, b));
    put(__vabsdiffu4(a, b));
    put(min((int)a, (int)b));
    put(min((int)a, b));
    put(max((long long)wide, (long long)sparse) >> 20);
    put(abs((int)a / 2));
}

__device__ unsigned bits(float x) {
    return x != x ? NOT_A_NUMBER : __float_as_uint(x);
}

__device__ void floats(Exact &put, operands o) {
    put(__float2int_rn(o.odd));
    put(__float2int_rd(o.odd));
    put(__float2uint_ru(o.odd));
    put(__double2int_rz(o.odd != o.odd ? 0 : o.odd));
    put(__float2ll_rz(o.odd != o.odd ? 0 : o.odd) >> 32);
    put(bits(__uint2float_rn(o.a)));
    put(bits(__fadd_rn(__fmul_rn(o.x, o.y), o.x)));
    put(bits(__fmaf_rn(o.x, o.y, o.x)));
    put(bits(__fdiv_rn(o.x, o.y)));
    put(bits(__saturatef(o.odd)));
    put(bits(min(o.odd, o.x)));
    put(bits(max(o.odd, (double)o.x)));
    put(__double2hiint(o.x));
    put(bits(__hiloint2double(__double2hiint(o.y), 0)));
    put(sizeof(float3) << 24 | alignof(float4) << 16 | alignof(short2) << 8 | alignof(double2));
    const float4 four = make_float4(o.x, o.y, 3, 4);
    put(bits(four.x + four.w));
}

/* Gives the bits of a float with the same value. */
template <typename One, typename Two> __device__ void narrow(Exact &put, operands o) {
    const One a = o.x, b = o.y, odd = o.odd;
    const Two pair(a, b), swapped = __lowhigh2highlow(pair);
    put(bits(odd));
    put(bits(One((double)o.x * o.y)));
    put(bits(__hadd(a, odd)));
    put(bits(a * b));
    put(bits(__hfma(a, b, a)));
    put(bits(__hmax(odd, a)));
    put(bits(__hmin_nan(odd, a)));
    put(bits(__habs(-a)));
    put((a < odd) | __hltu(a, odd) << 1 | __hne(a, odd) << 2 | __hisnan(odd) << 3 | (__hisinf(odd) + 1) << 4);
    put(bits(__high2float(pair - swapped)));
    put(bits(__low2float(__hgt2(pair, swapped))));
    put(__hle2_mask(pair, swapped));
}

__device__ void directed(Exact &put, operands o) {
    put(bits(__float2half_rd(o.odd)));
    put(bits(__float2half_rz(o.odd)));
    put(bits(__float2bfloat16_ru(o.odd)));
    put(__half2int_rn(__float2half(o.odd)));
}

__device__ void waves(Exact &put, operands o, int thread) {
    const auto all = __activemask();
    const int first = thread % warpSize / 32 * 32;
    const decltype(+all) own = decltype(+all)(0xffffffff) << first;
    put(__shfl_sync(all, o.a, o.c, 32));
    put(__shfl_sync(all, o.a, -1, 8));
    put(__shfl_up_sync(all, o.a, 3, 16));
    put(__shfl_down_sync(all, o.a, 5, 8));
    put(__shfl_xor_sync(all, o.a, 9, 8));
    put(bits(__shfl_xor_sync(all, (double)o.x / 3, 17)));
    put(bits(__shfl_xor_sync(all, __half(o.x), 1)));
    put(__ballot_sync(all, o.a & 4) >> first);
    put(__any_sync(own, o.a % 32 == 0));
    put(__all_sync(own, o.a % 32 != 0));
    put(__match_any_sync(all, o.a % 5) >> first);
    put(__reduce_add_sync(own, o.a));
    put(__reduce_min_sync(own, (int)o.a));
    put(__reduce_xor_sync(own, o.a));
    const auto odd = __ballot_sync(all, thread % 2);
    unsigned among_odd = 0;
    if (thread % 2)
        among_odd = __shfl_xor_sync(odd, o.a, 2);
    put(among_odd);
    put(__syncthreads_count(o.a & 1));
    put(__syncthreads_and(o.a % 64));
    put(__syncthreads_or(o.a % 64 == 0));
}

__device__ void groups(Exact &put, operands o) {
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    put(block.thread_rank() | block.size() << 8 | tile.thread_rank() << 16 | tile.meta_group_rank() << 24);
    put(tile.shfl(o.a, 3));
    put(tile.shfl_down(make_uint3(0, 0, o.a), 2).z);
    put(tile.ballot(o.a & 2));
    put(cg::reduce(tile, o.a, cg::greater<unsigned>()));
    put(cg::exclusive_scan(tile, o.a));
    __shared__ unsigned passed[THREADS];
    passed[block.thread_rank()] = o.a;
    tile.sync();
    put(passed[block.thread_rank() ^ 7]);
    cg::sync(block);
    put(passed[block.thread_rank() ^ 63]);
}

/* Each operation commutes with itself, so the schedule does not show. */
__device__ void atomics(Exact &put, operands o, int thread, const unsigned *seeds) {
    __shared__ unsigned words[12];
    __shared__ unsigned long long wide;
    __shared__ float sum;
    __shared__ double wide_sum;
    __shared__ __half2 pair_sum;
    if (thread < 12)
        words[thread] = thread == 3 ? ~0u : 0;
    if (thread == 0)
        wide = 0, sum = 0, wide_sum = 0, pair_sum = __float2half2_rn(0);
    __syncthreads();
    atomicAdd(words, o.a);
    atomicSub(words + 1, o.a);
    atomicMin((int *)words + 2, o.a);
    atomicAnd(words + 3, ~(1u << o.a % 97 % 29));
    atomicOr_block(words + 4, 1u << o.a % 97 % 29);
    atomicXor(words + 5, o.a);
    atomicInc(words + 6, 9);
    atomicDec(words + 7, 9);
    atomicAdd(words + 9, atomicCAS(words + 8, 0, 7) == 0);
    atomicAdd(words + 11, atomicExch(words + 10, 5));
    atomicMax(&wide, (unsigned long long)o.a << 8);
    atomicAdd(&sum, o.a % 16);
    atomicAdd(&wide_sum, o.a);
    atomicAdd(&pair_sum, __floats2half2_rn(1, o.a % 16));
    __threadfence_block();
    __syncthreads();
    put(words[thread % 12]);
    put(wide >> 8);
    put(sum);
    put((unsigned long long)wide_sum >> 8);
    put(__low2float(pair_sum) * 1024 + __high2float(pair_sum));
    put(__ldg(seeds + thread));
}

/* Every result is near 1, since the tolerance goes by the largest. */
__device__ void approximate(Column<float> &put, operands o) {
    const float x = o.x / 8, positive = 1 + fabsf(x);
    float sine, cosine;
    sincosf(x, &sine, &cosine);
    put(sine + 2 * cosine);
    __sincosf(x, &sine, &cosine);
    put(sine + 2 * cosine);
    put(__expf(x));
    put(std::exp((double)x));
    put(__logf(positive));
    put(__powf(positive, x));
    put(pow(positive, 2));
    put(__fdividef(x, positive));
    put(rsqrtf(positive));
    put(rsqrt((double)positive));
    put(rcbrtf(positive));
    put(sinpif(o.x));
    put(cospi((double)o.x));
    put(tanhf(x));
    put(erff(x));
    put(normcdff(x));
    put(norm3df(x, 1, positive));
    put(CUDART_PI_F * x);
    put(cuCrealf(cuCdivf(make_cuFloatComplex(x, 1), make_cuFloatComplex(positive, x))));
    put(cuCabs(cuCmul(make_cuDoubleComplex(x, 1), cuConj(make_cuDoubleComplex(1, x)))));
}

__global__ void __launch_bounds__(THREADS) conformance(int n, const unsigned *seeds, unsigned *exact, float *close) {
    const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const int i = blockIdx.x * THREADS + thread;
    const operands o = operands_of(seeds[i], i);
    Exact put = {exact + i, n};
    Column<float> put_close = {close + i, n};
    put(gridDim.x);
    integers(put, o);
    floats(put, o);
    narrow<__half, __half2>(put, o);
    narrow<__nv_bfloat16, __nv_bfloat162>(put, o);
    directed(put, o);
    waves(put, o, thread);
    groups(put, o);
    atomics(put, o, thread, seeds + i - thread);
    approximate(put_close, o);
}

/* Host code, which must stop no compiler. */
cudaError_t launch(const std::vector<unsigned> &seeds, unsigned *exact, float *close, cudaStream_t stream) {
    unsigned *copy;
    cudaMalloc(&copy, seeds.size() * sizeof *copy);
    cudaMemcpy(copy, seeds.data(), seeds.size() * sizeof *copy, cudaMemcpyHostToDevice);
    conformance<<<seeds.size() / THREADS, dim3(16, 2, 2), 0, stream>>>(seeds.size(), copy, exact, close);
    std::cout << "launched\n";
    return cudaGetLastError();
}
