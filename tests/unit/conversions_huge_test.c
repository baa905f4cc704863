/* Conversions beyond 32 bits, for real. They are skipped on the host, and where memory is short. */
#include "conversion_job.h"

#include <stdlib.h>

enum { PIECE = 64 << 20 };

/* Leaves room for all of a test's arrays, or skips it. */
static void require_memory(hone_handle handle, size_t gibibytes) {
    void *memory = NULL;
    if (is_on_host(handle) || hone_malloc(handle, &memory, gibibytes << 30) != HONE_SUCCESS)
        skip_because("This needs a GPU with %zu GiB free.\n", gibibytes);
    assert_done(handle, hone_free(handle, memory));
}

static size_t piece_of(size_t left) {
    return left < PIECE ? left : PIECE;
}

static void fill(hone_handle handle, char *device, int byte, size_t bytes) {
    void *piece = memset(poisoned(PIECE), byte, PIECE);
    for (size_t done = 0; done < bytes; done += PIECE)
        assert_done(handle, hone_upload(handle, device + done, piece, piece_of(bytes - done)));
    free(piece);
}

static char *filled(hone_handle handle, int byte, size_t bytes) {
    void *device;
    assert_done(handle, hone_malloc(handle, &device, bytes));
    fill(handle, device, byte, bytes);
    return device;
}

/* The array is all `byte`, but for its last element. */
static void expect_bytes(hone_handle handle, const char *device, size_t bytes, int byte, const void *last,
                         size_t last_bytes) {
    void *piece = poisoned(PIECE), *expected = memset(poisoned(PIECE), byte, PIECE);
    bytes -= last_bytes;
    for (size_t done = 0; done < bytes; done += PIECE) {
        assert_done(handle, hone_download(handle, piece, device + done, piece_of(bytes - done)));
        if (memcmp(piece, expected, piece_of(bytes - done)) != 0)
            fail_msg("wrong bytes in the piece at %zu", done);
    }
    assert_done(handle, hone_download(handle, piece, device + bytes, last_bytes));
    assert_memory_equal(piece, last, last_bytes);
    free(piece);
    free(expected);
}

static void convert(hone_handle handle, const hone_dense_matrix *dense, hone_sparse_matrix *sparse) {
    const hone_analysis analysis = analyze_on_device(handle, dense, NULL, sparse);
    for (int i = 0; i < SPARSE_ARRAYS; i++)
        sparse_array(sparse, i)->data = filled(handle, POISON, sparse_array_bytes(sparse, i));
    assert_done(handle, hone_dense2sparse(handle, &analysis, sparse));
    assert_done(handle, hone_synchronize(handle));
    assert_done(handle, hone_free(handle, analysis.workspace));
}

/* Also frees both matrices. */
static void expect_dense(hone_handle handle, hone_sparse_matrix *sparse, const hone_dense_matrix *dense,
                         int byte, const void *last) {
    fill(handle, dense->values, POISON, dense_bytes(dense));
    assert_done(handle, hone_sparse2dense(handle, sparse, dense));
    expect_bytes(handle, dense->values, dense_bytes(dense), byte, last, reference_value_bytes(dense->type));
    free_device_arrays(handle, sparse);
    assert_done(handle, hone_free(handle, dense->values));
}

static hone_dense_matrix huge_dense(hone_handle handle, hone_value_type type, int64_t rows, int64_t columns,
                                    int byte, const void *last) {
    hone_dense_matrix dense = {type, HONE_ROW_MAJOR, rows, columns, columns, NULL};
    const size_t bytes = dense_bytes(&dense), value_bytes = reference_value_bytes(type);
    dense.values = filled(handle, byte, bytes);
    assert_done(handle, hone_upload(handle, (char *)dense.values + bytes - value_bytes, last, value_bytes));
    return dense;
}

static void blocked_ell_finds_the_last_of_more_than_2_to_the_31_rows(void **state) {
    const uint16_t one = 0x3c00;
    require_memory(*state, 26);
    const hone_dense_matrix dense = huge_dense(*state, HONE_F16, (INT64_C(1) << 31) + 1, 1, 0, &one);
    hone_sparse_matrix sparse = {HONE_BLOCKED_ELL, HONE_F16, .rows = dense.rows, .columns = 1,
                                 .block_size = 1};
    convert(*state, &dense, &sparse);
    assert_int_equal(sparse.ell_cols, 1);
    expect_bytes(*state, sparse.indices.data, (size_t)dense.rows * sizeof(int32_t), 0xff, &(int32_t){0},
                 sizeof(int32_t));
    expect_bytes(*state, sparse.values.data, dense_bytes(&dense), 0, &one, sizeof one);
    expect_dense(*state, &sparse, &dense, 0, &one);
}

static void more_than_2_to_the_31_zeros_are_filled_in_with_32_bit_indices(void **state) {
    const float seven = 7;
    require_memory(*state, 9);
    const hone_dense_matrix dense = huge_dense(*state, HONE_F32, 65536, 32769, 0, &seven);
    hone_sparse_matrix sparse = {HONE_COO, HONE_F32, .rows = dense.rows, .columns = dense.columns};
    convert(*state, &dense, &sparse);
    assert_int_equal(sparse.nnz, 1);
    expect_dense(*state, &sparse, &dense, 0, &seven);
}

static void expect_32_bit_offsets_refused(hone_handle handle, const hone_dense_matrix *dense) {
    hone_sparse_matrix sparse = {HONE_CSR, dense->type, .rows = dense->rows, .columns = dense->columns};
    hone_analysis analysis;
    size_t bytes;
    assert_done(handle, hone_dense2sparse_workspace(handle, dense, &sparse, &bytes));
    void *workspace = filled(handle, POISON, bytes);
    assert_int_equal(hone_dense2sparse_analyze(handle, dense, NULL, &sparse, workspace, bytes, &analysis),
                     HONE_INVALID_SIZE);
    assert_contains(hone_last_error(handle), "the offsets reach 4295032832, which does not fit into 32 bits");
    assert_done(handle, hone_free(handle, workspace));
}

static int32_t index_at(hone_handle handle, hone_array array, int64_t at) {
    int32_t index;
    assert_done(handle, hone_download(handle, &index, (int32_t *)array.data + at, sizeof index));
    return index;
}

/* As many entries as elements give every element back only if each is there once. */
static void coo_holds_more_than_2_to_the_32_entries(void **state) {
    const uint16_t last = 0x4000;
    require_memory(*state, 50);
    const hone_dense_matrix dense = huge_dense(*state, HONE_F16, 65536, 65537, 0x3c, &last);
    expect_32_bit_offsets_refused(*state, &dense);
    hone_sparse_matrix sparse = {HONE_COO, HONE_F16, .rows = dense.rows, .columns = dense.columns};
    convert(*state, &dense, &sparse);
    assert_int_equal(sparse.nnz, dense.rows * dense.columns);
    for (int64_t at = sparse.nnz - 1; at >= 0; at -= 10000019) {
        assert_int_equal(index_at(*state, sparse.row_indices, at), at / dense.columns);
        assert_int_equal(index_at(*state, sparse.indices, at), at % dense.columns);
    }
    expect_dense(*state, &sparse, &dense, 0x3c, &last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(blocked_ell_finds_the_last_of_more_than_2_to_the_31_rows),
        test_with_handle(more_than_2_to_the_31_zeros_are_filled_in_with_32_bit_indices),
        test_with_handle(coo_holds_more_than_2_to_the_32_entries),
    };
    return exit_code_after(cmocka_run_group_tests(tests, NULL, NULL));
}
