/* Which earlier accesses a thread is sure to see.
 *
 * The executor runs blocks, waves and lanes one after another, so what barriers and wave operations order is
 * a few stretches of its clock. Releases and acquires are only logged, and searched when those stretches do
 * not suffice. */
#ifndef HONE_ORDERING_H
#define HONE_ORDERING_H

#include "backends/host/executor.h"

/* Whether a barrier, a wave operation, a launch or the thread's own order puts `time` before the clock's
 * `now`. */
static inline bool precedes(const struct executor_clock *clock, uint32_t time) {
    if (time >= clock->wave)
        return time < clock->turn || (time >= clock->thread && time <= clock->now);
    return time >= clock->block ? time < clock->phase : time < clock->launch;
}

struct handover {
    const void *address;
    struct executor_clock clock;
    struct executor_clock covered; /* a release hands over what precedes this */
    uint32_t own_time;             /* and its own update of the word, which any later one has seen */
    bool is_within_block;
};

enum fence_scope { FENCE_BLOCK, FENCE_DEVICE, FENCE_SCOPES };

/* A source's fences of at least one scope. */
struct fences {
    uint32_t first_in_block, first_in_wave;
    struct executor_clock latest;
};

struct handovers {
    struct handover *list;
    size_t count, capacity;
};

/* Those of one launch, in order. */
struct ordering {
    struct handovers releases, acquires;
    struct fences fences[FENCE_SCOPES];
};

/* Both advance the clock, and are false if memory runs out. */
bool ordering_release(struct ordering *ordering, struct executor_clock *clock, const void *address);
bool ordering_acquire(struct ordering *ordering, struct executor_clock *clock, const void *address);

/* A relaxed atomic write releases what came before a fence, as far as that fence reaches. */
void ordering_fence(struct ordering *ordering, struct executor_clock *clock, enum fence_scope scope);
bool ordering_release_fenced(struct ordering *ordering, struct executor_clock *clock, const void *address,
                             bool is_update);

/* Whether some release has followed `time`, so that another block may yet acquire it. */
bool ordering_is_released(const struct ordering *ordering, uint32_t time);

/* Like `precedes`, with releases and acquires. */
bool ordering_precedes(const struct ordering *ordering, const struct executor_clock *clock, uint32_t time);

#endif
