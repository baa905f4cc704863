/* The square matrices that solvers face, and the triangle in which they are passed. */
#ifndef HONE_SQUARE_H
#define HONE_SQUARE_H

#include "judge.h"

struct square {
    const struct item *item;
    struct element_type type;
    int64_t n;
};

/* Entries are those of the lower triangle: i >= j, from 0. */
struct square_input {
    const char *name;
    double complex (*entry)(const struct square *matrix, int64_t i, int64_t j);
    double (*exact_factor)(int64_t i, int64_t j); /* Cholesky's; NULL unless it is known */
    bool is_dominant; /* so well conditioned, and its pivots so clear, that it can be compared with LAPACK */
};

const struct square_input *hermitian_input_find(const char *name);
const struct square_input *symmetric_input_find(const char *name);

/* In [-1, 1), and the same for the same item and arguments; `part` is below 4. */
double square_random(const struct square *matrix, int64_t i, int64_t j, int part);

/* Complex if the type is. */
double complex square_random_entry(const struct square *matrix, int64_t i, int64_t j);

/* A row that differs from item to item. */
int64_t square_chosen_row(const struct square *matrix);

/* Factors that bring entries of about n near overflow and underflow. */
double square_huge(const struct square *matrix);
double square_tiny(const struct square *matrix);

/* Zeroed room for so many elements, to be freed, or NULL and a finding that says so. */
double complex *square_allocate(int64_t elements, struct finding *finding);

/* Both triangles of the input, rounded to its type. */
void square_expand(const struct square *matrix, const struct square_input *input, bool is_hermitian,
                   double complex *dense);

/* An operand in the matrix's type. */
struct triangle {
    void *a;
    int64_t lda;
    bool upper;
};

/* Both touch only that triangle of `dense`, which is n x n without padding. */
void triangle_write(const struct square *matrix, struct triangle triangle, const double complex *dense);
void triangle_read(const struct square *matrix, struct triangle triangle, double complex *dense);

/* Rejects a change to the other triangle. */
void triangle_check_other(const struct square *matrix, struct triangle before, const void *after,
                          struct finding *finding);

/* Long double, because squares of the largest and smallest inputs leave the range of double. */
static inline long double squared(double complex z) {
    return (long double)creal(z) * creal(z) + (long double)cimag(z) * cimag(z);
}

static inline long double larger_or_nan(long double a, long double b) {
    return a != a || a > b ? a : b;
}

#endif
