#include "probe.h"

#include "callers.h"
#include "placement.h"
#include "scratch_watch.h"

/* A block could take hours, and gets a few milliseconds. */
enum { MOST_STEPS = 1 << 23, MOST_PAGES = 1 << 13 };

/* Blocks whose results are judged must end, and get this many times as much. */
enum { JUDGED_ALLOWANCE = 16 };

struct probe_run {
    hone_handle handle;
    struct probe *probe;
    struct subject subject;
    struct item item;
    struct observation observation;
    struct scratch_watch scratch;
    size_t operand_count, positions[PACK_MAX_ARGUMENTS];
};

static hone_status map_operand(struct probe_run *run, size_t position) {
    struct probe *probe = run->probe;
    struct region region;
    if (!placement_of(&run->subject, &run->item, position, probe->arguments, &region))
        return FAIL(&run->handle->device.failure, HONE_MEMORY_ERROR,
                    "the host has no memory left for the inputs");
    /* Blocks that are left out would have written it. */
    region.use = region.use == REGION_OUTPUT ? REGION_UPDATED : region.use;
    region.filling = probe->fillings[position];
    region.is_filled_on_demand = region.filling != 0;
    TRY(placement_map(&run->handle->device, &region.start, region_bytes(&region)));
    probe->arguments[position].pointer = region.start;
    run->positions[run->operand_count++] = position;
    run->observation.regions[run->observation.region_count++] = region;
    return HONE_SUCCESS;
}

static hone_status map_and_call(struct probe_run *run, struct finding *finding) {
    hone_handle handle = run->handle;
    struct probe *probe = run->probe;
    declaration_derive(&run->subject.declared, probe->arguments);
    FOR_EACH_BIT (i, declaration_present(&run->subject.declared, probe->arguments))
        TRY(map_operand(run, i));
    if (run->subject.judge->fill_far_end)
        run->subject.judge->fill_far_end(&run->item, probe->arguments);
    TRY(scratch_watch_begin(&run->scratch, handle, &run->subject.declared, probe->arguments));
    TRY(scratch_watch_declare(&run->scratch, handle, &run->observation));
    TRY(observer_begin(&handle->device, &run->observation));
    return observer_end(&handle->device, call_publicly(handle, &run->subject, probe->arguments), finding);
}

void probe_run(hone_handle handle, struct probe *probe, struct finding *finding) {
    struct subject subject;
    const hone_status found = subject_find(handle, probe->routine, probe->type, &subject);
    trial_judge_status(&handle->device, found, finding);
    if (found != HONE_SUCCESS)
        return;
    const bool is_judged = subject.judge->judge_far_end != NULL;
    const size_t allowance = is_judged ? JUDGED_ALLOWANCE : 1;
    struct probe_run run = {handle,
                            probe,
                            subject,
                            {probe->routine, probe->type, probe->input, .is_last = true, .repeats = 1},
                            .observation = {.most_steps = allowance * MOST_STEPS,
                                            .most_pages = allowance * MOST_PAGES,
                                            .launches = probe->launches,
                                            .may_read_unwritten_shared = probe->may_read_unwritten_shared},
                            .scratch.is_sparse = true};
    const hone_status status = map_and_call(&run, finding);
    /* The library refuses sizes that it cannot launch, so no kernel meets them. */
    if (status == HONE_INVALID_SIZE && !is_judged)
        REJECT(finding, "skipped", "%s", handle->device.failure.text);
    trial_judge_status(&handle->device, status, finding);
    probe->gave_up = run.observation.gave_up;
    if (is_judged && probe->gave_up)
        REJECT(finding, "skipped", "its blocks did not end soon");
    if (is_judged && !finding->rejection)
        subject.judge->judge_far_end(&run.item, probe->arguments, finding);
    for (size_t i = 0; i < run.operand_count; i++) {
        const struct region *region = &run.observation.regions[i];
        probe->reaches[run.positions[i]] = (struct reach){region->reached / region->element_bytes,
                                                          region_bytes(region) / region->element_bytes};
        placement_unmap(region->start, region_bytes(region));
    }
    scratch_watch_end(&run.scratch, handle);
}
