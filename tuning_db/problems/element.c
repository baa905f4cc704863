#include "element.h"

#include <float.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct element_type element_type(const char *prefix) {
    const bool is_single = *prefix == 's' || *prefix == 'c', is_complex = *prefix == 'c' || *prefix == 'z';
    return (struct element_type){is_single, is_complex, (int64_t)(is_single ? 4 : 8) * (is_complex ? 2 : 1),
                                 is_single ? FLT_EPSILON : DBL_EPSILON};
}

static double get_real(struct element_type type, const void *array, int64_t index) {
    return type.is_single ? ((const float *)array)[index] : ((const double *)array)[index];
}

static void set_real(struct element_type type, void *array, int64_t index, double value) {
    if (type.is_single)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

double complex element_get(struct element_type type, const void *array, int64_t index) {
    /* Arithmetic with I would turn an infinite part into NaN. */
    const union {
        double parts[2];
        double complex whole;
    } value = {{get_real(type, array, type.is_complex ? 2 * index : index),
                type.is_complex ? get_real(type, array, 2 * index + 1) : 0}};
    return value.whole;
}

void element_set(struct element_type type, void *array, int64_t index, double complex value) {
    set_real(type, array, type.is_complex ? 2 * index : index, creal(value));
    if (type.is_complex)
        set_real(type, array, 2 * index + 1, cimag(value));
}

double element_random(uint64_t seed, uint64_t index) {
    return (double)(XXH3_64bits_withSeed(&index, sizeof index, seed) >> 11) * 0x1p-52 - 1;
}
