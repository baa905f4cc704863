/* The solvers' argument checks. In rocSOLVER's order they are: the handle, the triangle, sizes, then
 * pointers. */
#ifndef HONE_SOLVER_CHECKS_H
#define HONE_SOLVER_CHECKS_H

#include "checks.h"
#include "dispatch.h"
#include "types.h"

struct solver_call {
    hone_handle handle;
    struct entry_point entry;
    hone_fill uplo;
    int64_t n, batch;
    bool indirect;
};

/* The layout of a matrix of n rows for each item, and what messages call its parts. Matrices that are only
 * read may overlap, or all be the same. */
struct layout {
    int64_t columns, leading, stride;
    const char *columns_name, *leading_name, *stride_name;
    bool is_written;
};

/* The handle, the triangle, and every size of the call and of its `count` layouts. */
hone_status solver_check_call(const struct solver_call *call, const struct layout *layouts, size_t count);
hone_status solver_check_pivot_stride(const struct solver_call *call, int64_t stride, bool are_written);

hone_status solver_check_matrices(const struct solver_call *call, const char *name, const void *pointer);
hone_status solver_check_pivots(const struct solver_call *call, const int64_t *ipiv);
hone_status solver_check_info(const struct solver_call *call, const int *info);

/* What a factorisation of n = 0 comes to. */
hone_status solver_clear_info(const struct solver_call *call, int *info);

/* Its context is the call. That has so many different `factors`, and `sides` columns to check for each item.
 */
struct job solver_job(const struct solver_call *call, const char *routine, union argument *arguments,
                      int64_t factors, int64_t sides);

#define SOLVER_CALL(t, batch, indirect)                                                                      \
    (&(struct solver_call){handle, ENTRY_POINT(t), uplo, n, batch, indirect})

#endif
