/* Elements of any BLAS type, read and written as double complex, in which the references work. */
#ifndef HONE_ELEMENT_H
#define HONE_ELEMENT_H

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

struct element_type {
    bool is_single, is_complex;
    int64_t bytes;
    double epsilon;
};

struct element_type element_type(const char *prefix);
double complex element_get(struct element_type type, const void *array, int64_t index);
void element_set(struct element_type type, void *array, int64_t index, double complex value);

/* In [-1, 1), and the same for the same arguments. */
double element_random(uint64_t seed, uint64_t index);

#endif
