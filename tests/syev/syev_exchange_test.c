/* The values and vectors of random matrices are those of OpenBLAS's LAPACK, which works in double complex
 * whatever the type. */
#include "syev_calls.h"

#include <cblas.h>
#include <math.h>

void zheev_(const char *jobz, const char *uplo, const blasint *n, double complex *a, const blasint *lda,
            double *w, double complex *work, const blasint *lwork, double *rwork, blasint *info, size_t,
            size_t);

enum { ITEMS = 3 };

static const int64_t orders[] = {1, 2, 3, 4, 7, 8, 19, 40, LARGEST_ORDER};

static void lapack_solves(blasint n, struct problem *problem) {
    const blasint room = 2 * LARGEST_ORDER;
    double complex work[2 * LARGEST_ORDER];
    double real_work[3 * LARGEST_ORDER];
    blasint info;
    memcpy(problem->z, problem->a, sizeof problem->z);
    zheev_("V", "L", &n, problem->z, &n, problem->w, work, &room, real_work, &info, 1, 1);
    assert_int_equal(info, 0);
}

/* A vector is LAPACK's but for its phase: its part along another is at most the residual over their gap. */
static void assert_agree(enum type type, int vectors, int64_t n, const struct problem *ours) {
    static struct problem theirs;
    theirs = *ours;
    lapack_solves((blasint)n, &theirs);
    const double bound = 8 * bound_unit(type, n) * fmax(-theirs.w[0], theirs.w[n - 1]);
    assert_int_equal(ours->info, 0);
    for (int64_t j = 0; j < n; j++) {
        assert_true(fabs(ours->w[j] - theirs.w[j]) <= bound);
        for (int64_t other = 0; vectors && other < n; other++) {
            double complex dot = 0;
            for (int64_t i = 0; i < n; i++)
                dot += conj(theirs.z[i + other * n]) * ours->z[i + j * n];
            assert_true(cabs(dot) * fabs(theirs.w[other] - theirs.w[j]) <= bound);
        }
    }
    if (vectors)
        assert_solved(type, n, ours);
}

/* Every type meets every order; the forms and the triangles take turns. */
static void compare(hone_handle handle, int vectors) {
    static struct problem problems[ITEMS];
    for (enum type type = TYPE_S; type < TYPES; type++)
        for (size_t i = 0; i < COUNT(orders); i++) {
            const struct caller caller = {handle, type, (type + i) % FORMS,
                                          (i + (size_t)vectors) % 2 ? HONE_UPPER : HONE_LOWER};
            for (int item = 0; item < ITEMS; item++)
                fill_randomly(type, orders[i], &problems[item]);
            call_syev(caller, vectors, orders[i], problems, ITEMS);
            for (int item = 0; item < ITEMS; item++)
                assert_agree(type, vectors, orders[i], &problems[item]);
        }
}

static void the_values_alone_are_lapacks(void **state) {
    compare(*state, 0);
}

static void the_values_and_vectors_are_lapacks(void **state) {
    compare(*state, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(the_values_alone_are_lapacks),
        test_with_handle(the_values_and_vectors_are_lapacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
