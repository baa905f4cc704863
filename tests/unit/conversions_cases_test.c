/* Conversions whose arrays are known by heart. */
#include "conversion_job.h"

#include <math.h>

#define assert_array(array, type, ...)                                                                       \
    do {                                                                                                     \
        const type expected[] = {__VA_ARGS__};                                                               \
        assert_int_equal((array).length, COUNT(expected));                                                   \
        assert_memory_equal((array).data, expected, sizeof expected);                                        \
    } while (0)

static hone_dense_matrix by_rows(hone_value_type type, int64_t rows, int64_t columns, void *values) {
    return (hone_dense_matrix){type, HONE_ROW_MAJOR, rows, columns, columns, values};
}

static hone_sparse_matrix convert(hone_handle handle, hone_dense_matrix dense, const double *threshold,
                                  hone_format format, int base, int64_t block_size) {
    return to_sparse(handle, &dense, threshold,
                     (hone_sparse_matrix){format, dense.type, HONE_I32, HONE_I32, base, dense.rows,
                                          dense.columns, .block_size = block_size});
}

static void each_format_has_the_vendors_layout(void **state) {
    const hone_dense_matrix dense = by_rows(HONE_F32, 3, 3, (float[]){0, 1, 2, 0, 0, 0, 3, 0, 0});
    hone_sparse_matrix as[HONE_BLOCKED_ELL + 1];
    for (hone_format format = HONE_COO; format <= HONE_BLOCKED_ELL; format++)
        as[format] = convert(*state, dense, NULL, format, 1, 2);
    assert_array(as[HONE_COO].row_indices, int32_t, 1, 1, 3);
    assert_array(as[HONE_COO].indices, int32_t, 2, 3, 1);
    assert_array(as[HONE_COO_AOS].indices, int32_t, 1, 2, 1, 3, 3, 1);
    assert_array(as[HONE_CSR].offsets, int32_t, 1, 3, 3, 4);
    assert_array(as[HONE_CSR].values, float, 1, 2, 3);
    assert_array(as[HONE_CSC].offsets, int32_t, 1, 2, 3, 4);
    assert_array(as[HONE_CSC].indices, int32_t, 3, 1, 1);
    assert_array(as[HONE_CSC].values, float, 3, 1, 2);
    assert_array(as[HONE_ELL].indices, int32_t, 2, -1, 1, 3, -1, -1);
    assert_array(as[HONE_ELL].values, float, 1, 0, 3, 2, 0, 0);
    assert_array(as[HONE_BLOCKED_ELL].indices, int32_t, 1, 2, 1, 0);
    assert_array(as[HONE_BLOCKED_ELL].values, float, 0, 1, 2, 0, 0, 0, 0, 0, 3, 0, 0, 0);
    for (size_t format = 0; format < COUNT(as); format++)
        free_arrays(&as[format]);
}

static void blocked_ell_pads_a_short_block_row(void **state) {
    float values[] = {1, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 0};
    hone_sparse_matrix sparse =
        convert(*state, by_rows(HONE_F32, 4, 4, values), NULL, HONE_BLOCKED_ELL, 0, 2);
    assert_int_equal(sparse.ell_cols, 4);
    assert_array(sparse.indices, int32_t, 0, 1, 0, -1);
    assert_array(sparse.values, float, 1, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 0);
    free_arrays(&sparse);
}

/* A skipped tail leaves ell_cols short, and a slot counter that runs on misplaces the last row's blocks. */
static void only_the_last_block_row_has_two_blocks(void **state) {
    enum { BLOCK_ROWS = 5000, LAST = 2 * BLOCK_ROWS - 1 };
    static float values[LAST + 1][4], again[LAST + 1][4];
    values[0][2] = 1, values[LAST][0] = 2, values[LAST][3] = 3;
    hone_sparse_matrix sparse =
        convert(*state, by_rows(HONE_F32, LAST + 1, 4, values), NULL, HONE_BLOCKED_ELL, 0, 2);
    assert_int_equal(sparse.ell_cols, 4);
    for (int at = 0; at <= LAST; at++)
        assert_int_equal(((int32_t *)sparse.indices.data)[at], at == 0 || at == LAST ? 1
                                                               : at == LAST - 1      ? 0
                                                                                     : -1);
    const hone_dense_matrix output = by_rows(HONE_F32, LAST + 1, 4, memset(again, POISON, sizeof again));
    to_dense(*state, &sparse, &output);
    assert_memory_equal(again, values, sizeof values);
    free_arrays(&sparse);
}

static void either_part_keeps_a_complex_value_and_minus_zero_does_not(void **state) {
    hone_sparse_matrix sparse = convert(
        *state, by_rows(HONE_C32, 2, 2, (float[]){0, 2, 0, 0, -3, 0, -0.0F, 0}), NULL, HONE_CSR, 0, 0);
    assert_int_equal(sparse.nnz, 2);
    assert_array(sparse.offsets, int32_t, 0, 1, 2);
    assert_memory_equal(sparse.values.data, ((float[]){0, 2, -3, 0}), 4 * sizeof(float));
    free_arrays(&sparse);
}

static void nan_is_kept_unless_there_is_a_threshold_which_must_be_exceeded(void **state) {
    const hone_dense_matrix dense =
        by_rows(HONE_F64, 1, 6, (double[]){NAN, -0.0, 0.5, -0.75, -INFINITY, 5e-324});
    hone_sparse_matrix whole = convert(*state, dense, NULL, HONE_CSR, 0, 0),
                       pruned = convert(*state, dense, &(double){0.5}, HONE_CSR, 0, 0);
    assert_array(whole.indices, int32_t, 0, 2, 3, 4, 5);
    assert_array(pruned.indices, int32_t, 3, 4);
    free_arrays(&whole);
    free_arrays(&pruned);
}

/* The same bits are 1, 2 and NaN as f16, and 1/128, 2 and about 2^125 as bf16. */
static void the_16_bit_types_are_pruned_by_their_own_values(void **state) {
    uint16_t bits[] = {0x3c00, 0x4000, 0x7e00};
    hone_sparse_matrix f16 = convert(*state, by_rows(HONE_F16, 1, 3, bits), &(double){0.5}, HONE_CSR, 0, 0);
    hone_sparse_matrix bf16 = convert(*state, by_rows(HONE_BF16, 1, 3, bits), &(double){0.5}, HONE_CSR, 0, 0);
    assert_array(f16.indices, int32_t, 0, 1);
    assert_array(bf16.indices, int32_t, 1, 2);
    free_arrays(&f16);
    free_arrays(&bf16);
}

static void an_empty_matrix_has_one_offset(void **state) {
    hone_sparse_matrix sparse = convert(*state, by_rows(HONE_F32, 0, 0, NULL), NULL, HONE_CSR, 1, 0);
    assert_array(sparse.offsets, int32_t, 1);
    free_arrays(&sparse);
}

static void entries_may_be_unsorted_and_one_of_two_duplicates_stands(void **state) {
    const hone_sparse_matrix sparse = {HONE_COO,
                                       HONE_F32,
                                       .rows = 2,
                                       .columns = 2,
                                       .nnz = 3,
                                       .row_indices = {(int32_t[]){1, 0, 1}, 3},
                                       .indices = {(int32_t[]){0, 1, 0}, 3},
                                       .values = {(float[]){5, 6, 8}, 3}};
    float values[] = {NAN, NAN, NAN, NAN};
    const hone_dense_matrix dense = by_rows(HONE_F32, 2, 2, values);
    to_dense(*state, &sparse, &dense);
    assert_true(values[0] == 0 && values[1] == 6 && (values[2] == 5 || values[2] == 8) && values[3] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(each_format_has_the_vendors_layout),
        test_with_handle(blocked_ell_pads_a_short_block_row),
        test_with_handle(only_the_last_block_row_has_two_blocks),
        test_with_handle(either_part_keeps_a_complex_value_and_minus_zero_does_not),
        test_with_handle(nan_is_kept_unless_there_is_a_threshold_which_must_be_exceeded),
        test_with_handle(the_16_bit_types_are_pruned_by_their_own_values),
        test_with_handle(an_empty_matrix_has_one_offset),
        test_with_handle(entries_may_be_unsorted_and_one_of_two_duplicates_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
