/* Arrays of any of the four types on the host. */
#ifndef HONE_ELEMENTS_H
#define HONE_ELEMENTS_H

#include "point.h"

#include <complex.h>
#include <float.h>
#include <stdlib.h>

/* Calls the function of the point's type. */
#define BY_PRECISION(point, in_s, in_d, ...) (int)((point)->type == S ? in_s(__VA_ARGS__) : in_d(__VA_ARGS__))
#define BY_TYPE(point, in_s, in_d, in_c, in_z, ...)                                                          \
    ((point)->type == C   ? (int)in_c(__VA_ARGS__)                                                           \
     : (point)->type == Z ? (int)in_z(__VA_ARGS__)                                                           \
                          : BY_PRECISION(point, in_s, in_d, __VA_ARGS__))

static inline size_t element_bytes(enum type type) {
    return type == S ? 4 : type == Z ? 16 : 8;
}

static inline double epsilon(enum type type) {
    return type == S || type == C ? FLT_EPSILON : DBL_EPSILON;
}

/* From -1 to 1, and exact in every type. */
static inline double random_real(void) {
    return (float)(2 * drand48() - 1);
}

static inline double complex load(enum type type, const void *array, size_t at) {
    return type == S   ? ((const float *)array)[at]
           : type == D ? ((const double *)array)[at]
           : type == C ? ((const float complex *)array)[at]
                       : ((const double complex *)array)[at];
}

/* A real type takes the real part. */
static inline void store(enum type type, void *array, size_t at, double complex value) {
    if (type == S)
        ((float *)array)[at] = (float)creal(value);
    else if (type == D)
        ((double *)array)[at] = creal(value);
    else if (type == C)
        ((float complex *)array)[at] = (float complex)value;
    else
        ((double complex *)array)[at] = value;
}

#endif
