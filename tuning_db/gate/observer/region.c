#include "region.h"

#include <stdio.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

struct region region_of_bytes(const char *name, void *start, size_t bytes, enum region_use use) {
    struct region region = {.start = start,
                            .use = use,
                            .element_bytes = 1,
                            .word_bytes = 4,
                            .rows = bytes,
                            .columns = 1,
                            .items = 1,
                            .leading = bytes,
                            .stride = bytes};
    snprintf(region.name, sizeof region.name, "%s", name);
    return region;
}

static size_t item_bytes(const struct region *region) {
    return (region->columns - 1) * region->leading + region->rows * region->element_bytes;
}

size_t region_bytes(const struct region *region) {
    return (region->items - 1) * region->stride + item_bytes(region);
}

static size_t item_at(const struct region *region, size_t place) {
    return region->runs_backwards ? region->items - 1 - place : place;
}

static bool is_live(const struct region *region, size_t item) {
    const struct live_items *live = &region->live;
    return live->period == 0 || (item >= live->first && (item - live->first) % live->period < live->run);
}

static void visit_between(struct region *region, uintptr_t first, uintptr_t last, uintptr_t from,
                          uintptr_t to, run_visitor *visit, void *context) {
    if (first < to && last > from && first < last)
        visit(context, region, first > from ? first : from, least(last, to));
}

static void visit_item(struct region *region, uintptr_t start, uintptr_t from, uintptr_t to,
                       run_visitor *visit, void *context) {
    const size_t element = region->element_bytes;
    if (region->part == PART_WHOLE && region->leading == region->rows * element) {
        visit_between(region, start, start + item_bytes(region), from, to, visit, context);
        return;
    }
    for (size_t column = from > start ? (from - start) / region->leading : 0;
         column < region->columns && start + column * region->leading < to; column++) {
        const uintptr_t top = start + column * region->leading;
        const size_t first = region->part == PART_LOWER ? column : 0;
        const size_t end = region->part == PART_UPPER ? column + 1 : region->rows;
        visit_between(region, top + first * element, top + end * element, from, to, visit, context);
    }
}

void region_visit(struct region *region, uintptr_t from, uintptr_t to, run_visitor *visit, void *context) {
    const uintptr_t start = (uintptr_t)region->start;
    if (region->use == REGION_ABSENT || region->rows == 0 || to <= start ||
        from >= start + region_bytes(region))
        return;
    for (size_t place = from > start ? (from - start) / region->stride : 0;
         place < region->items && start + place * region->stride < to; place++)
        if (is_live(region, item_at(region, place)))
            visit_item(region, start + place * region->stride, from, to, visit, context);
}

static size_t distance(const struct region *region, uintptr_t address) {
    const uintptr_t start = (uintptr_t)region->start, end = start + region_bytes(region);
    return address < start ? start - address : address >= end ? address - end + 1 : 0;
}

const struct region *region_nearest(const struct region *regions, size_t count, uintptr_t address) {
    const struct region *nearest = regions;
    for (size_t i = 1; i < count; i++)
        if (distance(&regions[i], address) < distance(nearest, address))
            nearest = &regions[i];
    return nearest;
}

static void locate_outside(const struct region *region, uintptr_t address, struct failure *place) {
    const size_t unit = region->element_bytes, away = (distance(region, address) + unit - 1) / unit;
    failure_describe(place, "%zu %s%s %s %s", away, unit == 1 ? "byte" : "element", away == 1 ? "" : "s",
                     address < (uintptr_t)region->start ? "before" : "after", region->name);
}

bool region_locate(const struct region *region, uintptr_t address, struct failure *place) {
    if (distance(region, address) > 0) {
        locate_outside(region, address, place);
        return false;
    }
    const size_t offset = address - (uintptr_t)region->start, within = offset % region->stride;
    const size_t item = item_at(region, offset / region->stride), column = within / region->leading;
    const size_t row = within % region->leading / region->element_bytes;
    const bool is_padding = row >= region->rows || column >= region->columns;
    const bool is_other = !is_padding && (region->part == PART_LOWER   ? row < column
                                          : region->part == PART_UPPER ? row > column
                                                                       : false);
    char position[64], of_item[96] = "";
    if (region->rows > 1 && region->columns > 1)
        snprintf(position, sizeof position, "row %zu, column %zu", row, column);
    else
        snprintf(position, sizeof position, "%s %zu", region->element_bytes == 1 ? "byte" : "element",
                 within / (region->columns > 1 && !is_padding ? region->leading : region->element_bytes));
    if (region->items > 1)
        snprintf(of_item, sizeof of_item, " of item %zu%s", item,
                 is_live(region, item) ? "" : ", which is another block's");
    failure_describe(place, "%s%s at %s%s%s",
                     is_padding ? "the padding of "
                     : is_other ? "the other triangle of "
                                : "",
                     region->name, position, of_item,
                     region->use == REGION_ABSENT ? ", which this call does not have" : "");
    return is_other;
}
