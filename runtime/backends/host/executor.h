/* Runs a kernel on the calling thread: blocks one after another, each block's threads as fibers.
 *
 * A lane runs until it must wait, and a wave until all its lanes wait for the block. So between two
 * barriers any two threads run strictly one before the other, and reversing the order exposes a race. */
#ifndef HONE_EXECUTOR_H
#define HONE_EXECUTOR_H

#include "backends/backend.h"

/* What a kernel sees of the executor. The host prelude declares the same layout. */
struct host_block {
    int64_t block, blocks;
    int thread;
    void (*barrier)(struct host_block *block, int line);
    uint64_t (*wave_exchange)(struct host_block *block, uint64_t value, int lane, int line);
    void *(*shared)(struct host_block *block, size_t bytes, int line);
    uint64_t (*wave_ballot)(struct host_block *block, int vote, int line);
};

typedef void host_kernel(struct host_block *block, const union argument *arguments);

enum order { ORDER_FORWARD, ORDER_REVERSE, ORDER_SEEDED };

struct schedule {
    enum order lanes, waves, blocks;
    uint64_t seed;
};

/* Mistakes of a kernel that a GPU would not report. */
enum kernel_fault { FAULT_NONE, FAULT_DIVERGENT_BARRIER, FAULT_SHARED_OVERRUN, FAULT_SHARED_LIMIT };

struct executor *executor_create(void);
void executor_destroy(struct executor *executor);
void executor_set_schedule(struct executor *executor, struct schedule schedule);

hone_status executor_run(struct executor *executor, host_kernel *kernel, const struct pack_variant *variant,
                         uint32_t blocks, const union argument *arguments, struct failure *failure);

/* Why the last run failed, if the kernel was to blame. */
enum kernel_fault executor_fault(const struct executor *executor);

/* The executor of a host device. */
struct executor *host_executor(const struct device *device);

#endif
