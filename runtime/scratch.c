#include "scratch.h"

#include <stdlib.h>

enum {
    ALIGNMENT = 256,

    /* Enough for any reduction on today's GPUs, so that a stream's first call is the only one to allocate. */
    STREAM_COUNTER_BYTES = 64 << 10,
    STREAM_WORKSPACE_BYTES = 512 << 10,

    /* Nothing says when a stream is destroyed, so beyond this many areas those of all streams are given back.
     */
    MOST_STREAM_AREAS = 128,
};

/* One allocation: the counters, then the workspace. An area that is outgrown stays, since work may still be
 * using it; sizes double, so all of those take less than the newest. */
struct scratch_area {
    struct scratch_area *next;
    struct queue queue;
    struct scratch_size size;
    unsigned char *memory;
};

static size_t doubled_to(size_t bytes, size_t needed) {
    while (bytes < needed && bytes <= SIZE_MAX / 4)
        bytes *= 2;
    return bytes;
}

static bool serves(const struct scratch_area *area, struct queue queue, struct scratch_size size) {
    return area->queue.stream == queue.stream && area->queue.serial == queue.serial &&
           area->queue.is_captured == queue.is_captured && area->size.counters >= size.counters &&
           area->size.workspace >= size.workspace;
}

static void release_areas(struct scratch_pool *pool, struct device *device, bool captured_too) {
    for (struct scratch_area **link = &pool->areas; *link;) {
        struct scratch_area *area = *link;
        if (area->queue.is_captured && !captured_too) {
            link = &area->next;
            continue;
        }
        *link = area->next;
        device->backend->release(device, area->memory);
        free(area);
    }
}

static hone_status make_room(struct scratch_pool *pool, struct device *device) {
    size_t count = 0;
    for (const struct scratch_area *area = pool->areas; area; area = area->next)
        count += !area->queue.is_captured;
    if (count >= MOST_STREAM_AREAS) {
        TRY(device->backend->drain(device));
        release_areas(pool, device, false);
    }
    return HONE_SUCCESS;
}

/* A graph keeps its area as long as the handle lives, so that one is no larger than it must be. */
static hone_status add_area(struct scratch_pool *pool, struct device *device, struct queue queue,
                            struct scratch_size needed) {
    if (!queue.is_captured)
        TRY(make_room(pool, device));
    struct scratch_area area = {.next = pool->areas, .queue = queue};
    area.size.counters = doubled_to(queue.is_captured ? ALIGNMENT : STREAM_COUNTER_BYTES, needed.counters);
    area.size.workspace =
        doubled_to(queue.is_captured ? ALIGNMENT : STREAM_WORKSPACE_BYTES, needed.workspace);
    TRY(device->backend->allocate(device, (void **)&area.memory, area.size.counters + area.size.workspace));
    struct scratch_area *added = malloc(sizeof *added);
    const hone_status status =
        added ? device->backend->fill(device, area.memory, 0, area.size.counters)
              : FAIL(&device->failure, HONE_MEMORY_ERROR, "no host memory to keep scratch");
    if (status != HONE_SUCCESS) {
        device->backend->release(device, area.memory);
        free(added);
        return status;
    }
    *added = area;
    pool->areas = added;
    return HONE_SUCCESS;
}

hone_status scratch_reserve(struct scratch_pool *pool, struct device *device, struct scratch_size size,
                            struct scratch *scratch) {
    struct queue queue;
    TRY(device->backend->current_queue(device, &queue));
    struct scratch_area **link = &pool->areas;
    while (*link && !serves(*link, queue, size))
        link = &(*link)->next;
    struct scratch_area *found = *link;
    if (found) {
        *link = found->next;
        found->next = pool->areas;
        pool->areas = found;
    } else {
        TRY(add_area(pool, device, queue, size));
    }
    *scratch = (struct scratch){pool->areas->memory, pool->areas->memory + pool->areas->size.counters};
    return HONE_SUCCESS;
}

static void release_staging(struct scratch_pool *pool, struct device *device) {
    if (pool->staging)
        device->backend->release(device, pool->staging);
    pool->staging = NULL;
    pool->staging_bytes = 0;
}

hone_status scratch_stage(struct scratch_pool *pool, struct device *device, size_t bytes, void **staging) {
    if (bytes > pool->staging_bytes) {
        void *larger;
        const size_t rounded = doubled_to(ALIGNMENT, bytes);
        release_staging(pool, device);
        TRY(device->backend->allocate(device, &larger, rounded));
        pool->staging = larger;
        pool->staging_bytes = rounded;
    }
    *staging = pool->staging;
    return HONE_SUCCESS;
}

hone_status scratch_mailbox(struct scratch_pool *pool, struct device *device, int64_t **mailbox) {
    if (!pool->mailbox) {
        void *allocated;
        TRY(device->backend->allocate_mapped(device, &allocated, sizeof **mailbox));
        pool->mailbox = allocated;
    }
    *mailbox = pool->mailbox;
    return HONE_SUCCESS;
}

void scratch_release(struct scratch_pool *pool, struct device *device) {
    release_areas(pool, device, true);
    release_staging(pool, device);
    if (pool->mailbox)
        device->backend->release_mapped(device, pool->mailbox);
    pool->mailbox = NULL;
}
