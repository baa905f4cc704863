/* Judges an inverse against the factors that it came from: its transpose solves A^T X = I. */
#include "lu/judge/lu.h"

enum { N, A, LDA, IPIV, STRIDE_IPIV, INFO };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct lu_factors factors = lu_square_factors(item, arguments);
    const struct item of_pivots = lu_owner(item, arguments[STRIDE_IPIV]);
    return lu_fill_factors(item, &of_pivots, &factors);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct lu_factors factors = lu_square_factors(item, before);
    const struct matrix transposed = matrix_of(item, after[A], after[LDA], 1);
    const int info = *(const int *)after[INFO].pointer;
    lu_judge_info(&factors, info, finding);
    if (info == 0)
        lu_judge_solution(&factors, 1, &transposed, NULL, factors.n, finding);
}

const struct judge JUDGE = {"n a lda ipiv stride_ipiv info", .fill = fill, .judge = judge};
