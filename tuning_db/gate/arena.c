#include "arena.h"

#include "handle.h"

#include <assert.h>
#include <sys/mman.h>

enum {
    MOST_PIECES = 2 * PACK_MAX_ARGUMENTS + 1,
    KEPT_BYTES = 64 << 20,
    STAGGER_BYTES = 67 * ARENA_ALIGNMENT
};

/* Further than a 32-bit index of 8-byte elements reaches. */
#define FAR_BYTES ((size_t)1 << 36)

static void unmap_far(struct arena *arena) {
    if (arena->far_memory)
        munmap(arena->far_memory, MOST_PIECES * FAR_BYTES);
    arena->far_memory = NULL;
}

/* Only what has been handed out can be touched, so a stray access faults even where nothing watches. */
static bool reset_far(struct arena *arena, size_t bytes) {
    if (arena->handle->device.backend != &host_backend || bytes > FAR_BYTES / 2)
        return false;
    if (arena->used > KEPT_BYTES)
        unmap_far(arena);
    arena->far_pieces = 0;
    if (arena->far_memory)
        return true;
    void *mapping =
        mmap(NULL, MOST_PIECES * FAR_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    arena->far_memory = mapping == MAP_FAILED ? NULL : mapping;
    return arena->far_memory != NULL;
}

/* Pieces a power of two apart would compete for the same lines of a cache. */
static void *take_far(struct arena *arena, size_t bytes) {
    assert(arena->far_pieces < MOST_PIECES);
    unsigned char *start = arena->far_memory + arena->far_pieces * FAR_BYTES;
    const size_t stagger = arena->far_pieces++ * STAGGER_BYTES;
    return mprotect(start, stagger + bytes, PROT_READ | PROT_WRITE) == 0 ? start + stagger : NULL;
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
    unmap_far(arena);
}

size_t arena_footprint(size_t bytes) {
    return (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

hone_status arena_take(struct arena *arena, unsigned char **piece, size_t bytes) {
    *piece = bytes == 0 ? NULL : arena->is_far ? take_far(arena, bytes) : arena->memory + arena->used;
    arena->used += arena_footprint(bytes);
    assert(arena->is_far || arena->used <= arena->bytes);
    return *piece || bytes == 0 ? HONE_SUCCESS
                                : FAIL(&arena->handle->device.failure, HONE_MEMORY_ERROR,
                                       "cannot allocate %zu bytes on the host", bytes);
}
