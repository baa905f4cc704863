/* The rules for an access, in full. hooks.c has a shortcut for those that plainly keep them. */
#include "state.h"

#include <string.h>

static bool is_atomic(struct access access) {
    return (access.origin & ORIGIN_ATOMIC) != 0;
}

/* Without any release. Shared memory starts anew in each block. */
static bool is_past(const struct shadow_page *page, struct access earlier, bool is_read) {
    return precedes(observer.clock, earlier.time) ||
           (page->is_shared && earlier.time < observer.clock->block) ||
           executor_lanes_order(observer.executor, thread_in(earlier), earlier.time, is_read);
}

static bool is_written(const struct shadow_page *page, const struct cell *cell) {
    return cell->write.time >= (page->is_shared ? observer.clock->block : TIME_BEFORE_CALL);
}

static bool conflicts(const struct shadow_page *page, struct access earlier, bool is_read,
                      struct access access) {
    return !(is_atomic(earlier) && is_atomic(access)) && !is_past(page, earlier, is_read) &&
           !ordering_precedes(&observer.ordering, observer.clock, earlier.time);
}

/* Of two accesses that may run side by side, a cell keeps the one that a third is likelier to race with. That
 * is the earlier, unless it has been released, or the later alone is not atomic. */
static void keep_riskier(const struct shadow_page *page, struct access *kept, bool is_read,
                         struct access access) {
    if (is_past(page, *kept, is_read) ||
        (is_atomic(*kept) != is_atomic(access) ? is_atomic(*kept)
                                               : ordering_is_released(&observer.ordering, kept->time)))
        *kept = access;
}

/* An access, whichever of its cells is being checked. */
struct reference {
    const void *address;
    size_t bytes;
    unsigned kind;
    struct access access;
};

void observe_pause(void) {
    const struct rewrite rewrite = observer.rewrite;
    observer.rewrite.address = NULL;
    if (rewrite.address && memcmp(rewrite.address, rewrite.before, rewrite.bytes) != 0)
        stop_at_race((uintptr_t)rewrite.address, rewrite.first, true, rewrite.second, true);
    else if (rewrite.address && observer.observation->log)
        note_same_value((uintptr_t)rewrite.address, rewrite.first, rewrite.second);
}

static bool put_off_rewrite(const struct reference *reference, struct access first) {
    struct rewrite *rewrite = &observer.rewrite;
    if (!observer.is_source || reference->kind != ACCESS_WRITE || is_atomic(first) ||
        reference->bytes > WIDEST_REWRITE)
        return false;
    *rewrite =
        (struct rewrite){reference->address, reference->bytes, .first = first, .second = reference->access};
    memcpy(rewrite->before, reference->address, reference->bytes);
    return true;
}

static void check_cell(const struct shadow_page *page, struct cell *cell, uintptr_t address,
                       const struct reference *reference, bool must_be_written) {
    const struct access access = reference->access;
    const bool writes = reference->kind & ACCESS_WRITE;
    if (cell->write.time == TIME_FORBIDDEN || (writes && cell->read.time == TIME_FORBIDDEN)) {
        stop_at_stray(address, reference->kind, access);
        return;
    }
    if (must_be_written && !is_written(page, cell) &&
        !(page->is_shared && observer.observation->may_read_unwritten_shared))
        stop_at_unwritten(address, access);
    const bool is_unordered =
        !(writes && observer.observation->has_duplicates) && conflicts(page, cell->write, false, access);
    if (is_unordered && !put_off_rewrite(reference, cell->write))
        stop_at_race(address, cell->write, true, access, writes);
    if (writes && conflicts(page, cell->read, true, access))
        stop_at_race(address, cell->read, false, access, true);
    /* A loop of compare-and-swap reads first, and its release must speak for that too. */
    if (writes && is_atomic(access) && is_atomic(cell->read) && is_past(page, cell->read, true))
        cell->read = access;
    if (writes && is_atomic(access) && is_atomic(cell->write))
        keep_riskier(page, &cell->write, false, access);
    else if (writes && !is_unordered)
        cell->write = access;
    else if (!writes && cell->read.time != TIME_FORBIDDEN)
        keep_riskier(page, &cell->read, true, access);
}

static size_t bytes_in_page(uintptr_t address, uintptr_t end) {
    const size_t room = PAGE_BYTES - address % PAGE_BYTES;
    return end - address < room ? end - address : room;
}

void observe(const void *address, size_t bytes, unsigned kind, const void *code) {
    const uintptr_t start = (uintptr_t)address, end = start + bytes;
    if (!observer.is_watching || is_on_own_stack(start))
        return;
    if (kind & ACCESS_WRITE)
        observe_pause();
    const struct reference reference = {address, bytes, kind, access_from(code, kind)};
    const bool needs_data = !(kind & ACCESS_WRITE) || (kind & ACCESS_ATOMIC && kind & ACCESS_WITHOUT_PADDING);
    for (uintptr_t at = start; at != end;) {
        const uintptr_t page_end = at + bytes_in_page(at, end);
        const struct shadow_page *page = shadow_page(&observer.shadow, at, page_end - at);
        if (!page) {
            stop_for_memory();
            return;
        }
        observer.observation->has_global_atomics |= kind & ACCESS_ATOMIC && !page->is_shared;
        for (; at != page_end; at += (size_t)1 << page->shift)
            check_cell(page, &page->cells[at % PAGE_BYTES >> page->shift], at, &reference,
                       needs_data && (at == start || kind & ACCESS_WITHOUT_PADDING));
    }
    if (observer.observation->most_pages && observer.shadow.count > observer.observation->most_pages)
        observer_give_up();
}

bool observe_host_write(const void *address, size_t bytes) {
    for (uintptr_t at = (uintptr_t)address, end = at + bytes; observer.is_watching && at != end;) {
        const uintptr_t page_end = at + bytes_in_page(at, end);
        const struct shadow_page *page = shadow_page(&observer.shadow, at, page_end - at);
        if (!page)
            return false;
        for (; at != page_end; at += (size_t)1 << page->shift) {
            struct access *write = &page->cells[at % PAGE_BYTES >> page->shift].write;
            *write = write->time == TIME_FORBIDDEN ? *write : (struct access){.time = TIME_BEFORE_CALL};
        }
    }
    return true;
}
