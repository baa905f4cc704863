#include "checks.h"

hone_status check_pointer(const char *function, const char *name, const void *pointer, size_t alignment,
                          struct failure *failure) {
    if (!pointer)
        return FAIL(failure, HONE_INVALID_POINTER, "%s: %s is NULL", function, name);
    if ((uintptr_t)pointer % alignment != 0)
        return FAIL(failure, HONE_INVALID_POINTER, "%s: %s is not aligned to %zu bytes", function, name,
                    alignment);
    return HONE_SUCCESS;
}

hone_status check_reach(hone_handle handle, const char *function, const char *name, const void *pointer,
                        enum side side, const char *rule) {
    struct device *device = &handle->device;
    bool reaches = true;
    if (handle->checks_pointers)
        TRY(device->backend->can_reach(device, side, pointer, &reaches));
    if (reaches)
        return HONE_SUCCESS;
    return FAIL(&device->failure, HONE_INVALID_POINTER,
                "%s: %s (%p) is not in memory that %s can reach, %s; if it is, set HONE_CHECK_POINTERS=0",
                function, name, pointer, side == SIDE_HOST ? "the CPU" : device->facts.name, rule);
}

hone_status check_may_wait(hone_handle handle, const char *function, bool for_host_mode) {
    struct device *device = &handle->device;
    struct queue queue;
    TRY(device->backend->current_queue(device, &queue));
    if (queue.is_captured)
        return FAIL(&device->failure, HONE_INVALID_VALUE,
                    "%s: %sthis call waits for the stream, which a graph cannot capture%s", function,
                    for_host_mode ? "in host pointer mode " : "",
                    for_host_mode ? "; use HONE_POINTER_DEVICE" : "");
    return HONE_SUCCESS;
}

bool is_addressable(int64_t element_bytes, int64_t count, int64_t step) {
    int64_t product;
    return !__builtin_mul_overflow(count, step, &product) &&
           !__builtin_mul_overflow(product, element_bytes, &product);
}
