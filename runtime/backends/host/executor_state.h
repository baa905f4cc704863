/* What the parts of the executor share. */
#ifndef HONE_EXECUTOR_STATE_H
#define HONE_EXECUTOR_STATE_H

#include "executor.h"
#include "fiber.h"

enum {
    SHARED_CAPACITY = 256 << 10,
    SHARED_GUARD = 256,
    SHARED_POISON = 0xff, /* NaN, or -1 */
    GUARD_POISON = 0xfe, /* not NaN, which arithmetic would hand back unchanged; huge, so that a read shows */
};

enum { WIDEST_MASK = 64 };

enum stop { STOP_WAVE_BARRIER, STOP_MEETING, STOP_BLOCK_BARRIER, STOP_GRID_BARRIER, STOP_END, STOP_RETURNED };

struct meeting {
    enum meeting_kind kind;
    int source;
    uint64_t mask, value, result;
};

/* Within the running wave. A lane is sure to come after another's accesses from before these times. */
struct lane_order {
    uint32_t all_reads;
    uint32_t reads[WIDEST_MASK][WIDEST_MASK], writes[WIDEST_MASK][WIDEST_MASK];
    bool is_used;
};

struct lane {
    struct fiber fiber;
    enum stop stop;
    int site;
    const char *file; /* of the site; NULL in a template */
    bool is_returning;
    struct meeting meeting;
    unsigned turn;       /* which of the two exchange slots comes next */
    uint64_t offered[2]; /* two, so that a lane may run ahead to the next exchange */
};

struct shared_array {
    int site;
    size_t offset, bytes;
};

/* A queue of the blocks that wait at the grid's barrier. */
struct parking {
    struct parked_block *first, *last;
    int64_t count, last_ended;
    const struct shared_keeper *keeper;
};

struct executor {
    struct host_block block; /* first: the kernel's callbacks get its address */
    struct schedule schedule;
    uint64_t random;
    struct chosen_blocks chosen;
    int64_t running[MOST_CHOSEN_BLOCKS]; /* the distinct blocks that those come to */
    uint32_t running_blocks;
    struct executor_clock clock;

    host_kernel *kernel;
    const union argument *arguments;
    const struct pack_variant *variant;
    uint32_t threads;
    struct failure *failure;
    enum kernel_fault fault;
    const struct lane *divergent[2];

    struct fiber scheduler;
    struct lane lanes[MOST_THREADS];
    uint32_t fibers;
    uint32_t queue[MOST_THREADS], queued;  /* the lanes still to run in this turn of the wave, last first */
    uint64_t voting, voted;                /* the ballots of this turn and of the one before */
    uint32_t barrier_votes, counted_votes; /* likewise, of the block's phases */
    uint32_t waiting_to_meet, returned;
    struct lane_order lane_order;
    struct failure doubt;
    struct parking parking;

    struct shared_array arrays[MOST_SHARED_ARRAYS];
    size_t array_count, shared_used;
    _Alignas(16) unsigned char shared[SHARED_CAPACITY + (MOST_SHARED_ARRAYS + 1) * (SHARED_GUARD + 16)];
};

static inline int line_of(int site) {
    return site & 0xffff;
}

static inline void note_divergence(struct executor *executor, const struct lane *one,
                                   const struct lane *other) {
    executor->fault = FAULT_DIVERGENT_BARRIER;
    executor->divergent[0] = one;
    executor->divergent[1] = other;
}

/* As in "blur.cu:12", or "line 12" in a template. */
struct failure lane_place(const struct lane *lane);

/* Of the wave of `count` lanes from `first` on, none of which can run: holds one meeting, and gives a bit for
 * each lane that it lets go on. With none, the executor has a fault. */
uint64_t meetings_hold(struct executor *executor, uint32_t first, uint32_t count);

/* Puts the running block at the end of the queue, after which its fibers are free. False with a failure. */
bool parking_enter(struct executor *executor);

/* The first block of the queue: its number, and bringing it back. */
int64_t parking_next(const struct executor *executor);
void parking_leave(struct executor *executor);

/* Whether every block is in the queue, of at least one. If not, the executor has a fault. */
bool parking_is_complete(struct executor *executor);
void parking_clear(struct parking *parking);

#endif
