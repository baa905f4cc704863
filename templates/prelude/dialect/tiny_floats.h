/* Floating-point numbers of 8 bits and fewer can be moved, but not converted. */
#pragma once

#include "bfloat16.h"

#define HONE_REFUSED_TINY HONE_REFUSED("floating-point numbers of 8 bits or fewer")

#define HONE_TINY_FLOAT(name)                                                                                \
    struct name {                                                                                            \
        unsigned char __x;                                                                                   \
        name() = default;                                                                                    \
        HONE_REFUSED_TINY explicit name(float);                                                              \
        HONE_REFUSED_TINY explicit operator float() const;                                                   \
    };

HONE_TINY_FLOAT(__nv_fp8_e8m0)
HONE_TINY_FLOAT(__nv_fp4_e2m1)
HONE_TINY_FLOAT(__hip_fp8_e4m3)
HONE_TINY_FLOAT(__hip_fp8_e5m2)
HONE_TINY_FLOAT(__hip_fp8_e4m3_fnuz)
HONE_TINY_FLOAT(__hip_fp8_e5m2_fnuz)

typedef __hip_fp8_e4m3 __nv_fp8_e4m3;
typedef __hip_fp8_e5m2 __nv_fp8_e5m2;
typedef unsigned char __nv_fp8_storage_t, __hip_fp8_storage_t;

HONE_REFUSED_TINY __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
