/* The QR routines on inputs whose answers are known, on empty and refused calls, and with a lent workspace.
 */
#include "qr_calls.h"

#include <math.h>

#define DENSE(rows, columns, ...) ((struct dense){rows, columns, (double complex[]){__VA_ARGS__}})
#define ENTRIES(...) ((const double complex[]){__VA_ARGS__})

#define FOR_EACH_CALLER(caller)                                                                              \
    for (struct caller caller = {*state, TYPE_S, PLAIN}; (caller).type < TYPES;                              \
         (caller).form = ((caller).form + 1) % FORMS, (caller).type += (caller).form == PLAIN)

static double ulps(struct caller caller, double count) {
    return count * type_epsilon(caller.type);
}

static void a_columns_norm_may_leave_the_range(void **state) {
    FOR_EACH_CALLER(caller) {
        const bool is_single = type_of_parts(caller.type) == TYPE_S;
        const double scales[] = {is_single ? 1e30 : 1e200, is_single ? 1e-30 : 1e-200,
                                 is_single ? 0x1p-149 : 0x1p-1074};
        for (size_t i = 0; i < COUNT(scales); i++) {
            const struct dense a = DENSE(2, 1, 3 * scales[i], 4 * scales[i]), tau = DENSE(1, 1, 0);
            call_geqrf(caller, a, tau);
            assert_close(DENSE(3, 1, creal(a.entries[0]) / scales[i] / 5, a.entries[1], tau.entries[0]),
                         ENTRIES(-1, 0.5, 1.6), ulps(caller, 4));
        }
    }
}

static void with_nothing_to_reflect_q_is_the_identity(void **state) {
    FOR_EACH_CALLER(caller)
    for (int scale = 0; scale < 2; scale++) {
        const double complex *triangle =
            ENTRIES(2 * scale, 0, 0, scale, -3 * scale, 0, 4 * scale, 5 * scale, scale);
        const struct dense a = {3, 3, memcpy((double complex[9]){0}, triangle, 9 * sizeof *triangle)};
        const struct dense tau = DENSE(3, 1, 7, 7, 7);
        call_geqrf(caller, a, tau);
        assert_close(a, triangle, 0);
        assert_close(tau, ENTRIES(0, 0, 0), 0);
        call_orgqr(caller, a, tau);
        assert_close(a, ENTRIES(1, 0, 0, 0, 1, 0, 0, 0, 1), 0);
    }
}

static void no_reflectors_make_the_identity(void **state) {
    FOR_EACH_CALLER(caller) {
        const struct dense a = DENSE(3, 2, 7, 7, 7, 7, 7, 7), none = DENSE(0, 1, 0), c = DENSE(2, 1, 3, 4);
        call_orgqr(caller, a, none);
        assert_close(a, ENTRIES(1, 0, 0, 0, 1, 0), 0);
        call_ormqr(caller, HONE_LEFT, HONE_TRANSPOSE, DENSE(2, 0, 0), none, c);
        assert_close(c, ENTRIES(3, 4), 0);
    }
}

static void gels_fits_a_line_and_finds_the_least_norm(void **state) {
    FOR_EACH_CALLER(caller) {
        const struct dense heights = DENSE(3, 1, 6, 0, 0), sum = DENSE(2, 1, 10, 7);
        assert_int_equal(call_gels(caller, HONE_NO_TRANSPOSE, DENSE(3, 2, 1, 1, 1, 0, 1, 2), heights), 0);
        heights.entries[2] = cabs(heights.entries[2]);
        assert_close(heights, ENTRIES(5, -3, sqrt(6)), ulps(caller, 16 * 6));
        assert_int_equal(call_gels(caller, HONE_NO_TRANSPOSE, DENSE(1, 2, 1, 2), sum), 0);
        assert_close(sum, ENTRIES(2, 4), ulps(caller, 16 * 4));
    }
}

static void gels_names_the_first_zero_on_the_diagonal(void **state) {
    FOR_EACH_CALLER(caller) {
        assert_int_equal(
            call_gels(caller, HONE_NO_TRANSPOSE, DENSE(3, 3, 1, 2, 3, [8] = 0), DENSE(3, 1, 1, 1, 1)), 2);
        assert_int_equal(call_gels(caller, HONE_TRANSPOSE, DENSE(1, 2, 0, 0), DENSE(2, 1, 1, 1)), 1);
    }
}

static void gels_takes_empty_systems_as_lapack_does(void **state) {
    FOR_EACH_CALLER(caller) {
        for (int64_t m = 0; m <= 2; m += 2) {
            const struct dense b = DENSE(2, 1, 3, 4);
            assert_int_equal(call_gels(caller, HONE_NO_TRANSPOSE, DENSE(m, 2 - m, 0), b), 0);
            assert_close(b, ENTRIES(0, 0), 0);
        }
        const struct dense a = DENSE(2, 1, 3, 4);
        assert_int_equal(call_gels(caller, HONE_NO_TRANSPOSE, a, DENSE(2, 0, 0)), 0);
        assert_close(a, ENTRIES(3, 4), 0);
    }
}

static void sizes_that_do_not_fit_together_are_refused(void **state) {
    hone_handle handle = *state;
    assert_int_equal(hone_dorgqr(handle, 2, 3, 2, NULL, 2, NULL), HONE_INVALID_SIZE);
    assert_contains(hone_last_error(handle), "n is 3; expected at most 2");
    assert_int_equal(hone_dorgqr(handle, 3, 2, 3, NULL, 3, NULL), HONE_INVALID_SIZE);
    assert_contains(hone_last_error(handle), "k is 3; expected at most 2");
    assert_int_equal(hone_dormqr(handle, HONE_RIGHT, HONE_TRANSPOSE, 3, 2, 3, NULL, 2, NULL, NULL, 3),
                     HONE_INVALID_SIZE);
    assert_int_equal(hone_dormqr(handle, HONE_LEFT, HONE_TRANSPOSE, 3, 2, 3, NULL, 3, NULL, NULL, 3),
                     HONE_INVALID_POINTER);
    assert_int_equal(hone_dgels(handle, HONE_NO_TRANSPOSE, 2, 3, 1, NULL, 2, NULL, 2, NULL),
                     HONE_INVALID_SIZE);
    assert_contains(hone_last_error(handle), "ldb is 2");
}

static void the_workspace_is_a_panel_and_can_be_lent(void **state) {
    hone_handle handle = *state;
    enum { M = 1000, N = 3000, WIDEST_PANEL = 128, PANELS_HELD = 12 };
    size_t bytes;
    assert_int_equal(hone_dgels_workspace(handle, HONE_NO_TRANSPOSE, M, N, 1, 1, &bytes), HONE_SUCCESS);
    assert_in_range(bytes, 1, sizeof(double) * N * WIDEST_PANEL * PANELS_HELD);

    assert_int_equal(hone_dgels_workspace(handle, HONE_NO_TRANSPOSE, 1, 2, 1, 1, &bytes), HONE_SUCCESS);
    void *lent;
    assert_int_equal(hone_malloc(handle, &lent, bytes), HONE_SUCCESS);
    assert_int_equal(hone_set_workspace(handle, lent, bytes - 1), HONE_SUCCESS);
    double operands[] = {1, 2, 10, 0, 0}, *on_device = copy_to_device(handle, operands, sizeof operands);
    for (int is_enough = 0; is_enough < 2; is_enough++) {
        assert_int_equal(hone_dgels(handle, HONE_NO_TRANSPOSE, 1, 2, 1, on_device, 1, on_device + 2, 2,
                                    (int *)(on_device + 4)),
                         is_enough ? HONE_SUCCESS : HONE_MEMORY_ERROR);
        assert_int_equal(hone_set_workspace(handle, lent, bytes), HONE_SUCCESS);
    }
    move_to_host(handle, operands, on_device, sizeof operands);
    assert_close(DENSE(2, 1, operands[2], operands[3]), ENTRIES(2, 4), 1e-14);
    assert_int_equal(hone_free(handle, lent), HONE_SUCCESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_columns_norm_may_leave_the_range),
        test_with_handle(with_nothing_to_reflect_q_is_the_identity),
        test_with_handle(no_reflectors_make_the_identity),
        test_with_handle(gels_fits_a_line_and_finds_the_least_norm),
        test_with_handle(gels_names_the_first_zero_on_the_diagonal),
        test_with_handle(gels_takes_empty_systems_as_lapack_does),
        test_with_handle(sizes_that_do_not_fit_together_are_refused),
        test_with_handle(the_workspace_is_a_panel_and_can_be_lent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
