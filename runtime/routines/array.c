#include "array.h"

#include "numerics/scan.h"
#include "numerics_modes.h"

#include <inttypes.h>

static struct failure *failure_of(const struct call *call) {
    return &call->handle->device.failure;
}

bool call_is_in_host_mode(const struct call *call) {
    return call->handle->pointer_mode == HONE_POINTER_HOST;
}

static hone_status check_start(const struct call *call, const struct array *array, enum side side,
                               const char *rule) {
    TRY(check_pointer(call->function, array->name, array->pointer,
                      array->indirect ? _Alignof(void *) : array->alignment, failure_of(call)));
    return check_reach(call->handle, call->function, array->name, array->pointer, side, rule);
}

hone_status array_check_vector(const struct call *call, const struct array *array) {
    return check_start(call, array, SIDE_DEVICE, "as vectors must be in either pointer mode");
}

hone_status array_check_scalars(const struct call *call, const struct array *array) {
    static const char host_rule[] = "as the handle's host pointer mode requires";
    if (!call_is_in_host_mode(call))
        return check_start(call, array, SIDE_DEVICE, "as the handle's device pointer mode requires");
    TRY(check_start(call, array, SIDE_HOST, host_rule));
    if (!array->indirect)
        return HONE_SUCCESS;
    for (int64_t item = 0; item < call->batch; item++)
        if (!array_item(array, item))
            return FAIL(failure_of(call), HONE_INVALID_POINTER, "%s: %s[%" PRId64 "] is NULL", call->function,
                        array->name, item);
    return check_reach(call->handle, call->function, array->name, array_item(array, 0), SIDE_HOST, host_rule);
}

hone_status array_check_extent(const struct call *call, const struct array *array, int64_t n) {
    /* Kernels step a little past n and the batch count, even where the increment or the stride is 0. */
    if (!is_addressable(array->element_bytes, n, array->increment && n > 1 ? array->increment : 1))
        return FAIL(failure_of(call), HONE_INVALID_SIZE,
                    "%s: n = %" PRId64 " steps of inc%s = %" PRId64 " are more than memory can hold",
                    call->function, n, array->name, array->increment);
    if (!is_addressable(array->element_bytes, call->batch,
                        array->stride && call->batch > 1 ? array->stride : 1))
        return FAIL(failure_of(call), HONE_INVALID_SIZE,
                    "%s: batch_count = %" PRId64 " items of %s, %" PRId64
                    " apart, are more than memory can hold",
                    call->function, call->batch, array->name, array->stride);
    return HONE_SUCCESS;
}

hone_status array_check_output_extent(const struct call *call, const struct array *array, int64_t n) {
    if (!array->indirect && array->stride == 0 && call->batch > 1)
        return FAIL(failure_of(call), HONE_INVALID_SIZE,
                    "%s: stride_%s is 0, so every item would write the same %s", call->function, array->name,
                    array->name);
    return array_check_extent(call, array, n);
}

void *array_item(const struct array *array, int64_t item) {
    if (array->indirect)
        return ((void *const *)array->pointer)[item];
    return (char *)array->pointer + item * array->stride * array->element_bytes;
}

hone_status array_scan_on_host(const struct call *call, const struct array *array, int64_t item,
                               const void *element, enum pack_direction side) {
    if (!(call->handle->numerics & NUMERICS_SCAN))
        return HONE_SUCCESS;
    struct view view = view_of_array(array->name, NULL, side, (int64_t)array->alignment, 1);
    view.words = array->element_bytes / view.word_bytes;
    view.count = array->stride || array->indirect ? call->batch : 1;
    return scan_host_element(call->handle, call->function, &view, item, element);
}

hone_status call_stage(const struct call *call, size_t bytes, void **staging) {
    struct device *device = &call->handle->device;
    TRY(check_may_wait(call->handle, call->function, true));
    if (!is_addressable((int64_t)bytes, call->batch, 4))
        return FAIL(&device->failure, HONE_INVALID_SIZE,
                    "%s: batch_count is %" PRId64 ", more than memory can hold", call->function, call->batch);
    return scratch_stage(&call->handle->scratch, device, bytes * (size_t)call->batch, staging);
}
