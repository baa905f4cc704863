/* Runs a kernel on the calling thread: blocks one after another, each block's threads as fibers.
 *
 * A lane runs until it must wait, and a wave until all its lanes wait for the block. So between two
 * barriers any two threads run strictly one before the other, and reversing the order exposes a race. */
#ifndef HONE_EXECUTOR_H
#define HONE_EXECUTOR_H

#include "backends/backend.h"

/* Some lanes of a wave meet to shuffle, to vote, or to order their accesses. */
enum meeting_kind { MEETING_SHUFFLE, MEETING_VOTE, MEETING_SYNC, MEETING_STEP };

/* The mask of an operation that takes whichever lanes reach it together. */
#define CONVERGED_LANES UINT64_C(0)

/* What a kernel sees of the executor. prelude/dialect/host.h declares the same layout, and prelude/host.h the
 * part of it that templates use. A `site` tells one barrier or shared array from another, and has its line in
 * the low 16 bits. */
struct host_block {
    int64_t block, blocks; /* counted over all three axes */
    int thread;
    void (*barrier)(struct host_block *block, int site);
    uint64_t (*wave_exchange)(struct host_block *block, uint64_t value, int lane, int site);
    void *(*shared)(struct host_block *block, size_t bytes, int site);
    uint64_t (*wave_ballot)(struct host_block *block, int vote, int site);

    uint32_t size[3], grid[3], position[3];
    /* Gives the number of threads that voted. */
    int (*counting_barrier)(struct host_block *block, int vote, const char *file, int site);
    /* Gives the value of `lane`, or a bit for each lane whose value is not 0. */
    uint64_t (*meet)(struct host_block *block, enum meeting_kind kind, uint64_t mask, uint64_t value,
                     int lane, const char *file, int site);
    /* Comes before a `return`. If the thread then ends, the block's barriers no longer wait for it. */
    void (*announce_return)(struct host_block *block);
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
 * operations; and the thread's part of that. `meeting` is when some of the wave's lanes last met. */
struct executor_clock {
    uint32_t now, launch, block, phase, wave, turn, thread, meeting;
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

/* Whether meetings, or the running thread's own order, put an access by `thread` at `time` before the
 * present. */
bool executor_lanes_order(const struct executor *executor, uint32_t thread, uint32_t time, bool is_read);

/* Not NULL if the last run had to guess which lanes reach an operation together. */
const char *executor_doubt(const struct executor *executor);

/* From within a kernel: lets the wave's lanes that are at an earlier place in the code catch up. All that the
 * wave has done is then in the past. */
void executor_step(struct executor *executor, int place);

/* Keeps the shared memory of the running block, in one allocation or NULL, and brings it back. */
struct shared_keeper {
    void *(*save)(void);
    void (*restore)(const void *saved);
};

/* From within a kernel: waits for every thread of the grid. What follows counts as a new launch for the
 * clock. */
void executor_grid_barrier(struct executor *executor, const struct shared_keeper *keeper, const char *file,
                           int site);

/* Ends the launch from within a kernel, as FAULT_STOPPED. It does not return. */
void executor_stop(struct executor *executor);

hone_status executor_run(struct executor *executor, host_kernel *kernel, const struct pack_variant *variant,
                         const struct geometry *geometry, const union argument *arguments,
                         struct failure *failure);

/* Why the last run failed, if the kernel was to blame. */
enum kernel_fault executor_fault(const struct executor *executor);

/* Where two threads of a source had stopped, after FAULT_DIVERGENT_BARRIER. One that had ended has no file.
 */
struct stopping_place {
    const char *file;
    int line;
};
struct stopping_place executor_divergence(const struct executor *executor, size_t which);

/* The executor of a host device. */
struct executor *host_executor(const struct device *device);

#endif
