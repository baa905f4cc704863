/* Floating-point numbers of any format, in host memory. */
#ifndef HONE_NUMERICS_WORDS_H
#define HONE_NUMERICS_WORDS_H

#include "hone.h"

/* After hone.h, whose types it then takes. */
#include "prelude/halves.h"

#include <math.h>

enum { HALF_EXPONENT_BITS = 5 };

static inline double floating_at(const void *words, int64_t index, int64_t bytes, int64_t exponent_bits) {
    return bytes == sizeof(float)    ? ((const float *)words)[index]
           : bytes == sizeof(double) ? ((const double *)words)[index]
           : exponent_bits == HALF_EXPONENT_BITS
               ? hone_half_to_float(((const hone_half *)words)[index])
               : hone_bfloat16_to_float(((const hone_bfloat16 *)words)[index]);
}

/* How far two results are apart for the tolerance. Two floats that are all but equal may round to
 * neighbouring 16-bit numbers, so one step of such a format is left out, unless the results must be equal. */
static inline double floating_distance(double actual, double expected, int64_t bytes, int64_t exponent_bits,
                                       double tolerance) {
    const double distance = fabs(actual - expected);
    if (bytes != sizeof(hone_half) || tolerance == 0 || !isfinite(distance))
        return distance;
    const double least_normal = exponent_bits == HALF_EXPONENT_BITS ? 0x1p-14 : 0x1p-126;
    const float magnitude = (float)(fabs(expected) > least_normal ? fabs(expected) : least_normal);
    const double power = hone_float_of_bits(hone_bits_of_float(magnitude) & 0x7f800000);
    const double step = power / (double)(1 << (15 - exponent_bits));
    return distance > step ? distance - step : 0;
}

#endif
