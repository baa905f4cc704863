/* The memory that a kernel may touch. Everything else is out of bounds. */
#ifndef HONE_REGION_H
#define HONE_REGION_H

#include "base/failure.h"

#include <stdbool.h>

/* Of a batch that is too large to run, the items that the chosen blocks take: `run` of them every `period`,
 * from `first` on. All items are live if the period is 0. */
struct live_items {
    size_t first, run, period;
};

enum region_use { REGION_ABSENT, REGION_INPUT, REGION_OUTPUT, REGION_UPDATED, REGION_SHARED };
enum region_part { PART_WHOLE, PART_LOWER, PART_UPPER };

/* Items of column-major elements. Items do not interleave. */
struct region {
    char name[64];        /* as a sentence has it */
    unsigned char *start; /* of the item at the lowest address */
    enum region_use use;
    enum region_part part;
    size_t element_bytes, word_bytes; /* a word is a power of two, and what is usually accessed */
    size_t rows, columns, items;
    size_t leading, stride; /* in bytes */
    bool runs_backwards;    /* the first item is at the highest address */
    struct live_items live;

    /* For memory that is too large to fill: every word gets these low bytes before it is first touched. */
    bool is_filled_on_demand;
    uint64_t filling;
    size_t reached; /* one past the furthest byte of it that has been touched, to a page of the shadow */
};

/* An array with no structure. */
struct region region_of_bytes(const char *name, void *start, size_t bytes, enum region_use use);

size_t region_bytes(const struct region *region);

/* Calls `visit` for each run of the region's elements, as far as it lies between the two addresses. */
typedef void run_visitor(void *context, struct region *region, uintptr_t from, uintptr_t to);
void region_visit(struct region *region, uintptr_t from, uintptr_t to, run_visitor *visit, void *context);

/* The region that holds an address or is nearest to it, of at least one. */
const struct region *region_nearest(const struct region *regions, size_t count, uintptr_t address);

/* Says where an address lies, in or around a region. Returns whether that is the other triangle. */
bool region_locate(const struct region *region, uintptr_t address, struct failure *place);

#endif
