/* Cholesky factorisation: the public forms, and the loop over panels. */
#include "solver_checks.h"

enum { STEP = 8 };

/* With panels, a launch finishes the tiles of its own, stores the diagonal tile of the one before, and
 * updates half of the rest. */
static hone_status run(const struct job *job, struct launch *launch) {
    const struct solver_call *call = job->context;
    TRY(launch_prepare(call->handle, launch, job->arguments));
    if (launch->choice.variant->span == 0)
        return launch_run(call->handle, launch, job->arguments, call->batch);
    const int64_t panels = (call->n - 1) / launch->choice.variant->span + 1;
    for (int64_t step = 0; step < panels; step++) {
        const int64_t below = panels - 1 - step, pairs = (below + 1) / 2;
        const int64_t tasks = (below > 0 ? below : 1) + (step > 0 ? 1 + pairs * pairs : 0);
        job->arguments[STEP].scalar = step;
        TRY(launch_run(call->handle, launch, job->arguments, tasks * call->batch));
    }
    return HONE_SUCCESS;
}

static hone_status potrf(const struct solver_call *call, const void *a, int64_t lda, int64_t stride,
                         int *info) {
    TRY(solver_check_call(call, &(struct layout){call->n, lda, stride, "n", "lda", "stride", true}, 1));
    if (call->batch == 0)
        return HONE_SUCCESS;
    if (call->n == 0)
        return solver_clear_info(call, info);
    TRY(solver_check_matrices(call, "A", a));
    TRY(solver_check_info(call, info));

    union argument arguments[PACK_MAX_ARGUMENTS] = {
        {.scalar = call->uplo == HONE_UPPER},
        {.scalar = call->n},
        {.pointer = (void *)a},
        {.scalar = lda},
        {.scalar = stride},
        {.scalar = call->indirect},
        {.pointer = info},
        {.scalar = call->batch},
        [STEP] = {0},
    };
    struct job job = solver_job(call, "potrf", arguments, call->batch, 1);
    job.run = run;
    return dispatch_job(&job);
}

#define DEFINE_FORMS(t)                                                                                      \
    hone_status hone_##t##potrf(hone_handle handle, hone_fill uplo, int64_t n, element_##t *A, int64_t lda,  \
                                int *info) {                                                                 \
        return potrf(SOLVER_CALL(t, 1, false), A, lda, 0, info);                                             \
    }                                                                                                        \
    hone_status hone_##t##potrf_batched(hone_handle handle, hone_fill uplo, int64_t n,                       \
                                        element_##t *const A[], int64_t lda, int *info,                      \
                                        int64_t batch_count) {                                               \
        return potrf(SOLVER_CALL(t, batch_count, true), A, lda, 0, info);                                    \
    }                                                                                                        \
    hone_status hone_##t##potrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n,               \
                                                element_##t *A, int64_t lda, int64_t stride, int *info,      \
                                                int64_t batch_count) {                                       \
        return potrf(SOLVER_CALL(t, batch_count, false), A, lda, stride, info);                              \
    }

FOR_EACH_TYPE(DEFINE_FORMS)
