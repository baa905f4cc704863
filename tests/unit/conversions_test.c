/* Seeded properties of the conversions, in every format, type, order, base and width. */
#include "conversion_job.h"

#include <math.h>
#include <stdlib.h>

enum pattern { SCATTERED, ALL_ZERO, FULL, VERY_UNEVEN, PATTERNS };

static const int64_t sizes[][2] = {{0, 0},   {0, 5},   {5, 0},    {1, 1},   {1, 2100},
                                   {700, 1}, {32, 64}, {67, 131}, {3, 4200}};

static bool is_occupied(enum pattern pattern, int64_t row) {
    if (pattern == VERY_UNEVEN)
        return row % 29 == 1 || random_below(200) == 0;
    return pattern == FULL || (pattern == SCATTERED && random_below(4) == 0);
}

/* What is occupied has any bits, so NaN and subnormals come up; the rest is +0. */
static hone_dense_matrix random_dense(hone_value_type type, const int64_t size[2], enum pattern pattern) {
    hone_dense_matrix dense = {type, (hone_order)random_below(2), size[0], size[1], 0, NULL};
    dense.ld = size[dense.order == HONE_ROW_MAJOR] + random_below(2) * random_below(9);
    dense.values = poisoned(dense_bytes(&dense));
    for (int64_t row = 0; row < dense.rows; row++)
        for (int64_t column = 0; column < dense.columns; column++) {
            unsigned char *bytes = reference_element(&dense, row, column);
            const bool occupied = is_occupied(pattern, row);
            for (size_t i = 0; i < reference_value_bytes(type); i++)
                bytes[i] = occupied ? (unsigned char)(1 + random_below(255)) : 0;
        }
    return dense;
}

static hone_sparse_matrix random_description(hone_format format, const hone_dense_matrix *dense) {
    static const int64_t block_sizes[] = {1, 2, 5, 16, 40};
    const int64_t widths = random_below(3);
    return (hone_sparse_matrix){format,
                                dense->type,
                                widths > 0 ? HONE_I64 : HONE_I32,
                                widths > 1 ? HONE_I64 : HONE_I32,
                                (int)random_below(2),
                                dense->rows,
                                dense->columns,
                                .block_size = block_sizes[random_below(COUNT(block_sizes))]};
}

static void expect_same(const void *actual, const void *expected, size_t bytes, const char *what,
                        const hone_dense_matrix *dense, const hone_sparse_matrix *sparse) {
    if (memcmp(actual, expected, bytes) != 0)
        fail_msg(
            "wrong %s: format %d, type %d, %lld x %lld, order %d, ld %lld, base %d, widths %d/%d, block %lld",
            what, sparse->format, sparse->type, (long long)dense->rows, (long long)dense->columns,
            dense->order, (long long)dense->ld, sparse->base, sparse->offset_type, sparse->index_type,
            (long long)sparse->block_size);
}

static hone_sparse_matrix expect_reference(hone_handle handle, const hone_dense_matrix *dense,
                                           const double *threshold, hone_sparse_matrix expected) {
    static const char *const names[] = {"offsets", "row_indices", "indices", "values"};
    hone_sparse_matrix actual = to_sparse(handle, dense, threshold, expected);
    reference_analyze(dense, threshold, &expected);
    allocate_arrays(&expected);
    reference_dense2sparse(dense, threshold, &expected);
    assert_int_equal(actual.nnz, expected.nnz);
    assert_int_equal(actual.ell_cols, expected.ell_cols);
    for (int i = 0; i < SPARSE_ARRAYS; i++) {
        assert_int_equal(sparse_array(&actual, i)->length, sparse_array(&expected, i)->length);
        expect_same(sparse_array(&actual, i)->data, sparse_array(&expected, i)->data,
                    sparse_array_bytes(&actual, i), names[i], dense, &actual);
    }
    free_arrays(&expected);
    return actual;
}

/* The padding of both dense matrices is poison. */
static void expect_round_trip(hone_handle handle, const hone_dense_matrix *dense, hone_sparse_matrix wanted) {
    hone_sparse_matrix sparse = expect_reference(handle, dense, NULL, wanted);
    hone_sparse_matrix on_device = sparse_on_device(handle, sparse);
    assert_done(handle, hone_sparse_validate(handle, &on_device, NULL));
    free_device_arrays(handle, &on_device);
    hone_dense_matrix again = *dense;
    again.values = poisoned(dense_bytes(dense));
    to_dense(handle, &sparse, &again);
    expect_same(again.values, dense->values, dense_bytes(dense), "round trip", dense, &sparse);
    free(again.values);
    free_arrays(&sparse);
}

static hone_value_type random_type(void) {
    return (hone_value_type)random_below(HONE_BF16 + 1);
}

static void every_format_equals_the_reference_and_comes_back_bit_for_bit(void **state) {
    for (size_t size = 0; size < COUNT(sizes); size++)
        for (enum pattern pattern = 0; pattern < PATTERNS; pattern++)
            for (hone_format format = HONE_COO; format <= HONE_BLOCKED_ELL; format++) {
                const hone_dense_matrix dense = random_dense(random_type(), sizes[size], pattern);
                expect_round_trip(*state, &dense, random_description(format, &dense));
                free(dense.values);
            }
}

static void more_ell_columns_than_needed_are_padding(void **state) {
    for (int round = 0; round < 16; round++) {
        const hone_dense_matrix dense =
            random_dense(random_type(), (int64_t[]){21, 35}, round / 2 % PATTERNS);
        hone_sparse_matrix wanted = random_description(round % 2 ? HONE_ELL : HONE_BLOCKED_ELL, &dense);
        wanted.ell_cols = 80;
        expect_round_trip(*state, &dense, wanted);
        free(dense.values);
    }
}

/* Around the limits of each type, and between its numbers. */
static const double thresholds[] = {-1, 0,     5e-324, 1e-310, 1e-200, 1e-42, 1e-30,   3e-6,    0.1,
                                    1,  65504, 7e4,    1e30,   1e39,   1e200, 1.7e308, INFINITY};

static void pruning_keeps_what_is_above_the_threshold(void **state) {
    for (hone_value_type type = HONE_F32; type <= HONE_BF16; type++) {
        const hone_dense_matrix dense = random_dense(type, (int64_t[]){40, 70}, SCATTERED);
        for (size_t i = 0; i < COUNT(thresholds); i++) {
            const hone_format format = (hone_format)random_below(HONE_BLOCKED_ELL + 1);
            hone_sparse_matrix sparse =
                expect_reference(*state, &dense, &thresholds[i], random_description(format, &dense));
            free_arrays(&sparse);
        }
        free(dense.values);
    }
}

static void expect_counts(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                          hone_direction direction, hone_pointer_mode mode) {
    const hone_index_type type = (hone_index_type)random_below(2);
    const int64_t lines = direction == HONE_PER_ROW ? dense->rows : dense->columns;
    const size_t bytes = (size_t)lines * (type == HONE_I64 ? sizeof(int64_t) : sizeof(int32_t));
    const hone_dense_matrix input = dense_on_device(handle, dense);
    int64_t total = -1, *total_on_device = copy_to_device(handle, &total, sizeof total), other;
    void *counts = poisoned(bytes);
    const hone_array output = {copy_to_device(handle, counts, bytes), lines};
    assert_done(handle, hone_set_pointer_mode(handle, mode));
    assert_done(handle, hone_dense_nnz(handle, &input, threshold, direction, type, output,
                                       mode == HONE_POINTER_HOST ? &total : total_on_device));
    move_to_host(handle, mode == HONE_POINTER_HOST ? &other : &total, total_on_device, sizeof total);
    move_to_host(handle, counts, output.data, bytes);
    for (int64_t line = 0; line < lines; line++) {
        int64_t count = 0;
        for (int64_t i = 0; i < dense->rows + dense->columns - lines; i++)
            count += reference_keeps(dense->type,
                                     direction == HONE_PER_ROW ? reference_element(dense, line, i)
                                                               : reference_element(dense, i, line),
                                     threshold);
        assert_int_equal(reference_get_index(counts, type, line), count);
        total -= count;
    }
    assert_int_equal(total, 0);
    assert_done(handle, hone_free(handle, input.values));
    free(counts);
}

static void rows_and_columns_are_counted_in_both_pointer_modes(void **state) {
    for (size_t size = 0; size < COUNT(sizes); size++)
        for (int choice = 0; choice < 4; choice++) {
            const hone_dense_matrix dense =
                random_dense(random_type(), sizes[size], choice % 3 ? SCATTERED : VERY_UNEVEN);
            expect_counts(*state, &dense, random_below(2) ? &(double){1} : NULL,
                          choice % 2 ? HONE_PER_ROW : HONE_PER_COLUMN,
                          choice / 2 ? HONE_POINTER_HOST : HONE_POINTER_DEVICE);
            free(dense.values);
        }
}

/* The host's allocations end at an inaccessible page, and the padding must keep its poison. */
static void garbage_in_the_indices_and_offsets_stays_within_the_output(void **state) {
    static const int64_t garbage[] = {-3, 140, 1000000, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN, 0, 1};
    for (unsigned round = 0; round < 36; round++) {
        const hone_dense_matrix dense =
            random_dense(random_type(), sizes[COUNT(sizes) - 1 - round / 18], SCATTERED);
        hone_sparse_matrix sparse = to_sparse(*state, &dense, NULL, random_description(round % 6, &dense));
        for (int i = 0; i < SPARSE_ARRAYS - 1; i++)
            for (int64_t at = random_below(3); at < sparse_array(&sparse, i)->length;
                 at += 1 + random_below(9))
                reference_set_index(sparse_array(&sparse, i)->data,
                                    i == 0 ? sparse.offset_type : sparse.index_type, at,
                                    garbage[random_below(COUNT(garbage))]);
        to_dense(*state, &sparse, &dense);
        for (int64_t row = 0; row < dense.rows; row++)
            for (int64_t column = 0; column < dense.columns; column++)
                memset(reference_element(&dense, row, column), POISON, reference_value_bytes(dense.type));
        void *poison = poisoned(dense_bytes(&dense));
        expect_same(dense.values, poison, dense_bytes(&dense), "padding", &dense, &sparse);
        free(poison);
        free_arrays(&sparse);
        free(dense.values);
    }
}

static void the_workspace_is_under_7_percent_plus_an_offset_a_line_plus_64_kib(void **state) {
    for (int round = 0; round < 3000; round++) {
        const int64_t rows = random_below(INT64_C(2) << random_below(28)),
                      columns = random_below(INT64_C(2) << random_below(28));
        const hone_dense_matrix dense = {random_type(), HONE_ROW_MAJOR, rows, columns, columns, NULL};
        const hone_sparse_matrix sparse = random_description(round % 6, &dense);
        const int64_t lines = sparse.format == HONE_CSC ? columns : rows;
        size_t bytes;
        assert_done(*state, hone_dense2sparse_workspace(*state, &dense, &sparse, &bytes));
        assert_in_range(bytes, 1,
                        dense_bytes(&dense) / 100 * 7 +
                            (size_t)lines * (sparse.offset_type == HONE_I64 ? 8 : 4) + (64 << 10));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(every_format_equals_the_reference_and_comes_back_bit_for_bit),
        test_with_handle(more_ell_columns_than_needed_are_padding),
        test_with_handle(pruning_keeps_what_is_above_the_threshold),
        test_with_handle(rows_and_columns_are_counted_in_both_pointer_modes),
        test_with_handle(garbage_in_the_indices_and_offsets_stays_within_the_output),
        test_with_handle(the_workspace_is_under_7_percent_plus_an_offset_a_line_plus_64_kib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
