#include "bytes.h"

static hone_status move(hone_handle handle, enum operation operation, char *original, char *copy,
                        int64_t bytes) {
    struct device *device = &handle->device;
    const bool saves = operation == OPERATION_SAVE;
    return device->backend->copy(device, COPY_ON_DEVICE, saves ? copy : original, saves ? original : copy,
                                 (size_t)bytes);
}

hone_status bytes_visit(hone_handle handle, enum operation operation, const struct view *view, void *copy) {
    if (operation != OPERATION_SAVE && operation != OPERATION_RESTORE)
        return HONE_SUCCESS;
    const int64_t item_bytes = view->rows * view->columns;
    const bool has_gaps = view->leading != view->rows;
    if (!has_gaps && !view->indirect && (view->count == 1 || view->stride == item_bytes))
        return move(handle, operation, view->pointer, copy, view->count * item_bytes);
    for (int64_t item = 0; item < view->count; item++) {
        char *start = (char *)view->pointer + (view->indirect ? 0 : item * view->stride);
        if (view->indirect)
            TRY(hone_download(handle, (void *)&start, (void *)((char **)view->pointer + item), sizeof start));
        for (int64_t column = 0; column < (has_gaps ? view->columns : 1); column++)
            TRY(move(handle, operation, start + column * view->leading,
                     (char *)copy + item * item_bytes + column * view->rows,
                     has_gaps ? view->rows : item_bytes));
    }
    return HONE_SUCCESS;
}
