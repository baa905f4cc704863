/* Keeps the log's findings apart. */
#include "log.h"

#include "lines.h"
#include "state.h"

#include <stdio.h>
#include <string.h>

/* Finding a line takes long, and a fault in a loop comes millions of times. So places in the code are
 * remembered. */
enum { SLOT_BITS = 12 };

static struct seen {
    const char *status;
    uint32_t one, other;
} seen[1 << SLOT_BITS];

void log_begin(void) {
    memset(seen, 0, sizeof seen);
}

static bool is_new_in_code(const char *status, uint32_t one, uint32_t other) {
    struct seen *slot =
        &seen[(one * 0x9e3779b1U + other * 0x85ebca6bU + (unsigned char)status[0]) % (1 << SLOT_BITS)];
    const bool is_new = slot->status != status || slot->one != one || slot->other != other;
    *slot = (struct seen){status, one, other};
    return is_new;
}

static bool is_same_line(const struct source_line *a, const struct source_line *b) {
    return a->number == b->number && strcmp(a->file, b->file) == 0;
}

static bool is_same(const struct logged_finding *a, const struct logged_finding *b) {
    const bool is_swapped = !is_same_line(&a->lines[0], &b->lines[0]);
    return strcmp(a->status, b->status) == 0 && strcmp(a->memory, b->memory) == 0 &&
           is_same_line(&a->lines[0], &b->lines[is_swapped]) &&
           is_same_line(&a->lines[1], &b->lines[!is_swapped]);
}

static struct source_line line_of(struct access access) {
    return lines_locate(observer.kernel->descriptor, place_in_code(access));
}

struct failure *log_add(const char *status, const char *memory, struct access one, struct access other) {
    struct finding_log *log = observer.observation->log;
    if (!is_new_in_code(status, site_in(one), site_in(other)))
        return NULL;
    struct logged_finding finding = {.status = status, .lines = {line_of(one), line_of(other)}};
    snprintf(finding.memory, sizeof finding.memory, "%s", memory);
    for (size_t i = 0; i < log->count; i++)
        if (is_same(&log->findings[i], &finding))
            return NULL;
    /* The last place is kept for what ends the launch. */
    const bool is_full = log->count >= MOST_LOGGED - 1;
    log->has_overflowed |= is_full;
    if (log->count == MOST_LOGGED || (is_full && *memory))
        return NULL;
    log->findings[log->count] = finding;
    return &log->findings[log->count++].detail;
}

struct source_line observer_last_writer(const void *address) {
    const struct shadow_page *page = shadow_page(&observer.shadow, (uintptr_t)address, 1);
    const struct access write =
        page ? page->cells[(uintptr_t)address % PAGE_BYTES >> page->shift].write : (struct access){0};
    return write.time > TIME_BEFORE_CALL && write.time != TIME_FORBIDDEN ? line_of(write)
                                                                         : (struct source_line){0};
}
