/* Cholesky factorisation: the argument checks, in rocSOLVER's order, and the public forms. */
#include "checks.h"
#include "launch.h"
#include "types.h"

#include <inttypes.h>

struct potrf_call {
    hone_fill uplo;
    int64_t n;
    const void *a;
    int64_t lda, stride;
    int *info;
    int64_t batch;
    bool indirect;
};

static hone_status check_sizes(struct entry_point entry, const struct potrf_call *call,
                               struct failure *failure) {
    if (call->n < 0)
        return FAIL(failure, HONE_INVALID_SIZE, "%s: n is %" PRId64 "; it must not be negative",
                    entry.function, call->n);
    if (call->lda < call->n)
        return FAIL(failure, HONE_INVALID_SIZE, "%s: lda is %" PRId64 "; it must be at least n = %" PRId64,
                    entry.function, call->lda, call->n);
    if (call->batch < 0)
        return FAIL(failure, HONE_INVALID_SIZE, "%s: batch_count is %" PRId64 "; it must not be negative",
                    entry.function, call->batch);
    if (call->batch > INT64_MAX / (int64_t)sizeof(void *))
        return FAIL(failure, HONE_INVALID_SIZE, "%s: batch_count is %" PRId64 ", more than memory can hold",
                    entry.function, call->batch);
    if (!is_addressable(entry.element_bytes, call->n, call->lda))
        return FAIL(failure, HONE_INVALID_SIZE,
                    "%s: n = %" PRId64 " columns of lda = %" PRId64 " are more than memory can hold",
                    entry.function, call->n, call->lda);
    return HONE_SUCCESS;
}

/* A stride below lda * n may interleave the matrices legally; one below n always overlaps them. */
static hone_status check_stride(struct entry_point entry, const struct potrf_call *call,
                                struct failure *failure) {
    if (call->indirect || call->batch <= 1 || call->n == 0)
        return HONE_SUCCESS;
    if (call->stride < call->n && call->stride > -call->n)
        return FAIL(failure, HONE_INVALID_SIZE,
                    "%s: stride is %" PRId64 ", so matrices of n = %" PRId64 " overlap", entry.function,
                    call->stride, call->n);
    if (!is_addressable(entry.element_bytes, call->batch, call->stride))
        return FAIL(failure, HONE_INVALID_SIZE,
                    "%s: batch_count = %" PRId64 " steps of stride = %" PRId64
                    " are more than memory can hold",
                    entry.function, call->batch, call->stride);
    return HONE_SUCCESS;
}

static hone_status potrf(hone_handle handle, struct entry_point entry, struct potrf_call call) {
    TRY(check_handle(entry.function, handle));
    struct device *device = &handle->device;
    if (call.uplo != HONE_UPPER && call.uplo != HONE_LOWER)
        return FAIL(&device->failure, HONE_INVALID_VALUE, "%s: uplo is %d; expected HONE_UPPER or HONE_LOWER",
                    entry.function, (int)call.uplo);
    TRY(check_sizes(entry, &call, &device->failure));
    TRY(check_stride(entry, &call, &device->failure));
    if (call.batch == 0)
        return HONE_SUCCESS;
    if (call.n > 0)
        TRY(check_pointer(entry.function, "A", call.a, call.indirect ? _Alignof(void *) : entry.alignment,
                          &device->failure));
    TRY(check_pointer(entry.function, "info", call.info, _Alignof(int), &device->failure));
    if (call.n == 0)
        return device->backend->fill(device, call.info, 0, (size_t)call.batch * sizeof *call.info);

    union argument arguments[] = {
        {.scalar = call.uplo == HONE_UPPER},
        {.scalar = call.n},
        {.pointer = (void *)call.a},
        {.scalar = call.lda},
        {.scalar = call.stride},
        {.scalar = call.indirect},
        {.pointer = call.info},
        {.scalar = call.batch},
    };
    return launch_family(handle, "potrf", entry.type, arguments);
}

#define DEFINE_PLAIN(t)                                                                                      \
    hone_status hone_##t##potrf(hone_handle handle, hone_fill uplo, int64_t n, element_##t *A, int64_t lda,  \
                                int *info) {                                                                 \
        return potrf(handle, ENTRY_POINT(t), (struct potrf_call){uplo, n, A, lda, 0, info, 1, false});       \
    }

#define DEFINE_BATCHED(t)                                                                                    \
    hone_status hone_##t##potrf_batched(hone_handle handle, hone_fill uplo, int64_t n,                       \
                                        element_##t *const A[], int64_t lda, int *info,                      \
                                        int64_t batch_count) {                                               \
        return potrf(handle, ENTRY_POINT(t),                                                                 \
                     (struct potrf_call){uplo, n, A, lda, 0, info, batch_count, true});                      \
    }

#define DEFINE_STRIDED_BATCHED(t)                                                                            \
    hone_status hone_##t##potrf_strided_batched(hone_handle handle, hone_fill uplo, int64_t n,               \
                                                element_##t *A, int64_t lda, int64_t stride, int *info,      \
                                                int64_t batch_count) {                                       \
        return potrf(handle, ENTRY_POINT(t),                                                                 \
                     (struct potrf_call){uplo, n, A, lda, stride, info, batch_count, false});                \
    }

FOR_EACH_TYPE(DEFINE_PLAIN)
FOR_EACH_TYPE(DEFINE_BATCHED)
FOR_EACH_TYPE(DEFINE_STRIDED_BATCHED)
