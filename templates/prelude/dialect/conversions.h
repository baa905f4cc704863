/* Conversions that name their rounding, and casts of bits. */
#pragma once

#include <limits>

HONE_DEFINE(int __float_as_int(float x), hone_reinterpret<int>(x))
HONE_DEFINE(unsigned __float_as_uint(float x), hone_reinterpret<unsigned>(x))
HONE_DEFINE(float __int_as_float(int x), hone_reinterpret<float>(x))
HONE_DEFINE(float __uint_as_float(unsigned x), hone_reinterpret<float>(x))
HONE_DEFINE(long long __double_as_longlong(double x), hone_reinterpret<long long>(x))
HONE_DEFINE(double __longlong_as_double(long long x), hone_reinterpret<double>(x))
HONE_DEFINE(int __double2hiint(double x), __double_as_longlong(x) >> 32)
HONE_DEFINE(int __double2loint(double x), __double_as_longlong(x))
HONE_DEFINE(double __hiloint2double(int high, int low),
            __longlong_as_double((uint64_t)high << 32 | (unsigned)low))

/* A GPU saturates. NaN gives 0, except that NVIDIA's give the top bit alone if either type has 8 bytes. */
template <typename To, typename From> HONE_INLINE To hone_to_integer(From whole) {
    constexpr To least = std::numeric_limits<To>::min(), most = std::numeric_limits<To>::max();
#ifdef __HIP__
    constexpr To for_nan = 0;
#else
    constexpr To for_nan = sizeof(To) == 8 || sizeof(From) == 8 ? To(1ull << (8 * sizeof(To) - 1)) : 0;
#endif
    return whole != whole ? for_nan : whole <= (From)least ? least : whole >= (From)most ? most : (To)whole;
}

#define HONE_TO_INTEGER(name, From, Wide, To)                                                                \
    HONE_DEFINE(To name##_rn(From x), hone_to_integer<To>(rint((Wide)x)))                                    \
    HONE_DEFINE(To name##_rz(From x), hone_to_integer<To>(trunc((Wide)x)))                                   \
    HONE_DEFINE(To name##_rd(From x), hone_to_integer<To>(floor((Wide)x)))                                   \
    HONE_DEFINE(To name##_ru(From x), hone_to_integer<To>(ceil((Wide)x)))

#define HONE_INTEGER_CONVERSIONS(name, T, Wide)                                                              \
    HONE_TO_INTEGER(__##name##2int, T, Wide, int)                                                            \
    HONE_TO_INTEGER(__##name##2uint, T, Wide, unsigned)                                                      \
    HONE_TO_INTEGER(__##name##2ll, T, Wide, long long)                                                       \
    HONE_TO_INTEGER(__##name##2ull, T, Wide, unsigned long long)                                             \
    HONE_DEFINE(T __int2##name##_rn(int x), T(x))                                                            \
    HONE_DEFINE(T __uint2##name##_rn(unsigned x), T(x))                                                      \
    HONE_DEFINE(T __ll2##name##_rn(long long x), T(x))                                                       \
    HONE_DEFINE(T __ull2##name##_rn(unsigned long long x), T(x))

HONE_INTEGER_CONVERSIONS(float, float, float)
HONE_INTEGER_CONVERSIONS(double, double, double)
HONE_DEFINE(float __double2float_rn(double x), x)
