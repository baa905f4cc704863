/* Judges the factors as getrf's are, once the pivots are widened. */
#include "lu/judge/lu.h"

enum { BY_ROWS, M, N, A, LDA, LU, LDLU, IPIV, INFO };
enum { LARGEST = 8 };

static struct matrix input_of(const struct item *item, const union argument *arguments) {
    return matrix_of(item, arguments[A], arguments[LDA], arguments[BY_ROWS].scalar);
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = input_of(item, arguments);
    return lu_fill_matrix(item, &a, arguments[M].scalar, arguments[N].scalar);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix a = input_of(item, before);
    int64_t pivots[LARGEST];
    const struct lu_factors factors = {matrix_of(item, after[LU], after[LDLU], 0), pivots, after[M].scalar,
                                       after[N].scalar};
    for (int64_t k = 0; k < factors.m && k < factors.n; k++)
        pivots[k] = ((const int *)after[IPIV].pointer)[k];
    lu_judge_factors(item, &a, &factors, *(const int *)after[INFO].pointer, finding);
}

const struct judge JUDGE = {"by_rows m n a lda lu ldlu ipiv info", .fill = fill, .judge = judge};
