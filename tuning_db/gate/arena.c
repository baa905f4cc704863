#include "arena.h"

#include "base/failure.h"

#include <assert.h>

hone_status arena_reset(struct arena *arena, size_t bytes, size_t limit) {
    arena->used = 0;
    if (arena->bytes >= bytes && arena->bytes <= limit)
        return HONE_SUCCESS;
    hone_free(arena->handle, arena->memory);
    *arena = (struct arena){.handle = arena->handle};
    TRY(hone_malloc(arena->handle, (void **)&arena->memory, bytes));
    arena->bytes = bytes;
    return HONE_SUCCESS;
}

size_t arena_footprint(size_t bytes) {
    return (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

void *arena_take(struct arena *arena, size_t bytes) {
    if (bytes == 0)
        return NULL;
    void *piece = arena->memory + arena->used;
    arena->used += arena_footprint(bytes);
    assert(arena->used <= arena->bytes);
    return piece;
}
