#include "scratch_watch.h"

#include "operand.h"
#include "plan.h"

#include <string.h>

enum { MOST_FILLED_BYTES = 16 << 20 };

void scratch_watch_end(struct scratch_watch *watch, hone_handle handle) {
    if (watch->mapping)
        handle->workspace = (struct lent_workspace){0};
    placement_unmap(watch->mapping, watch->size.workspace + GUARD_BYTES);
    watch->mapping = NULL;
}

hone_status scratch_watch_begin(struct scratch_watch *watch, hone_handle handle,
                                const struct declaration *declared, const union argument *scalars) {
    struct device *device = &handle->device;
    union argument arguments[PACK_MAX_ARGUMENTS];
    const struct job job = {handle, declared->family->routine, declared, .arguments = arguments};
    struct choice choice;
    memcpy(arguments, scalars, sizeof arguments);
    scratch_watch_end(watch, handle);
    TRY(selector_choose_declared(&handle->selector, declared, arguments, &choice, &device->failure));
    TRY(plan_measure(&job, choice, &watch->size));
    watch->size.workspace += watch->unplanned_bytes;
    watch->scratch = (struct scratch){0};
    if (watch->size.counters == 0 && watch->size.workspace == 0)
        return HONE_SUCCESS;
    const bool lends =
        watch->is_sparse && declared->interface->takes_workspace && watch->size.workspace > MOST_FILLED_BYTES;
    /* The call gets the same area, as the last one used. */
    const struct scratch_size guarded = {watch->size.counters + GUARD_BYTES,
                                         lends ? 0 : watch->size.workspace + GUARD_BYTES};
    TRY(scratch_reserve(&handle->scratch, device, guarded, &watch->scratch));
    /* One candidate's mistake must not be held against the next. */
    TRY(device->backend->fill(device, watch->scratch.counters, 0, guarded.counters));
    if (!lends)
        return device->backend->fill(device, watch->scratch.workspace, watch->poison, guarded.workspace);
    TRY(placement_map(device, &watch->mapping, watch->size.workspace + GUARD_BYTES));
    watch->scratch.workspace = watch->mapping;
    handle->workspace = (struct lent_workspace){watch->mapping, watch->size.workspace};
    return HONE_SUCCESS;
}

hone_status scratch_watch_declare(const struct scratch_watch *watch, hone_handle handle,
                                  struct observation *observation) {
    int64_t *mailbox;
    TRY(scratch_mailbox(&handle->scratch, &handle->device, &mailbox));
    const struct region regions[] = {
        region_of_bytes("the workspace", watch->scratch.workspace, watch->size.workspace,
                        watch->is_sparse ? REGION_UPDATED : REGION_OUTPUT),
        region_of_bytes("the counters", watch->scratch.counters, watch->size.counters, REGION_UPDATED),
        region_of_bytes("the answer to the host", mailbox, sizeof *mailbox, REGION_OUTPUT)};
    for (size_t i = 0; i < sizeof regions / sizeof *regions; i++)
        if (regions[i].rows > 0)
            observation->regions[observation->region_count++] = regions[i];
    return HONE_SUCCESS;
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
