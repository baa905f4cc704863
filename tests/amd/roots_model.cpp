/* Runs the AMD prelude's inverse roots and reciprocals on the host. The model of each instruction errs by as
 * much as AMD's manuals allow, and flushes subnormal numbers where they say so. */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static_assert(LDBL_MANT_DIG >= 64, "the exact values need more digits than a double has");

/* The share of the allowed error that an estimate has, from -1 to 1. */
static long double bias;

template <typename T> static long double ulp_at(long double x) {
    const bool is_float = sizeof(T) == sizeof(float);
    const int lowest = is_float ? FLT_MIN_EXP : DBL_MIN_EXP, exponent = ilogbl(x) + 1;
    return ldexpl(1, (exponent > lowest ? exponent : lowest) - (is_float ? FLT_MANT_DIG : DBL_MANT_DIG));
}

template <typename T> static T approximated(long double exact, long double ulps) {
    if (exact == 0 || !isfinite(exact))
        return (T)exact;
    const long double allowed = ulps * ulp_at<T>(exact);
    const T rounded = (T)(exact + bias * allowed);
    return isfinite(rounded) && fabsl(rounded - exact) > allowed ? nextafter(rounded, (T)exact) : rounded;
}

static float flushed(float x) {
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

template <typename T> static int exponent_of(T x) {
    return x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;
}

/* Exact for a power of two, as in the manuals' examples. Only 1 / 2^-128, which just overflows, needs that.
 */
static float model_rcpf(float x) {
    const bool is_power_of_two = fabsf(x) == ldexpf(0.5F, exponent_of(x));
    return flushed(is_power_of_two ? 1 / flushed(x) : approximated<float>(1.L / flushed(x), 1));
}

#define __builtin_amdgcn_rsqf(x) flushed(approximated<float>(1 / sqrtl(flushed(x)), 1))
#define __builtin_amdgcn_rcpf model_rcpf
#define __builtin_amdgcn_rsq(x) approximated<double>(1 / sqrtl(x), 0x1p29L)
#define __builtin_amdgcn_rcp(x) approximated<double>(1.L / (x), 0x1p29L)
#define __builtin_amdgcn_frexp_expf exponent_of<float>
#define __builtin_amdgcn_frexp_exp exponent_of<double>
#define __builtin_amdgcn_frexp_mantf(x) ldexpf(x, -exponent_of<float>(x))
#define __builtin_amdgcn_frexp_mant(x) ldexp(x, -exponent_of<double>(x))
#define __builtin_amdgcn_ldexpf ldexpf
#define __builtin_amdgcn_ldexp ldexp
#define HONE_FUNCTION static inline
typedef double real;

#include "../../templates/prelude/amd/reciprocal.h"
#include "../../templates/prelude/amd/roots.h"

/* A result that is zero, infinite or NaN by the plain formula must be just that. */
template <typename T>
static void judge(const char *name, T x, T result, long double exact, long double *worst) {
    const T plain = (T)exact;
    bool is_right = isnan(plain) ? isnan(result) : result == plain && signbit(result) == signbit(plain);
    if (plain != 0 && isfinite(plain)) {
        const long double error = fabsl(result - exact) / ulp_at<T>(exact);
        *worst = fmaxl(*worst, error);
        is_right = error <= 1;
    }
    if (!is_right) {
        printf("the %s of %a is %a, not %La, with a bias of %Lg\n", name, x, result, exact, bias);
        exit(1);
    }
}

struct worst_errors {
    long double root, reciprocal;
};

template <typename T> static void check(T magnitude, worst_errors *worst) {
    const long double biases[] = {-1, -0.37L, 0, 0.61L, 1};
    const T numbers[] = {magnitude, -magnitude};
    for (const T x : numbers)
        for (const long double share : biases) {
            bias = share;
            judge("inverse root", x, hone_inverse_root(x), 1 / sqrtl(x), &worst->root);
            judge("reciprocal", x, hone_scaled_reciprocal(x), 1.L / x, &worst->reciprocal);
        }
}

template <typename T> static void check_type(const char *name) {
    worst_errors worst = {0, 0};
    check((T)NAN, &worst);
    /* From zero to infinity, with the neighbours of every power of two. */
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG - 2; exponent <= DBL_MAX_EXP; exponent++) {
        T above = ldexp((T)1, exponent), below = above;
        for (int apart = 0; apart < 4; apart++) {
            check(above, &worst);
            check(below, &worst);
            above = nextafter(above, (T)INFINITY);
            below = nextafter(below, (T)0);
        }
    }
    uint64_t state = 1;
    for (int i = 0; i < 100000; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        /* Every fourth is tiny, and most of those are subnormal. */
        const uint64_t bits = state >> (64 - 8 * sizeof(T)) >> (i % 4 ? 0 : 8 + state / 256 % 16);
        T x;
        memcpy(&x, &bits, sizeof x);
        check(x, &worst);
    }
    printf("%s: inverse root %.3Lf ulp, reciprocal %.3Lf ulp\n", name, worst.root, worst.reciprocal);
}

int main(void) {
    check_type<float>("float");
    check_type<double>("double");
    return 0;
}
