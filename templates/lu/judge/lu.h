/* What the judges of the LU routines share: their inputs, and the measures of their results. */
#ifndef HONE_LU_JUDGE_H
#define HONE_LU_JUDGE_H

#include "level3/judge/dense.h"

/* Of an m x n matrix, as LAPACK stores them. */
struct lu_factors {
    struct matrix entries;
    int64_t *ipiv;
    int64_t m, n;
};

/* From arguments that start with n, A, lda and ipiv. */
struct lu_factors lu_square_factors(const struct item *item, const union argument *arguments);

/* The item whose input this one has: with a stride of 0, that of the first kind. */
struct item lu_owner(const struct item *item, union argument stride);

/* Each is false for an unknown input. The second makes up factors, so that no order is too large for it. */
bool lu_fill_matrix(const struct item *item, const struct matrix *a, int64_t m, int64_t n);
bool lu_fill_factors(const struct item *of_entries, const struct item *of_pivots,
                     const struct lu_factors *factors);

/* Right-hand sides of the size of the input's entries. */
void lu_fill_sides(const struct item *item, const struct matrix *b, int64_t n, int64_t nrhs);

/* `info` must be the position of U's first zero, or 0. */
void lu_judge_info(const struct lu_factors *factors, int info, struct finding *finding);

/* The residual, the pivots and `info`. Of a matrix with NaN, only the form of the last two. */
void lu_judge_factors(const struct item *item, const struct matrix *a, const struct lu_factors *factors,
                      int info, struct finding *finding);

/* The residual of op(A) X = B, where `operation` is a position among hone_operation's options. Without `b`,
 * that is the identity. */
void lu_judge_solution(const struct lu_factors *factors, int64_t operation, const struct matrix *x,
                       const struct matrix *b, int64_t sides, struct finding *finding);

/* How many of `count` columns are judged, if each takes so many products. */
int64_t lu_samples(int64_t count, int64_t products);

/* 4 max(m, n, 4) eps */
double lu_bound(struct element_type type, int64_t m, int64_t n);

/* In long double, where no square of an entry leaves the range. */
long double lu_modulus(long double complex z);

#endif
