/* Bunch-Kaufman factorisation: the public forms, and the loop over panels. */
#include "solver_checks.h"

enum { UPPER, N, MATRIX, LDA, STRIDE, INDIRECT, IPIV, STRIDE_IPIV, INFO, BATCH, STEP };

/* Each panel is factorised by one launch, and taken off the rest by the next. */
static hone_status run_panels(const struct solver_call *call, const struct launch *launch,
                              union argument *arguments) {
    const int64_t panel = launch->choice.variant->span, threads = launch->choice.variant->threads;
    for (int64_t rest = call->n - panel;; rest -= panel) {
        TRY(launch_run(call->handle, launch, arguments, call->batch));
        if (rest <= 0)
            return HONE_SUCCESS;
        arguments[STEP].scalar++;
        const int64_t tiles = ((rest - 1) / threads + 1) * ((rest - 1) / panel + 1);
        TRY(launch_run(call->handle, launch, arguments, tiles * call->batch));
        arguments[STEP].scalar++;
    }
}

static hone_status run(const struct job *job, struct launch *launch) {
    const struct solver_call *call = job->context;
    const struct lent_workspace lent = call->handle->workspace;
    /* The caller cannot have known the needs of a variant that stands in for a wrong one. */
    if (launch->scratch.workspace <= lent.bytes)
        launch->workspace = lent.memory;
    else if (lent.memory && !launch->choice.avoided)
        return FAIL(&call->handle->device.failure, HONE_MEMORY_ERROR,
                    "%s: this call needs a workspace of %zu bytes, but hone_set_workspace gave %zu",
                    call->entry.function, launch->scratch.workspace, lent.bytes);
    job->arguments[STEP].scalar = 0;
    TRY(launch_prepare(call->handle, launch, job->arguments));
    return launch->choice.variant->span > 0 ? run_panels(call, launch, job->arguments)
                                            : launch_run(call->handle, launch, job->arguments, call->batch);
}

/* The size of the workspace may depend only on what its query is told. */
static void set_shape(const struct solver_call *call, union argument *arguments) {
    arguments[UPPER].scalar = call->uplo == HONE_UPPER;
    arguments[N].scalar = call->n;
    arguments[BATCH].scalar = call->batch;
}

static hone_status sytrf(const struct solver_call *call, const void *a, int64_t lda, int64_t stride,
                         int64_t *ipiv, int64_t stride_ipiv, int *info) {
    TRY(solver_check_call(call, &(struct layout){call->n, lda, stride, "n", "lda", "stride_A", true}, 1));
    TRY(solver_check_pivot_stride(call, stride_ipiv, true));
    if (call->batch == 0)
        return HONE_SUCCESS;
    if (call->n == 0)
        return solver_clear_info(call, info);
    TRY(solver_check_matrices(call, "A", a));
    TRY(solver_check_pivots(call, ipiv));
    TRY(solver_check_info(call, info));

    union argument arguments[PACK_MAX_ARGUMENTS] = {
        [MATRIX].pointer = (void *)a, [LDA].scalar = lda,
        [STRIDE].scalar = stride,     [INDIRECT].scalar = call->indirect,
        [IPIV].pointer = ipiv,        [STRIDE_IPIV].scalar = stride_ipiv,
        [INFO].pointer = info,
    };
    set_shape(call, arguments);
    struct job job = solver_job(call, "sytrf", arguments, call->batch, 1);
    job.run = run;
    return dispatch_job(&job);
}

static hone_status query_workspace(const struct solver_call *call, size_t *bytes) {
    TRY(solver_check_call(call, NULL, 0));
    TRY(check_pointer(call->entry.function, "bytes", bytes, _Alignof(size_t), &call->handle->device.failure));
    union argument arguments[PACK_MAX_ARGUMENTS] = {0};
    struct launch launch = {0};
    set_shape(call, arguments);
    if (call->n > 0 && call->batch > 0)
        TRY(launch_plan(call->handle, "sytrf", call->entry.type, arguments, &launch));
    *bytes = launch.scratch.workspace;
    return HONE_SUCCESS;
}

#define DEFINE_FORMS(t)                                                                                      \
    hone_status hone_##t##sytrf(hone_handle handle, hone_fill uplo, int64_t n, element_##t *A, int64_t lda,  \
                                int64_t *ipiv, int *info) {                                                  \
        return sytrf(SOLVER_CALL(t, 1, false), A, lda, 0, ipiv, 0, info);                                    \
    }                                                                                                        \
    hone_status hone_##t##sytrf_batched(hone_handle handle, hone_fill uplo, int64_t n,                       \
                                        element_##t *const A[], int64_t lda, int64_t *ipiv,                  \
                                        int64_t stride_ipiv, int *info, int64_t batch_count) {               \
        return sytrf(SOLVER_CALL(t, batch_count, true), A, lda, 0, ipiv, stride_ipiv, info);                 \
    }                                                                                                        \
    hone_status hone_##t##sytrf_strided_batched(                                                             \
        hone_handle handle, hone_fill uplo, int64_t n, element_##t *A, int64_t lda, int64_t stride_A,        \
        int64_t *ipiv, int64_t stride_ipiv, int *info, int64_t batch_count) {                                \
        return sytrf(SOLVER_CALL(t, batch_count, false), A, lda, stride_A, ipiv, stride_ipiv, info);         \
    }                                                                                                        \
    hone_status hone_##t##sytrf_workspace(hone_handle handle, hone_fill uplo, int64_t n,                     \
                                          int64_t batch_count, size_t *bytes) {                              \
        return query_workspace(SOLVER_CALL(t, batch_count, false), bytes);                                   \
    }

FOR_EACH_TYPE(DEFINE_FORMS)
