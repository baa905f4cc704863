/* Arrays of any type on the host. */
#ifndef HONE_ELEMENTS_H
#define HONE_ELEMENTS_H

#include "point.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>

#include "../../../templates/prelude/halves.h"

/* Calls the function of the point's type. */
#define BY_PRECISION(point, in_s, in_d, ...) (int)((point)->type == S ? in_s(__VA_ARGS__) : in_d(__VA_ARGS__))
#define BY_TYPE(point, in_s, in_d, in_c, in_z, ...)                                                          \
    ((point)->type == C   ? (int)in_c(__VA_ARGS__)                                                           \
     : (point)->type == Z ? (int)in_z(__VA_ARGS__)                                                           \
                          : BY_PRECISION(point, in_s, in_d, __VA_ARGS__))

static inline size_t element_bytes(enum type type) {
    return type == H ? 2 : type == S ? 4 : type == Z ? 16 : 8;
}

/* Of its arithmetic. */
static inline double epsilon(enum type type) {
    return type == D || type == Z ? DBL_EPSILON : FLT_EPSILON;
}

/* From -1 to 1, and exact in every type but f16. */
static inline double random_real(void) {
    return (float)(2 * drand48() - 1);
}

static inline double complex load(enum type type, const void *array, size_t at) {
    return type == H   ? hone_half_to_float(((const hone_half *)array)[at])
           : type == S ? ((const float *)array)[at]
           : type == D ? ((const double *)array)[at]
           : type == C ? ((const float complex *)array)[at]
                       : ((const double complex *)array)[at];
}

/* A real type takes the real part. */
static inline void store(enum type type, void *array, size_t at, double complex value) {
    if (type == H)
        ((hone_half *)array)[at] = hone_float_to_half((float)creal(value));
    else if (type == S)
        ((float *)array)[at] = (float)creal(value);
    else if (type == D)
        ((double *)array)[at] = creal(value);
    else if (type == C)
        ((float complex *)array)[at] = (float complex)value;
    else
        ((double complex *)array)[at] = value;
}

#endif
