/* What the conversions refuse, and what validation finds. */
#include "conversion_job.h"

#include <math.h>

#define assert_refused(handle, call, status, message)                                                        \
    do {                                                                                                     \
        assert_int_equal(call, status);                                                                      \
        assert_contains(hone_last_error(handle), message);                                                   \
    } while (0)

/* [1 0 2; 0 0 0; 0 3 4] on the device, analysed and with poisoned arrays attached. */
struct scene {
    hone_handle handle;
    hone_dense_matrix dense;
    hone_sparse_matrix sparse;
    hone_analysis analysis;
};

static struct scene open_scene(hone_handle handle, hone_format format) {
    const hone_dense_matrix dense = {HONE_F32, HONE_ROW_MAJOR, 3, 3, 3, (float[]){1, 0, 2, 0, 0, 0, 0, 3, 4}};
    struct scene scene = {handle, .dense = dense_on_device(handle, &dense)};
    hone_sparse_matrix sparse = {format, HONE_F32, .rows = 3, .columns = 3, .block_size = 2};
    scene.analysis = analyze_on_device(handle, &scene.dense, NULL, &sparse);
    allocate_arrays(&sparse);
    scene.sparse = sparse_on_device(handle, sparse);
    free_arrays(&sparse);
    return scene;
}

static void close_scene(struct scene *scene) {
    free_device_arrays(scene->handle, &scene->sparse);
    assert_done(scene->handle, hone_free(scene->handle, scene->analysis.workspace));
    assert_done(scene->handle, hone_free(scene->handle, scene->dense.values));
}

static void expect_all_refuse(struct scene scene, hone_status status, const char *message) {
    size_t bytes;
    hone_handle handle = scene.handle;
    assert_refused(handle, hone_dense2sparse_workspace(handle, &scene.dense, &scene.sparse, &bytes), status,
                   message);
    assert_refused(handle,
                   hone_dense2sparse_analyze(handle, &scene.dense, NULL, &scene.sparse,
                                             scene.analysis.workspace, 4096, &scene.analysis),
                   status, message);
    assert_refused(handle, hone_sparse2dense(handle, &scene.sparse, &scene.dense), status, message);
}

#define assert_all_refuse(good, change, status, message)                                                     \
    do {                                                                                                     \
        struct scene bad = good;                                                                             \
        (change);                                                                                            \
        expect_all_refuse(bad, status, message);                                                             \
    } while (0)

static void a_bad_description_is_refused_by_name(void **state) {
    struct scene good = open_scene(*state, HONE_CSR);
    assert_all_refuse(good, bad.handle = NULL, HONE_INVALID_HANDLE, "handle is NULL");
    assert_all_refuse(good, bad.dense.type = 9, HONE_INVALID_VALUE, "dense->type is 9");
    assert_all_refuse(good, bad.dense.order = 2, HONE_INVALID_VALUE, "dense->order is 2");
    assert_all_refuse(good, bad.dense.rows = -1, HONE_INVALID_SIZE, "dense->rows is -1");
    assert_all_refuse(good, bad.dense.ld = 2, HONE_INVALID_SIZE, "dense->ld is 2; it must be at least 3");
    assert_all_refuse(good, bad.dense.rows = bad.dense.ld = INT64_C(1) << 32, HONE_INVALID_SIZE,
                      "more than memory can hold");
    assert_all_refuse(good, bad.sparse.format = 6, HONE_INVALID_VALUE, "sparse->format is 6");
    assert_all_refuse(good, bad.sparse.base = 2, HONE_INVALID_VALUE, "sparse->base is 2");
    assert_all_refuse(good, bad.sparse.index_type = HONE_I64, HONE_INVALID_VALUE, "need 64-bit offsets");
    assert_all_refuse(good, bad.sparse.type = HONE_F64, HONE_INVALID_VALUE, "but sparse->type is 1");
    assert_all_refuse(good, bad.sparse.columns = 4, HONE_INVALID_SIZE, "dense is 3 x 3, but sparse is 3 x 4");
    assert_all_refuse(good, (bad.sparse.format = HONE_BLOCKED_ELL, bad.sparse.block_size = 0),
                      HONE_INVALID_SIZE, "sparse->block_size is 0");
    assert_refused(*state, hone_sparse2dense(*state, NULL, &good.dense), HONE_INVALID_POINTER,
                   "sparse is NULL");
    assert_refused(*state, hone_sparse2dense(*state, &good.sparse, NULL), HONE_INVALID_POINTER,
                   "dense is NULL");
    close_scene(&good);
}

static void what_does_not_fit_32_bits_is_refused_not_truncated(void **state) {
    const int64_t many = INT64_C(1) << 31;
    struct scene good = open_scene(*state, HONE_CSR), wide = good;
    size_t bytes;
    wide.dense.ld = wide.dense.columns = wide.sparse.columns = many;
    assert_done(*state, hone_dense2sparse_workspace(*state, &wide.dense, &wide.sparse, &bytes));
    assert_all_refuse(
        wide, bad.sparse.base = 1, HONE_INVALID_SIZE,
        "the column indices reach 2147483648, which does not fit into 32 bits; set sparse->index_type");
    assert_refused(
        *state, hone_dense_nnz(*state, &wide.dense, NULL, HONE_PER_ROW, HONE_I32, good.sparse.offsets, NULL),
        HONE_INVALID_SIZE, "set count_type to HONE_I64");
    assert_all_refuse(good, (bad.sparse.format = HONE_COO, bad.dense.rows = bad.sparse.rows = many + 1),
                      HONE_INVALID_SIZE, "the row indices reach 2147483648");
    good.sparse.nnz = many;
    assert_refused(*state, hone_sparse2dense(*state, &good.sparse, &good.dense), HONE_INVALID_SIZE,
                   "set sparse->offset_type to HONE_I64");
    close_scene(&good);
}

static void an_array_that_is_short_or_missing_is_refused_and_nothing_is_written(void **state) {
    for (hone_format format = HONE_COO; format <= HONE_BLOCKED_ELL; format++) {
        struct scene good = open_scene(*state, format);
        for (int i = 0; i < SPARSE_ARRAYS; i++) {
            hone_sparse_matrix bad = good.sparse;
            hone_array *array = sparse_array(&bad, i);
            if (array->length-- == 0)
                continue;
            assert_refused(*state, hone_dense2sparse(*state, &good.analysis, &bad), HONE_INVALID_SIZE,
                           "has room for");
            assert_refused(*state, hone_sparse2dense(*state, &bad, &good.dense), HONE_INVALID_SIZE,
                           "has room for");
            *array = (hone_array){NULL, array->length + 1};
            assert_refused(*state, hone_dense2sparse(*state, &good.analysis, &bad), HONE_INVALID_POINTER,
                           "is NULL");
        }
        unsigned char first;
        assert_done(*state, hone_download(*state, &first, good.sparse.values.data, 1));
        assert_int_equal(first, POISON);
        close_scene(&good);
    }
}

static void the_analysis_needs_its_workspace_and_a_threshold_that_is_a_number(void **state) {
    struct scene s = open_scene(*state, HONE_CSR);
    char *workspace = s.analysis.workspace;
    size_t bytes;
    assert_done(*state, hone_dense2sparse_workspace(*state, &s.dense, &s.sparse, &bytes));
    assert_refused(
        *state,
        hone_dense2sparse_analyze(*state, &s.dense, NULL, &s.sparse, workspace, bytes - 1, &s.analysis),
        HONE_INVALID_SIZE, "workspace has room for");
    assert_refused(
        *state,
        hone_dense2sparse_analyze(*state, &s.dense, NULL, &s.sparse, workspace + 8, bytes, &s.analysis),
        HONE_INVALID_POINTER, "workspace is not aligned to 16 bytes");
    assert_refused(
        *state,
        hone_dense2sparse_analyze(*state, &s.dense, &(double){NAN}, &s.sparse, workspace, bytes, &s.analysis),
        HONE_INVALID_VALUE, "the threshold is NaN");
    close_scene(&s);
}

static void the_conversion_must_match_its_analysis(void **state) {
    struct scene csr = open_scene(*state, HONE_CSR), blocked = open_scene(*state, HONE_BLOCKED_ELL);
    assert_refused(*state, hone_dense2sparse(*state, &(hone_analysis){0}, &csr.sparse), HONE_INVALID_VALUE,
                   "did not come from");
    assert_refused(*state, hone_dense2sparse(*state, &blocked.analysis, &csr.sparse), HONE_INVALID_VALUE,
                   "not the one that was analysed");
    csr.sparse.nnz = 3;
    assert_refused(*state, hone_dense2sparse(*state, &csr.analysis, &csr.sparse), HONE_INVALID_SIZE,
                   "sparse->nnz is 3, but the matrix has 4");
    blocked.sparse.ell_cols = 2;
    assert_refused(*state, hone_dense2sparse(*state, &blocked.analysis, &blocked.sparse), HONE_INVALID_SIZE,
                   "the matrix needs 4");
    blocked.sparse.ell_cols = 5;
    assert_refused(*state, hone_dense2sparse(*state, &blocked.analysis, &blocked.sparse), HONE_INVALID_SIZE,
                   "not a multiple of the block size 2");
    close_scene(&csr);
    close_scene(&blocked);
}

static void validation_says_where_the_fault_is(void **state) {
    static const char *const names[] = {"offsets", "row_indices", "indices"};
    static const struct {
        hone_format format;
        int array, position;
        int32_t value;
        const char *message;
    } faults[] = {
        {HONE_CSR, 0, 0, 1, "offsets[0] is 1; expected 0 to 0"},
        {HONE_CSR, 0, 2, 1, "offsets[2] is 1; expected 2 to 4"},
        {HONE_CSC, 0, 3, 3, "offsets[3] is 3; expected 4 to 4"},
        {HONE_CSR, 2, 1, 3, "indices[1] is 3; expected 0 to 2"},
        {HONE_CSC, 2, 3, -1, "indices[3] is -1"},
        {HONE_COO, 1, 2, 3, "row_indices[2] is 3"},
        {HONE_COO_AOS, 2, 7, 9, "indices[7] is 9"},
        {HONE_ELL, 2, 4, -2, "indices[4] is -2"},
        {HONE_BLOCKED_ELL, 2, 3, 2, "indices[3] is 2; expected 0 to 1"},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        struct scene scene = open_scene(*state, faults[i].format);
        int32_t *array = sparse_array(&scene.sparse, faults[i].array)->data;
        hone_sparse_fault fault;
        assert_done(*state, hone_dense2sparse(*state, &scene.analysis, &scene.sparse));
        assert_done(*state, hone_sparse_validate(*state, &scene.sparse, &fault));
        assert_null(fault.array);
        assert_done(*state, hone_upload(*state, array + faults[i].position, &faults[i].value, sizeof *array));
        assert_refused(*state, hone_sparse_validate(*state, &scene.sparse, &fault), HONE_INVALID_VALUE,
                       faults[i].message);
        assert_string_equal(fault.array, names[faults[i].array]);
        assert_int_equal(fault.position, faults[i].position);
        assert_int_equal(fault.value, faults[i].value);
        close_scene(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_bad_description_is_refused_by_name),
        test_with_handle(what_does_not_fit_32_bits_is_refused_not_truncated),
        test_with_handle(an_array_that_is_short_or_missing_is_refused_and_nothing_is_written),
        test_with_handle(the_analysis_needs_its_workspace_and_a_threshold_that_is_a_number),
        test_with_handle(the_conversion_must_match_its_analysis),
        test_with_handle(validation_says_where_the_fault_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
