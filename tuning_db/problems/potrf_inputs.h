/* The Hermitian matrices that Cholesky variants face. */
#ifndef HONE_POTRF_INPUTS_H
#define HONE_POTRF_INPUTS_H

#include "element.h"
#include "problem.h"

struct hermitian {
    const struct item *item;
    struct element_type type;
    int64_t n;
};

/* Entries are those of the lower triangle: i >= j, from 0. */
struct potrf_input {
    const char *name;
    double complex (*entry)(const struct hermitian *matrix, int64_t i, int64_t j);
    double (*exact_factor)(int64_t i, int64_t j); /* NULL unless it is known */
    bool is_dominant;
};

const struct potrf_input *potrf_input_find(const char *name);

#endif
