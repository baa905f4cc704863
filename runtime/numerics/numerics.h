/* Runs a job under its handle's numerics checks. */
#ifndef HONE_NUMERICS_H
#define HONE_NUMERICS_H

#include "job.h"

hone_status numerics_run(const struct job *job, struct choice choice);

#endif
