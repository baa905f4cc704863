/* The function of sparse2dense. */
#include "sparse/library/matrices.h"
#include "sparse/library/matrix_views.h"

enum { ENTRIES = SHARED_ARGUMENTS };

struct matrices {
    const hone_sparse_matrix *sparse;
    const hone_dense_matrix *dense;
};

static size_t list_views(const struct job *job, struct view *views) {
    const struct matrices *matrices = job->context;
    views[0] = view_of_dense(matrices->dense, PACK_OUT);
    return 1 + views_of_sparse(job, matrices->sparse, PACK_IN, views + 1);
}

hone_status hone_sparse2dense(hone_handle handle, const hone_sparse_matrix *sparse,
                              const hone_dense_matrix *dense) {
    const struct call call = {.handle = handle, .function = __func__};
    TRY(check_same_shape(&call, dense, sparse));
    if (dense->rows == 0 || dense->columns == 0)
        return HONE_SUCCESS;
    TRY(check_sparse_arrays(&call, sparse));
    TRY(check_dense_values(&call, dense));

    union argument arguments[PACK_MAX_ARGUMENTS] = {0};
    describe_to_kernel(dense, sparse, arguments);
    arguments[ENTRIES].scalar = is_padded_format(sparse->format) ? sparse->ell_cols : sparse->nnz;
    return run_conversion(&call, "sparse2dense", dense->type, arguments, list_views,
                          &(struct matrices){sparse, dense});
}
