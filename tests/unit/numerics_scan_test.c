/* The scans for NaN, Inf and denormals. */
#include "conversion_job.h"
#include "level1_job.h"
#include "solver_job.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char *const oddities[] = {"NaN", "Inf", "a denormal"};

static double odd_value(enum type type, int64_t oddity) {
    return oddity == 0 ? NAN : oddity == 1 ? -INFINITY : type_of_parts(type) == TYPE_S ? 0x1p-149 : 0x1p-1074;
}

static void scan(hone_handle handle, int checks) {
    assert_done(handle, hone_set_check_numerics(handle, checks));
}

/* Whatever the call must not read is NaN. */
static struct system system_among_nans(enum type type, enum form form, hone_fill uplo, int64_t n) {
    const int64_t ld = n + 2, stride = (ld * n + 3) * (form == STRIDED ? -1 : 1);
    struct system system = system_create(
        (struct solver_call){POTRF, type, form, uplo, n, 2, 5, ld, ld, stride, 2 * ld, .stride_ipiv = n});
    for (int array = MATRIX; array <= SIDES; array++)
        memset(system.arrays[array].bytes, 0xff, (size_t)system.arrays[array].size);
    for (int64_t item = 0; item < system.call.count; item++)
        for (int64_t i = 0; i < n; i++) {
            for (int64_t j = 0; j <= i; j++)
                system_set(&system, MATRIX, item, uplo == HONE_LOWER ? i : j, uplo == HONE_LOWER ? j : i,
                           i == j ? 2 * (double)n : random_entry());
            for (int64_t j = 0; j < 2; j++)
                system_set(&system, SIDES, item, i, j, random_entry());
            *(int64_t *)system_entry(&system, PIVOTS, item, i, 0) = i + 1;
        }
    return system;
}

static void padding_and_the_other_triangle_are_not_scanned(void **state) {
    scan(*state, HONE_CHECK_FAIL | HONE_CHECK_VERIFY);
    for (int round = 0; round < 2 * TYPES * FORMS; round++) {
        struct system system = system_among_nans(round % TYPES, round / 2 / TYPES,
                                                 round / TYPES % 2 ? HONE_UPPER : HONE_LOWER, 8);
        for (enum solver solver = 0; solver < SOLVERS; solver++)
            system_run(*state, &system, solver);
        system_destroy(&system);
    }
}

static void a_matrix_is_named_with_the_row_the_column_and_the_item(void **state) {
    scan(*state, HONE_CHECK_FAIL);
    for (int round = 0; round < 60; round++) {
        const enum type type = round % TYPES;
        const hone_fill uplo = random_below(2) ? HONE_UPPER : HONE_LOWER;
        struct system system =
            system_among_nans(type, (enum form)random_below(FORMS), uplo, 1 + random_below(40));
        const int64_t item = random_below(system.call.count), i = random_below(system.call.n),
                      j = random_below(i + 1);
        const int64_t row = uplo == HONE_LOWER ? i : j, column = i + j - row, oddity = round % 3;
        const bool imaginary = type_is_complex(type) && random_below(2);
        type_store(type_of_parts(type),
                   (char *)system_entry(&system, MATRIX, item, row, column) +
                       imaginary * type_bytes(type) / 2,
                   odd_value(type, oddity));

        char expected[200], of_item[32] = "";
        if (system.call.count > 1)
            snprintf(of_item, sizeof of_item, " of item %" PRId64, item);
        snprintf(expected, sizeof expected,
                 "%s: input A has %s at row %" PRId64 ", column %" PRId64 "%s%s (counting from 0)",
                 solver_function_name(system.call), oddities[oddity], row, column, of_item,
                 imaginary ? ", in the imaginary part" : "");
        assert_int_equal(system_try(*state, &system, POTRF), HONE_CHECK_NUMERICS_FAIL);
        assert_string_equal(hone_last_error(*state), expected);
        assert_string_equal(hone_last_warning(*state), "");
        system_destroy(&system);
    }
}

static void the_first_of_the_worst_kind_is_named_as_blas_counts(void **state) {
    enum { LENGTH = 300001 };
    static float x[LENGTH];
    float result = 7;
    x[4] = 0x1p-127F, x[7] = NAN, x[100] = INFINITY, x[200000] = x[299998] = NAN;
    float *vector = copy_to_device(*state, x, sizeof x);
    scan(*state, HONE_CHECK_FAIL);
    assert_int_equal(hone_snrm2(*state, LENGTH / 2, vector, 2, &result), HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "hone_snrm2: input x has NaN at element 100000 ");
    assert_int_equal(hone_sdot(*state, 60, vector + 1, 0, vector, -2, &result), HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "hone_sdot: input y has Inf at element 9 ");
    assert_int_equal(hone_sasum(*state, 7, vector, 1, &result), HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "input x has a denormal at element 4 ");
    assert_true(result == 7);
    hone_free(*state, vector);
}

static void an_output_that_fails_is_put_back_and_one_that_warns_stays(void **state) {
    float values[] = {1, 3e38F, 2, 3e38F}, one = 1, after[4];
    float *x = copy_to_device(*state, values, sizeof values);
    scan(*state, HONE_CHECK_FAIL);
    assert_int_equal(hone_srot(*state, 2, x, 1, x + 2, 1, &one, &one), HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "hone_srot: output x has Inf at element 1 ");
    assert_done(*state, hone_download(*state, after, x, sizeof after));
    assert_memory_equal(after, values, sizeof values);
    scan(*state, HONE_CHECK_WARN);
    assert_done(*state, hone_srot(*state, 2, x, 1, x + 2, 1, &one, &one));
    assert_contains(hone_last_warning(*state), "hone_srot: output x has Inf at element 1 ");
    move_to_host(*state, after, x, sizeof after);
    assert_true(after[0] == 3 && isinf(after[1]));
}

static void a_matrix_that_is_not_positive_definite_is_no_oddity(void **state) {
    scan(*state, HONE_CHECK_FAIL | HONE_CHECK_VERIFY);
    struct system system = system_among_nans(TYPE_S, STRIDED, HONE_LOWER, 8);
    system_set(&system, MATRIX, 1, 2, 2, -1);
    system_run(*state, &system, POTRF);
    assert_int_equal(*(int *)system_entry(&system, INFOS, 1, 0, 0), 3);
    system_destroy(&system);
}

/* rotm's param has entries that may hold anything, and is not scanned. */
static void plant_in_each_input(hone_handle handle, const struct function *function, enum form form) {
    const size_t inputs[] = {
        [ASUM] = 1, [NRM2] = 1,          [IAMAX] = 1, [IAMIN] = 1, [DOT] = 2,  [DOTC] = 2,
        [ROT] = 4,  [ROT_REAL_SINE] = 4, [ROTM] = 2,  [ROTG] = 2,  [ROTMG] = 4};
    struct job job = job_describe(function, form, 5, 3);
    job_allocate(&job);
    job_run(handle, &job);
    for (size_t i = 0; i < inputs[function->routine]; i++) {
        const int64_t item = job.arrays[i].role == SHARED ? 0 : job.count - 1;
        const double complex was = job_get(&job, i, item, 0);
        char expected[64];
        job_set(&job, i, item, 0, NAN);
        job_place(handle, &job);
        assert_int_equal(function->call(handle, &job), HONE_CHECK_NUMERICS_FAIL);
        job_collect(handle, &job);
        snprintf(expected, sizeof expected, "input %s has NaN at element 0%s", job.arrays[i].name,
                 item ? " of item 2" : " (");
        assert_contains(hone_last_error(handle), expected);
        job_set(&job, i, item, 0, was);
    }
    job_destroy(&job);
}

static void every_input_of_level_1_is_scanned_in_both_pointer_modes(void **state) {
    scan(*state, HONE_CHECK_FAIL | HONE_CHECK_VERIFY);
    for_every_function(*state, plant_in_each_input);
}

static void an_output_on_the_host_is_scanned_before_any_is_written(void **state) {
    float a[] = {3, 3e38F}, b[] = {4, 3e38F}, c[2] = {0}, s[2] = {0};
    scan(*state, HONE_CHECK_FAIL);
    assert_int_equal(hone_srotg_strided_batched(*state, a, 1, b, 1, c, 1, s, 1, 2), HONE_CHECK_NUMERICS_FAIL);
    assert_contains(hone_last_error(*state), "output a has Inf at element 0 of item 1");
    assert_true(a[0] == 3 && c[0] == 0);
}

static void conversions_are_scanned_in_each_16_bit_format(void **state) {
    uint16_t bits[] = {0x3c00, 0, 0xffff, 0, 0x7c00, 0xffff};
    hone_dense_matrix dense = {HONE_BF16, HONE_ROW_MAJOR, 2, 2, 3, bits};
    scan(*state, HONE_CHECK_WARN);
    for (int is_half = 0; is_half < 2; is_half++) {
        dense.type = is_half ? HONE_F16 : HONE_BF16;
        hone_sparse_matrix sparse = {HONE_CSR, dense.type, .rows = 2, .columns = 2};
        const hone_dense_matrix placed = dense_on_device(*state, &dense);
        hone_free(*state, analyze_on_device(*state, &placed, NULL, &sparse).workspace);
        hone_free(*state, placed.values);
        assert_string_equal(hone_last_warning(*state), is_half
                                                           ? "hone_dense2sparse_analyze: input dense->values "
                                                             "has Inf at row 1, column 1 (counting from 0)"
                                                           : "");
    }
    hone_sparse_matrix sparse =
        to_sparse(*state, &dense, NULL, (hone_sparse_matrix){HONE_COO, HONE_F16, .rows = 2, .columns = 2});
    assert_contains(hone_last_warning(*state),
                    "hone_dense2sparse: output sparse->values has Inf at element 1 ");
    to_dense(*state, &sparse, &dense);
    assert_contains(hone_last_warning(*state),
                    "hone_sparse2dense: output dense->values has Inf at row 1, column 1 ");
    free_arrays(&sparse);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(padding_and_the_other_triangle_are_not_scanned),
        test_with_handle(a_matrix_is_named_with_the_row_the_column_and_the_item),
        test_with_handle(the_first_of_the_worst_kind_is_named_as_blas_counts),
        test_with_handle(an_output_that_fails_is_put_back_and_one_that_warns_stays),
        test_with_handle(a_matrix_that_is_not_positive_definite_is_no_oddity),
        test_with_handle(every_input_of_level_1_is_scanned_in_both_pointer_modes),
        test_with_handle(an_output_on_the_host_is_scanned_before_any_is_written),
        test_with_handle(conversions_are_scanned_in_each_16_bit_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
