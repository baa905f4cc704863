/* The caller's own workspace for the routines that take one. */
#include "checks.h"

enum { WORKSPACE_ALIGNMENT = 16 };

hone_status hone_set_workspace(hone_handle handle, void *workspace, size_t bytes) {
    TRY(check_handle(__func__, handle));
    if (workspace) {
        TRY(check_pointer(__func__, "workspace", workspace, WORKSPACE_ALIGNMENT, &handle->device.failure));
        TRY(check_reach(handle, __func__, "workspace", workspace, SIDE_DEVICE, "as a workspace must be"));
    }
    handle->workspace = (struct lent_workspace){workspace, bytes};
    return HONE_SUCCESS;
}
