#include "bans.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The list only grows, so its readers need no lock. */
struct ban {
    struct ban *next;
    char id[sizeof((struct pack_variant *)0)->id];
};

static _Atomic(struct ban *) newest;

bool bans_add(const struct pack_variant *variant) {
    struct ban *added = malloc(sizeof *added);
    if (!added)
        return false;
    memcpy(added->id, variant->id, sizeof added->id);
    added->next = atomic_load(&newest);
    while (!atomic_compare_exchange_weak(&newest, &added->next, added))
        continue;
    return true;
}

bool bans_include(const struct pack_variant *variant) {
    const struct ban *ban = atomic_load_explicit(&newest, memory_order_acquire);
    while (ban && strcmp(ban->id, variant->id) != 0)
        ban = ban->next;
    return ban != NULL;
}
