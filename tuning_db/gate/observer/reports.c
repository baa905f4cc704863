/* Puts what the observer finds into words. */
#include "state.h"

#include "lines.h"

#include <inttypes.h>

/* No array lies this near to a null pointer, and no index is likely to lead this far from its array. */
#define NEAR_NULL ((uintptr_t)1 << 20)
#define FAR_AWAY ((uintptr_t)1 << 36)

/* A log is read by the kernel's author, who counts along its axes. */
static struct failure index_of(int64_t number, const uint32_t *axes) {
    const int64_t x = number % axes[0], y = number / axes[0] % axes[1], z = number / axes[0] / axes[1];
    struct failure index;
    if (!observer.observation->log || (axes[1] == 1 && axes[2] == 1))
        failure_describe(&index, "%" PRId64, number);
    else if (axes[2] == 1)
        failure_describe(&index, "(%" PRId64 ",%" PRId64 ")", x, y);
    else
        failure_describe(&index, "(%" PRId64 ",%" PRId64 ",%" PRId64 ")", x, y, z);
    return index;
}

static struct failure thread_of(struct access access) {
    size_t count = observer.block_count;
    while (count > 1 && observer.block_starts[count - 1].time > access.time)
        count--;
    struct failure thread;
    failure_describe(&thread, "thread %s of block %s", index_of(thread_in(access), observer.block->size).text,
                     index_of(observer.block_starts[count - 1].block, observer.block->grid).text);
    return thread;
}

static struct failure line_of(struct access access) {
    return lines_describe(observer.kernel->descriptor, place_in_code(access));
}

static const char *verb_of(struct access access, bool writes) {
    return access.origin & ORIGIN_ATOMIC ? (writes ? "atomically updates" : "atomically reads")
                                         : (writes ? "writes" : "reads");
}

static const struct region *region_at(uintptr_t address) {
    return region_nearest(observer.regions, observer.shadow.region_count, address);
}

static struct failure place_of(uintptr_t address) {
    struct region region = *region_at(address);
    const uintptr_t start = (uintptr_t)region.start;
    struct failure place;
    if (start == observer.code && observer.is_source)
        static_variables_narrow(&region, address);
    region_locate(&region, address, &place);
    if (address < NEAR_NULL)
        failure_describe(&place, "byte %" PRIuPTR " of a null pointer", address);
    else if (observer.observation->log && address - start + FAR_AWAY > 2 * FAR_AWAY)
        failure_describe(&place, "an address that is far from every array");
    return place;
}

static void note_run(void *context, struct region *region, uintptr_t from, uintptr_t to) {
    (void)region, (void)from, (void)to;
    *(bool *)context = true;
}

/* Where a finding's text goes; NULL if it is not wanted. */
static struct failure *open_finding(const char *status, const char *memory, struct access one,
                                    struct access other) {
    if (observer.observation->log)
        return log_add(status, memory, one, other);
    if (observer.finding.rejection)
        return NULL;
    observer.finding.rejection = status;
    return &observer.finding.detail;
}

static void close_finding(bool can_go_on) {
    if (!observer.observation->log)
        executor_stop(observer.executor);
    else if (!can_go_on)
        supervision_end_thread();
}

void stop_for_memory(void) {
    REJECT(&observer.finding, "skipped", "the host has no memory left to observe the kernel");
    executor_stop(observer.executor);
}

void stop_at_stray(uintptr_t address, unsigned kind, struct access access) {
    struct region region = *region_at(address);
    bool is_input = region_locate(&region, address, &(struct failure){0});
    region_visit(&region, address, address + 1, note_run, &is_input);
    const bool writes = kind & ACCESS_WRITE;
    struct failure *text =
        open_finding(writes && is_input ? "input_changed" : "out_of_bounds", region.name, access, access);
    if (text)
        failure_describe(text, "%s %s %s, on %s", thread_of(access).text, verb_of(access, writes),
                         place_of(address).text, line_of(access).text);
    close_finding(writes && is_input);
}

void stop_at_index(intptr_t index, struct access access) {
    struct failure *text = open_finding("out_of_bounds", "an array", access, access);
    if (text)
        failure_describe(text, "%s uses index %" PRIdPTR " of an array that has no such element, on %s",
                         thread_of(access).text, index, line_of(access).text);
    close_finding(false);
}

/* A thread that was ended might have written it. */
void stop_at_unwritten(uintptr_t address, struct access access) {
    if (observer.observation->log && observer.observation->log->has_ended_threads)
        return;
    struct failure *text = open_finding("uninitialised", region_at(address)->name, access, access);
    if (text)
        failure_describe(text, "%s reads %s, on %s, before anything has written it", thread_of(access).text,
                         place_of(address).text, line_of(access).text);
    close_finding(true);
}

void stop_at_race(uintptr_t address, struct access first, bool first_writes, struct access second,
                  bool second_writes) {
    struct failure *text = open_finding("race", region_at(address)->name, first, second);
    if (text)
        failure_describe(text, "nothing orders two accesses to %s: %s %s it on %s, and %s %s it on %s",
                         place_of(address).text, thread_of(first).text, verb_of(first, first_writes),
                         line_of(first).text, thread_of(second).text, verb_of(second, second_writes),
                         line_of(second).text);
    close_finding(true);
}

void note_same_value(uintptr_t address, struct access first, struct access second) {
    struct failure *text = log_add("same_value", region_at(address)->name, first, second);
    if (text)
        failure_describe(text,
                         "nothing orders two writes of the same value to %s: by %s on %s, and by %s on %s",
                         place_of(address).text, thread_of(first).text, line_of(first).text,
                         thread_of(second).text, line_of(second).text);
}

void stop_at_misaligned(uintptr_t address, const char *what, size_t alignment, struct access access) {
    struct failure *text = open_finding(observer.observation->log ? "misaligned" : "crash",
                                        region_at(address)->name, access, access);
    if (text)
        failure_describe(
            text, "%s moves %s that is not aligned to %zu bytes, which faults on a GPU: %s, on %s",
            thread_of(access).text, what, alignment, place_of(address).text, line_of(access).text);
    close_finding(false);
}

void stop_at_assertion(const char *condition, struct access access) {
    struct failure *text = open_finding("crash", "", access, access);
    if (text)
        failure_describe(text, "%s fails the assertion `%s`, on %s", thread_of(access).text, condition,
                         line_of(access).text);
    close_finding(false);
}

void note_crash(const char *deed, struct access access) {
    struct failure *text = log_add("crash", "", access, access);
    if (text)
        failure_describe(text, "%s %s, on %s", thread_of(access).text, deed, line_of(access).text);
}

void stop_for_time(double seconds, bool is_in_one_block, struct access access) {
    struct failure *text = log_add(is_in_one_block ? "timeout" : "unfinished", "", access, access);
    if (text && is_in_one_block)
        failure_describe(text, "%s is still running after %.2g s, on %s", thread_of(access).text, seconds,
                         line_of(access).text);
    else if (text)
        failure_describe(text, "only %zu of %" PRId64 " blocks ran in %.2g s", observer.block_count - 1,
                         observer.block->blocks, seconds);
    observer_give_up();
}

void stop_at_waiting(uintptr_t address, struct access access) {
    struct failure *text = log_add("waiting", "", access, access);
    if (text)
        failure_describe(text, "%s waits on %s for another thread to change %s", thread_of(access).text,
                         line_of(access).text, place_of(address).text);
    observer_give_up();
}
