/* Judges an LU factorisation by multiplying it out. */
#include "lu/judge/lu.h"

enum { M, N, A, LDA, IPIV, INFO };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], 0);
    return lu_fill_matrix(item, &a, arguments[M].scalar, arguments[N].scalar);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix a = matrix_of(item, before[A], before[LDA], 0);
    const struct lu_factors factors = {matrix_of(item, after[A], after[LDA], 0), after[IPIV].pointer,
                                       after[M].scalar, after[N].scalar};
    lu_judge_factors(item, &a, &factors, *(const int *)after[INFO].pointer, finding);
}

const struct judge JUDGE = {"m n a lda ipiv info", .fill = fill, .judge = judge};
