/* Conversions of matrices that lie on the host: each call moves them to the device and back. */
#ifndef HONE_CONVERSION_JOB_H
#define HONE_CONVERSION_JOB_H

#include "on_device.h"
#include "sparse/judge/sparse_reference.h"

enum { POISON = 0x5a, SPARSE_ARRAYS = 4 };

#define assert_done(handle, call)                                                                            \
    do {                                                                                                     \
        if ((call) != HONE_SUCCESS)                                                                          \
            fail_msg("%s", hone_last_error(handle));                                                         \
    } while (0)

void *poisoned(size_t bytes);
size_t dense_bytes(const hone_dense_matrix *dense);

/* The arrays in the order of the struct. */
hone_array *sparse_array(hone_sparse_matrix *sparse, int which);
size_t sparse_array_bytes(hone_sparse_matrix *sparse, int which);

/* Gives each array poisoned memory on the host, of its length. */
void allocate_arrays(hone_sparse_matrix *sparse);
void free_arrays(hone_sparse_matrix *sparse);

hone_dense_matrix dense_on_device(hone_handle handle, const hone_dense_matrix *dense);
hone_sparse_matrix sparse_on_device(hone_handle handle, hone_sparse_matrix sparse);
void free_device_arrays(hone_handle handle, hone_sparse_matrix *sparse);

/* Allocates analysis.workspace, and sets the lengths of the sparse matrix's arrays. */
hone_analysis analyze_on_device(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                                hone_sparse_matrix *sparse);

/* Returns `wanted` with its sizes and arrays, and with no fewer ell_cols than it had. */
hone_sparse_matrix to_sparse(hone_handle handle, const hone_dense_matrix *dense, const double *threshold,
                             hone_sparse_matrix wanted);

void to_dense(hone_handle handle, const hone_sparse_matrix *sparse, const hone_dense_matrix *dense);

#endif
