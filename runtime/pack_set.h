/* The packs that may serve a device, in order of precedence. */
#ifndef HONE_PACK_SET_H
#define HONE_PACK_SET_H

#include "base/pack.h"

enum { MOST_ADDED_PACKS = 61, MOST_PACKS = 3 + MOST_ADDED_PACKS };

/* Any may be NULL. In a directory, the pack of an architecture is called hone-ARCHITECTURE.pack. */
struct pack_places {
    const char *named;     /* a pack or a directory, which must exist */
    const char *directory; /* the library's own */
    const void *linked;    /* 8-aligned, and outlives the set */
    size_t linked_bytes;
};

struct pack_set {
    size_t count, added; /* the last are those of hone_add_pack */
    struct pack packs[MOST_PACKS];
    char *paths[MOST_PACKS]; /* NULL for one that is linked in */
    size_t sizes[MOST_PACKS];
};

/* Files are mapped, not read. A damaged one is an error that names it, and leaves the set empty. */
hone_status pack_set_open(struct pack_set *set, struct pack_places places, const char *architecture,
                          struct failure *failure);
void pack_set_close(struct pack_set *set);

/* A path, or "the library". */
const char *pack_set_source(const struct pack_set *set, const struct pack *pack);

/* pack_image, with the source in its message. */
hone_status pack_set_image(const struct pack_set *set, const struct pack *pack,
                           const struct pack_variant *variant, void **image, size_t *bytes,
                           struct failure *failure);

#endif
