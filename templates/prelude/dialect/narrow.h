/* Floating-point numbers of 16 bits, and pairs of them. A format says how its bits widen, and how a number
 * rounds to them. Arithmetic is done in float, which is wide enough that rounding twice does no harm. */
#pragma once

#include "dialect.h"

/* To the nearest, and from a tie to the even. */
template <int fraction_bits> HONE_INLINE unsigned short hone_round_to_16_bits(double x) {
    constexpr int bias = (1 << (14 - fraction_bits)) - 1, infinity = (2 * bias + 1) << fraction_bits;
    const uint64_t bits = hone_reinterpret<uint64_t>(x), leading = 1ull << 52;
    const int sign = bits >> 48 & 0x8000, exponent = (int)(bits >> 52 & 0x7ff) - 1023 + bias;
    if (x != x)
        return 0x7fff;
    const int dropped = min(52 - fraction_bits + max(1 - exponent, 0), 63);
    const uint64_t digits = leading | (bits & (leading - 1));
    const int kept = (digits + (1ull << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
    return sign | min((max(exponent - 1, 0) << fraction_bits) + kept, infinity);
}

/* a b + c, with its last bit set if it is inexact, so that it can be rounded again. */
HONE_BUILT_IN double hone_sticky_multiply_add(double a, double b, double c) {
    const double product = a * b, sum = product + c, part = sum - product;
    const double lost = (product - (sum - part)) + (c - part);
    const int64_t bits = hone_reinterpret<int64_t>(sum);
    const bool stays = !(lost < 0 || lost > 0) || bits % 2;
    return stays ? sum : hone_reinterpret<double>(bits + ((lost < 0) == (sum < 0) ? 1 : -1));
}

template <typename Format> struct hone_narrow {
    unsigned short hone_bits;

    hone_narrow() = default;
    HONE_MEMBER constexpr hone_narrow(typename Format::raw raw) : hone_bits(raw.x) {
    }
    HONE_MEMBER hone_narrow(float x) : hone_bits(Format::round(x)) {
    }
    HONE_MEMBER hone_narrow(double x) : hone_bits(Format::round(x)) {
    }
    template <typename T, typename = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
    HONE_MEMBER hone_narrow(T x) : hone_narrow((double)x) {
    }

    /* As templates, these leave the type trivial to copy. */
    template <int = 0>
    HONE_MEMBER hone_narrow(const volatile hone_narrow &other) : hone_bits(other.hone_bits) {
    }
    template <int = 0> HONE_MEMBER void operator=(hone_narrow other) volatile {
        hone_bits = other.hone_bits;
    }

    HONE_MEMBER operator float() const {
        return Format::widen(hone_bits);
    }
    HONE_MEMBER operator float() const volatile {
        return Format::widen(hone_bits);
    }
    HONE_MEMBER operator typename Format::raw() const {
        return {hone_bits};
    }
};

template <typename Format> struct alignas(4) hone_pair {
    hone_narrow<Format> x, y;

    hone_pair() = default;
    HONE_MEMBER constexpr hone_pair(hone_narrow<Format> x, hone_narrow<Format> y) : x(x), y(y) {
    }
    HONE_MEMBER constexpr hone_pair(typename Format::raw_pair raw)
        : x(typename Format::raw{raw.x}), y(typename Format::raw{raw.y}) {
    }
    HONE_MEMBER operator typename Format::raw_pair() const {
        return {x.hone_bits, y.hone_bits};
    }
};

/* One step from the nearest, if that lies on the wrong side of x. */
template <typename T> HONE_INLINE T hone_round_towards(float x, bool is_upwards) {
    T nearest = x;
    if (is_upwards ? (float)nearest < x : (float)nearest > x)
        nearest.hone_bits += is_upwards == (x > 0) ? 1 : -1;
    return nearest;
}

/* The conversions, whose names have the type's in them. Operands go by reference, since GCC gives no line to
 * the copy of a struct that an inlined function takes. */
#define HONE_NARROW_CONVERSIONS(name, One, Two)                                                              \
    HONE_INTEGER_CONVERSIONS(name, One, float)                                                               \
    HONE_TO_INTEGER(__##name##2short, One, float, short)                                                     \
    HONE_TO_INTEGER(__##name##2ushort, One, float, unsigned short)                                           \
    HONE_DEFINE(One __short2##name##_rn(short x), x)                                                         \
    HONE_DEFINE(One __ushort2##name##_rn(unsigned short x), x)                                               \
    HONE_DEFINE(One __double2##name(double x), x)                                                            \
    HONE_DEFINE(One __float2##name(float x), x)                                                              \
    HONE_DEFINE(One __float2##name##_rn(float x), x)                                                         \
    HONE_DEFINE(One __float2##name##_rz(float x), hone_round_towards<One>(x, x < 0))                         \
    HONE_DEFINE(One __float2##name##_rd(float x), hone_round_towards<One>(x, false))                         \
    HONE_DEFINE(One __float2##name##_ru(float x), hone_round_towards<One>(x, true))                          \
    HONE_DEFINE(float __##name##2float(const One &x), x)                                                     \
    HONE_DEFINE(short __##name##_as_short(const One &x), x.hone_bits)                                        \
    HONE_DEFINE(unsigned short __##name##_as_ushort(const One &x), x.hone_bits)                              \
    HONE_DEFINE(One __short_as_##name(short x), hone_reinterpret<One>(x))                                    \
    HONE_DEFINE(One __ushort_as_##name(unsigned short x), hone_reinterpret<One>(x))                          \
    HONE_DEFINE(Two make_##name##2(const One &x, const One &y), {x, y})                                      \
    HONE_DEFINE(Two __halves2##name##2(const One &x, const One &y), {x, y})                                  \
    HONE_DEFINE(Two __##name##2##name##2(const One &x), {x, x})                                              \
    HONE_DEFINE(Two __float2##name##2_rn(float x), {x, x})                                                   \
    HONE_DEFINE(Two __floats2##name##2_rn(float x, float y), {x, y})                                         \
    HONE_DEFINE(Two __float22##name##2_rn(const float2 &a), {a.x, a.y})                                      \
    HONE_DEFINE(float2 __##name##22float2(const Two &a), {a.x, a.y})                                         \
    HONE_DEFINE(One __low2##name(const Two &a), a.x)                                                         \
    HONE_DEFINE(One __high2##name(const Two &a), a.y)                                                        \
    HONE_DEFINE(Two __low2##name##2(const Two &a), {a.x, a.x})                                               \
    HONE_DEFINE(Two __high2##name##2(const Two &a), {a.y, a.y})                                              \
    HONE_DEFINE(Two __lows2##name##2(const Two &a, const Two &b), {a.x, b.x})                                \
    HONE_DEFINE(Two __highs2##name##2(const Two &a, const Two &b), {a.y, b.y})                               \
    HONE_DEFINE(Two __lowhigh2highlow(const Two &a), {a.y, a.x})                                             \
    HONE_DEFINE(float __low2float(const Two &a), a.x)                                                        \
    HONE_DEFINE(float __high2float(const Two &a), a.y)

#define HONE_NARROW_OF_ONE(One, Two, name, pair_name, ...)                                                   \
    HONE_BUILT_IN One name(const One &number) {                                                              \
        const float a = number;                                                                              \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    HONE_DEFINE(Two pair_name(const Two &a), {name(a.x), name(a.y)})

#define HONE_NARROW_OF_TWO(One, Two, name, pair_name, ...)                                                   \
    HONE_BUILT_IN One name(const One &first, const One &second) {                                            \
        const float a = first, b = second;                                                                   \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    HONE_DEFINE(Two pair_name(const Two &a, const Two &b), {name(a.x, b.x), name(a.y, b.y)})

#define HONE_NARROW_OF_THREE(One, Two, name, pair_name, ...)                                                 \
    HONE_DEFINE(One name(const One &a, const One &b, const One &c), __VA_ARGS__)                             \
    HONE_DEFINE(Two pair_name(const Two &a, const Two &b, const Two &c),                                     \
                {name(a.x, b.x, c.x), name(a.y, b.y, c.y)})

#define HONE_NARROW_OPERATOR(T, op, function)                                                                \
    HONE_DEFINE(T operator op(const T &a, const T &b), function(a, b))                                       \
    HONE_DEFINE(T &operator op##=(T &a, const T &b), a = function(a, b))

#define HONE_NARROW_OPERATION(One, Two, op, name)                                                            \
    HONE_NARROW_OF_TWO(One, Two, name, name##2, a op b)                                                      \
    HONE_NARROW_OF_TWO(One, Two, name##_rn, name##2_rn, a op b)                                              \
    HONE_NARROW_OF_TWO(One, Two, name##_sat, name##2_sat, __saturatef(a op b))                               \
    HONE_NARROW_OPERATOR(One, op, name)                                                                      \
    HONE_NARROW_OPERATOR(Two, op, name##2)

/* Of pairs, __heq2 gives 1 or 0 for each half, __heq2_mask all bits or none, and __hbeq2 whether both hold.
 */
#define HONE_NARROW_TEST(One, Two, name, ...)                                                                \
    HONE_BUILT_IN bool __h##name(const One &first, const One &second) {                                      \
        const float a = first, b = second;                                                                   \
        return __VA_ARGS__;                                                                                  \
    }                                                                                                        \
    HONE_DEFINE(Two __h##name##2(const Two &a, const Two &b),                                                \
                {(float)__h##name(a.x, b.x), (float)__h##name(a.y, b.y)})                                    \
    HONE_DEFINE(unsigned __h##name##2_mask(const Two &a, const Two &b),                                      \
                0xffffu * __h##name(a.x, b.x) | 0xffff0000u * __h##name(a.y, b.y))                           \
    HONE_DEFINE(bool __hb##name##2(const Two &a, const Two &b), __h##name(a.x, b.x) && __h##name(a.y, b.y))

/* With a `u`, NaN passes. */
#define HONE_NARROW_COMPARISON(One, Two, op, name)                                                           \
    HONE_NARROW_TEST(One, Two, name, a == a && b == b && a op b)                                             \
    HONE_NARROW_TEST(One, Two, name##u, a != a || b != b || a op b)                                          \
    HONE_DEFINE(bool operator op(const One &a, const One &b), (float)a op(float) b)                          \
    HONE_DEFINE(bool operator op(const Two &a, const Two &b), a.x op b.x &&a.y op b.y)

#define HONE_NARROW_MATH(One, Two, name) HONE_NARROW_OF_ONE(One, Two, h##name, h2##name, name##f(a))

#define HONE_NARROW_ARITHMETIC(One, Two, Format)                                                             \
    HONE_NARROW_OPERATION(One, Two, +, __hadd)                                                               \
    HONE_NARROW_OPERATION(One, Two, -, __hsub)                                                               \
    HONE_NARROW_OPERATION(One, Two, *, __hmul)                                                               \
    HONE_NARROW_OF_TWO(One, Two, __hdiv, __h2div, a / b)                                                     \
    HONE_NARROW_OPERATOR(One, /, __hdiv)                                                                     \
    HONE_NARROW_OPERATOR(Two, /, __h2div)                                                                    \
    HONE_NARROW_OF_TWO(One, Two, __hmin, __hmin2, fminf(a, b))                                               \
    HONE_NARROW_OF_TWO(One, Two, __hmax, __hmax2, fmaxf(a, b))                                               \
    HONE_NARROW_OF_TWO(One, Two, __hmin_nan, __hmin2_nan, a != a || a < b ? a : b)                           \
    HONE_NARROW_OF_TWO(One, Two, __hmax_nan, __hmax2_nan, a != a || a > b ? a : b)                           \
    HONE_NARROW_OF_THREE(One, Two, __hfma, __hfma2, Format::multiply_add(a, b, c))                           \
    HONE_NARROW_OF_THREE(One, Two, __hfma_sat, __hfma2_sat, __saturatef(__hfma(a, b, c)))                    \
    HONE_NARROW_OF_THREE(One, Two, __hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), 0.0f))             \
    HONE_NARROW_OF_ONE(One, Two, __hneg, __hneg2, -a)                                                        \
    HONE_NARROW_OF_ONE(One, Two, __habs, __habs2, fabsf(a))                                                  \
    HONE_NARROW_OF_ONE(One, Two, hrcp, h2rcp, 1 / a)                                                         \
    HONE_NARROW_MATH(One, Two, sqrt)                                                                         \
    HONE_NARROW_MATH(One, Two, rsqrt)                                                                        \
    HONE_NARROW_MATH(One, Two, exp)                                                                          \
    HONE_NARROW_MATH(One, Two, exp2)                                                                         \
    HONE_NARROW_MATH(One, Two, exp10)                                                                        \
    HONE_NARROW_MATH(One, Two, log)                                                                          \
    HONE_NARROW_MATH(One, Two, log2)                                                                         \
    HONE_NARROW_MATH(One, Two, log10)                                                                        \
    HONE_NARROW_MATH(One, Two, sin)                                                                          \
    HONE_NARROW_MATH(One, Two, cos)                                                                          \
    HONE_NARROW_MATH(One, Two, tanh)                                                                         \
    HONE_NARROW_MATH(One, Two, ceil)                                                                         \
    HONE_NARROW_MATH(One, Two, floor)                                                                        \
    HONE_NARROW_MATH(One, Two, rint)                                                                         \
    HONE_NARROW_MATH(One, Two, trunc)                                                                        \
    HONE_NARROW_COMPARISON(One, Two, ==, eq)                                                                 \
    HONE_NARROW_COMPARISON(One, Two, !=, ne)                                                                 \
    HONE_NARROW_COMPARISON(One, Two, <, lt)                                                                  \
    HONE_NARROW_COMPARISON(One, Two, <=, le)                                                                 \
    HONE_NARROW_COMPARISON(One, Two, >, gt)                                                                  \
    HONE_NARROW_COMPARISON(One, Two, >=, ge)                                                                 \
    HONE_DEFINE(bool __hisnan(const One &a), a != a)                                                         \
    HONE_DEFINE(Two __hisnan2(const Two &a), __hneu2(a, a))                                                  \
    HONE_DEFINE(int __hisinf(const One &a), ((float)a == INFINITY) - ((float)a == -INFINITY))                \
    HONE_DEFINE(One operator+(const One &a), a)                                                              \
    HONE_DEFINE(Two operator+(const Two &a), a)                                                              \
    HONE_DEFINE(One operator-(const One &a), __hneg(a))                                                      \
    HONE_DEFINE(Two operator-(const Two &a), __hneg2(a))                                                     \
    HONE_DEFINE(One &operator++(One &a), a += One(1.0f))                                                     \
    HONE_DEFINE(One &operator--(One &a), a -= One(1.0f))                                                     \
    HONE_ATOMIC(atomicAdd, One, HONE_UPDATE(old + value))                                                    \
    HONE_ATOMIC(atomicAdd, Two, HONE_UPDATE(old + value))
