#include "solver_checks.h"

#include <inttypes.h>

#define REFUSE_SIZE(call, format, ...)                                                                       \
    FAIL(&(call)->handle->device.failure, HONE_INVALID_SIZE, "%s: " format, (call)->entry.function,          \
         __VA_ARGS__)

static hone_status check_not_negative(const struct solver_call *call, const char *name, int64_t size) {
    return size < 0 ? REFUSE_SIZE(call, "%s is %" PRId64 "; it must not be negative", name, size)
                    : HONE_SUCCESS;
}

/* A stride below an item's size may interleave the items legally; one below n always overlaps them. */
static hone_status check_stride(const struct solver_call *call, const char *name, int64_t stride,
                                int64_t element_bytes, const char *written) {
    if (call->batch <= 1 || call->n == 0)
        return HONE_SUCCESS;
    if (written && stride < call->n && stride > -call->n)
        return REFUSE_SIZE(call, "%s is %" PRId64 ", so %s of n = %" PRId64 " overlap", name, stride, written,
                           call->n);
    if (!is_addressable(element_bytes, call->batch, stride))
        return REFUSE_SIZE(
            call, "batch_count = %" PRId64 " steps of %s = %" PRId64 " are more than memory can hold",
            call->batch, name, stride);
    return HONE_SUCCESS;
}

static hone_status check_extent(const struct solver_call *call, const struct layout *layout) {
    const int64_t element_bytes = call->entry.element_bytes;
    if (!is_addressable(element_bytes, layout->columns, layout->leading))
        return REFUSE_SIZE(call, "%s = %" PRId64 " columns of %s = %" PRId64 " are more than memory can hold",
                           layout->columns_name, layout->columns, layout->leading_name, layout->leading);
    if (!call->indirect && layout->columns > 0)
        TRY(check_stride(call, layout->stride_name, layout->stride, element_bytes,
                         layout->is_written ? "matrices" : NULL));
    if (layout->is_written && !is_addressable(element_bytes, call->batch, call->n * layout->columns))
        return REFUSE_SIZE(
            call, "batch_count = %" PRId64 " matrices of n = %" PRId64 " are more than memory can hold",
            call->batch, call->n);
    return HONE_SUCCESS;
}

hone_status solver_check_call(const struct solver_call *call, const struct layout *layouts, size_t count) {
    TRY(check_handle(call->entry.function, call->handle));
    if (call->uplo != HONE_UPPER && call->uplo != HONE_LOWER)
        return FAIL(&call->handle->device.failure, HONE_INVALID_VALUE,
                    "%s: uplo is %d; expected HONE_UPPER or HONE_LOWER", call->entry.function,
                    (int)call->uplo);
    TRY(check_not_negative(call, "n", call->n));
    for (size_t i = 0; i < count; i++)
        TRY(check_not_negative(call, layouts[i].columns_name, layouts[i].columns));
    for (size_t i = 0; i < count; i++)
        if (layouts[i].leading < call->n)
            return REFUSE_SIZE(call, "%s is %" PRId64 "; it must be at least n = %" PRId64,
                               layouts[i].leading_name, layouts[i].leading, call->n);
    TRY(check_not_negative(call, "batch_count", call->batch));
    if (call->batch > INT64_MAX / (int64_t)sizeof(void *))
        return REFUSE_SIZE(call, "batch_count is %" PRId64 ", more than memory can hold", call->batch);
    for (size_t i = 0; i < count; i++)
        TRY(check_extent(call, &layouts[i]));
    return HONE_SUCCESS;
}

hone_status solver_check_pivot_stride(const struct solver_call *call, int64_t stride, bool are_written) {
    return check_stride(call, "stride_ipiv", stride, sizeof(int64_t), are_written ? "pivots" : NULL);
}

static hone_status check_array(const struct solver_call *call, const char *name, const void *pointer,
                               size_t alignment) {
    return check_pointer(call->entry.function, name, pointer, alignment, &call->handle->device.failure);
}

hone_status solver_check_matrices(const struct solver_call *call, const char *name, const void *pointer) {
    return check_array(call, name, pointer, call->indirect ? _Alignof(void *) : call->entry.alignment);
}

hone_status solver_check_pivots(const struct solver_call *call, const int64_t *ipiv) {
    return check_array(call, "ipiv", ipiv, _Alignof(int64_t));
}

hone_status solver_check_info(const struct solver_call *call, const int *info) {
    return check_array(call, "info", info, _Alignof(int));
}

hone_status solver_clear_info(const struct solver_call *call, int *info) {
    struct device *device = &call->handle->device;
    TRY(solver_check_info(call, info));
    return device->backend->fill(device, info, 0, (size_t)call->batch * sizeof *info);
}

struct job solver_job(const struct solver_call *call, const char *routine, union argument *arguments,
                      int64_t factors, int64_t sides) {
    const double columns = (double)factors * (double)call->n + 2 * (double)call->batch * (double)sides;
    return (struct job){call->handle,
                        call->entry.function,
                        routine,
                        call->entry.type,
                        arguments,
                        .context = call,
                        .check_bytes = columns * (double)call->n * (double)call->entry.element_bytes};
}
