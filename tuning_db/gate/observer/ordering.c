#include "ordering.h"

#include <stdlib.h>

/* A longer chain of handovers, or a longer search, counts as no order. */
enum { LONGEST_CHAIN = 64, MOST_STEPS = 1 << 24 };

static bool log_handover(struct handovers *log, struct executor_clock *clock, const void *address) {
    if (log->count == log->capacity) {
        struct handover *larger = realloc(log->list, (2 * log->capacity + 64) * sizeof *larger);
        if (!larger)
            return false;
        *log = (struct handovers){larger, log->count, 2 * log->capacity + 64};
    }
    log->list[log->count++] = (struct handover){address, *clock, *clock, clock->now, false};
    clock->now++;
    return true;
}

bool ordering_release(struct ordering *ordering, struct executor_clock *clock, const void *address) {
    return log_handover(&ordering->releases, clock, address);
}

bool ordering_acquire(struct ordering *ordering, struct executor_clock *clock, const void *address) {
    return log_handover(&ordering->acquires, clock, address);
}

/* A release speaks for the lanes that its thread has met, and an acquire to those that it goes on to meet. */
static bool precedes_handover(const struct executor_clock *clock, uint32_t time) {
    return precedes(clock, time) || (time >= clock->wave && time < clock->meeting);
}

void ordering_fence(struct ordering *ordering, struct executor_clock *clock, enum fence_scope scope) {
    for (struct fences *fences = ordering->fences; fences <= &ordering->fences[scope]; fences++) {
        fences->first_in_block = fences->first_in_block < clock->block ? clock->now : fences->first_in_block;
        fences->first_in_wave = fences->first_in_wave < clock->wave ? clock->now : fences->first_in_wave;
        fences->latest = *clock;
    }
    clock->now++;
}

/* A fence before a barrier or a meeting may be any thread's, and is given the benefit of the doubt. NULL if
 * the running thread can count on none. */
static const struct executor_clock *fenced_until(const struct fences *fences,
                                                 const struct executor_clock *clock) {
    const uint32_t in_block = fences->first_in_block, in_wave = fences->first_in_wave;
    if ((in_block >= clock->block && in_block < clock->phase) ||
        (in_wave >= clock->wave && in_wave < clock->thread && precedes_handover(clock, in_wave)))
        return clock;
    return fences->latest.now >= clock->thread ? &fences->latest : NULL;
}

bool ordering_release_fenced(struct ordering *ordering, struct executor_clock *clock, const void *address,
                             bool is_update) {
    /* A store shares its time with the plain accesses before it. */
    const uint32_t own_time = is_update ? clock->now : 0;
    const struct executor_clock *wide = fenced_until(&ordering->fences[FENCE_DEVICE], clock);
    const struct executor_clock *narrow = fenced_until(&ordering->fences[FENCE_BLOCK], clock);
    const struct executor_clock *reaches[] = {
        [FENCE_BLOCK] = wide && wide->now == narrow->now ? NULL : narrow, [FENCE_DEVICE] = wide};
    for (int scope = 0; scope < FENCE_SCOPES; scope++) {
        if (!reaches[scope])
            continue;
        const struct executor_clock covered = *reaches[scope];
        if (!ordering_release(ordering, clock, address))
            return false;
        struct handover *release = &ordering->releases.list[ordering->releases.count - 1];
        release->covered = covered;
        release->own_time = own_time;
        release->is_within_block = scope == FENCE_BLOCK;
    }
    return true;
}

/* The first release from `from` on that `time` precedes, or NULL. Only its own block's can be one. */
static const struct handover *next_release(const struct handovers *releases, const struct handover *from,
                                           uint32_t time) {
    for (; from < releases->list + releases->count && from->clock.block <= time; from++)
        if (time == from->own_time || precedes_handover(&from->covered, time))
            return from;
    return NULL;
}

static const struct handover *first_release(const struct handovers *releases, uint32_t time) {
    size_t low = 0, high = releases->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (releases->list[middle].clock.now < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < releases->count ? next_release(releases, releases->list + low, time) : NULL;
}

bool ordering_is_released(const struct ordering *ordering, uint32_t time) {
    return first_release(&ordering->releases, time) != NULL;
}

/* The latest acquires come first, since the thread's own is usually the one. */
static bool leads_to(const struct ordering *ordering, const struct executor_clock *clock, uint32_t time,
                     int links, long *steps) {
    if (links > 0 ? precedes_handover(clock, time) : precedes(clock, time))
        return true;
    const struct handovers *releases = &ordering->releases, *acquires = &ordering->acquires;
    for (const struct handover *release = links < LONGEST_CHAIN ? first_release(releases, time) : NULL;
         release; release = next_release(releases, release + 1, time))
        for (size_t left = acquires->count; left > 0 && ++*steps < MOST_STEPS; left--) {
            const struct handover *acquire = &acquires->list[left - 1];
            if (acquire->clock.now <= release->clock.now)
                break;
            if (acquire->address == release->address &&
                (!release->is_within_block || acquire->clock.block == release->clock.block) &&
                leads_to(ordering, clock, acquire->clock.now, links + 1, steps))
                return true;
        }
    return false;
}

bool ordering_precedes(const struct ordering *ordering, const struct executor_clock *clock, uint32_t time) {
    return leads_to(ordering, clock, time, 0, &(long){0});
}
