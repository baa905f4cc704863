#include "job.h"

hone_status job_launch(const struct job *job, struct choice choice) {
    struct launch launch;
    TRY(launch_plan_choice(job->handle, choice, job->arguments, &launch));
    return job->run ? job->run(job, &launch) : launch_once(job->handle, &launch, job->arguments);
}
