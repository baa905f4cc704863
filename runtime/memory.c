/* Device memory for callers that do not use HIP or CUDA themselves. */
#include "handle.h"

hone_status hone_malloc(hone_handle handle, void **pointer, size_t bytes) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    if (!pointer)
        return FAIL(&handle->device.failure, HONE_INVALID_POINTER, "hone_malloc: pointer is NULL");
    void *allocated = NULL;
    if (bytes > 0)
        TRY(handle->device.backend->allocate(&handle->device, &allocated, bytes));
    *pointer = allocated;
    return HONE_SUCCESS;
}

hone_status hone_free(hone_handle handle, void *pointer) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    return pointer ? handle->device.backend->release(&handle->device, pointer) : HONE_SUCCESS;
}

static hone_status copy_and_wait(struct device *device, const char *caller, enum copy_kind kind, void *to,
                                 const void *from, size_t bytes) {
    if (bytes == 0)
        return HONE_SUCCESS;
    if (!to || !from)
        return FAIL(&device->failure, HONE_INVALID_POINTER, "%s: the %s is NULL", caller,
                    to ? "source" : "destination");
    TRY(device->backend->copy(device, kind, to, from, bytes));
    return device->backend->synchronize(device);
}

hone_status hone_upload(hone_handle handle, void *device, const void *host, size_t bytes) {
    return handle ? copy_and_wait(&handle->device, __func__, COPY_TO_DEVICE, device, host, bytes)
                  : FAIL_NULL_HANDLE();
}

hone_status hone_download(hone_handle handle, void *host, const void *device, size_t bytes) {
    return handle ? copy_and_wait(&handle->device, __func__, COPY_TO_HOST, host, device, bytes)
                  : FAIL_NULL_HANDLE();
}
