#include "executor_state.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE_BYTES = 64, PREFETCHED_BYTES = 256 };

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

static int counting_barrier(struct host_block *block, int vote, const char *file, int site) {
    struct executor *executor = (struct executor *)block;
    struct lane *lane = &executor->lanes[block->thread];
    lane->file = file;
    lane->is_returning = false;
    executor->barrier_votes += vote != 0;
    stop_at(executor, STOP_BLOCK_BARRIER, site);
    return (int)executor->counted_votes;
}

static uint64_t meet(struct host_block *block, enum meeting_kind kind, uint64_t mask, uint64_t value,
                     int source, const char *file, int site) {
    struct executor *executor = (struct executor *)block;
    struct lane *lane = &executor->lanes[block->thread];
    lane->file = file;
    lane->is_returning = false;
    lane->meeting = (struct meeting){.kind = kind, .source = source, .mask = mask, .value = value};
    executor->waiting_to_meet++;
    stop_at(executor, STOP_MEETING, site);
    return lane->meeting.result;
}

void executor_step(struct executor *executor, int place) {
    executor->lanes[executor->block.thread].meeting = (struct meeting){.kind = MEETING_STEP};
    executor->waiting_to_meet++;
    stop_at(executor, STOP_MEETING, place);
}

void executor_grid_barrier(struct executor *executor, const struct shared_keeper *keeper, const char *file,
                           int site) {
    struct lane *lane = &executor->lanes[executor->block.thread];
    lane->file = file;
    lane->is_returning = false;
    executor->parking.keeper = keeper;
    stop_at(executor, STOP_GRID_BARRIER, site);
}

static void announce_return(struct host_block *block) {
    ((struct executor *)block)->lanes[block->thread].is_returning = true;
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
    struct lane *lane = &executor->lanes[executor->block.thread];
    for (;;) {
        lane->is_returning = false;
        executor->kernel(&executor->block, executor->arguments);
        executor->returned += lane->is_returning;
        stop_at(executor, lane->is_returning ? STOP_RETURNED : STOP_END, 0);
    }
}

struct failure lane_place(const struct lane *lane) {
    struct failure place;
    failure_describe(&place, "%s%s%d", lane->file ? lane->file : "line", lane->file ? ":" : " ",
                     line_of(lane->site));
    return place;
}

static bool stopped_together(struct executor *executor, uint32_t one, uint32_t other) {
    const struct lane *a = &executor->lanes[one], *b = &executor->lanes[other];
    if (b->stop == STOP_RETURNED || (a->stop == b->stop && a->site == b->site))
        return true;
    if (a->stop == STOP_END)
        return stopped_together(executor, other, one);
    note_divergence(executor, a, b);
    if (b->stop == STOP_END)
        failure_describe(executor->failure, "thread %u waits at the barrier on %s, but thread %u has ended",
                         one, lane_place(a).text, other);
    else
        failure_describe(executor->failure, "thread %u waits at the barrier on %s, but thread %u on %s", one,
                         lane_place(a).text, other, lane_place(b).text);
    return false;
}

/* Where the threads that have not returned have stopped, unless they disagree. */
static bool find_common_stop(struct executor *executor, uint32_t first, uint32_t end, uint32_t step,
                             enum stop *stop) {
    while (first + 1 < end && executor->lanes[first].stop == STOP_RETURNED)
        first++;
    *stop = executor->lanes[first].stop;
    for (uint32_t other = first + step; other < end; other += step)
        if (!stopped_together(executor, first, other))
            return false;
    return true;
}

static void queue_only(struct executor *executor, uint32_t first, uint64_t lanes) {
    const uint32_t listed = executor->queued;
    executor->queued = 0;
    for (uint32_t i = 0; i < listed; i++)
        if (lanes >> (executor->queue[i] - first) & 1)
            executor->queue[executor->queued++] = executor->queue[i];
}

static uint64_t lanes_not_returned(const struct executor *executor, uint32_t first, uint32_t count) {
    uint64_t lanes = 0;
    for (uint32_t lane = 0; lane < count; lane++)
        lanes |= (uint64_t)(executor->lanes[first + lane].stop != STOP_RETURNED) << lane;
    return lanes;
}

static void queue_wave(struct executor *executor, uint32_t first, uint32_t count) {
    arrange(executor, executor->schedule.lanes, first, count, executor->queue);
    executor->queued = count;
}

static bool run_queue(struct executor *executor) {
    if (executor->queued > 0)
        run_next(executor, &executor->scheduler);
    return executor->fault == FAULT_NONE;
}

/* Runs a wave to its next block barrier, or to its end. */
static bool run_wave(struct executor *executor, uint32_t first) {
    const uint32_t left = executor->threads - first;
    const uint32_t count = left < executor->variant->wave ? left : executor->variant->wave;
    executor->clock.wave = executor->clock.now + 1;
    for (enum stop stop = STOP_WAVE_BARRIER; stop == STOP_WAVE_BARRIER;) {
        queue_wave(executor, first, count);
        /* In a block's first phase, a lane that has returned did so in the block before. */
        if (executor->returned > 0 && executor->clock.phase != executor->clock.block)
            queue_only(executor, first, lanes_not_returned(executor, first, count));
        executor->voted = executor->voting;
        executor->voting = 0;
        executor->clock.turn = executor->clock.now + 1;
        while (run_queue(executor) && executor->waiting_to_meet > 0) {
            queue_wave(executor, first, count);
            queue_only(executor, first, meetings_hold(executor, first, count));
        }
        if (executor->fault != FAULT_NONE || !find_common_stop(executor, first, first + count, 1, &stop))
            return false;
    }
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

static void enter_block(struct executor *executor, int64_t number) {
    struct host_block *block = &executor->block;
    block->block = number;
    for (int axis = 0; axis < 3; number /= block->grid[axis++])
        block->position[axis] = (uint32_t)(number % block->grid[axis]);
    executor->array_count = executor->shared_used = executor->returned = 0;
    executor->clock.block = executor->clock.now + 1;
}

static bool park_block(struct executor *executor) {
    if (!parking_enter(executor))
        return false;
    for (uint32_t i = 0; i < executor->threads; i++)
        fiber_reset(&executor->lanes[i].fiber, lane_body, executor);
    return true;
}

static bool run_phases(struct executor *executor) {
    const uint32_t wave = executor->variant->wave, waves = (executor->threads + wave - 1) / wave;
    uint32_t order[MOST_THREADS];
    enum stop stop = STOP_BLOCK_BARRIER;
    while (stop == STOP_BLOCK_BARRIER) {
        executor->clock.phase = executor->clock.now + 1;
        executor->counted_votes = executor->barrier_votes;
        executor->barrier_votes = 0;
        arrange(executor, executor->schedule.waves, 0, waves, order);
        for (uint32_t left = waves; left > 0; left--)
            if (!run_wave(executor, order[left - 1] * wave))
                return false;
        if (!find_common_stop(executor, 0, executor->threads, executor->returned > 0 ? 1 : wave, &stop))
            return false;
    }
    if (stop == STOP_GRID_BARRIER)
        return park_block(executor);
    executor->parking.last_ended = executor->block.block;
    return guards_are_intact(executor);
}

static bool run_block(struct executor *executor, int64_t block) {
    enter_block(executor, block);
    return run_phases(executor);
}

/* A block's time begins before its phase, so that its shared memory counts as written then. */
static bool run_parked_blocks(struct executor *executor) {
    while (executor->parking.count > 0) {
        if (!parking_is_complete(executor))
            return false;
        executor->clock.launch = executor->clock.now + 1;
        for (int64_t left = executor->block.blocks; left > 0; left--) {
            enter_block(executor, parking_next(executor));
            executor->clock.now++;
            parking_leave(executor);
            if (!run_phases(executor))
                return false;
        }
    }
    return true;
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
        executor->lanes[i].file = NULL;
    }
    /* The clock may have been set back since. */
    if (executor->lane_order.is_used)
        memset(&executor->lane_order, 0, sizeof executor->lane_order);
    executor->waiting_to_meet = 0;
    parking_clear(&executor->parking);
    executor->doubt.text[0] = '\0';
    return HONE_SUCCESS;
}

static hone_status run_chosen_blocks(struct executor *executor, const struct geometry *geometry) {
    const int64_t blocks = executor->block.blocks;
    const int64_t wanted = blocks > geometry->grid[0] ? blocks : geometry->wanted_blocks;
    int64_t *distinct = executor->running;
    uint32_t order[MOST_CHOSEN_BLOCKS], count = 0;
    for (size_t i = 0; i < executor->chosen.count; i++) {
        uint32_t same = 0;
        const int64_t task = executor->chosen.tasks[i];
        distinct[count] = ((task < 0 ? wanted + task : task) % blocks + blocks) % blocks;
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
    uint64_t blocks = 1;
    executor->threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        blocks *= executor->block.grid[axis] = geometry->grid[axis];
        executor->threads *= executor->block.size[axis] = geometry->block[axis];
    }
    executor->kernel = kernel;
    executor->variant = variant;
    executor->arguments = arguments;
    executor->failure = failure;
    executor->fault = FAULT_NONE;
    executor->random = executor->schedule.seed;
    executor->block.blocks = (int64_t)blocks;
    executor->running_blocks = (uint32_t)blocks;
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
        block = random_below(executor, (uint32_t)blocks);
        step = largest_32_bit_prime;
    }
    for (uint64_t done = 0; done < blocks; done++, block = (block + step) % blocks)
        if (!run_block(executor, (int64_t)block))
            return HONE_DEVICE_ERROR;
    return run_parked_blocks(executor) ? HONE_SUCCESS : HONE_DEVICE_ERROR;
}

struct executor *executor_create(void) {
    struct executor *executor = calloc(1, sizeof *executor);
    if (executor)
        executor->block = (struct host_block){.barrier = barrier,
                                              .wave_exchange = wave_exchange,
                                              .shared = shared,
                                              .wave_ballot = wave_ballot,
                                              .counting_barrier = counting_barrier,
                                              .meet = meet,
                                              .announce_return = announce_return};
    return executor;
}

void executor_destroy(struct executor *executor) {
    for (uint32_t i = 0; i < executor->fibers; i++)
        fiber_destroy(&executor->lanes[i].fiber);
    parking_clear(&executor->parking);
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

struct stopping_place executor_divergence(const struct executor *executor, size_t which) {
    const struct lane *lane = executor->divergent[which];
    return (struct stopping_place){lane->stop == STOP_END ? NULL : lane->file, line_of(lane->site)};
}

enum kernel_fault executor_fault(const struct executor *executor) {
    return executor->fault;
}
