/* The two 16-bit floating-point formats, which are only stored: arithmetic is done in float. Conversions
 * round to the nearest, and ties to even. Templates of a family with such arrays get this, and so do
 * references, the gate and the numerics checks. */
#ifndef HONE_H
typedef struct hone_half {
    unsigned short bits;
} hone_half;

typedef struct hone_bfloat16 {
    unsigned short bits;
} hone_bfloat16;
#endif

#ifndef HONE_FUNCTION
#define HONE_FUNCTION static inline
#endif

union hone_float_bits {
    float number;
    unsigned bits;
};

HONE_FUNCTION unsigned hone_bits_of_float(float x) {
    const union hone_float_bits word = {x};
    return word.bits;
}

HONE_FUNCTION float hone_float_of_bits(unsigned bits) {
    union hone_float_bits word;
    word.bits = bits;
    return word.number;
}

HONE_FUNCTION float hone_bfloat16_to_float(hone_bfloat16 x) {
    return hone_float_of_bits((unsigned)x.bits << 16);
}

HONE_FUNCTION hone_bfloat16 hone_float_to_bfloat16(float x) {
    const unsigned bits = hone_bits_of_float(x), rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    const hone_bfloat16 result = {(unsigned short)((bits & 0x7fffffff) > 0x7f800000 ? 0x7fff : rounded)};
    return result;
}

#if defined __AMDGCN__

HONE_FUNCTION float hone_half_to_float(hone_half x) {
    return __builtin_bit_cast(_Float16, x);
}

HONE_FUNCTION hone_half hone_float_to_half(float x) {
    return __builtin_bit_cast(hone_half, (_Float16)x);
}

#elif defined __CUDA_ARCH__

HONE_FUNCTION float hone_half_to_float(hone_half x) {
    float result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(x.bits));
    return result;
}

HONE_FUNCTION hone_half hone_float_to_half(float x) {
    hone_half result;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result.bits) : "f"(x));
    return result;
}

#else

HONE_FUNCTION float hone_half_to_float(hone_half x) {
    const unsigned sign = (x.bits & 0x8000U) << 16, magnitude = x.bits & 0x7fffU;
    const unsigned subnormal = hone_bits_of_float((float)magnitude * 0x1p-24f);
    const unsigned normal = (magnitude << 13) + (magnitude < 0x7c00 ? 112U << 23 : 224U << 23);
    return hone_float_of_bits(sign | (magnitude < 0x400 ? subnormal : normal));
}

HONE_FUNCTION hone_half hone_float_to_half(float x) {
    const unsigned bits = hone_bits_of_float(x), magnitude = bits & 0x7fffffff;
    /* Beside 0.5, a float's last bit is worth as much as a subnormal half's. */
    const unsigned subnormal = hone_bits_of_float(hone_float_of_bits(magnitude) + 0.5f) - (126U << 23);
    const unsigned normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const unsigned finite = magnitude < 113U << 23 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
    const hone_half result = {(unsigned short)(magnitude > 0x7f800000 ? 0x7fff : bits >> 31 << 15 | finite)};
    return result;
}

#endif
