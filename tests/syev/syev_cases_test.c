/* syev and heev on inputs whose answers are known, among bad and slow neighbours, and their workspace. */
#include "syev_calls.h"

#include <math.h>

enum { ITEMS = 5 };

/* In the winners' pack, each has another variant. */
static const int64_t orders[] = {3, 8, 21, 37};

static struct problem problems[ITEMS];

/* Every type in both triangles; the forms take turns. */
#define FOR_EACH_CALLER(caller)                                                                              \
    for (struct caller caller = {*state, TYPE_S, PLAIN, HONE_LOWER}; (caller).type < TYPES;                  \
         next_caller(&(caller)))

static void next_caller(struct caller *caller) {
    caller->type += caller->uplo == HONE_UPPER;
    caller->uplo = caller->uplo == HONE_UPPER ? HONE_LOWER : HONE_UPPER;
    caller->form = (caller->form + 1) % FORMS;
}

/* Its diagonal is `constant` plus `slope` times the distance from the middle. */
static void fill_tridiagonal(struct problem *problem, int64_t n, double constant, double slope, double off) {
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            problem->a[i + j * n] = i == j ? constant + slope * fabs((double)i - (double)(n - 1) / 2)
                                           : off * (i == j + 1 || j == i + 1);
}

static void assert_value(struct caller caller, int64_t n, double actual, double expected) {
    if (!(fabs(actual - expected) <= 8 * bound_unit(caller.type, n) * fabs(expected)))
        fail_msg("a value is %.17g; expected %.17g", actual, expected);
}

static void values_of_one_size_and_both_signs_are_found_at_any_scale(void **state) {
    FOR_EACH_CALLER(caller) {
        const bool is_single = type_of_parts(caller.type) == TYPE_S;
        const double scales[] = {1, is_single ? 0x1p127 : 0x1p1023, is_single ? 0x1p-100 : 0x1p-900};
        for (size_t i = 0; i < COUNT(scales); i++) {
            fill_tridiagonal(problems, 2, 0, 0, scales[i]);
            call_syev(caller, 1, 2, problems, 1);
            assert_value(caller, 2, problems->w[0], -scales[i]);
            assert_value(caller, 2, problems->w[1], scales[i]);
            assert_solved(caller.type, 2, problems);
        }
        const double smallest = is_single ? 0x1p-149 : 0x1p-1074;
        fill_tridiagonal(problems, 2, 0, 0, smallest);
        call_syev(caller, 0, 2, problems, 1);
        assert_true(problems->w[0] == -smallest && problems->w[1] == smallest);
    }
}

static void the_identity_and_zeros_have_orthonormal_vectors(void **state) {
    FOR_EACH_CALLER(caller)
    for (size_t i = 0; i < COUNT(orders); i++) {
        fill_tridiagonal(&problems[0], orders[i], 0, 0, 0);
        fill_tridiagonal(&problems[1], orders[i], 1, 0, 0);
        call_syev(caller, 1, orders[i], problems, 2);
        for (int item = 0; item < 2; item++) {
            assert_true(problems[item].w[0] == item && problems[item].w[orders[i] - 1] == item);
            assert_solved(caller.type, orders[i], &problems[item]);
        }
    }
}

static void wilkinsons_close_values_have_orthonormal_vectors(void **state) {
    FOR_EACH_CALLER(caller) {
        fill_tridiagonal(problems, 21, 0, 1, 1);
        call_syev(caller, 1, 21, problems, 1);
        assert_value(caller, 21, problems->w[19], 10.746194182903322);
        assert_value(caller, 21, problems->w[20], 10.746194182903393);
        assert_solved(caller.type, 21, problems);
    }
}

static void nan_and_inf_are_reported_and_spare_the_other_items(void **state) {
    FOR_EACH_CALLER(caller)
    for (size_t i = 0; i < COUNT(orders); i++) {
        const int64_t n = orders[i];
        for (int item = 0; item < ITEMS; item++)
            fill_randomly(caller.type, n, &problems[item]);
        problems[1].a[1] = problems[1].a[n] = NAN;
        problems[3].a[n * n - 1] = INFINITY;
        call_syev(caller, 1, n, problems, ITEMS);
        assert_true(problems[1].info > 0 && problems[3].info > 0);
        for (int item = 0; item < ITEMS; item += 2)
            assert_solved(caller.type, n, &problems[item]);
    }
}

/* A nearly diagonal matrix converges long before its random neighbours. */
static void slow_neighbours_do_not_change_the_bits(void **state) {
    static struct problem alone;
    FOR_EACH_CALLER(caller)
    for (size_t i = 0; caller.form != PLAIN && i < COUNT(orders); i++) {
        const int64_t n = orders[i];
        fill_tridiagonal(&alone, n, -1, 1, 0x1p-12);
        for (int item = 0; item < ITEMS; item++)
            fill_randomly(caller.type, n, &problems[item]);
        problems[2] = alone;
        call_syev(caller, 1, n, &alone, 1);
        call_syev(caller, 1, n, problems, ITEMS);
        assert_solved(caller.type, n, &alone);
        assert_memory_equal(alone.w, problems[2].w, (size_t)n * sizeof *alone.w);
        assert_memory_equal(alone.z, problems[2].z, (size_t)(n * n) * sizeof *alone.z);
    }
}

static void the_workspace_is_at_most_three_times_the_input(void **state) {
    enum { BATCH = 500 };
    for (size_t n = 1; n <= 300; n++)
        for (int vectors = 0; vectors < 2; vectors++) {
            size_t real_bytes, complex_bytes;
            assert_int_equal(
                hone_ssyev_workspace(*state, vectors, HONE_LOWER, (int64_t)n, BATCH, &real_bytes),
                HONE_SUCCESS);
            assert_int_equal(
                hone_zheev_workspace(*state, vectors, HONE_UPPER, (int64_t)n, BATCH, &complex_bytes),
                HONE_SUCCESS);
            assert_in_range(real_bytes, 0, 3 * n * n * BATCH * sizeof(float));
            assert_in_range(complex_bytes, 0, 3 * n * n * BATCH * sizeof(double complex));
        }
}

static void an_empty_matrix_has_an_info_of_zero(void **state) {
    int info = -1, *on_device = copy_to_device(*state, &info, sizeof info);
    assert_int_equal(hone_dsyev(*state, 1, HONE_LOWER, 0, NULL, 1, NULL, on_device), HONE_SUCCESS);
    move_to_host(*state, &info, on_device, sizeof info);
    assert_int_equal(info, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(values_of_one_size_and_both_signs_are_found_at_any_scale),
        test_with_handle(the_identity_and_zeros_have_orthonormal_vectors),
        test_with_handle(wilkinsons_close_values_have_orthonormal_vectors),
        test_with_handle(nan_and_inf_are_reported_and_spare_the_other_items),
        test_with_handle(slow_neighbours_do_not_change_the_bits),
        test_with_handle(the_workspace_is_at_most_three_times_the_input),
        test_with_handle(an_empty_matrix_has_an_info_of_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
