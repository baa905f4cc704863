/* What the judges of the level-3 routines share. */
#ifndef HONE_LEVEL3_ENTRIES_H
#define HONE_LEVEL3_ENTRIES_H

#include "judge.h"

/* A matrix of a call, as the operation that is applied to it sees it. */
struct matrix {
    struct element_type type;
    void *start;
    int64_t leading;
    bool is_transposed, is_conjugated;
};

/* `operation` is a position among hone_operation's options. */
struct matrix matrix_of(const struct item *item, union argument start, union argument leading,
                        int64_t operation);

double complex matrix_get(const struct matrix *matrix, int64_t row, int64_t column);
void matrix_set(const struct matrix *matrix, int64_t row, int64_t column, double complex value);
bool matrix_is_finite(const struct matrix *matrix, int64_t rows, int64_t columns);

/* Each part is in [-1, 1). `operand` tells an item's matrices apart. */
double complex random_entry(const struct item *item, int operand, int64_t row, int64_t column);

/* A power of two from 2^-range to 2^range, the same for every item. */
double grade(int64_t line, int range);

bool input_is(const struct item *item, const char *name);

/* The `sample`th of `samples` positions that reach from the first of `count` to the last. */
int64_t sampled_position(int64_t sample, int64_t samples, int64_t count);

#endif
