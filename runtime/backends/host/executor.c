#include "executor.h"

#include "fiber.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHARED_CAPACITY = 256 << 10,
    SHARED_GUARD = 256,
    SHARED_POISON = 0xff, /* NaN, or -1 */
    GUARD_POISON = 0xfe, /* not NaN, which arithmetic would hand back unchanged; huge, so that a read shows */
};

enum { CACHE_LINE_BYTES = 64, PREFETCHED_BYTES = 256 };

enum stop { STOP_WAVE_BARRIER, STOP_BLOCK_BARRIER, STOP_END };

struct lane {
    struct fiber fiber;
    enum stop stop;
    int site;
    unsigned turn;       /* which of the two exchange slots comes next */
    uint64_t offered[2]; /* two, so that a lane may run ahead to the next exchange */
};

struct shared_array {
    int site;
    size_t offset, bytes;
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

    struct fiber scheduler;
    struct lane lanes[MOST_THREADS];
    uint32_t fibers;
    uint32_t queue[MOST_THREADS], queued; /* the lanes still to run in this turn of the wave, last first */
    uint64_t voting, voted;               /* the ballots of this turn and of the one before */

    struct shared_array arrays[MOST_SHARED_ARRAYS];
    size_t array_count, shared_used;
    _Alignas(16) unsigned char shared[SHARED_CAPACITY + (MOST_SHARED_ARRAYS + 1) * (SHARED_GUARD + 16)];
};

static int line_of(int site) {
    return site & 0xffff;
}

static uint32_t random_below(struct executor *executor, uint32_t bound) {
    executor->random = executor->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((executor->random >> 32) * bound >> 32);
}

/* Lists first .. first + count - 1 so that taking them from the end follows the order. */
static void arrange(struct executor *executor, enum order order, uint32_t first, uint32_t count,
                    uint32_t *list) {
    for (uint32_t i = 0; i < count; i++)
        list[i] = first + (order == ORDER_REVERSE ? i : count - 1 - i);
    for (uint32_t left = count; order == ORDER_SEEDED && left > 1; left--) {
        const uint32_t other = random_below(executor, left), held = list[left - 1];
        list[left - 1] = list[other];
        list[other] = held;
    }
}

/* Lanes hand over to each other directly; only the last of a turn returns to the scheduler. */
static void run_next(struct executor *executor, struct fiber *from) {
    struct fiber *to = &executor->scheduler;
    if (executor->queued > 0) {
        executor->block.thread = (int)executor->queue[--executor->queued];
        executor->clock.thread = ++executor->clock.now;
        to = &executor->lanes[executor->block.thread].fiber;
    }
    /* A block's stacks are more than the nearest cache holds. */
    if (executor->queued > 1) {
        const char *frames = executor->lanes[executor->queue[executor->queued - 2]].fiber.stack_pointer;
        for (size_t ahead = 0; ahead < PREFETCHED_BYTES; ahead += CACHE_LINE_BYTES)
            __builtin_prefetch(frames + ahead);
    }
    fiber_switch(from, to);
}

static void stop_at(struct executor *executor, enum stop stop, int site) {
    struct lane *lane = &executor->lanes[executor->block.thread];
    lane->stop = stop;
    lane->site = site;
    run_next(executor, &lane->fiber);
}

static void barrier(struct host_block *block, int site) {
    stop_at((struct executor *)block, STOP_BLOCK_BARRIER, site);
}

static uint64_t wave_exchange(struct host_block *block, uint64_t value, int source, int site) {
    struct executor *executor = (struct executor *)block;
    const uint32_t wave = executor->variant->wave, thread = (uint32_t)block->thread;
    struct lane *lane = &executor->lanes[thread];
    const unsigned slot = lane->turn++ % 2;
    lane->offered[slot] = value;
    stop_at(executor, STOP_WAVE_BARRIER, site);
    /* Waves are powers of two. As on a GPU, the source wraps around. */
    return executor->lanes[(thread & ~(wave - 1)) | ((uint32_t)source & (wave - 1))].offered[slot];
}

static uint64_t wave_ballot(struct host_block *block, int vote, int site) {
    struct executor *executor = (struct executor *)block;
    executor->voting |= (uint64_t)(vote != 0)
                        << ((uint32_t)block->thread & (executor->variant->wave - 1)) % 64;
    stop_at(executor, STOP_WAVE_BARRIER, site);
    return executor->voted;
}

static void *shared(struct host_block *block, size_t bytes, int site) {
    struct executor *executor = (struct executor *)block;
    size_t offset = SHARED_GUARD;
    for (size_t i = 0; i < executor->array_count; i++) {
        const struct shared_array *array = &executor->arrays[i];
        if (array->site == site)
            return executor->shared + array->offset;
        offset = (array->offset + array->bytes + SHARED_GUARD + 15) / 16 * 16;
    }
    executor->shared_used += bytes;
    if (executor->shared_used > executor->variant->shared_limit || executor->shared_used > SHARED_CAPACITY ||
        executor->array_count == MOST_SHARED_ARRAYS) {
        executor->fault = FAULT_SHARED_LIMIT;
        failure_describe(executor->failure,
                         "line %d brings shared memory to %zu bytes in %zu arrays; the limits are %u and %d",
                         line_of(site), executor->shared_used, executor->array_count + 1,
                         executor->variant->shared_limit, MOST_SHARED_ARRAYS);
        executor->queued = 0;
        stop_at(executor, STOP_END, 0); /* never resumed */
    }
    executor->arrays[executor->array_count++] = (struct shared_array){site, offset, bytes};
    memset(executor->shared + offset - SHARED_GUARD, GUARD_POISON, bytes + (size_t)2 * SHARED_GUARD);
    memset(executor->shared + offset, SHARED_POISON, bytes);
    return executor->shared + offset;
}

/* A lane's fiber serves every block of a launch in turn. */
static void lane_body(void *argument) {
    struct executor *executor = argument;
    for (;;) {
        executor->kernel(&executor->block, executor->arguments);
        stop_at(executor, STOP_END, 0);
    }
}

static bool stopped_together(struct executor *executor, uint32_t one, uint32_t other) {
    const struct lane *a = &executor->lanes[one], *b = &executor->lanes[other];
    if (a->stop == b->stop && a->site == b->site)
        return true;
    if (a->stop == STOP_END)
        return stopped_together(executor, other, one);
    executor->fault = FAULT_DIVERGENT_BARRIER;
    if (b->stop == STOP_END)
        failure_describe(executor->failure,
                         "thread %u waits at the barrier on line %d, but thread %u has ended", one,
                         line_of(a->site), other);
    else
        failure_describe(executor->failure,
                         "thread %u waits at the barrier on line %d, but thread %u on line %d", one,
                         line_of(a->site), other, line_of(b->site));
    return false;
}

/* Runs a wave to its next block barrier, or to its end. */
static bool run_wave(struct executor *executor, uint32_t first) {
    const uint32_t left = executor->threads - first;
    const uint32_t count = left < executor->variant->wave ? left : executor->variant->wave;
    executor->clock.wave = executor->clock.now + 1;
    do {
        arrange(executor, executor->schedule.lanes, first, count, executor->queue);
        executor->queued = count;
        executor->voted = executor->voting;
        executor->voting = 0;
        executor->clock.turn = executor->clock.now + 1;
        run_next(executor, &executor->scheduler);
        if (executor->fault != FAULT_NONE)
            return false;
        for (uint32_t lane = 1; lane < count; lane++)
            if (!stopped_together(executor, first, first + lane))
                return false;
    } while (executor->lanes[first].stop == STOP_WAVE_BARRIER);
    return true;
}

static bool guards_are_intact(struct executor *executor) {
    for (size_t i = 0; i < executor->array_count; i++) {
        const struct shared_array *array = &executor->arrays[i];
        const unsigned char *before = executor->shared + array->offset - SHARED_GUARD;
        const unsigned char *after = executor->shared + array->offset + array->bytes;
        unsigned changed = 0;
        for (size_t at = 0; at < SHARED_GUARD; at++)
            changed |= (unsigned)(before[at] ^ GUARD_POISON) | (unsigned)(after[at] ^ GUARD_POISON);
        if (changed) {
            executor->fault = FAULT_SHARED_OVERRUN;
            failure_describe(executor->failure, "a write lands outside the shared array of line %d",
                             line_of(array->site));
            return false;
        }
    }
    return true;
}

static bool run_block(struct executor *executor, int64_t block) {
    const uint32_t wave = executor->variant->wave, waves = (executor->threads + wave - 1) / wave;
    uint32_t order[MOST_THREADS];
    executor->block.block = block;
    executor->array_count = executor->shared_used = 0;
    executor->clock.block = executor->clock.now + 1;
    do {
        executor->clock.phase = executor->clock.now + 1;
        arrange(executor, executor->schedule.waves, 0, waves, order);
        for (uint32_t left = waves; left > 0; left--)
            if (!run_wave(executor, order[left - 1] * wave))
                return false;
        for (uint32_t other = 1; other < waves; other++)
            if (!stopped_together(executor, 0, other * wave))
                return false;
    } while (executor->lanes[0].stop != STOP_END);
    return guards_are_intact(executor);
}

static hone_status reset_lanes(struct executor *executor) {
    const struct pack_variant *variant = executor->variant;
    if (executor->threads > MOST_THREADS || variant->wave > MOST_THREADS ||
        (variant->wave & (variant->wave - 1)))
        return FAIL(executor->failure, HONE_DEVICE_ERROR, "the host cannot run %u threads in waves of %u",
                    executor->threads, variant->wave);
    for (; executor->fibers < executor->threads; executor->fibers++)
        if (!fiber_create(&executor->lanes[executor->fibers].fiber, executor->fibers))
            return FAIL(executor->failure, HONE_MEMORY_ERROR, "no memory for the threads' stacks");
    for (uint32_t i = 0; i < executor->threads; i++) {
        fiber_reset(&executor->lanes[i].fiber, lane_body, executor);
        executor->lanes[i].turn = 0;
    }
    return HONE_SUCCESS;
}

static hone_status run_chosen_blocks(struct executor *executor, const struct geometry *geometry) {
    const int64_t blocks = geometry->grid[0];
    int64_t *distinct = executor->running;
    uint32_t order[MOST_CHOSEN_BLOCKS], count = 0;
    for (size_t i = 0; i < executor->chosen.count; i++) {
        uint32_t same = 0;
        const int64_t task = executor->chosen.tasks[i];
        distinct[count] = ((task < 0 ? geometry->wanted_blocks + task : task) % blocks + blocks) % blocks;
        while (distinct[same] != distinct[count])
            same++;
        count += same == count;
    }
    executor->running_blocks = count;
    arrange(executor, executor->schedule.blocks, 0, count, order);
    for (uint32_t left = count; left > 0; left--)
        if (!run_block(executor, distinct[order[left - 1]]))
            return HONE_DEVICE_ERROR;
    return HONE_SUCCESS;
}

hone_status executor_run(struct executor *executor, host_kernel *kernel, const struct pack_variant *variant,
                         const struct geometry *geometry, const union argument *arguments,
                         struct failure *failure) {
    const uint32_t blocks = geometry->grid[0];
    executor->kernel = kernel;
    executor->variant = variant;
    executor->threads = geometry->block[0];
    executor->arguments = arguments;
    executor->failure = failure;
    executor->fault = FAULT_NONE;
    executor->random = executor->schedule.seed;
    executor->block.blocks = blocks;
    executor->running_blocks = blocks;
    executor->clock.launch = executor->clock.now + 1;
    TRY(reset_lanes(executor));
    if (executor->chosen.count > 0)
        return run_chosen_blocks(executor, geometry);

    /* A step coprime to the count visits every block once, with no list to hold. */
    const uint64_t largest_32_bit_prime = 4294967291U;
    uint64_t block = 0, step = 1;
    if (executor->schedule.blocks == ORDER_REVERSE)
        block = step = blocks - 1;
    if (executor->schedule.blocks == ORDER_SEEDED) {
        block = random_below(executor, blocks);
        step = largest_32_bit_prime;
    }
    for (uint32_t done = 0; done < blocks; done++, block = (block + step) % blocks)
        if (!run_block(executor, (int64_t)block))
            return HONE_DEVICE_ERROR;
    return HONE_SUCCESS;
}

struct executor *executor_create(void) {
    struct executor *executor = calloc(1, sizeof *executor);
    if (executor)
        executor->block = (struct host_block){
            .barrier = barrier, .wave_exchange = wave_exchange, .shared = shared, .wave_ballot = wave_ballot};
    return executor;
}

void executor_destroy(struct executor *executor) {
    for (uint32_t i = 0; i < executor->fibers; i++)
        fiber_destroy(&executor->lanes[i].fiber);
    free(executor);
}

void executor_set_schedule(struct executor *executor, struct schedule schedule) {
    executor->schedule = schedule;
}

void executor_choose_blocks(struct executor *executor, const struct chosen_blocks *chosen) {
    executor->chosen = *chosen;
}

struct executor_clock *executor_clock(struct executor *executor) {
    return &executor->clock;
}

uint32_t executor_running_arrivals(const struct executor *executor, uint32_t arrivals) {
    const int64_t blocks = executor->block.blocks, absent = blocks - executor->running_blocks;
    if (absent == 0 || arrivals <= blocks)
        return arrivals > absent ? arrivals - (uint32_t)absent : arrivals;
    const int64_t run = executor->variant->items_per_block;
    int64_t count = 0;
    for (uint32_t i = 0; i < executor->running_blocks; i++)
        for (int64_t first = executor->running[i] * run; first < arrivals; first += blocks * run)
            count += arrivals - first < run ? arrivals - first : run;
    return count > 0 ? (uint32_t)count : arrivals;
}

void executor_stop(struct executor *executor) {
    executor->fault = FAULT_STOPPED;
    executor->queued = 0;
    stop_at(executor, STOP_END, 0);
}

enum kernel_fault executor_fault(const struct executor *executor) {
    return executor->fault;
}
