/* Judges a QR factorisation by multiplying it out, column by column. Of a large matrix it multiplies some
 * columns out, and compares the norms of the others. */
#include "qr/judge/reflectors.h"

#include <math.h>
#include <stdlib.h>

enum { M, N, A, LDA, TAU };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix a = matrix_of(item, arguments[A], arguments[LDA], 0);
    qr_fill_matrix(item, &a, arguments[M].scalar, arguments[N].scalar);
    return qr_knows_input(item);
}

/* The rows of a column from `top` to before `past`, and zeros around them. */
static void read_column(const struct product *q, const struct matrix *matrix, int64_t column, int64_t top,
                        int64_t past, wide *x) {
    for (int64_t i = 0; i < q->order; i++)
        x[i] = i >= top && i < past ? matrix_get(matrix, i, column) : 0;
}

/* Each reflector must be the one of LAPACK's two that does not cancel, and unitary; and so must all
 * together, which a random vector shows. */
static void judge_reflectors(const struct item *item, const struct product *q, double unit, wide *x,
                             struct finding *finding) {
    const bool is_reduced = input_is(item, "triangular") || input_is(item, "zeros");
    for (int64_t j = 0; j < q->count; j++) {
        const wide tau = matrix_get(&q->taus, j, 0);
        if (tau != 0 && (is_reduced || !(creall(tau) >= 1)))
            REJECT(finding, "inaccurate", "tau %d has the real part %Lg", (int)j + 1, creall(tau));
        if (cimag(matrix_get(&q->vectors, j, j)) != 0)
            REJECT(finding, "inaccurate", "diagonal entry %d is not real", (int)j + 1);
        read_column(q, &q->vectors, j, j + 1, q->order, x);
        const long double squares = 1 + powl(qr_norm(x, q->order), 2);
        const long double excess = creall(tau * conjl(tau)) * squares - 2 * creall(tau);
        finding_bound(finding, "a reflector's orthogonality", (double)fabsl(excess * squares), 8 * unit);
    }
    for (int64_t i = 0; i < q->order; i++)
        x[i] = random_entry(item, 3, i, 0);
    const long double norm = qr_norm(x, q->order);
    qr_apply(q, false, x);
    qr_apply(q, true, x);
    for (int64_t i = 0; i < q->order; i++)
        x[i] -= random_entry(item, 3, i, 0);
    finding_bound(finding, "orthogonality", (double)(qr_norm(x, q->order) / norm), 8 * unit);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const int64_t m = before[M].scalar, n = before[N].scalar;
    const struct matrix input = matrix_of(item, before[A], before[LDA], 0);
    struct product q = qr_product(item, after + A, after[TAU], m, m < n ? m : n);
    const double unit = qr_unit(input.type, m, n);
    if (qr_is_spoiled(item)) {
        if (matrix_is_finite(&q.vectors, 1, 1))
            REJECT(finding, "inaccurate", "a NaN in the first column does not show in R");
        return;
    }
    wide *x = qr_prepare(&q, finding);
    if (!x)
        return;
    const int64_t samples = qr_samples(&q, n), top = input_is(item, "tiny_below");
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t j = sampled_position(sample, samples, n);
        struct product earlier = q; /* the later reflectors meet only zeros */
        earlier.count = j < m ? j + 1 : m;
        read_column(&q, &q.vectors, j, 0, j + 1, x);
        qr_apply(&earlier, false, x);
        finding_bound(finding, "residual", qr_distance(x, &input, j, 0, m), 4 * unit);
        if (top)
            finding_bound(finding, "residual of the tiny rows", qr_distance(x, &input, j, top, m), 4 * unit);
    }
    for (int64_t j = 0; samples < n && j < n; j++) {
        read_column(&q, &input, j, 0, m, x);
        const long double norm = qr_norm(x, m), floor = input.type.smallest / input.type.epsilon;
        read_column(&q, &q.vectors, j, 0, j + 1, x);
        finding_bound(finding, "a column's norm", (double)(fabsl(qr_norm(x, m) - norm) / (norm + floor)),
                      4 * unit);
    }
    judge_reflectors(item, &q, unit, x, finding);
    free(x);
}

const struct judge JUDGE = {"m n a lda tau", .fill = fill, .judge = judge};
