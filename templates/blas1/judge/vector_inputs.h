/* The vectors that level-1 variants face. */
#ifndef HONE_VECTOR_INPUTS_H
#define HONE_VECTOR_INPUTS_H

#include "judge.h"

/* One item's x or y, in host memory. */
struct vector {
    struct element_type type;
    void *elements;
    int64_t n, increment;
};

/* Where element i, from 0, is kept. */
int64_t vector_place(const struct vector *vector, int64_t i);

/* `y` may be NULL. False for an unknown input. */
bool vector_fill(const struct item *item, const struct vector *x, const struct vector *y);

/* True if x has so few elements other than 0 that a sum is held to a few roundings, whatever n. */
bool vector_input_is_sparse(const char *input);

#endif
