/* Picks a pack's variant by device and shape. It needs the device's facts, not the device. */
#ifndef HONE_SELECTION_H
#define HONE_SELECTION_H

#include "backends/backend.h"

struct choice {
    const struct pack_variant *variant;
    enum pack_provenance provenance;
};

struct family_selector {
    const struct pack_table *table;
    const struct pack_variant *forced;
};

struct selector {
    const struct pack *pack;
    const struct device_facts *facts;
    struct family_selector *families;
};

/* Both arguments outlive the selector. Returns false when memory runs out. */
bool selector_open(struct selector *selector, const struct pack *pack, const struct device_facts *facts);
void selector_close(struct selector *selector);

/* Fails, naming the commands that fix it, when the pack has nothing at all for the device. */
hone_status selector_require_code(const struct selector *selector, struct failure *failure);

/* Forces every family's "baseline", or one variant by its id or name, which leaves other families alone. */
hone_status selector_force(struct selector *selector, const char *name, struct failure *failure);

hone_status selector_choose(const struct selector *selector, const char *routine, const char *type,
                            const union argument *arguments, struct choice *choice, struct failure *failure);

#endif
