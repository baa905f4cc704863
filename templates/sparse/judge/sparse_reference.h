/* The conversions as plain loops, on matrices in host memory. */
#ifndef HONE_SPARSE_REFERENCE_H
#define HONE_SPARSE_REFERENCE_H

#include <hone.h>

#include <stdbool.h>

size_t reference_value_bytes(hone_value_type type);
int64_t reference_get_index(const void *array, hone_index_type type, int64_t at);
void reference_set_index(void *array, hone_index_type type, int64_t at, int64_t index);
void *reference_element(const hone_dense_matrix *dense, int64_t row, int64_t column);
bool reference_keeps(hone_value_type type, const void *value, const double *threshold);

/* Sets nnz, raises ell_cols as far as it must, and sets the arrays' lengths. */
void reference_analyze(const hone_dense_matrix *dense, const double *threshold, hone_sparse_matrix *sparse);
void reference_dense2sparse(const hone_dense_matrix *dense, const double *threshold,
                            const hone_sparse_matrix *sparse);

/* Leaves out indices that are out of range, and clamps offsets. */
void reference_sparse2dense(const hone_sparse_matrix *sparse, const hone_dense_matrix *dense);

#endif
