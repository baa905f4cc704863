#include "arena.h"

#include "handle.h"
#include "placement.h"

#include <assert.h>
#include <sys/mman.h>

enum { MOST_PIECES = 2 * PACK_MAX_ARGUMENTS + 1, KEPT_BYTES = 64 << 20 };

/* Further than a 32-bit index of 8-byte elements reaches. Pieces a power of two apart would share cache
 * lines. */
#define FAR_BYTES (((size_t)1 << 36) + (size_t)67 * ARENA_ALIGNMENT)

static bool reset_far(struct arena *arena, size_t bytes) {
    struct device *device = &arena->handle->device;
    if (device->backend != &host_backend || bytes > FAR_BYTES / 2)
        return false;
    if (arena->is_far && arena->used > KEPT_BYTES)
        madvise(arena->far_memory, arena->far_pieces * FAR_BYTES, MADV_DONTNEED);
    arena->far_pieces = 0;
    return arena->far_memory ||
           placement_map(device, &arena->far_memory, MOST_PIECES * FAR_BYTES) == HONE_SUCCESS;
}

hone_status arena_reset(struct arena *arena, size_t bytes, size_t limit) {
    arena->is_far = reset_far(arena, bytes);
    arena->used = 0;
    if (arena->is_far || (arena->bytes >= bytes && arena->bytes <= limit))
        return HONE_SUCCESS;
    hone_free(arena->handle, arena->memory);
    arena->memory = NULL;
    arena->bytes = 0;
    TRY(hone_malloc(arena->handle, (void **)&arena->memory, bytes));
    arena->bytes = bytes;
    return HONE_SUCCESS;
}

void arena_release(struct arena *arena) {
    hone_free(arena->handle, arena->memory);
    placement_unmap(arena->far_memory, MOST_PIECES * FAR_BYTES);
}

size_t arena_footprint(size_t bytes) {
    return (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

void *arena_take(struct arena *arena, size_t bytes) {
    if (bytes == 0)
        return NULL;
    void *piece =
        arena->is_far ? arena->far_memory + arena->far_pieces++ * FAR_BYTES : arena->memory + arena->used;
    arena->used += arena_footprint(bytes);
    assert(arena->is_far ? arena->far_pieces <= MOST_PIECES : arena->used <= arena->bytes);
    return piece;
}
