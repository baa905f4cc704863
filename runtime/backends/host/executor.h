/* Runs a kernel on the calling thread: blocks one after another, each block's threads as fibers.
 *
 * A lane runs until it must wait, and a wave until all its lanes wait for the block. So between two
 * barriers any two threads run strictly one before the other, and reversing the order exposes a race. */
#ifndef HONE_EXECUTOR_H
#define HONE_EXECUTOR_H

#include "backends/backend.h"

/* What a kernel sees of the executor. The host prelude declares the same layout. A `site` tells one barrier
 * or shared array from another, and has its line in the low 16 bits. */
struct host_block {
    int64_t block, blocks;
    int thread;
    void (*barrier)(struct host_block *block, int site);
    uint64_t (*wave_exchange)(struct host_block *block, uint64_t value, int lane, int site);
    void *(*shared)(struct host_block *block, size_t bytes, int site);
    uint64_t (*wave_ballot)(struct host_block *block, int vote, int site);
};

typedef void host_kernel(struct host_block *block, const union argument *arguments);

enum order { ORDER_FORWARD, ORDER_REVERSE, ORDER_SEEDED };

struct schedule {
    enum order lanes, waves, blocks;
    uint64_t seed;
};

enum { MOST_CHOSEN_BLOCKS = 24, MOST_SHARED_ARRAYS = 256, MOST_THREADS = 1024 };

/* With any of these, a launch runs only the blocks that they come to, counted round and round its grid. The
 * last that it wanted is -1. */
struct chosen_blocks {
    int64_t tasks[MOST_CHOSEN_BLOCKS];
    size_t count;
};

/* Time advances whenever a thread is resumed. The other fields are the times at which the launch began; the
 * block; its phase between two barriers; the wave's part of that; the wave's turn between two of its
 * operations; and the thread's part of that. */
struct executor_clock {
    uint32_t now, launch, block, phase, wave, turn, thread;
};

/* Mistakes of a kernel that a GPU would not report. */
enum kernel_fault {
    FAULT_NONE,
    FAULT_DIVERGENT_BARRIER,
    FAULT_SHARED_OVERRUN,
    FAULT_SHARED_LIMIT,
    FAULT_STOPPED
};

struct executor *executor_create(void);
void executor_destroy(struct executor *executor);
void executor_set_schedule(struct executor *executor, struct schedule schedule);
void executor_choose_blocks(struct executor *executor, const struct chosen_blocks *chosen);
struct executor_clock *executor_clock(struct executor *executor);

/* How many of a counter's arrivals come from the blocks that are run. There is one for each block, or, if
 * they outnumber the blocks, one for each item. */
uint32_t executor_running_arrivals(const struct executor *executor, uint32_t arrivals);

/* Ends the launch from within a kernel, as FAULT_STOPPED. It does not return. */
void executor_stop(struct executor *executor);

hone_status executor_run(struct executor *executor, host_kernel *kernel, const struct pack_variant *variant,
                         const struct geometry *geometry, const union argument *arguments,
                         struct failure *failure);

/* Why the last run failed, if the kernel was to blame. */
enum kernel_fault executor_fault(const struct executor *executor);

/* The executor of a host device. */
struct executor *host_executor(const struct device *device);

#endif
