#include "dispatch.h"

#include "log.h"
#include "numerics/numerics.h"
#include "plan.h"
#include "trace.h"

hone_status dispatch_job(const struct job *job) {
    hone_handle handle = job->handle;
    struct choice choice;
    TRY(selector_choose_declared(&handle->selector, job->declared, job->arguments, &choice,
                                 &handle->device.failure));
    log_choice(job, &choice);
    if (handle->trace) {
        const struct trace_shape shape = trace_shape_of(job->function, job->declared, job->arguments);
        trace_count(handle->trace, &shape);
    }
    return handle->numerics ? numerics_run(job, choice) : plan_run(job, choice);
}
