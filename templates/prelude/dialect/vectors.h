/* The vector types, from char1 to double4, and dim3. */
#pragma once

#ifdef __HIP__
#define HONE_WIDEST_ALIGNMENT 32
#else
#define HONE_WIDEST_ALIGNMENT 16
#endif

#define HONE_MAKER static constexpr __attribute__((always_inline))

#define HONE_VECTORS(name, T)                                                                                \
    struct name##1 {                                                                                         \
        T x;                                                                                                 \
    };                                                                                                       \
    struct alignas(2 * sizeof(T)) name##2 {                                                                  \
        T x, y;                                                                                              \
    };                                                                                                       \
    struct name##3 {                                                                                         \
        T x, y, z;                                                                                           \
    };                                                                                                       \
    struct alignas(sizeof(T) == 8 ? HONE_WIDEST_ALIGNMENT : 4 * sizeof(T)) name##4 {                         \
        T x, y, z, w;                                                                                        \
    };                                                                                                       \
    HONE_MAKER name##1 make_##name##1(T x) {                                                                 \
        return {x};                                                                                          \
    }                                                                                                        \
    HONE_MAKER name##2 make_##name##2(T x, T y) {                                                            \
        return {x, y};                                                                                       \
    }                                                                                                        \
    HONE_MAKER name##3 make_##name##3(T x, T y, T z) {                                                       \
        return {x, y, z};                                                                                    \
    }                                                                                                        \
    HONE_MAKER name##4 make_##name##4(T x, T y, T z, T w) {                                                  \
        return {x, y, z, w};                                                                                 \
    }

HONE_VECTORS(char, signed char)
HONE_VECTORS(uchar, unsigned char)
HONE_VECTORS(short, short)
HONE_VECTORS(ushort, unsigned short)
HONE_VECTORS(int, int)
HONE_VECTORS(uint, unsigned)
HONE_VECTORS(long, long)
HONE_VECTORS(ulong, unsigned long)
HONE_VECTORS(longlong, long long)
HONE_VECTORS(ulonglong, unsigned long long)
HONE_VECTORS(float, float)
HONE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {
    }
    constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {
    }
    constexpr operator uint3() const {
        return {x, y, z};
    }
};
