/* Calls in host pointer mode. An input that all items share travels by value, so the caller's scalars need
 * not outlive the call. Anything else passes through device memory, and the call waits for the stream. */
#ifndef HONE_HOST_MODE_H
#define HONE_HOST_MODE_H

#include "job.h"

/* Does one item on the CPU. `operands` points to the routine's, in its order. */
typedef void item_function(void *const *operands);

/* Whether a shared input says that there is nothing to do. It checks that input's pointer. */
hone_status host_mode_find_identity(const struct job *job, bool *is_identity);

/* For a call that has passed its checks. */
hone_status host_mode_dispatch(const struct job *job);

/* In its place, for a family whose operands all follow the pointer mode. It does not wait for the stream. */
hone_status host_mode_compute(const struct job *job, item_function *function);

#endif
