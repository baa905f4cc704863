/* Where every routine ends, once its arguments are checked. */
#ifndef HONE_DISPATCH_H
#define HONE_DISPATCH_H

#include "job.h"

/* Chooses a variant, logs and traces the call, and runs it under the handle's numerics checks. */
hone_status dispatch_job(const struct job *job);

#endif
