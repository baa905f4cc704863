#include "numerics.h"

#include "plan.h"
#include "scan.h"
#include "verify.h"

static hone_status refuse_capture(const struct job *job) {
    struct device *device = &job->handle->device;
    struct queue queue;
    TRY(device->backend->current_queue(device, &queue));
    if (queue.is_captured)
        return FAIL(&device->failure, HONE_INVALID_VALUE,
                    "%s: the numerics checks wait for the stream, which a graph cannot capture; unset "
                    "HONE_CHECK_NUMERICS, or turn them off with hone_set_check_numerics",
                    job->function);
    return HONE_SUCCESS;
}

static hone_status run_and_check(struct inspection *inspection, struct choice choice) {
    TRY(plan_run(inspection->job, choice));
    if (inspection->handle->numerics & HONE_CHECK_VERIFY)
        TRY(verify_result(inspection, choice));
    return scan_operands(inspection, PACK_OUT);
}

static hone_status inspect(struct inspection *inspection, struct choice choice) {
    hone_handle handle = inspection->handle;
    const bool saves = handle->numerics & (HONE_CHECK_FAIL | HONE_CHECK_VERIFY);
    TRY(scan_operands(inspection, PACK_IN));
    if (saves)
        TRY(inspection_visit_outputs(inspection, OPERATION_SAVE, &inspection->before));
    const hone_status status = run_and_check(inspection, choice);
    if (saves && status != HONE_SUCCESS) {
        const struct failure cause = handle->device.failure;
        inspection_visit_outputs(inspection, OPERATION_RESTORE, &inspection->before);
        handle->device.failure = cause;
    }
    return status;
}

hone_status numerics_run(const struct job *job, struct choice choice) {
    TRY(refuse_capture(job));
    struct inspection inspection = {.job = job, .handle = job->handle};
    inspection.view_count = views_of(job, inspection.views);
    return inspection_end(&inspection, inspect(&inspection, choice));
}
