#include "dispatch.h"

#include "log.h"
#include "numerics/numerics.h"
#include "trace.h"

hone_status dispatch_job(const struct job *job) {
    hone_handle handle = job->handle;
    struct choice choice;
    TRY(selector_choose(&handle->selector, job->routine, job->type, job->arguments, &choice,
                        &handle->device.failure));
    log_choice(handle, job->function, job->arguments, &choice);
    if (handle->trace)
        trace_count(job, &choice);
    return handle->numerics ? numerics_run(job, choice) : job_launch(job, choice);
}
