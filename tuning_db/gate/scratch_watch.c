#include "scratch_watch.h"

#include "launch.h"
#include "operand.h"

#include <string.h>

hone_status scratch_watch_begin(struct scratch_watch *watch, hone_handle handle, const char *routine,
                                const char *type, const union argument *scalars) {
    struct device *device = &handle->device;
    union argument arguments[PACK_MAX_ARGUMENTS];
    struct launch launch;
    memcpy(arguments, scalars, sizeof arguments);
    TRY(launch_plan(handle, routine, type, arguments, &launch));
    watch->size = launch.scratch;
    watch->scratch = (struct scratch){0};
    if (watch->size.counters == 0 && watch->size.workspace == 0)
        return HONE_SUCCESS;
    /* The call gets the same area, as the last one used. */
    const struct scratch_size guarded = {watch->size.counters + GUARD_BYTES,
                                         watch->size.workspace + GUARD_BYTES};
    TRY(scratch_reserve(&handle->scratch, device, guarded, &watch->scratch));
    /* One candidate's mistake must not be held against the next. */
    TRY(device->backend->fill(device, watch->scratch.counters, 0, guarded.counters));
    return device->backend->fill(device, watch->scratch.workspace, watch->poison, guarded.workspace);
}

hone_status scratch_watch_check(const struct scratch_watch *watch, hone_handle handle,
                                struct finding *finding) {
    unsigned char bytes[GUARD_BYTES];
    if (!watch->scratch.counters)
        return HONE_SUCCESS;
    TRY(hone_download(handle, bytes, watch->scratch.workspace + watch->size.workspace, sizeof bytes));
    if (!bytes_are_all(watch->poison, bytes, sizeof bytes))
        REJECT(finding, "out_of_bounds", "the guard zone after the workspace was written");
    for (size_t done = 0; done <= watch->size.counters; done += sizeof bytes) {
        TRY(hone_download(handle, bytes, watch->scratch.counters + done, sizeof bytes));
        if (!bytes_are_all(0, bytes, sizeof bytes))
            REJECT(finding, "stale_state", "a counter was not left at zero for the next call");
    }
    return HONE_SUCCESS;
}
