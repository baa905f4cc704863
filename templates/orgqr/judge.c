/* Judges the columns of Q against the product of its reflectors. Of a large matrix it judges some, and sees
 * that the others have a norm of 1. */
#include "qr/judge/reflectors.h"

#include <math.h>
#include <stdlib.h>

enum { M, N, K, A, LDA, TAU };

static struct product product_in(const struct item *item, const union argument *arguments) {
    return qr_product(item, arguments + A, arguments[TAU], arguments[M].scalar, arguments[K].scalar);
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct product q = product_in(item, arguments);
    qr_fill_product(item, &q, arguments[N].scalar);
    return qr_knows_input(item);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    struct product q = product_in(item, before);
    const struct matrix result = matrix_of(item, after[A], after[LDA], 0);
    const int64_t m = q.order, n = before[N].scalar, samples = qr_samples(&q, n);
    const double unit = qr_unit(result.type, m, n);
    wide *x = qr_is_spoiled(item) ? NULL : qr_prepare(&q, finding);
    if (!x)
        return;
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t j = sampled_position(sample, samples, n);
        struct product earlier = q; /* the later reflectors meet only zeros */
        earlier.count = j < q.count ? j + 1 : q.count;
        for (int64_t i = 0; i < m; i++)
            x[i] = i == j;
        qr_apply(&earlier, false, x);
        finding_bound(finding, "error of a column", qr_distance(x, &result, j, 0, m), 4 * unit);
    }
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < m; i++)
            x[i] = matrix_get(&result, i, j);
        finding_bound(finding, "orthogonality", (double)fabsl(powl(qr_norm(x, m), 2) - 1), 8 * unit);
    }
    free(x);
}

const struct judge JUDGE = {"m n k a lda tau", .fill = fill, .judge = judge};
