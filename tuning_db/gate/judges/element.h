/* Elements of any BLAS type, read and written as double complex, in which the references work. */
#ifndef HONE_ELEMENT_H
#define HONE_ELEMENT_H

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

struct element_type {
    bool is_single, is_complex;
    int64_t bytes;
    double epsilon, smallest, largest; /* the smallest is subnormal */
    char narrow;                       /* the prefix of a 16-bit type, whose arithmetic is single; or 0 */
};

struct element_type element_type(const char *prefix);
struct element_type element_real_type(struct element_type type);

/* That of its sums, and of a factor such as alpha. */
struct element_type element_scalar_type(struct element_type type);

double complex element_get(struct element_type type, const void *array, int64_t index);
void element_set(struct element_type type, void *array, int64_t index, double complex value);

/* Unlike arithmetic with I, this keeps an infinite part from turning the other into NaN. */
double complex element_from_parts(double re, double im);

/* How far one part of a result is from what it should be, in units of `scale`, beyond the rounding of a
 * subnormal. Where that is NaN or out of the type's range, it is 0 for the same special value and infinite
 * otherwise. */
double element_error(struct element_type type, double actual, long double expected, long double scale);

/* In [-1, 1), and the same for the same arguments. */
double element_random(uint64_t seed, uint64_t index);

#endif
