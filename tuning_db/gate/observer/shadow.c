#include "shadow.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 512, CHUNK_CELLS = 1 << 16, KEPT_CHUNKS = 16, WIDEST_SHIFT = 4 };

struct chunk {
    struct chunk *next;
    struct cell cells[CHUNK_CELLS];
};

/* A null pointer has the number and the place of the first slot, so that must fit no access while it is free.
 */
static struct shadow_page *new_table(size_t capacity) {
    struct shadow_page *pages = calloc(capacity, sizeof *pages);
    if (pages)
        pages[0].shift = PAGE_SHIFT;
    return pages;
}

bool shadow_reset(struct shadow *shadow) {
    for (struct chunk *chunk; (chunk = shadow->chunks);) {
        shadow->chunks = chunk->next;
        chunk->next = shadow->spare_chunks;
        shadow->spare_chunks = chunk;
    }
    struct chunk **link = &shadow->spare_chunks;
    for (int kept = 0; *link && kept < KEPT_CHUNKS; kept++)
        link = &(*link)->next;
    for (struct chunk *chunk; (chunk = *link); free(chunk))
        *link = chunk->next;
    free(shadow->pages);
    shadow->capacity = FIRST_CAPACITY;
    shadow->count = 0;
    shadow->pages = new_table(shadow->capacity);
    return shadow->pages != NULL;
}

static struct cell *take_cells(struct shadow *shadow, size_t count) {
    if (!shadow->chunks || shadow->chunk_used + count > CHUNK_CELLS) {
        struct chunk *chunk = shadow->spare_chunks ? shadow->spare_chunks : malloc(sizeof *chunk);
        if (!chunk)
            return NULL;
        shadow->spare_chunks = shadow->spare_chunks ? chunk->next : NULL;
        chunk->next = shadow->chunks;
        shadow->chunks = chunk;
        shadow->chunk_used = 0;
    }
    shadow->chunk_used += count;
    return shadow->chunks->cells + shadow->chunk_used - count;
}

static struct shadow_page *find(const struct shadow *shadow, uintptr_t number) {
    struct shadow_page *page = shadow_slot(shadow, number);
    while (page->number && page->number != number)
        page = page + 1 < shadow->pages + shadow->capacity ? page + 1 : shadow->pages;
    return page;
}

/* The table is kept sparse, so that the first slot is nearly always the one. */
static bool make_room(struct shadow *shadow) {
    if (4 * shadow->count < shadow->capacity)
        return true;
    struct shadow larger = {.pages = new_table(4 * shadow->capacity), .capacity = 4 * shadow->capacity};
    if (!larger.pages)
        return false;
    for (size_t i = 0; i < shadow->capacity; i++)
        if (shadow->pages[i].number)
            *find(&larger, shadow->pages[i].number) = shadow->pages[i];
    free(shadow->pages);
    shadow->pages = larger.pages;
    shadow->capacity = larger.capacity;
    return true;
}

static unsigned narrowed(unsigned shift, uintptr_t edges) {
    return (unsigned)__builtin_ctzll(edges | UINT64_C(1) << shift);
}

static void fit_run(void *context, struct region *region, uintptr_t from, uintptr_t to) {
    struct shadow_page *page = context;
    page->shift = narrowed(page->shift, from | to | region->word_bytes);
    page->is_shared = region->use == REGION_SHARED;
}

static void permit_run(void *context, struct region *region, uintptr_t from, uintptr_t to) {
    const struct shadow_page *page = context;
    const bool holds_data = region->use == REGION_INPUT || region->use == REGION_UPDATED;
    const struct cell permitted = {{.time = holds_data ? TIME_BEFORE_CALL : TIME_NEVER},
                                   {.time = region->use == REGION_INPUT ? TIME_FORBIDDEN : TIME_NEVER}};
    struct cell *cell = page->cells + (from % PAGE_BYTES >> page->shift);
    for (size_t left = (to - from) >> page->shift; left > 0; left--)
        *cell++ = permitted;
    const size_t start = from - (uintptr_t)region->start, end = to - (uintptr_t)region->start;
    for (size_t at = start; region->is_filled_on_demand && at < end; at += region->word_bytes)
        memcpy(region->start + at, &region->filling, region->word_bytes);
    region->reached = end > region->reached ? end : region->reached;
}

static bool build(struct shadow *shadow, struct shadow_page *page) {
    const uintptr_t from = page->number << PAGE_SHIFT;
    page->shift = WIDEST_SHIFT;
    for (size_t i = 0; i < shadow->region_count; i++)
        region_visit(&shadow->regions[i], from, from + PAGE_BYTES, fit_run, page);
    if (!(page->cells = take_cells(shadow, PAGE_BYTES >> page->shift)))
        return false;
    memset(page->cells, 0xff, (PAGE_BYTES >> page->shift) * sizeof *page->cells);
    for (size_t i = 0; i < shadow->region_count; i++)
        region_visit(&shadow->regions[i], from, from + PAGE_BYTES, permit_run, page);
    return true;
}

static bool refine(struct shadow *shadow, struct shadow_page *page, unsigned shift) {
    struct cell *finer = take_cells(shadow, PAGE_BYTES >> shift);
    if (!finer)
        return false;
    for (size_t i = 0; i < (size_t)PAGE_BYTES >> shift; i++)
        finer[i] = page->cells[i >> (page->shift - shift)];
    page->cells = finer;
    page->shift = shift;
    return true;
}

struct shadow_page *shadow_page(struct shadow *shadow, uintptr_t address, size_t bytes) {
    /* The lowest page is never mapped, and is as forbidden as the next. */
    const uintptr_t number = address >> PAGE_SHIFT ? address >> PAGE_SHIFT : 1;
    struct shadow_page *page = find(shadow, number);
    if (!page->number) {
        if (!make_room(shadow))
            return NULL;
        page = find(shadow, number);
        page->number = number;
        shadow->count++;
    }
    if (!page->cells && !build(shadow, page))
        return NULL;
    const unsigned shift = narrowed(page->shift, address | bytes);
    return shift == page->shift || refine(shadow, page, shift) ? page : NULL;
}

void shadow_forget(struct shadow *shadow, uintptr_t address, size_t bytes) {
    for (uintptr_t number = address >> PAGE_SHIFT; number <= (address + bytes) >> PAGE_SHIFT; number++) {
        struct shadow_page *page = find(shadow, number);
        *page = (struct shadow_page){.number = page->number, .shift = PAGE_SHIFT};
    }
}
