#include "pruning.h"

#include <float.h>
#include <string.h>

static int64_t bits_of(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double double_from(int64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct format {
    int exponent_bits, fraction_bits;
};

static int64_t infinity_in(struct format format) {
    return ((INT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
}

/* The bits of the format's largest number that is no greater than `value`, which is positive. */
static int64_t rounded_down(struct format format, double value) {
    const int64_t bits = bits_of(value), hidden_one = INT64_C(1) << 52;
    if (format.fraction_bits == 52)
        return bits;
    const int64_t exponent = (bits >> 52) - 1023 + (1 << (format.exponent_bits - 1)) - 1;
    const int64_t significand = ((bits & (hidden_one - 1)) | hidden_one) >> (52 - format.fraction_bits);
    if (exponent < 1)
        return exponent < -format.fraction_bits ? 0 : significand >> (1 - exponent);
    const int64_t result = ((exponent - 1) << format.fraction_bits) + significand;
    return result < infinity_in(format) ? result : infinity_in(format) - (value <= DBL_MAX);
}

/* The scale brings the threshold near 1, so squares near it neither overflow nor underflow. */
static void for_complex(double threshold, int64_t keep[2]) {
    const int64_t exponent = threshold > 0 ? bits_of(threshold) >> 52 : 0;
    const double scale = double_from((exponent < 2045 ? 2046 - exponent : 1) << 52);
    keep[0] = bits_of(threshold < 0 ? -1 : threshold * scale * (threshold * scale));
    keep[1] = bits_of(scale);
}

void pruning_arguments(hone_value_type type, const double *threshold, int64_t keep[2]) {
    static const struct format formats[] = {
        [HONE_F32] = {8, 23}, [HONE_F64] = {11, 52}, [HONE_F16] = {5, 10}, [HONE_BF16] = {8, 7}};
    keep[0] = keep[1] = 0;
    if (type == HONE_C32 || type == HONE_C64) {
        if (threshold)
            for_complex(*threshold, keep);
        return;
    }
    const struct format format = formats[type];
    keep[1] = infinity_in(format) | (threshold ? 0 : (INT64_C(1) << format.fraction_bits) - 1);
    if (threshold && *threshold != 0)
        keep[0] = *threshold < 0 ? -1 : rounded_down(format, *threshold);
}
