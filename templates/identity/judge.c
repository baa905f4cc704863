/* Judges every entry of an identity matrix. */
#include "level3/judge/entries.h"

enum { M, N, A, LDA };

static bool fill(const struct item *item, const union argument *arguments) {
    (void)arguments;
    return input_is(item, "bits");
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix a = matrix_of(item, after[A], after[LDA], 0);
    for (int64_t j = 0; j < before[N].scalar; j++)
        for (int64_t i = 0; i < before[M].scalar; i++)
            if (matrix_get(&a, i, j) != (i == j)) {
                REJECT(finding, "inaccurate", "A(%lld, %lld) is not %d", (long long)i, (long long)j, i == j);
                return;
            }
}

const struct judge JUDGE = {"m n a lda", .fill = fill, .judge = judge};
