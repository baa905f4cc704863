/* Complex numbers, under CUDA's and HIP's names. */
#pragma once

#include "dialect.h"

/* A quotient's operands are scaled first, so that its squares do not overflow. */
#define HONE_COMPLEX_FUNCTIONS(prefix, suffix, Complex, T)                                                   \
    HONE_DEFINE(Complex make_##Complex(T x, T y), {x, y})                                                    \
    HONE_DEFINE(T prefix##Creal##suffix(Complex a), a.x)                                                     \
    HONE_DEFINE(T prefix##Cimag##suffix(Complex a), a.y)                                                     \
    HONE_DEFINE(T prefix##Cabs##suffix(Complex a), hypot(a.x, a.y))                                          \
    HONE_DEFINE(Complex prefix##Conj##suffix(Complex a), {a.x, -a.y})                                        \
    HONE_DEFINE(Complex prefix##Cadd##suffix(Complex a, Complex b), {a.x + b.x, a.y + b.y})                  \
    HONE_DEFINE(Complex prefix##Csub##suffix(Complex a, Complex b), {a.x - b.x, a.y - b.y})                  \
    HONE_DEFINE(Complex prefix##Cmul##suffix(Complex a, Complex b),                                          \
                {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x})                                              \
    HONE_DEFINE(Complex prefix##Cfma##suffix(Complex a, Complex b, Complex c),                               \
                prefix##Cadd##suffix(prefix##Cmul##suffix(a, b), c))                                         \
    HONE_BUILT_IN Complex prefix##Cdiv##suffix(Complex a, Complex b) {                                       \
        const T scale = fabs(b.x) + fabs(b.y), x = b.x / scale, y = b.y / scale;                             \
        return prefix##Cmul##suffix(a / scale, {x, -y}) / (x * x + y * y);                                   \
    }

#define HONE_COMPLEX_TYPES(prefix)                                                                           \
    typedef float2 prefix##FloatComplex, prefix##Complex;                                                    \
    typedef double2 prefix##DoubleComplex;                                                                   \
    HONE_COMPLEX_FUNCTIONS(prefix, f, prefix##FloatComplex, float)                                           \
    HONE_COMPLEX_FUNCTIONS(prefix, , prefix##DoubleComplex, double)                                          \
    HONE_DEFINE(float2 make_##prefix##Complex(float x, float y), {x, y})                                     \
    HONE_DEFINE(double2 prefix##ComplexFloatToDouble(float2 a), {a.x, a.y})                                  \
    HONE_DEFINE(float2 prefix##ComplexDoubleToFloat(double2 a), {(float)a.x, (float)a.y})

HONE_COMPLEX_TYPES(cu)
HONE_COMPLEX_TYPES(hip)
