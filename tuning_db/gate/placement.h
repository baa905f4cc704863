/* Where an operand's elements lie on the device. */
#ifndef HONE_PLACEMENT_H
#define HONE_PLACEMENT_H

#include "gate/judges/lookup.h"

/* An argument's magnitude, or `otherwise` if the position is PACK_NONE. */
size_t placement_extent(const union argument *arguments, int32_t position, size_t otherwise);

/* All but its start, from its declaration, the call's scalars and its judge. With a step of 0, all columns
 * or all items are one. False if memory runs out. */
bool placement_of(const struct subject *subject, const struct item *item, size_t position,
                  const union argument *arguments, struct region *region);

/* Of the live items, where the one of this index is among all. */
size_t placement_position(const struct region *region, size_t index);

unsigned char *placement_item(const struct region *region, size_t position);

/* Zeros in host memory, of which only what is touched takes room. */
hone_status placement_map(struct device *device, unsigned char **memory, size_t bytes);
void placement_unmap(unsigned char *memory, size_t bytes);

#endif
