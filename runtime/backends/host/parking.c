/* Blocks that wait at a barrier of the whole grid. All blocks run on the same fibers, so one that waits is
 * copied away, and later back to the same addresses. */
#include "executor_state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* More than any GPU holds at once. */
enum { MOST_WAITING_THREADS = 1 << 20 };

/* Its lanes' stacks follow the lanes. */
struct parked_block {
    struct parked_block *next;
    int64_t number;
    uint32_t returned;
    void *shared;
    struct lane lanes[];
};

static void release(struct parked_block *block) {
    free(block->shared);
    free(block);
}

bool parking_enter(struct executor *executor) {
    struct parking *parking = &executor->parking;
    size_t bytes = sizeof(struct parked_block) + executor->threads * sizeof(struct lane);
    for (uint32_t i = 0; i < executor->threads; i++)
        bytes += fiber_frame_bytes(&executor->lanes[i].fiber);
    const bool fits = executor->block.blocks * executor->threads <= MOST_WAITING_THREADS;
    struct parked_block *block = fits ? malloc(bytes) : NULL;
    void *shared = block ? parking->keeper->save() : NULL;
    if (!shared) {
        free(block);
        failure_describe(executor->failure, "%" PRId64 " blocks are too many to wait for each other",
                         executor->block.blocks);
        return false;
    }
    *block = (struct parked_block){NULL, executor->block.block, executor->returned, shared};
    memcpy(block->lanes, executor->lanes, executor->threads * sizeof(struct lane));
    unsigned char *frames = (unsigned char *)(block->lanes + executor->threads);
    for (uint32_t i = 0; i < executor->threads; i++)
        frames += fiber_save(&executor->lanes[i].fiber, frames);
    *(parking->first ? &parking->last->next : &parking->first) = block;
    parking->last = block;
    parking->count++;
    return true;
}

int64_t parking_next(const struct executor *executor) {
    return executor->parking.first->number;
}

void parking_leave(struct executor *executor) {
    struct parked_block *block = executor->parking.first;
    const unsigned char *frames = (const unsigned char *)(block->lanes + executor->threads);
    for (uint32_t i = 0; i < executor->threads; i++) {
        frames += fiber_restore(&executor->lanes[i].fiber, &block->lanes[i].fiber, frames);
        executor->lanes[i] = block->lanes[i];
    }
    executor->returned = block->returned;
    executor->parking.keeper->restore(block->shared);
    executor->parking.first = block->next;
    executor->parking.count--;
    release(block);
}

bool parking_is_complete(struct executor *executor) {
    const struct parking *parking = &executor->parking;
    if (parking->count == executor->block.blocks)
        return true;
    const struct lane *lane = parking->first->lanes;
    while (lane->stop != STOP_GRID_BARRIER)
        lane++;
    executor->lanes[0].stop = lane->stop;
    executor->lanes[0].file = lane->file;
    executor->lanes[0].site = lane->site;
    note_divergence(executor, executor->lanes, executor->lanes);
    failure_describe(executor->failure,
                     "block %" PRId64 " waits at the grid's barrier on %s, but block %" PRId64 " has ended",
                     parking->first->number, lane_place(lane).text, parking->last_ended);
    return false;
}

void parking_clear(struct parking *parking) {
    for (struct parked_block *block; (block = parking->first); release(block))
        parking->first = block->next;
    parking->count = 0;
}
