/* Mathematical constants, under CUDA's and HIP's names. */
#pragma once

#include <math.h>

#define HONE_CONSTANT(name, value)                                                                           \
    constexpr double CUDART_##name = value, HIP_##name = value;                                              \
    constexpr float CUDART_##name##_F = value, HIP_##name##_F = value;

HONE_CONSTANT(INF, __builtin_inf())
HONE_CONSTANT(NAN, __builtin_nan(""))
HONE_CONSTANT(ZERO, 0.0)
HONE_CONSTANT(NEG_ZERO, -0.0)
HONE_CONSTANT(ONE, 1.0)
HONE_CONSTANT(THIRD, 1.0 / 3)
HONE_CONSTANT(PI, M_PI)
HONE_CONSTANT(PIO2, M_PI_2)
HONE_CONSTANT(PIO4, M_PI_4)
HONE_CONSTANT(SQRT_TWO, M_SQRT2)
HONE_CONSTANT(SQRT_HALF, M_SQRT1_2)
HONE_CONSTANT(L2E, M_LOG2E)
HONE_CONSTANT(LGE, M_LOG10E)
HONE_CONSTANT(LN2, M_LN2)
HONE_CONSTANT(LNT, M_LN10)
HONE_CONSTANT(L2T, M_LN10 / M_LN2)
HONE_CONSTANT(LG2, M_LN2 / M_LN10)
HONE_CONSTANT(2_OVER_PI, M_2_PI)
HONE_CONSTANT(SQRT_2_OVER_PI, M_2_SQRTPI *M_SQRT1_2)

constexpr float CUDART_MAX_NORMAL_F = __FLT_MAX__, HIP_MAX_NORMAL_F = __FLT_MAX__;
