/* Judges op(Q) C by its columns, and C op(Q) by its rows. Of many it judges some, and sees that the others
 * are finite. */
#include "qr/judge/reflectors.h"

#include <stdlib.h>

enum { SIDE, TRANS, M, N, K, A, LDA, TAU, C, LDC };

enum { AS_IT_IS, TRANSPOSED, ADJOINT };

/* Every call comes to Y = Q X or Y = Q^H X, if C is read in the right way. */
struct application {
    struct product q;
    struct matrix x;
    int64_t vectors;
    bool is_adjoint;
};

static struct application application_of(const struct item *item, const union argument *arguments) {
    const bool is_right = arguments[SIDE].scalar;
    const int64_t operation = arguments[TRANS].scalar, order = arguments[is_right ? N : M].scalar;
    struct application call = {qr_product(item, arguments + A, arguments[TAU], order, arguments[K].scalar),
                               matrix_of(item, arguments[C], arguments[LDC], is_right ? ADJOINT : AS_IT_IS),
                               arguments[is_right ? M : N].scalar, (operation != AS_IT_IS) != is_right};
    call.x.is_conjugated = call.x.is_conjugated != (operation == TRANSPOSED);
    return call;
}

static bool fill(const struct item *item, const union argument *arguments) {
    const struct application call = application_of(item, arguments);
    qr_fill_product(item, &call.q, call.q.count);
    qr_fill_matrix(item, &call.x, call.q.order, call.vectors);
    return qr_knows_input(item);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    struct application call = application_of(item, before);
    const struct matrix result = application_of(item, after).x;
    const int64_t order = call.q.order, samples = qr_samples(&call.q, call.vectors);
    wide *x = qr_is_spoiled(item) ? NULL : qr_prepare(&call.q, finding);
    if (!x)
        return;
    if (samples < call.vectors && !matrix_is_finite(&result, order, call.vectors))
        REJECT(finding, "inaccurate", "an entry of C is not finite");
    for (int64_t sample = 0; sample < samples; sample++) {
        const int64_t j = sampled_position(sample, samples, call.vectors);
        for (int64_t i = 0; i < order; i++)
            x[i] = matrix_get(&call.x, i, j);
        qr_apply(&call.q, call.is_adjoint, x);
        finding_bound(finding, "error of a vector", qr_distance(x, &result, j, 0, order),
                      4 * qr_unit(result.type, order, 0));
    }
    free(x);
}

const struct judge JUDGE = {"side trans m n k a lda tau c ldc", .fill = fill, .judge = judge};
