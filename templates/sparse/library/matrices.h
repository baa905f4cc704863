/* The checks of dense and sparse descriptions, and how the conversion kernels see them. */
#ifndef HONE_MATRICES_H
#define HONE_MATRICES_H

#include "checks.h"
#include "job.h"
#include "sparse/protocol.h"

/* The arguments with which both families start, as conversions.lua declares them. */
enum {
    M,
    N,
    ROW_MAJOR,
    LD,
    DENSE,
    LAYOUT,
    BASE,
    WIDE_OFFSETS,
    WIDE_INDICES,
    OFFSETS,
    INDICES,
    VALUES,
    BLOCK,
    SHARED_ARGUMENTS
};

/* One of the public functions, in progress. */
struct call {
    hone_handle handle;
    const char *function;
};

#define REFUSE(call, status, format, ...)                                                                    \
    FAIL(&(call)->handle->device.failure, status, "%s: " format, (call)->function, __VA_ARGS__)

struct value_type {
    const char *family_type;
    int64_t bytes;
    size_t alignment;
    int exponent_bits;
};

struct value_type value_type_of(hone_value_type type);
int64_t index_bytes(hone_index_type type);
bool is_padded_format(hone_format format);

/* The rows and columns that an index stands for; 1 but in Blocked-ELL. */
int64_t block_size_of(const hone_sparse_matrix *sparse);

/* Pieces of `size` that cover `count`. */
int64_t ceiling_of(int64_t count, int64_t size);

hone_status check_given(const struct call *call, const char *name, const void *pointer);
hone_status check_choice(const struct call *call, const char *name, int64_t choice, int64_t last);

/* Refuses a number that `type`, which is the caller's `field`, cannot hold. */
hone_status check_fits(const struct call *call, const char *what, int64_t largest, const char *field,
                       hone_index_type type);

/* These look at no array. The second leaves out nnz and ell_cols; the third makes both checks, and compares.
 */
hone_status check_dense_shape(const struct call *call, const hone_dense_matrix *dense);
hone_status check_sparse_shape(const struct call *call, const hone_sparse_matrix *sparse);
hone_status check_same_shape(const struct call *call, const hone_dense_matrix *dense,
                             const hone_sparse_matrix *sparse);

hone_status check_dense_values(const struct call *call, const hone_dense_matrix *dense);

/* Refuses an array with room for fewer than `needed` elements, or that the device cannot use. */
hone_status check_array(const struct call *call, const char *name, hone_array array, int64_t needed,
                        size_t alignment);

/* The lengths that nnz or ell_cols call for, into those fields of `lengths`. Refuses a count that does not
 * fit. */
hone_status sparse_lengths(const struct call *call, const hone_sparse_matrix *sparse, hone_analysis *lengths);

/* Checks nnz or ell_cols, and the arrays against them. */
hone_status check_sparse_arrays(const struct call *call, const hone_sparse_matrix *sparse);

/* Sets the arguments from M to BLOCK, for matrices that have been checked. */
void describe_to_kernel(const hone_dense_matrix *dense, const hone_sparse_matrix *sparse,
                        union argument *arguments);

/* Runs a family on `arguments`. `list_views` tells the numerics checks what its operands are. */
hone_status run_conversion(const struct call *call, const char *routine, hone_value_type type,
                           union argument *arguments, job_lister *list_views, const void *context);

#endif
