/* Memory that a handle keeps for its own use. */
#ifndef HONE_SCRATCH_H
#define HONE_SCRATCH_H

#include "backends/backend.h"

/* In bytes. */
struct scratch_size {
    size_t counters, workspace;
};

/* The counters are 0, and every kernel leaves them so. The workspace holds anything. */
struct scratch {
    unsigned char *counters, *workspace;
};

struct scratch_pool {
    struct scratch_area *areas; /* the last used first */
    void *staging;
    size_t staging_bytes;
    void *mailbox;
};

/* Scratch that belongs to the device's current queue alone. It allocates only for a queue that is new or
 * needs more than before. */
hone_status scratch_reserve(struct scratch_pool *pool, struct device *device, struct scratch_size size,
                            struct scratch *scratch);

/* A place for scalars on their way from or to the host. Its user waits for the stream before returning, so
 * one serves every stream. */
hone_status scratch_stage(struct scratch_pool *pool, struct device *device, size_t bytes, void **staging);

/* A number on the host that a kernel can write, which is quicker than a copy. Its user also waits for the
 * stream. */
hone_status scratch_mailbox(struct scratch_pool *pool, struct device *device, int64_t **mailbox);

/* Nothing may be running that uses the pool. */
void scratch_release(struct scratch_pool *pool, struct device *device);

#endif
