/* A twin's shared arrays. They lie far apart, so that an index that leaves one does not land in the next. */
#include "state.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* The stagger keeps their starts out of each other's cache sets. */
enum { SLOT_BYTES = 2 << 20, STAGGER_BYTES = 1040, POISON = 0xff };

static unsigned char *slots;
static size_t count;
static struct {
    const struct kernel *kernel;
    int site;
    uint32_t block; /* the time at which the last block that used it began */
} arrays[MOST_SHARED_ARRAYS];

static unsigned char *memory_of(size_t slot) {
    return slots + slot * (SLOT_BYTES + STAGGER_BYTES) + SLOT_BYTES / 2;
}

static bool add(size_t bytes, int site, const char *name) {
    if (!slots) {
        void *mapping = mmap(NULL, (size_t)MOST_SHARED_ARRAYS * (SLOT_BYTES + STAGGER_BYTES),
                             PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        slots = mapping == MAP_FAILED ? NULL : mapping;
    }
    if (!slots || count == MOST_SHARED_ARRAYS)
        return false;
    struct region region = region_of_bytes("", memory_of(count), bytes, REGION_SHARED);
    region.word_bytes = 16;
    snprintf(region.name, sizeof region.name, "the shared array `%s`", name);
    arrays[count].kernel = observer.kernel;
    arrays[count].site = site;
    arrays[count++].block = TIME_NEVER;
    return observer_add_region(region) != NULL;
}

void *observer_shared_array(size_t bytes, int site, const char *name) {
    size_t slot = 0;
    while (slot < count && (arrays[slot].site != site || arrays[slot].kernel != observer.kernel))
        slot++;
    if (slot < count && arrays[slot].block == observer.clock->block)
        return memory_of(slot);
    /* The executor holds the block to the target's limit. */
    observer.block->shared(observer.block, bytes, site);
    if (slot == count && !add(bytes, site, name))
        stop_for_memory();
    arrays[slot].block = observer.clock->block;
    return memset(memory_of(slot), POISON, bytes);
}

void observer_forget_shared_arrays(void) {
    count = 0;
}
