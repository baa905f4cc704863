#include "conversion_job.h"

#include <stdlib.h>

void *poisoned(size_t bytes) {
    void *memory = malloc(bytes + 1);
    assert_non_null(memory);
    return memset(memory, POISON, bytes);
}

size_t dense_bytes(const hone_dense_matrix *dense) {
    const int64_t lines = dense->order == HONE_ROW_MAJOR ? dense->rows : dense->columns;
    return (size_t)(lines * dense->ld) * reference_value_bytes(dense->type);
}

hone_array *sparse_array(hone_sparse_matrix *sparse, int which) {
    hone_array *const arrays[] = {&sparse->offsets, &sparse->row_indices, &sparse->indices, &sparse->values};
    return arrays[which];
}

size_t sparse_array_bytes(hone_sparse_matrix *sparse, int which) {
    const hone_array *array = sparse_array(sparse, which);
    const hone_index_type type = array == &sparse->offsets ? sparse->offset_type : sparse->index_type;
    const size_t index_bytes = type == HONE_I64 ? sizeof(int64_t) : sizeof(int32_t);
    return (size_t)array->length *
           (array == &sparse->values ? reference_value_bytes(sparse->type) : index_bytes);
}

void allocate_arrays(hone_sparse_matrix *sparse) {
    for (int i = 0; i < SPARSE_ARRAYS; i++)
        sparse_array(sparse, i)->data = poisoned(sparse_array_bytes(sparse, i));
}

void free_arrays(hone_sparse_matrix *sparse) {
    for (int i = 0; i < SPARSE_ARRAYS; i++)
        free(sparse_array(sparse, i)->data);
}

hone_dense_matrix dense_on_device(hone_handle handle, const hone_dense_matrix *dense) {
    hone_dense_matrix copy = *dense;
    copy.values = copy_to_device(handle, dense->values, dense_bytes(dense));
    return copy;
}

hone_sparse_matrix sparse_on_device(hone_handle handle, hone_sparse_matrix sparse) {
    for (int i = 0; i < SPARSE_ARRAYS; i++) {
        hone_array *array = sparse_array(&sparse, i);
        array->data = copy_to_device(handle, array->data, sparse_array_bytes(&sparse, i));
    }
    return sparse;
}

void free_device_arrays(hone_handle handle, hone_sparse_matrix *sparse) {
    for (int i = 0; i < SPARSE_ARRAYS; i++)
        assert_done(handle, hone_free(handle, sparse_array(sparse, i)->data));
}

hone_analysis analyze_on_device(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                                hone_sparse_matrix *sparse) {
    hone_analysis analysis;
    size_t bytes;
    assert_done(handle, hone_dense2sparse_workspace(handle, dense, sparse, &bytes));
    void *garbage = poisoned(bytes), *workspace = copy_to_device(handle, garbage, bytes);
    free(garbage);
    assert_done(handle,
                hone_dense2sparse_analyze(handle, dense, threshold, sparse, workspace, bytes, &analysis));
    sparse->offsets.length = analysis.offsets;
    sparse->row_indices.length = analysis.row_indices;
    sparse->indices.length = analysis.indices;
    sparse->values.length = analysis.values;
    return analysis;
}

hone_sparse_matrix to_sparse(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                             hone_sparse_matrix wanted) {
    const hone_dense_matrix input = dense_on_device(handle, dense);
    hone_sparse_matrix sparse = wanted;
    const hone_analysis analysis = analyze_on_device(handle, &input, threshold, &sparse);
    if (sparse.ell_cols < wanted.ell_cols) {
        const int64_t block = sparse.format == HONE_BLOCKED_ELL ? sparse.block_size : 1;
        sparse.ell_cols = wanted.ell_cols;
        sparse.indices.length = (sparse.rows + block - 1) / block * (sparse.ell_cols / block);
        sparse.values.length = sparse.rows * sparse.ell_cols;
    }
    allocate_arrays(&sparse);
    hone_sparse_matrix output = sparse_on_device(handle, sparse);
    assert_done(handle, hone_dense2sparse(handle, &analysis, &output));
    for (int i = 0; i < SPARSE_ARRAYS; i++)
        move_to_host(handle, sparse_array(&sparse, i)->data, sparse_array(&output, i)->data,
                     sparse_array_bytes(&sparse, i));
    assert_done(handle, hone_free(handle, analysis.workspace));
    assert_done(handle, hone_free(handle, input.values));
    return sparse;
}

void to_dense(hone_handle handle, const hone_sparse_matrix *sparse, const hone_dense_matrix *dense) {
    hone_sparse_matrix input = sparse_on_device(handle, *sparse);
    const hone_dense_matrix output = dense_on_device(handle, dense);
    assert_done(handle, hone_sparse2dense(handle, &input, &output));
    move_to_host(handle, dense->values, output.values, dense_bytes(dense));
    free_device_arrays(handle, &input);
}
