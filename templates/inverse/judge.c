/* Judges an inverse by the residual C A - I, in long double. The scale of an entry is the sum of C's row
 * times the largest entry of A's column. */
#include "lu/judge/lu.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { N, A, LDA, STRIDE_A, C, LDC, INFO };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], 0);
    const struct item owner = lu_owner(item, arguments[STRIDE_A]);
    return lu_fill_matrix(&owner, &a, arguments[N].scalar, arguments[N].scalar);
}

static long double largest_of_column(const struct matrix *a, int64_t n, int64_t j) {
    long double largest = 0;
    for (int64_t k = 0; k < n; k++)
        largest = fmaxl(largest, lu_modulus(matrix_get(a, k, j)));
    return largest;
}

static void judge_columns(const struct matrix *a, const struct dense *c, wide *vectors,
                          struct finding *finding) {
    const int64_t n = c->rows, samples = lu_samples(n, n * n);
    wide *rest = vectors, *row_sums = vectors + n;
    for (int64_t at = 0; at < n * n; at++)
        row_sums[at % n] += lu_modulus(c->entries[at]);
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t j = sampled_position(sample, samples, n);
        const long double largest = largest_of_column(a, n, j);
        for (int64_t i = 0; i < n; i++)
            rest[i] = i == j;
        for (int64_t k = 0; k < n; k++)
            dense_add(c, k, 0, n, -matrix_get(a, k, j), rest);
        for (int64_t i = 0; i < n; i++)
            finding_bound(finding, "residual",
                          (double)(lu_modulus(rest[i]) / (creall(row_sums[i]) * largest)),
                          lu_bound(a->type, n, n));
    }
}

static void judge_residual(const struct matrix *a, const struct matrix *c, int64_t n,
                           struct finding *finding) {
    double complex *room = calloc((size_t)(n * n), sizeof *room);
    wide *vectors = calloc((size_t)(2 * n), sizeof *vectors);
    if (room && vectors) {
        const struct dense copy = dense_copy(room, c, n, n);
        judge_columns(a, &copy, vectors, finding);
    } else {
        REJECT(finding, "skipped", "no host memory for the reference");
    }
    free(room);
    free(vectors);
}

/* Of the inputs, only those with a column of zeros are singular. */
static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const int64_t n = before[N].scalar;
    const int info = *(const int *)after[INFO].pointer;
    const struct matrix a = matrix_of(item, before[A], before[LDA], 0);
    const struct matrix c = matrix_of(item, after[C], after[LDC], 0);
    if (!matrix_is_finite(&a, n, n)) {
        if (matrix_is_finite(&c, n, n))
            REJECT(finding, "inaccurate", "a NaN is lost");
        return;
    }
    int64_t expected = 0;
    for (int64_t j = n - 1; j >= 0; j--)
        expected = largest_of_column(&a, n, j) == 0 ? j + 1 : expected;
    if (info != expected)
        REJECT(finding, "inaccurate", "info is %d; it should be %" PRId64, info, expected);
    if (expected == 0)
        judge_residual(&a, &c, n, finding);
}

const struct judge JUDGE = {"n a lda stride_a c ldc info", .fill = fill, .judge = judge};
