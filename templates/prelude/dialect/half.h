/* IEEE 754's numbers of 16 bits. */
#pragma once

#include "narrow.h"

struct __half_raw {
    unsigned short x;
};

struct alignas(4) __half2_raw {
    unsigned short x, y;
};

struct hone_half_format {
    typedef __half_raw raw;
    typedef __half2_raw raw_pair;

#if HONE_ON_HOST
    static HONE_MEMBER unsigned short round(double x) {
        return hone_round_to_16_bits<10>(x);
    }
    /* In a float's place, the bits lack only the difference of the biases. */
    static HONE_MEMBER float widen(unsigned short bits) {
        const unsigned moved = (bits & 0x8000u) << 16 | (bits & 0x7fffu) << 13;
        return (bits & 0x7c00) == 0x7c00 ? __uint_as_float(moved | 0x7f800000)
                                         : __uint_as_float(moved) * 0x1p112f;
    }
    static HONE_MEMBER double multiply_add(float a, float b, float c) {
        return hone_sticky_multiply_add(a, b, c);
    }
#else
    template <typename T> static HONE_MEMBER unsigned short round(T x) {
        return __builtin_bit_cast(unsigned short, (_Float16)x);
    }
    static HONE_MEMBER float widen(unsigned short bits) {
        return __builtin_bit_cast(_Float16, bits);
    }
    static HONE_MEMBER float multiply_add(float a, float b, float c) {
        return __builtin_fmaf16(a, b, c);
    }
#endif
};

typedef hone_narrow<hone_half_format> __half, half, __nv_half;
typedef hone_pair<hone_half_format> __half2, half2, __nv_half2;

HONE_NARROW_CONVERSIONS(half, __half, __half2)
HONE_NARROW_ARITHMETIC(__half, __half2, hone_half_format)
