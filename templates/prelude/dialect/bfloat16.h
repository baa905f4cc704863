/* The upper 16 bits of a float, under CUDA's and HIP's names. */
#pragma once

#include "half.h"

struct __nv_bfloat16_raw {
    unsigned short x;
};

struct alignas(4) __nv_bfloat162_raw {
    unsigned short x, y;
};

struct hone_bfloat16_format {
    typedef __nv_bfloat16_raw raw;
    typedef __nv_bfloat162_raw raw_pair;

    static HONE_MEMBER unsigned short round(double x) {
        return hone_round_to_16_bits<7>(x);
    }
    static HONE_MEMBER unsigned short round(float x) {
        const unsigned bits = __float_as_uint(x);
        return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
    static HONE_MEMBER float widen(unsigned short bits) {
        return __uint_as_float((unsigned)bits << 16);
    }
    /* AMD's GPUs have no such instruction, and round twice. */
    static HONE_MEMBER auto multiply_add(float a, float b, float c) {
#ifdef __HIP__
        return __builtin_fmaf(a, b, c);
#else
        return hone_sticky_multiply_add(a, b, c);
#endif
    }
};

typedef hone_narrow<hone_bfloat16_format> __nv_bfloat16, nv_bfloat16, __hip_bfloat16;
typedef hone_pair<hone_bfloat16_format> __nv_bfloat162, nv_bfloat162, __hip_bfloat162;
typedef __nv_bfloat16_raw __hip_bfloat16_raw;
typedef __nv_bfloat162_raw __hip_bfloat162_raw;

HONE_NARROW_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)
HONE_NARROW_ARITHMETIC(__nv_bfloat16, __nv_bfloat162, hone_bfloat16_format)
