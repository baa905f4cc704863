#include "placement.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

size_t placement_extent(const union argument *arguments, int32_t position, size_t otherwise) {
    return position == PACK_NONE ? otherwise : (size_t)llabs(arguments[position].scalar);
}

bool placement_of(const struct subject *subject, const struct item *item, size_t position,
                  const union argument *arguments, struct region *region) {
    static const enum region_use uses[] = {
        [PACK_IN] = REGION_INPUT, [PACK_OUT] = REGION_OUTPUT, [PACK_INOUT] = REGION_UPDATED};
    const struct pack_argument *declared = &subject->declared.arguments[position];
    const size_t element = (size_t)declaration_element_bytes(&subject->declared, position, arguments);
    const size_t rows =
        declared->fixed_rows ? declared->fixed_rows : placement_extent(arguments, declared->rows, 1);
    const size_t step = placement_extent(arguments, declared->leading, rows), leading = step ? step : rows;
    const size_t columns = step ? placement_extent(arguments, declared->columns, 1) : 1;
    const size_t stride = placement_extent(arguments, declared->stride, leading * columns);
    *region = (struct region){.use = uses[declared->direction],
                              .part = !declared->triangle                        ? PART_WHOLE
                                      : arguments[declared->triangle - 1].scalar ? PART_UPPER
                                                                                 : PART_LOWER,
                              .element_bytes = element,
                              .word_bytes = declared->alignment,
                              .rows = rows,
                              .columns = columns,
                              .items = stride ? placement_extent(arguments, declared->count, 1) : 1,
                              .leading = leading * element,
                              .stride = (stride ? stride : leading * columns) * element,
                              .runs_backwards =
                                  declared->stride != PACK_NONE && arguments[declared->stride].scalar < 0};
    snprintf(region->name, sizeof region->name, "`%s`", declared->name);
    return !subject->judge->amend || subject->judge->amend(item, arguments, position, region);
}

size_t placement_position(const struct region *region, size_t index) {
    const struct live_items *live = &region->live;
    return live->period ? live->first + index / live->run * live->period + index % live->run : index;
}

unsigned char *placement_item(const struct region *region, size_t position) {
    return region->start +
           (region->runs_backwards ? region->items - 1 - position : position) * region->stride;
}

hone_status placement_map(struct device *device, unsigned char **memory, size_t bytes) {
    void *mapping =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return FAIL(&device->failure, HONE_MEMORY_ERROR, "the host cannot reserve %zu bytes of addresses",
                    bytes);
    /* Or each element would take a huge page, and a crash would dump terabytes. */
    madvise(mapping, bytes, MADV_NOHUGEPAGE);
    madvise(mapping, bytes, MADV_DONTDUMP);
    *memory = mapping;
    return HONE_SUCCESS;
}

void placement_unmap(unsigned char *memory, size_t bytes) {
    if (memory)
        munmap(memory, bytes);
}
