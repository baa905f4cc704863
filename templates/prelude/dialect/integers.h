/* Functions of integers and of their bits. */
#pragma once

/* With one operand unsigned, both are. */
#define HONE_EXTREMES(Result, A, B)                                                                          \
    HONE_DEFINE(Result min(A a, B b), (Result)a < (Result)b ? a : b)                                         \
    HONE_DEFINE(Result max(A a, B b), (Result)a > (Result)b ? a : b)

#define HONE_EXTREMES_OF_SIZE(T)                                                                             \
    HONE_EXTREMES(T, T, T)                                                                                   \
    HONE_EXTREMES(unsigned T, unsigned T, unsigned T)                                                        \
    HONE_EXTREMES(unsigned T, unsigned T, T)                                                                 \
    HONE_EXTREMES(unsigned T, T, unsigned T)

HONE_EXTREMES_OF_SIZE(int)
HONE_EXTREMES_OF_SIZE(long)
HONE_EXTREMES_OF_SIZE(long long)
HONE_DEFINE(unsigned umin(unsigned a, unsigned b), min(a, b))
HONE_DEFINE(unsigned umax(unsigned a, unsigned b), max(a, b))
HONE_DEFINE(long long llmin(long long a, long long b), min(a, b))
HONE_DEFINE(long long llmax(long long a, long long b), max(a, b))
HONE_DEFINE(unsigned long long ullmin(unsigned long long a, unsigned long long b), min(a, b))
HONE_DEFINE(unsigned long long ullmax(unsigned long long a, unsigned long long b), max(a, b))

HONE_DEFINE(int __popc(unsigned x), __builtin_popcount(x))
HONE_DEFINE(int __popcll(unsigned long long x), __builtin_popcountll(x))
HONE_DEFINE(int __clz(int x), x ? __builtin_clz(x) : 32)
HONE_DEFINE(int __clzll(long long x), x ? __builtin_clzll(x) : 64)
HONE_DEFINE(int __ffs(int x), __builtin_ffs(x))
HONE_DEFINE(int __ffsll(long long x), __builtin_ffsll(x))

HONE_BUILT_IN unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(x);
}

HONE_DEFINE(uint64_t hone_joined(unsigned low, unsigned high), (uint64_t)high << 32 | low)
HONE_DEFINE(unsigned long long __brevll(unsigned long long x), hone_joined(__brev(x >> 32), __brev(x)))

HONE_DEFINE(int hone_low_24(int x), (int)((unsigned)x << 8) >> 8)
HONE_DEFINE(int __mul24(int a, int b), (unsigned)hone_low_24(a) * hone_low_24(b))
HONE_DEFINE(unsigned __umul24(unsigned a, unsigned b), (a & 0xffffff) * (b & 0xffffff))
HONE_DEFINE(int __mulhi(int a, int b), (int64_t)a *b >> 32)
HONE_DEFINE(unsigned __umulhi(unsigned a, unsigned b), (uint64_t)a *b >> 32)
HONE_DEFINE(long long __mul64hi(long long a, long long b), (__int128)a *b >> 64)
HONE_DEFINE(unsigned long long __umul64hi(unsigned long long a, unsigned long long b),
            (unsigned __int128)a *b >> 64)

HONE_DEFINE(int __hadd(int a, int b), ((int64_t)a + b) >> 1)
HONE_DEFINE(int __rhadd(int a, int b), ((int64_t)a + b + 1) >> 1)
HONE_DEFINE(unsigned __uhadd(unsigned a, unsigned b), ((uint64_t)a + b) >> 1)
HONE_DEFINE(unsigned __urhadd(unsigned a, unsigned b), ((uint64_t)a + b + 1) >> 1)
HONE_DEFINE(unsigned __sad(int a, int b, unsigned sum), sum + max(a, b) - min(a, b))
HONE_DEFINE(unsigned __usad(unsigned a, unsigned b, unsigned sum), sum + max(a, b) - min(a, b))

HONE_DEFINE(unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by),
            hone_joined(low, high) << by % 32 >> 32)
HONE_DEFINE(unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by),
            hone_joined(low, high) >> by % 32)
HONE_DEFINE(unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by),
            hone_joined(low, high) << min(by, 32u) >> 32)
HONE_DEFINE(unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by),
            hone_joined(low, high) >> min(by, 32u))

HONE_BUILT_IN unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (hone_joined(low, high) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

/* Of a word that is taken as several numbers of a narrower type. */
template <typename Part> HONE_INLINE int hone_part(unsigned word, int position) {
    return (Part)(word >> 8 * sizeof(Part) * position);
}

template <typename A, typename B> HONE_INLINE unsigned hone_dot(unsigned a, unsigned b, unsigned sum) {
    for (unsigned i = 0; i < 4 / sizeof(A); i++)
        sum += hone_part<A>(a, i) * hone_part<B>(b, i);
    return sum;
}

#define HONE_DOTS(T, Short, Byte, Bytes)                                                                     \
    HONE_DEFINE(T __dp4a(T a, T b, T sum), hone_dot<Byte, Byte>(a, b, sum))                                  \
    HONE_DEFINE(T __dp4a(Bytes a, Bytes b, T sum),                                                           \
                __dp4a(hone_reinterpret<T>(a), hone_reinterpret<T>(b), sum))                                 \
    HONE_DEFINE(T __dp2a_lo(T a, T b, T sum), hone_dot<Short, Byte>(a, b, sum))                              \
    HONE_DEFINE(T __dp2a_hi(T a, T b, T sum), hone_dot<Short, Byte>(a, b >> 16, sum))

HONE_DOTS(int, int16_t, int8_t, char4)
HONE_DOTS(unsigned, uint16_t, uint8_t, uchar4)

template <typename Part> HONE_INLINE int hone_saturated(int x) {
    constexpr int count = 1 << 8 * sizeof(Part), least = Part(-1) < 0 ? -count / 2 : 0;
    return min(max(x, least), least + count - 1);
}

/* HIP lacks these functions, so sources bring their own, on ints. A conversion to this makes those the better
 * match. */
struct hone_packed {
    unsigned word;

    HONE_MEMBER hone_packed(unsigned word) : word(word) {
    }
};

#define HONE_BY_PARTS(name, T, ...)                                                                          \
    HONE_BUILT_IN unsigned name(hone_packed first, hone_packed second) {                                     \
        typedef T Part;                                                                                      \
        unsigned result = 0;                                                                                 \
        for (unsigned i = 0; i < 4 / sizeof(Part); i++) {                                                    \
            const int a = hone_part<Part>(first.word, i), b = hone_part<Part>(second.word, i);               \
            result |= (unsigned)(hone_bits<Part>)(__VA_ARGS__) << 8 * sizeof(Part) * i;                      \
        }                                                                                                    \
        return result;                                                                                       \
    }

#define HONE_BY_UNSIGNED_PARTS(name, ...)                                                                    \
    HONE_BY_PARTS(name##2, uint16_t, __VA_ARGS__) HONE_BY_PARTS(name##4, uint8_t, __VA_ARGS__)
#define HONE_BY_SIGNED_PARTS(name, ...)                                                                      \
    HONE_BY_PARTS(name##2, int16_t, __VA_ARGS__) HONE_BY_PARTS(name##4, int8_t, __VA_ARGS__)
#define HONE_BY_EITHER_PARTS(name, suffix, ...)                                                              \
    HONE_BY_UNSIGNED_PARTS(name##u##suffix, __VA_ARGS__) HONE_BY_SIGNED_PARTS(name##s##suffix, __VA_ARGS__)

HONE_BY_UNSIGNED_PARTS(__vadd, a + b)
HONE_BY_UNSIGNED_PARTS(__vsub, a - b)
HONE_BY_UNSIGNED_PARTS(__vcmpeq, -(a == b))
HONE_BY_UNSIGNED_PARTS(__vcmpne, -(a != b))
HONE_BY_EITHER_PARTS(__vadd, s, hone_saturated<Part>(a + b))
HONE_BY_EITHER_PARTS(__vsub, s, hone_saturated<Part>(a - b))
HONE_BY_EITHER_PARTS(__vabsdiff, , max(a, b) - min(a, b))
HONE_BY_EITHER_PARTS(__vmin, , min(a, b))
HONE_BY_EITHER_PARTS(__vmax, , max(a, b))
HONE_BY_EITHER_PARTS(__vcmplt, , -(a < b))
HONE_BY_EITHER_PARTS(__vcmple, , -(a <= b))
HONE_BY_EITHER_PARTS(__vcmpgt, , -(a > b))
HONE_BY_EITHER_PARTS(__vcmpge, , -(a >= b))
