/* Either library's getrs and getri take the factors and the pivots of the other's getrf. */
#include "../unit/on_device.h"

#include <cblas.h>
#include <stdlib.h>

void zgetrf_(const blasint *m, const blasint *n, double complex *a, const blasint *lda, blasint *ipiv,
             blasint *info);
void zgetrs_(const char *trans, const blasint *n, const blasint *nrhs, const double complex *a,
             const blasint *lda, const blasint *ipiv, double complex *b, const blasint *ldb, blasint *info,
             size_t);
void zgetri_(const blasint *n, double complex *a, const blasint *lda, const blasint *ipiv,
             double complex *work, const blasint *lwork, blasint *info);

/* Every matrix has this leading dimension, and room for as many columns. */
enum { ROOM = 70 };

static const blasint LEADING = ROOM, ORDERS[] = {1, 3, 13, 16, 41, 67};

struct operands {
    double complex a[ROOM * ROOM], b[ROOM * ROOM];
    int64_t ipiv[ROOM];
    int info;
};

/* The same operands for hone and for LAPACK. */
struct pair {
    struct operands hone, lapack;
    blasint pivots[ROOM];
};

static struct pair *random_pair(void) {
    struct pair *pair = calloc(1, sizeof *pair);
    assert_non_null(pair);
    for (int at = 0; at < ROOM * ROOM; at++) {
        pair->hone.a[at] = random_entry();
        pair->hone.b[at] = random_entry();
    }
    pair->lapack = pair->hone;
    return pair;
}

/* Two right results differ by about the condition number times eps, and a wrong one by about 1. */
static void expect_close(const double complex *found, const double complex *expected) {
    for (int at = 0; at < ROOM * ROOM; at++)
        assert_true(cabs(found[at] - expected[at]) <= 1e-10 * (1 + cabs(expected[at])));
}

static void factorise_by_both(hone_handle handle, struct pair *pair, blasint m, blasint n) {
    struct operands *device = copy_to_device(handle, &pair->hone, sizeof pair->hone);
    assert_int_equal(hone_zgetrf(handle, m, n, (void *)device->a, ROOM, device->ipiv, &device->info),
                     HONE_SUCCESS);
    move_to_host(handle, &pair->hone, device, sizeof pair->hone);
    blasint info;
    zgetrf_(&m, &n, pair->lapack.a, &LEADING, pair->pivots, &info);
    assert_true(info == 0 && pair->hone.info == 0);
    for (int k = 0; k < m && k < n; k++)
        assert_int_equal(pair->hone.ipiv[k], pair->pivots[k]);
    expect_close(pair->hone.a, pair->lapack.a);
}

/* Each gets the other's factors. The pivots are equal. */
static struct pair *exchanged_factors(hone_handle handle, blasint n) {
    struct pair *pair = random_pair();
    factorise_by_both(handle, pair, n, n);
    for (int at = 0; at < ROOM * ROOM; at++) {
        const double complex of_hone = pair->hone.a[at];
        pair->hone.a[at] = pair->lapack.a[at];
        pair->lapack.a[at] = of_hone;
    }
    return pair;
}

static void factors_and_pivots_are_lapacks_in_every_shape(void **state) {
    for (size_t shape = 0; shape < COUNT(ORDERS) * COUNT(ORDERS); shape++) {
        struct pair *pair = random_pair();
        factorise_by_both(*state, pair, ORDERS[shape % COUNT(ORDERS)], ORDERS[shape / COUNT(ORDERS)]);
        free(pair);
    }
}

static void each_solves_with_the_others_factors(void **state) {
    const hone_operation operations[] = {HONE_NO_TRANSPOSE, HONE_TRANSPOSE, HONE_CONJUGATE_TRANSPOSE};
    const char *const letters[] = {"N", "T", "C"};
    for (size_t turn = 0; turn < COUNT(operations) * COUNT(ORDERS); turn++) {
        const blasint n = ORDERS[turn / 3], nrhs = 3;
        struct pair *pair = exchanged_factors(*state, n);
        struct operands *device = copy_to_device(*state, &pair->hone, sizeof pair->hone);
        assert_int_equal(hone_zgetrs(*state, operations[turn % 3], n, nrhs, (void *)device->a, ROOM,
                                     device->ipiv, (void *)device->b, ROOM),
                         HONE_SUCCESS);
        move_to_host(*state, &pair->hone, device, sizeof pair->hone);
        blasint info;
        zgetrs_(letters[turn % 3], &n, &nrhs, pair->lapack.a, &LEADING, pair->pivots, pair->lapack.b,
                &LEADING, &info, 1);
        expect_close(pair->hone.b, pair->lapack.b);
        free(pair);
    }
}

static void each_inverts_with_the_others_factors(void **state) {
    for (size_t turn = 0; turn < COUNT(ORDERS); turn++) {
        const blasint n = ORDERS[turn];
        struct pair *pair = exchanged_factors(*state, n);
        struct operands *device = copy_to_device(*state, &pair->hone, sizeof pair->hone);
        assert_int_equal(hone_zgetri(*state, n, (void *)device->a, ROOM, device->ipiv, &device->info),
                         HONE_SUCCESS);
        move_to_host(*state, &pair->hone, device, sizeof pair->hone);
        blasint info;
        zgetri_(&n, pair->lapack.a, &LEADING, pair->pivots, pair->lapack.b, &LEADING, &info);
        assert_true(info == 0 && pair->hone.info == 0);
        expect_close(pair->hone.a, pair->lapack.a);
        free(pair);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(factors_and_pivots_are_lapacks_in_every_shape),
        test_with_handle(each_solves_with_the_others_factors),
        test_with_handle(each_inverts_with_the_others_factors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
