/* For each word that a kernel has touched: whether it may be read and written, and who last did. Pages are
 * made on first touch, so an operand costs what is used of it, however far apart that lies. */
#ifndef HONE_SHADOW_H
#define HONE_SHADOW_H

#include "region.h"

enum { PAGE_SHIFT = 10, PAGE_BYTES = 1 << PAGE_SHIFT, SITE_BITS = 21, THREAD_BITS = 10 };

/* Times that the executor's clock never shows. */
#define TIME_NEVER 0U
#define TIME_BEFORE_CALL 1U
#define TIME_FORBIDDEN UINT32_MAX

struct access {
    uint32_t time;
    uint32_t origin; /* from the low bits: half its place in the code object, the thread, and whether it is
                        atomic */
};

/* A forbidden write time forbids reads too. Of several reads, the one that is least likely to be ordered is
 * kept. */
struct cell {
    struct access write, read;
};

struct shadow_page {
    uintptr_t number; /* 0 for a free slot */
    struct cell *cells;
    unsigned shift; /* a cell stands for 2^shift bytes */
    bool is_shared;
};

struct shadow {
    struct shadow_page *pages; /* a hash table */
    size_t capacity, count;
    struct chunk *chunks, *spare_chunks;
    size_t chunk_used;

    struct region *regions;
    size_t region_count;
};

static inline struct shadow_page *shadow_slot(const struct shadow *shadow, uintptr_t number) {
    return &shadow->pages[(number * 0x9e3779b97f4a7c15U >> 32) & (shadow->capacity - 1)];
}

/* Forgets every page. False if memory runs out. */
bool shadow_reset(struct shadow *shadow);

/* The page of an address, with cells that are fine enough for an access there. NULL if memory runs out. */
struct shadow_page *shadow_page(struct shadow *shadow, uintptr_t address, size_t bytes);

/* After the regions there have changed. */
void shadow_forget(struct shadow *shadow, uintptr_t address, size_t bytes);

#endif
