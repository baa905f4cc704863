/* Judges the factors as getrf's are judged, and the solution against them. */
#include "lu/judge/lu.h"

enum { N, A, LDA, IPIV, NRHS, B, LDB, INFO };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], 0);
    const struct matrix b = matrix_of(item, arguments[B], arguments[LDB], 0);
    lu_fill_sides(item, &b, arguments[N].scalar, arguments[NRHS].scalar);
    return lu_fill_matrix(item, &a, arguments[N].scalar, arguments[N].scalar);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const int64_t n = before[N].scalar;
    const int info = *(const int *)after[INFO].pointer;
    const struct matrix a = matrix_of(item, before[A], before[LDA], 0);
    const struct matrix b = matrix_of(item, before[B], before[LDB], 0);
    const struct matrix x = matrix_of(item, after[B], after[LDB], 0);
    const struct lu_factors factors = lu_square_factors(item, after);
    lu_judge_factors(item, &a, &factors, info, finding);
    if (info == 0 && matrix_is_finite(&a, n, n))
        lu_judge_solution(&factors, 0, &x, &b, before[NRHS].scalar, finding);
}

const struct judge JUDGE = {"n a lda ipiv nrhs b ldb info", .fill = fill, .judge = judge};
