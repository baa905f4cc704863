#include "element.h"

#include <float.h>
#include <math.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <hone.h>

#include "prelude/halves.h"

struct element_type element_type(const char *prefix) {
    if (*prefix == 'h')
        return (struct element_type){true, false, 2, 0x1p-10, 0x1p-24, 65504, *prefix};
    if (*prefix == 'b')
        return (struct element_type){true, false, 2, 0x1p-7, 0x1p-133, 0x1.fep127, *prefix};
    const bool is_complex = *prefix == 'c' || *prefix == 'z';
    if (*prefix == 's' || *prefix == 'c')
        return (struct element_type){true,    is_complex, is_complex ? 8 : 4, FLT_EPSILON, FLT_TRUE_MIN,
                                     FLT_MAX, 0};
    return (struct element_type){false,   is_complex, is_complex ? 16 : 8, DBL_EPSILON, DBL_TRUE_MIN,
                                 DBL_MAX, 0};
}

struct element_type element_real_type(struct element_type type) {
    return element_type(type.is_single ? "s" : "d");
}

struct element_type element_scalar_type(struct element_type type) {
    return type.narrow ? element_type("s") : type;
}

static double get_real(struct element_type type, const void *array, int64_t index) {
    if (type.narrow)
        return type.narrow == 'h' ? hone_half_to_float(((const hone_half *)array)[index])
                                  : hone_bfloat16_to_float(((const hone_bfloat16 *)array)[index]);
    return type.is_single ? ((const float *)array)[index] : ((const double *)array)[index];
}

static void set_real(struct element_type type, void *array, int64_t index, double value) {
    if (type.narrow == 'h')
        ((hone_half *)array)[index] = hone_float_to_half((float)value);
    else if (type.narrow)
        ((hone_bfloat16 *)array)[index] = hone_float_to_bfloat16((float)value);
    else if (type.is_single)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

double complex element_from_parts(double re, double im) {
    const union {
        double parts[2];
        double complex whole;
    } value = {{re, im}};
    return value.whole;
}

double complex element_get(struct element_type type, const void *array, int64_t index) {
    return element_from_parts(get_real(type, array, type.is_complex ? 2 * index : index),
                              type.is_complex ? get_real(type, array, 2 * index + 1) : 0);
}

void element_set(struct element_type type, void *array, int64_t index, double complex value) {
    set_real(type, array, type.is_complex ? 2 * index : index, creal(value));
    if (type.is_complex)
        set_real(type, array, 2 * index + 1, cimag(value));
}

double element_error(struct element_type type, double actual, long double expected, long double scale) {
    if (isnan(expected))
        return isnan(actual) ? 0 : INFINITY;
    if (fabsl(expected) > type.largest)
        return actual == copysign(INFINITY, (double)expected) ? 0 : INFINITY;
    const long double distance = fabsl(actual - expected) - type.smallest;
    return distance <= 0 ? 0 : isfinite(actual) ? (double)(distance / scale) : INFINITY;
}

double element_random(uint64_t seed, uint64_t index) {
    return (double)(XXH3_64bits_withSeed(&index, sizeof index, seed) >> 11) * 0x1p-52 - 1;
}
