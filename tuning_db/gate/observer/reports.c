/* Puts what the observer finds into words. */
#include "state.h"

#include "lines.h"

#include <inttypes.h>

static struct failure thread_of(struct access access) {
    size_t count = observer.block_count;
    while (count > 1 && observer.block_starts[count - 1].time > access.time)
        count--;
    struct failure thread;
    failure_describe(&thread, "thread %u of block %" PRId64, thread_in(access),
                     observer.block_starts[count - 1].block);
    return thread;
}

/* A site is where the hook returns to, so its call lies just before. */
static struct failure line_of(struct access access) {
    return lines_describe(observer.kernel->descriptor, 2 * (size_t)(access.origin % (1U << SITE_BITS)) - 1);
}

static const char *verb_of(struct access access, bool writes) {
    return access.origin & ORIGIN_ATOMIC ? (writes ? "atomically updates" : "atomically reads")
                                         : (writes ? "writes" : "reads");
}

static const struct region *region_at(uintptr_t address) {
    return region_nearest(observer.regions, observer.shadow.region_count, address);
}

static struct failure place_of(uintptr_t address) {
    struct failure place;
    region_locate(region_at(address), address, &place);
    return place;
}

static void note_run(void *context, struct region *region, uintptr_t from, uintptr_t to) {
    (void)region, (void)from, (void)to;
    *(bool *)context = true;
}

void stop_for_memory(void) {
    REJECT(&observer.finding, "skipped", "the host has no memory left to observe the kernel");
    executor_stop(observer.executor);
}

void stop_at_stray(uintptr_t address, unsigned kind, struct access access) {
    struct region region = *region_at(address);
    struct failure place;
    bool is_input = region_locate(&region, address, &place);
    region_visit(&region, address, address + 1, note_run, &is_input);
    const bool writes = kind & ACCESS_WRITE;
    REJECT(&observer.finding, writes && is_input ? "input_changed" : "out_of_bounds", "%s %s %s, on %s",
           thread_of(access).text, verb_of(access, writes), place.text, line_of(access).text);
    executor_stop(observer.executor);
}

void stop_at_index(intptr_t index, struct access access) {
    REJECT(&observer.finding, "out_of_bounds",
           "%s uses index %" PRIdPTR " of an array that has no such element, on %s", thread_of(access).text,
           index, line_of(access).text);
    executor_stop(observer.executor);
}

void stop_at_unwritten(uintptr_t address, struct access access) {
    REJECT(&observer.finding, "uninitialised", "%s reads %s, on %s, before anything has written it",
           thread_of(access).text, place_of(address).text, line_of(access).text);
    executor_stop(observer.executor);
}

void stop_at_race(uintptr_t address, struct access first, bool first_writes, struct access second,
                  bool second_writes) {
    REJECT(&observer.finding, "race", "nothing orders two accesses to %s: %s %s it on %s, and %s %s it on %s",
           place_of(address).text, thread_of(first).text, verb_of(first, first_writes), line_of(first).text,
           thread_of(second).text, verb_of(second, second_writes), line_of(second).text);
    executor_stop(observer.executor);
}

void stop_at_misaligned(uintptr_t address, const char *what, size_t alignment, struct access access) {
    REJECT(&observer.finding, "crash",
           "%s moves %s that is not aligned to %zu bytes, which faults on a GPU: %s, on %s",
           thread_of(access).text, what, alignment, place_of(address).text, line_of(access).text);
    executor_stop(observer.executor);
}

void stop_at_assertion(const char *condition, struct access access) {
    REJECT(&observer.finding, "crash", "%s fails the assertion `%s`, on %s", thread_of(access).text,
           condition, line_of(access).text);
    executor_stop(observer.executor);
}
