/* HIP's older type, which only a cast makes from a float. */
#pragma once

#include <hip/hip_bf16.h>

struct hip_bfloat16 {
    unsigned short data;

    hip_bfloat16() = default;
    HONE_MEMBER explicit hip_bfloat16(float x) : data(__bfloat16_as_ushort(__float2bfloat16(x))) {
    }
    HONE_MEMBER hip_bfloat16 &operator=(float x) {
        return *this = hip_bfloat16(x);
    }
    HONE_MEMBER operator float() const {
        return __bfloat162float(__ushort_as_bfloat16(data));
    }
    static HONE_MEMBER hip_bfloat16 round_to_bfloat16(float x) {
        return hip_bfloat16(x);
    }
};

#define HONE_OLDER_OPERATOR(op)                                                                              \
    HONE_INLINE hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {                                   \
        return hip_bfloat16((float)a op(float) b);                                                           \
    }                                                                                                        \
    HONE_INLINE hip_bfloat16 &operator op##=(hip_bfloat16 &a, hip_bfloat16 b) {                              \
        return a = a op b;                                                                                   \
    }

HONE_OLDER_OPERATOR(+)
HONE_OLDER_OPERATOR(-)
HONE_OLDER_OPERATOR(*)
HONE_OLDER_OPERATOR(/)

HONE_INLINE hip_bfloat16 operator-(hip_bfloat16 a) {
    return hip_bfloat16(-(float)a);
}
