/* The layout routines through their public functions, on answers that are known. */
#include "../unit/on_device.h"

#include <float.h>
#include <math.h>

#define ON_DEVICE(array) copy_to_device(*state, array, sizeof(array))
#define TO_HOST(array, device) move_to_host(*state, array, device, sizeof(array))

static void assert_close(double actual, double expected) {
    if (!(fabs(actual - expected) <= 4 * DBL_EPSILON * fabs(expected)))
        fail_msg("expected %.17g, not %.17g", expected, actual);
}

static void a_trapezoid_is_that_of_the_transpose_and_ignores_the_rest(void **state) {
    const double a[] = {1, 2, 3, NAN, 5, 6}, expected[] = {1, 0, 2, 5, 3, 6, -1, 1, 0, 2, 5, 3, 6};
    double b[COUNT(expected)] = {[6] = -1}, *from = ON_DEVICE(a), *to = ON_DEVICE(b);
    assert_int_equal(hone_set_check_numerics(*state, HONE_CHECK_VERIFY | HONE_CHECK_FAIL), HONE_SUCCESS);
    assert_int_equal(hone_dmatcopy_strided_batched(*state, HONE_MATCOPY_UPPER, HONE_TRANSPOSE, 2, 3, from, 3,
                                                   0, to, 2, 7, 2),
                     HONE_SUCCESS);
    TO_HOST(b, to);
    assert_memory_equal(b, expected, sizeof b);
    assert_int_equal(hone_free(*state, from), HONE_SUCCESS);
}

static void one_row_gathers_a_vector_from_items_that_run_backwards(void **state) {
    const float a[] = {1, 2, 3, 4, 5, 6}, expected[] = {4, 6, 1, 3};
    float b[COUNT(expected)] = {0}, *from = ON_DEVICE(a), *to = ON_DEVICE(b);
    assert_int_equal(hone_smatcopy_strided_batched(*state, HONE_MATCOPY_ALL, HONE_NO_TRANSPOSE, 1, 2,
                                                   from + 3, 2, -3, to, 1, 2, 2),
                     HONE_SUCCESS);
    TO_HOST(b, to);
    assert_memory_equal(b, expected, sizeof b);
    assert_int_equal(hone_free(*state, from), HONE_SUCCESS);
}

static void an_identity_leaves_its_padding_alone(void **state) {
    const float expected[] = {1, 0, 7, 0, 1, 7, 0, 0};
    float a[] = {7, 7, 7, 7, 7, 7, 7, 7}, *matrix = ON_DEVICE(a);
    assert_int_equal(hone_sidentity(*state, 2, 3, matrix, 3), HONE_SUCCESS);
    TO_HOST(a, matrix);
    assert_memory_equal(a, expected, sizeof a);
}

static void pivots_keep_their_signs_in_both_directions(void **state) {
    const int64_t pivots[] = {-2, -2, 0, INT32_MAX, INT32_MIN}, expected[] = {-2, -2, INT32_MAX, INT32_MIN};
    int64_t again[4] = {0}, *wide = ON_DEVICE(pivots), *widened = ON_DEVICE(again);
    int narrowed[4] = {0}, *narrow = ON_DEVICE(narrowed);
    assert_int_equal(hone_narrow_pivots(*state, 2, wide, 3, narrow, 2, 2), HONE_SUCCESS);
    assert_int_equal(hone_widen_pivots(*state, 2, narrow, 2, widened, 2, 2), HONE_SUCCESS);
    TO_HOST(narrowed, narrow);
    TO_HOST(again, widened);
    assert_int_equal(narrowed[2], INT32_MAX);
    assert_memory_equal(again, expected, sizeof again);
    assert_int_equal(hone_free(*state, wide), HONE_SUCCESS);
}

struct determinant {
    double value, sign, log_magnitude;
};

/* Of a 3 x 3 matrix with this diagonal and one interchange. */
static struct determinant determinant_of(void **state, double first, double second, double third) {
    const double a[9] = {[0] = first, [4] = second, [8] = third};
    const int64_t pivots[] = {3, 2, 3};
    double results[3] = {0}, *factors = ON_DEVICE(a), *out = ON_DEVICE(results);
    int64_t *ipiv = ON_DEVICE(pivots);
    assert_int_equal(hone_ddeterminant(*state, 0, 3, factors, 3, ipiv, out, NULL), HONE_SUCCESS);
    assert_int_equal(hone_ddeterminant(*state, 1, 3, factors, 3, ipiv, out + 1, out + 2), HONE_SUCCESS);
    TO_HOST(results, out);
    assert_int_equal(hone_free(*state, factors), HONE_SUCCESS);
    assert_int_equal(hone_free(*state, ipiv), HONE_SUCCESS);
    return (struct determinant){results[0], results[1], results[2]};
}

static void a_determinant_survives_products_that_are_out_of_range(void **state) {
    struct determinant d = determinant_of(state, 0x3p1000, -0x1p100, DBL_TRUE_MIN);
    assert_true(d.value == 0x3p26 && d.sign == 1);
    assert_close(d.log_magnitude, log(0x3p26));
    d = determinant_of(state, 0x1p1000, 0x1p1000, 0x1p1000);
    assert_true(d.value == -INFINITY && d.sign == -1);
    assert_close(d.log_magnitude, 3000 * log(2));
    d = determinant_of(state, 0x1p-1000, 0x1p-74, 3);
    assert_true(d.value == -3 * DBL_TRUE_MIN);
}

static void the_logarithm_is_accurate_even_near_one(void **state) {
    for (int step = 1; step < 200; step++) {
        const double near = 1 + (step % 2 ? 1 : -1) * exp2(-step / 4.0), far = 1 + step / 200.0;
        assert_close(determinant_of(state, near, 1, 1).log_magnitude, log(near));
        assert_close(determinant_of(state, far, 1, 1).log_magnitude, log(far));
    }
}

static void zeros_infinities_and_nans_show_in_a_determinant(void **state) {
    struct determinant d = determinant_of(state, 2, 0, 3);
    assert_true(d.value == 0 && d.sign == 0 && d.log_magnitude == -INFINITY);
    d = determinant_of(state, DBL_TRUE_MIN, -INFINITY, DBL_TRUE_MIN);
    assert_true(d.value == INFINITY && d.sign == 1 && d.log_magnitude == INFINITY);
    d = determinant_of(state, 0, 1, NAN);
    assert_true(isnan(d.value) && isnan(d.sign) && isnan(d.log_magnitude));
    d = determinant_of(state, 0, INFINITY, 1);
    assert_true(isnan(d.value) && isnan(d.sign) && isnan(d.log_magnitude));
}

static void an_empty_matrix_has_the_determinant_one(void **state) {
    const double expected[] = {1, 1, 0, 0};
    double results[] = {7, 7, 7, 7}, *out = ON_DEVICE(results);
    assert_int_equal(hone_ddeterminant_strided_batched(*state, 1, 0, NULL, 1, 0, NULL, 0, out, out + 2, 2),
                     HONE_SUCCESS);
    TO_HOST(results, out);
    assert_memory_equal(results, expected, sizeof results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_trapezoid_is_that_of_the_transpose_and_ignores_the_rest),
        test_with_handle(one_row_gathers_a_vector_from_items_that_run_backwards),
        test_with_handle(an_identity_leaves_its_padding_alone),
        test_with_handle(pivots_keep_their_signs_in_both_directions),
        test_with_handle(a_determinant_survives_products_that_are_out_of_range),
        test_with_handle(the_logarithm_is_accurate_even_near_one),
        test_with_handle(zeros_infinities_and_nans_show_in_a_determinant),
        test_with_handle(an_empty_matrix_has_the_determinant_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
