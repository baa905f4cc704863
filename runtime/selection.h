/* Picks a variant by device and shape. It needs the device's facts, not the device. */
#ifndef HONE_SELECTION_H
#define HONE_SELECTION_H

#include "backends/backend.h"
#include "base/declaration.h"

struct choice {
    const struct pack *pack;
    const struct pack_family *family;
    const struct pack_variant *variant;
    const struct pack_rule *rule;       /* NULL if it was forced */
    const struct pack_variant *avoided; /* would have been chosen, but is banned */
    enum pack_provenance provenance;
};

struct family_selector {
    const struct pack *pack;
    const struct pack_family *family;
    const struct pack_table *table;
    const struct pack_variant *forced;

    const struct pack_family *built_in;    /* the library's own declaration, if it has one */
    struct declaration declared;           /* that, or else the pack's; of zeros if there is neither */
    uint8_t positions[PACK_MAX_ARGUMENTS]; /* of the pack's arguments among those of a call */
    bool is_foreign;                       /* its kernels take other arguments than the library passes */
};

struct selector {
    const struct device_facts *facts;
    struct family_selector *families; /* by routine and type */
    size_t count;
    uint32_t *of_built_in; /* for each built-in family, 1 more than its place among those, or 0 */
};

/* Each family comes from the first pack that has a table of it for the device. The packs and the facts
 * outlive the selector. Returns false when memory runs out. */
bool selector_open(struct selector *selector, const struct pack *packs, size_t count,
                   const struct device_facts *facts);

/* Adds a pack behind the others. */
bool selector_add(struct selector *selector, const struct pack *pack);
void selector_close(struct selector *selector);

/* NULL if no pack has the family. */
const struct family_selector *selector_family(const struct selector *selector, const char *routine,
                                              const char *type);

/* Of a user's family and a built-in one with the same name, the one that has this signature. */
const struct family_selector *selector_family_with(const struct selector *selector, const char *routine,
                                                   const char *type, uint64_t signature);

/* The same for a family of built_in_pack, without a search. */
static inline const struct family_selector *selector_built_in(const struct selector *selector,
                                                              size_t family) {
    const uint32_t place = selector->of_built_in ? selector->of_built_in[family] : 0;
    return place ? &selector->families[place - 1] : NULL;
}

/* Fails, naming the commands that fix it, when there is nothing at all for the device. */
hone_status selector_require_code(const struct selector *selector, struct failure *failure);

/* Forces every family's "baseline", or one variant by its id or name, which leaves other families alone. */
hone_status selector_force(struct selector *selector, const char *name, struct failure *failure);

/* `arguments` follow the library's declaration of a built-in family, and otherwise the pack's. */
hone_status selector_choose(const struct selector *selector, const char *routine, const char *type,
                            const union argument *arguments, struct choice *choice, struct failure *failure);

/* The same, without a search for a built-in family's name. */
hone_status selector_choose_declared(const struct selector *selector, const struct declaration *declared,
                                     const union argument *arguments, struct choice *choice,
                                     struct failure *failure);

/* For a plan's call. A forced variant gives way to the rules where it does not serve the call, and where its
 * family `is_running` already, since it would call itself for ever. */
hone_status selector_choose_callee(const struct selector *selector, const struct family_selector *family,
                                   bool is_running, const union argument *arguments, struct choice *choice,
                                   struct failure *failure);

/* Turns a choice into that of its family's baseline. */
hone_status selector_fall_back(struct choice *choice, struct failure *failure);

const char *provenance_name(enum pack_provenance provenance);

#endif
