/* Judges factors and solutions by their residuals, entry by entry and in long double. The scale of an entry
 * is what the same product gives with magnitudes, so the bounds hold whatever the conditioning and the
 * growth. */
#include "lu.h"

#include <cblas.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

void zgetrf_(const blasint *m, const blasint *n, double complex *a, const blasint *lda, blasint *ipiv,
             blasint *info);

enum { MOST_PRODUCTS = 1 << 23, FEWEST_SAMPLES = 3 };

int64_t lu_samples(int64_t count, int64_t products) {
    const int64_t affordable = MOST_PRODUCTS / products + FEWEST_SAMPLES;
    return count < affordable ? count : affordable;
}

double lu_bound(struct element_type type, int64_t m, int64_t n) {
    return 4 * fmax(fmax((double)m, (double)n), 4) * type.epsilon;
}

long double lu_modulus(long double complex z) {
    return cimagl(z) == 0 ? fabsl(creall(z)) : sqrtl(creall(z) * creall(z) + cimagl(z) * cimagl(z));
}

static int64_t steps_of(const struct lu_factors *factors) {
    return factors->m < factors->n ? factors->m : factors->n;
}

/* A pivot that is out of range stands for no interchange. */
static void interchange(const struct lu_factors *factors, int64_t k, wide *vector) {
    const int64_t pivot = factors->ipiv[k], partner = pivot >= 1 && pivot <= factors->m ? pivot - 1 : k;
    const wide held = vector[k];
    vector[k] = vector[partner];
    vector[partner] = held;
}

/* By P^T L U, with `entries` for L and U. The vector has max(m, n) entries, of which those beyond n are zero.
 */
static void multiply(const struct lu_factors *factors, const struct dense *entries, wide *vector) {
    for (int64_t j = 0; j < factors->n; j++) {
        const wide term = vector[j];
        vector[j] = 0;
        if (term != 0)
            dense_add(entries, j, 0, j < factors->m ? j + 1 : factors->m, term, vector);
    }
    for (int64_t j = steps_of(factors) - 1; j >= 0; j--)
        if (vector[j] != 0)
            dense_add(entries, j, j + 1, factors->m, vector[j], vector);
    for (int64_t k = steps_of(factors) - 1; k >= 0; k--)
        interchange(factors, k, vector);
}

/* By U^T L^T P, for a square matrix. */
static void multiply_transposed(const struct lu_factors *factors, const struct dense *entries,
                                bool conjugates, wide *vector) {
    for (int64_t k = 0; k < factors->n; k++)
        interchange(factors, k, vector);
    for (int64_t j = 0; j < factors->n; j++)
        vector[j] += dense_dot(entries, j, j + 1, factors->n, conjugates, vector);
    for (int64_t j = factors->n - 1; j >= 0; j--)
        vector[j] = dense_dot(entries, j, 0, j + 1, conjugates, vector);
}

/* The same product is taken of the entries, and of their moduli. */
struct operands {
    struct dense entries;
    wide *vector;
};

/* Column j of op(A) X - B. Either matrix may be NULL for the identity. */
static void judge_column(const struct lu_factors *factors, const struct operands *values,
                         const struct operands *scales, int64_t operation, const struct matrix *x,
                         const struct matrix *b, int64_t j, struct finding *finding) {
    const struct element_type type = factors->entries.type;
    for (int64_t i = 0; i < factors->m || i < factors->n; i++) {
        values->vector[i] = i >= factors->n ? 0 : x ? matrix_get(x, i, j) : i == j;
        scales->vector[i] = lu_modulus(values->vector[i]);
    }
    const struct operands *const both[] = {values, scales};
    for (int side = 0; side < 2; side++) {
        if (operation == 0)
            multiply(factors, &both[side]->entries, both[side]->vector);
        else
            multiply_transposed(factors, &both[side]->entries, operation == 2, both[side]->vector);
    }
    const long double underflow = (long double)type.smallest / type.epsilon;
    for (int64_t i = 0; i < factors->m; i++) {
        const long double error = lu_modulus(values->vector[i] - (b ? matrix_get(b, i, j) : i == j));
        finding_bound(finding, x ? "backward error" : "residual",
                      (double)(error / (creall(scales->vector[i]) + underflow)),
                      lu_bound(type, factors->m, factors->n));
    }
}

void lu_judge_solution(const struct lu_factors *factors, int64_t operation, const struct matrix *x,
                       const struct matrix *b, int64_t sides, struct finding *finding) {
    const int64_t m = factors->m, n = factors->n, samples = lu_samples(sides, m * steps_of(factors));
    double complex *room = calloc((size_t)(2 * m * n), sizeof *room);
    wide *vectors = calloc((size_t)(2 * (m + n)), sizeof *vectors);
    if (room && vectors) {
        const struct operands values = {dense_copy(room, &factors->entries, m, n), vectors};
        const struct operands scales = {dense_moduli(room + m * n, &values.entries, n), vectors + m + n};
        for (int64_t sample = 0; sample < samples; sample++)
            judge_column(factors, &values, &scales, operation, x, b, sampled_position(sample, samples, sides),
                         finding);
    } else {
        REJECT(finding, "skipped", "no host memory for the reference");
    }
    free(room);
    free(vectors);
    if (x && !matrix_is_finite(x, n, sides))
        REJECT(finding, "inaccurate", "the result is not finite");
}

void lu_judge_info(const struct lu_factors *factors, int info, struct finding *finding) {
    int64_t expected = 0;
    for (int64_t k = steps_of(factors) - 1; k >= 0; k--)
        expected = matrix_get(&factors->entries, k, k) == 0 ? k + 1 : expected;
    if (info != expected)
        REJECT(finding, "inaccurate", "info is %d; it should be %" PRId64, info, expected);
}

static long double magnitude(long double complex z) {
    return fabsl(creall(z)) + fabsl(cimagl(z));
}

/* LAPACK's pivot has the largest |re| + |im| in its column. */
static void judge_multipliers(const struct lu_factors *factors, struct finding *finding) {
    const struct matrix *entries = &factors->entries;
    for (int64_t j = 0; j < steps_of(factors); j++) {
        const long double complex pivot = matrix_get(entries, j, j) == 0 ? 1 : matrix_get(entries, j, j);
        for (int64_t i = j + 1; i < factors->m; i++) {
            const long double share = magnitude(matrix_get(entries, i, j) * pivot) / magnitude(pivot);
            if (!(share <= 1 + 8 * entries->type.epsilon))
                REJECT(finding, "inaccurate", "row %" PRId64 " had a larger entry than pivot %" PRId64, i + 1,
                       j + 1);
        }
    }
}

/* Those of the first `columns`. */
static void compare_pivots(const struct matrix *a, const struct lu_factors *factors, int64_t columns,
                           struct finding *finding) {
    const blasint m = (blasint)factors->m, n = (blasint)columns;
    /* OpenBLAS kernels may read up to a column past a matrix. The pivots come after that. */
    double complex *copy = calloc((size_t)m * ((size_t)n + 2), sizeof *copy);
    if (!copy) {
        REJECT(finding, "skipped", "no host memory for the reference");
        return;
    }
    blasint *pivots = (blasint *)(copy + factors->m * (n + 1)), info;
    for (int64_t at = 0; at < factors->m * n; at++)
        copy[at] = matrix_get(a, at % m, at / m);
    zgetrf_(&m, &n, copy, &m, pivots, &info);
    for (int64_t k = 0; k < m && k < n; k++)
        if (factors->ipiv[k] != pivots[k])
            REJECT(finding, "inaccurate", "pivot %" PRId64 " is %" PRId64 "; LAPACK's is %d", k + 1,
                   factors->ipiv[k], (int)pivots[k]);
    free(copy);
}

void lu_judge_factors(const struct item *item, const struct matrix *a, const struct lu_factors *factors,
                      int info, struct finding *finding) {
    for (int64_t k = 0; k < steps_of(factors); k++)
        if (factors->ipiv[k] <= k || factors->ipiv[k] > factors->m)
            REJECT(finding, "inaccurate", "pivot %" PRId64 " is %" PRId64 ", which is not LAPACK's form",
                   k + 1, factors->ipiv[k]);
    lu_judge_info(factors, info, finding);
    const bool is_finite = matrix_is_finite(a, factors->m, factors->n);
    if (is_finite) {
        lu_judge_solution(factors, 0, NULL, a, factors->n, finding);
        judge_multipliers(factors, finding);
    }
    if (is_finite != matrix_is_finite(&factors->entries, factors->m, factors->n))
        REJECT(finding, "inaccurate", is_finite ? "the factors are not finite" : "a NaN is lost");
    /* Wherever something is rounded, that may decide a close choice either way. */
    if (input_is(item, "ties") || input_is(item, "near_ties"))
        compare_pivots(a, factors, input_is(item, "ties") ? factors->n : 1, finding);
}
