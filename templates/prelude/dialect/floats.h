/* The math functions that C lacks. On AMD clang's own headers have nearly all of them. The host computes the
 * fast ones at full precision. */
#pragma once

#define HONE_FLOATING_EXTREMES(Result, A, B)                                                                 \
    HONE_DEFINE(Result min(A a, B b), fmin((Result)a, (Result)b))                                            \
    HONE_DEFINE(Result max(A a, B b), fmax((Result)a, (Result)b))

HONE_FLOATING_EXTREMES(float, float, float)
HONE_FLOATING_EXTREMES(double, double, double)
HONE_FLOATING_EXTREMES(double, float, double)
HONE_FLOATING_EXTREMES(double, double, float)

HONE_DEFINE(float __saturatef(float x), x > 1 ? 1 : x > 0 ? x : 0)
HONE_DEFINE(float saturate(float x), __saturatef(x))

#if HONE_ON_HOST
/* glibc declares these names for itself. */
#define __expf expf
#define __exp2f exp2f
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf hone_sincos
#define __powf hone_fast_power

/* It goes by the logarithm, so a negative base gives NaN. */
HONE_DEFINE(float hone_fast_power(float x, float y), exp2((double)y *log2((double)x)))
HONE_DEFINE(float __fdividef(float a, float b), a / b)
HONE_DEFINE(float fdividef(float a, float b), a / b)
HONE_DEFINE(float __frsqrt_rn(float x), 1 / sqrt((double)x))
HONE_DEFINE(float __fmaf_rn(float a, float b, float c), fmaf(a, b, c))
HONE_DEFINE(double __fma_rn(double a, double b, double c), fma(a, b, c))

#define HONE_ROUNDED_TO_NEAREST(prefix, T)                                                                   \
    HONE_DEFINE(T prefix##add_rn(T a, T b), a + b)                                                           \
    HONE_DEFINE(T prefix##sub_rn(T a, T b), a - b)                                                           \
    HONE_DEFINE(T prefix##mul_rn(T a, T b), (a * b))                                                         \
    HONE_DEFINE(T prefix##div_rn(T a, T b), a / b)                                                           \
    HONE_DEFINE(T prefix##rcp_rn(T x), 1 / x)                                                                \
    HONE_DEFINE(T prefix##sqrt_rn(T x), sqrt(x))

HONE_ROUNDED_TO_NEAREST(__f, float)
HONE_ROUNDED_TO_NEAREST(__d, double)

/* Exact at multiples of a half, as sin(pi * x) is not. */
HONE_BUILT_IN double hone_sine_of_half_turns(double x) {
    const double turn = remainder(x, 2);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn));
}

#define HONE_OF_ONE(name, ...)                                                                               \
    HONE_DEFINE(double name(double x), __VA_ARGS__)                                                          \
    HONE_DEFINE(float name(float x), name((double)x))                                                        \
    HONE_DEFINE(float name##f(float x), name((double)x))

HONE_OF_ONE(rsqrt, 1 / sqrt(x))
HONE_OF_ONE(rcbrt, 1 / cbrt(x))
HONE_OF_ONE(sinpi, hone_sine_of_half_turns(x))
HONE_OF_ONE(cospi, hone_sine_of_half_turns(0.5 - fabs(remainder(x, 2))))
HONE_OF_ONE(normcdf, erfc(-x *M_SQRT1_2) / 2)
HONE_DEFINE(float exp10(float x), exp10f(x))

#define HONE_NORMS(suffix, T)                                                                                \
    HONE_DEFINE(T rhypot##suffix(T a, T b), 1 / hypot(a, b))                                                 \
    HONE_DEFINE(T norm3d##suffix(T a, T b, T c), hypot(hypot(a, b), c))                                      \
    HONE_DEFINE(T rnorm3d##suffix(T a, T b, T c), 1 / norm3d##suffix(a, b, c))                               \
    HONE_DEFINE(T norm4d##suffix(T a, T b, T c, T d), hypot(hypot(a, b), hypot(c, d)))                       \
    HONE_DEFINE(T rnorm4d##suffix(T a, T b, T c, T d), 1 / norm4d##suffix(a, b, c, d))

HONE_NORMS(f, float)
HONE_NORMS(, double)

/* The observer would not see what libm stores, so these go by way of a variable of their own. */
#define HONE_WITH_TWO_RESULTS(T)                                                                             \
    HONE_BUILT_IN void hone_sincos(T x, T *sine, T *cosine) {                                                \
        *sine = sin(x), *cosine = cos(x);                                                                    \
    }                                                                                                        \
    HONE_BUILT_IN void hone_sincospi(T x, T *sine, T *cosine) {                                              \
        *sine = sinpi(x), *cosine = cospi(x);                                                                \
    }                                                                                                        \
    HONE_BUILT_IN T hone_frexp(T x, int *exponent) {                                                         \
        int found = 0;                                                                                       \
        x = frexp(x, &found);                                                                                \
        return *exponent = found, x;                                                                         \
    }                                                                                                        \
    HONE_BUILT_IN T hone_modf(T x, T *whole) {                                                               \
        T found = 0;                                                                                         \
        x = modf(x, &found);                                                                                 \
        return *whole = found, x;                                                                            \
    }

HONE_WITH_TWO_RESULTS(float)
HONE_WITH_TWO_RESULTS(double)

namespace std {
using ::hone_frexp;
using ::hone_modf;
} // namespace std

#define sincos(...) hone_sincos(__VA_ARGS__)
#define sincosf(...) hone_sincos(__VA_ARGS__)
#define sincospi(...) hone_sincospi(__VA_ARGS__)
#define sincospif(...) hone_sincospi(__VA_ARGS__)
#define frexp(...) hone_frexp(__VA_ARGS__)
#define frexpf(...) hone_frexp(__VA_ARGS__)
#define modf(...) hone_modf(__VA_ARGS__)
#define modff(...) hone_modf(__VA_ARGS__)
#endif
