/* Judges every entry of a copied vector. */
#include "level3/judge/entries.h"

enum { N, X, Y };

static bool fill(const struct item *item, const union argument *arguments) {
    const struct matrix x = matrix_of(item, arguments[X], arguments[N], 0);
    for (int64_t i = 0; i < arguments[N].scalar; i++)
        matrix_set(&x, i, 0, random_entry(item, 0, i, 0));
    return input_is(item, "bits");
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    const struct matrix x = matrix_of(item, before[X], before[N], 0),
                        y = matrix_of(item, after[Y], after[N], 0);
    for (int64_t i = 0; i < before[N].scalar; i++)
        if (matrix_get(&x, i, 0) != matrix_get(&y, i, 0)) {
            REJECT(finding, "inaccurate", "y(%lld) is not x(%lld)", (long long)i, (long long)i);
            return;
        }
}

const struct judge JUDGE = {"n x y", .fill = fill, .judge = judge};
