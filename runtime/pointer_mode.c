/* The only place in which a handle's pointer mode is written. */
#include "handle.h"

hone_status hone_set_pointer_mode(hone_handle handle, hone_pointer_mode mode) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    if (mode != HONE_POINTER_HOST && mode != HONE_POINTER_DEVICE)
        return FAIL(&handle->device.failure, HONE_INVALID_VALUE,
                    "hone_set_pointer_mode: mode is %d; expected HONE_POINTER_HOST or HONE_POINTER_DEVICE",
                    (int)mode);
    handle->pointer_mode = mode;
    return HONE_SUCCESS;
}

hone_status hone_get_pointer_mode(hone_handle handle, hone_pointer_mode *mode) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    if (!mode)
        return FAIL(&handle->device.failure, HONE_INVALID_POINTER, "hone_get_pointer_mode: mode is NULL");
    *mode = handle->pointer_mode;
    return HONE_SUCCESS;
}

hone_pointer_mode_scope hone_enter_pointer_mode(hone_handle handle, hone_pointer_mode mode) {
    const hone_pointer_mode previous = handle ? handle->pointer_mode : HONE_POINTER_HOST;
    return (hone_pointer_mode_scope){handle, previous, hone_set_pointer_mode(handle, mode)};
}

void hone_leave_pointer_mode(const hone_pointer_mode_scope *scope) {
    if (scope && scope->status == HONE_SUCCESS)
        hone_set_pointer_mode(scope->handle, scope->previous);
}
