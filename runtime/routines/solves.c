/* potrs and sytrs, which differ only in the pivots. */
#include "solver_checks.h"

struct system {
    int64_t nrhs;
    const void *a;
    int64_t lda, stride_a;
    const void *b;
    int64_t ldb, stride_b;
};

struct pivots {
    const int64_t *ipiv;
    int64_t stride;
};

/* `pivots` is NULL for potrs. */
static hone_status solve(const struct solver_call *call, struct system system, const struct pivots *pivots) {
    const struct layout layouts[] = {
        {call->n, system.lda, system.stride_a, "n", "lda", "stride_A", false},
        {system.nrhs, system.ldb, system.stride_b, "nrhs", "ldb", "stride_B", true}};
    TRY(solver_check_call(call, layouts, 2));
    if (pivots)
        TRY(solver_check_pivot_stride(call, pivots->stride, false));
    if (call->n == 0 || system.nrhs == 0 || call->batch == 0)
        return HONE_SUCCESS;
    TRY(solver_check_matrices(call, "A", system.a));
    if (pivots)
        TRY(solver_check_pivots(call, pivots->ipiv));
    TRY(solver_check_matrices(call, "B", system.b));

    union argument arguments[PACK_MAX_ARGUMENTS] = {
        {.scalar = call->uplo == HONE_UPPER},
        {.scalar = call->n},
        {.scalar = system.nrhs},
        {.pointer = (void *)system.a},
        {.scalar = system.lda},
        {.scalar = system.stride_a},
        {.pointer = (void *)system.b},
        {.scalar = system.ldb},
        {.scalar = system.stride_b},
        {.scalar = call->indirect},
        {.scalar = call->batch},
        {0}, /* parts */
        {.pointer = pivots ? (void *)pivots->ipiv : NULL},
        {.scalar = pivots ? pivots->stride : 0},
    };
    const bool share_factor = !call->indirect && system.stride_a == 0 && (!pivots || pivots->stride == 0);
    struct job job =
        solver_job(call, pivots ? "sytrs" : "potrs", arguments, share_factor ? 1 : call->batch, system.nrhs);
    job.amplifies_errors = true;
    return dispatch_job(&job);
}

#define SYSTEM(stride_a, stride_b) ((struct system){nrhs, A, lda, stride_a, B, ldb, stride_b})

#define DEFINE_POTRS(t)                                                                                      \
    hone_status hone_##t##potrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,                 \
                                const element_##t *A, int64_t lda, element_##t *B, int64_t ldb) {            \
        return solve(SOLVER_CALL(t, 1, false), SYSTEM(0, 0), NULL);                                          \
    }                                                                                                        \
    hone_status hone_##t##potrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,         \
                                        element_##t *const A[], int64_t lda, element_##t *const B[],         \
                                        int64_t ldb, int64_t batch_count) {                                  \
        return solve(SOLVER_CALL(t, batch_count, true), SYSTEM(0, 0), NULL);                                 \
    }                                                                                                        \
    hone_status hone_##t##potrs_strided_batched(                                                             \
        hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, const element_##t *A, int64_t lda,      \
        int64_t stride_A, element_##t *B, int64_t ldb, int64_t stride_B, int64_t batch_count) {              \
        return solve(SOLVER_CALL(t, batch_count, false), SYSTEM(stride_A, stride_B), NULL);                  \
    }

#define DEFINE_SYTRS(t)                                                                                      \
    hone_status hone_##t##sytrs(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,                 \
                                const element_##t *A, int64_t lda, const int64_t *ipiv, element_##t *B,      \
                                int64_t ldb) {                                                               \
        return solve(SOLVER_CALL(t, 1, false), SYSTEM(0, 0), &(struct pivots){ipiv, 0});                     \
    }                                                                                                        \
    hone_status hone_##t##sytrs_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs,         \
                                        element_##t *const A[], int64_t lda, const int64_t *ipiv,            \
                                        int64_t stride_ipiv, element_##t *const B[], int64_t ldb,            \
                                        int64_t batch_count) {                                               \
        return solve(SOLVER_CALL(t, batch_count, true), SYSTEM(0, 0), &(struct pivots){ipiv, stride_ipiv});  \
    }                                                                                                        \
    hone_status hone_##t##sytrs_strided_batched(hone_handle handle, hone_fill uplo, int64_t n, int64_t nrhs, \
                                                const element_##t *A, int64_t lda, int64_t stride_A,         \
                                                const int64_t *ipiv, int64_t stride_ipiv, element_##t *B,    \
                                                int64_t ldb, int64_t stride_B, int64_t batch_count) {        \
        return solve(SOLVER_CALL(t, batch_count, false), SYSTEM(stride_A, stride_B),                         \
                     &(struct pivots){ipiv, stride_ipiv});                                                   \
    }

FOR_EACH_TYPE(DEFINE_POTRS)
FOR_EACH_TYPE(DEFINE_SYTRS)
