/* The shipped gesvd against OpenBLAS's LAPACK, which works in double complex whatever the type. */
#include "svd_batch.h"

#include <cblas.h>
#include <math.h>

void zgesvd_(const char *jobu, const char *jobvt, const blasint *m, const blasint *n, double complex *a,
             const blasint *lda, double *s, double complex *u, const blasint *ldu, double complex *vt,
             const blasint *ldvt, double complex *work, const blasint *lwork, double *rwork, blasint *info,
             size_t, size_t);

enum { MOST_ORDER = 40, ROOM = 1024 };

static const struct {
    int64_t m, n;
} shapes[] = {{1, 1}, {3, 3}, {8, 8}, {16, 16}, {60, 3}, {3, 60}, {40, 37}, {21, 34}, {200, 12}};

/* It overwrites the batch's first A. */
static void lapacks_values(const struct svd_batch *batch, double *values) {
    const blasint m = (blasint)batch->m, n = (blasint)batch->n, one = 1, room = ROOM;
    double complex work[ROOM], unused;
    double real_work[ROOM];
    blasint info;
    zgesvd_("N", "N", &m, &n, batch->a, &m, values, &unused, &one, &unused, &one, work, &room, real_work,
            &info, 1, 1);
    assert_int_equal(info, 0);
}

static void for_each_matrix(hone_handle handle, void (*check)(struct svd_batch *)) {
    for (enum type type = TYPE_S; type < TYPES; type++)
        for (size_t i = 0; i < COUNT(shapes); i++) {
            struct svd_batch batch =
                svd_batch_new(handle, type, (type + i) % FORMS, shapes[i].m, shapes[i].n, 1);
            check(&batch);
            svd_batch_free(&batch);
        }
}

static void check_random(struct svd_batch *batch) {
    double wanted[MOST_ORDER];
    svd_decompose(batch, 1);
    svd_assert_decomposed(batch, 0);
    lapacks_values(batch, wanted);
    for (int64_t j = 0; j < batch->order; j++)
        assert_true(fabs(svd_value(batch, 0, j) - wanted[j]) <= 8 * svd_unit(batch) * wanted[0]);
}

static void the_values_of_random_matrices_are_lapacks(void **state) {
    for_each_matrix(*state, check_random);
}

/* Scaling a column multiplies the product of the values, which LAPACK finds well before it. That product is
 * only right if each small value is, to its own size. */
static void check_scaled_columns(struct svd_batch *batch) {
    if (batch->m < batch->n)
        return;
    struct svd_batch scaled = svd_batch_new(batch->handle, batch->type, batch->form, batch->m, batch->n, 1);
    int exponents[MOST_ORDER], total = 0;
    for (int64_t j = 0; j < batch->n; j++) {
        exponents[j] = (int)random_below(61) - 30;
        total += exponents[j];
        *svd_entry(batch, 0, j, j) = 16;
        for (int64_t i = 0; i < batch->m; i++)
            *svd_entry(&scaled, 0, i, j) = *svd_entry(batch, 0, i, j) * ldexp(1, exponents[j]);
    }
    double unscaled[MOST_ORDER];
    lapacks_values(batch, unscaled);
    svd_decompose(&scaled, 1);
    svd_assert_decomposed(&scaled, 0);
    long double ratio = ldexpl(1, -total);
    for (int64_t j = 0; j < batch->n; j++)
        ratio *= (long double)svd_value(&scaled, 0, j) / unscaled[j];
    assert_true(fabsl(ratio - 1) <= 32 * svd_unit(batch));
    svd_batch_free(&scaled);
}

static void scaled_columns_keep_their_small_values(void **state) {
    for_each_matrix(*state, check_scaled_columns);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(the_values_of_random_matrices_are_lapacks),
        test_with_handle(scaled_columns_keep_their_small_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
