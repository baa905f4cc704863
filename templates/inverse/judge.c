/* Judges an inverse by the residual C A - I, in long double. The scale of an entry is the sum of C's row
 * times the largest entry of A's column. */
#include "lu/judge/lu.h"

#include <inttypes.h>
#include <math.h>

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

static void judge_column(const struct matrix *a, const struct matrix *c, int64_t n, int64_t j,
                         struct finding *finding) {
    const long double largest = largest_of_column(a, n, j);
    for (int64_t i = 0; i < n; i++) {
        long double complex rest = i == j;
        long double row_sum = 0;
        for (int64_t k = 0; k < n; k++) {
            const long double complex entry = matrix_get(c, i, k);
            rest -= entry * matrix_get(a, k, j);
            row_sum += lu_modulus(entry);
        }
        finding_bound(finding, "residual", (double)(lu_modulus(rest) / (row_sum * largest)),
                      lu_bound(a->type, n, n));
    }
}

/* Of the inputs, only those with a column of zeros are singular. */
static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const int64_t n = before[N].scalar, samples = lu_samples(n, n * n);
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
    for (int64_t sample = 0; expected == 0 && sample < samples; sample++)
        judge_column(&a, &c, n, sampled_position(sample, samples, n), finding);
}

const struct judge JUDGE = {"n a lda stride_a c ldc info", .fill = fill, .judge = judge};
