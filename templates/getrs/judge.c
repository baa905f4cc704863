/* Judges a solve by its residual against the factors that it was given. */
#include "lu/judge/lu.h"

enum { N, A, LDA, IPIV, STRIDE_A, STRIDE_IPIV, TRANS, NRHS, B, LDB };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct lu_factors factors = lu_square_factors(item, arguments);
    const struct matrix b = matrix_of(item, arguments[B], arguments[LDB], 0);
    const struct item of_entries = lu_owner(item, arguments[STRIDE_A]);
    const struct item of_pivots = lu_owner(item, arguments[STRIDE_IPIV]);
    lu_fill_sides(item, &b, factors.n, arguments[NRHS].scalar);
    return lu_fill_factors(&of_entries, &of_pivots, &factors);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct lu_factors factors = lu_square_factors(item, before);
    const struct matrix b = matrix_of(item, before[B], before[LDB], 0);
    const struct matrix x = matrix_of(item, after[B], after[LDB], 0);
    lu_judge_solution(&factors, before[TRANS].scalar, &x, &b, before[NRHS].scalar, finding);
}

const struct judge JUDGE = {"n a lda ipiv stride_a stride_ipiv trans nrhs b ldb", .fill = fill,
                            .judge = judge};
