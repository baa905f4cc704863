/* Turns each result back, and measures what is left of its distance from the input. */
#include "judge.h"

#include <math.h>

enum { SIDE, M, N, ALPHA, A, LDA };

static bool fill(const struct item *item, const union argument *arguments) {
    double *const a = arguments[A].pointer;
    *(double *)arguments[ALPHA].pointer = 1.5;
    for (int64_t j = 0; j < arguments[N].scalar; j++)
        for (int64_t i = 0; i < arguments[M].scalar; i++)
            a[i + j * arguments[LDA].scalar] =
                element_random(item->seed + item->kind, (uint64_t)(i + 1000 * j));
    return true;
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    (void)item;
    const double *const input = before[A].pointer, *const result = after[A].pointer;
    const int64_t lda = before[LDA].scalar, is_right = before[SIDE].scalar;
    const int64_t lines = before[is_right ? N : M].scalar, length = before[is_right ? M : N].scalar;
    const int64_t across = is_right ? lda : 1, along = is_right ? 1 : lda;
    for (int64_t line = 0; line < lines; line++)
        for (int64_t i = 0; i < length; i++) {
            const int64_t at = line * across + i * along, partner = line % 2 ? at - across : at + across;
            const double restored = (line ^ 1) < lines
                                        ? 0.6 * result[at] + (line % 2 ? 0.8 : -0.8) * result[partner]
                                        : result[at];
            finding_bound(finding, "residual", fabs(restored / 1.5 - input[at]), 1e-14);
        }
}

const struct judge JUDGE = {"side m n alpha a lda", .fill = fill, .judge = judge};
