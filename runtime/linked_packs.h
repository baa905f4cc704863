/* What `hone ship` links in: a directory, and after it a pack for each target. */
#ifndef HONE_LINKED_PACKS_H
#define HONE_LINKED_PACKS_H

#include "pack_set.h"

struct linked_pack {
    char architecture[24];
    uint64_t offset, bytes; /* from the directory's start */
};

struct linked_directory {
    char magic[16]; /* by which `hone verify` finds it in a file */
    char version[48];
    uint64_t count;
    struct linked_pack packs[];
};

/* All zeros in the tuner, which attaches its own packs. */
extern const struct linked_directory hone_linked_packs;

/* A library whose code a handle runs: this one, or one that has been read from its file. Any may be NULL. */
struct kernel_source {
    const struct linked_directory *linked;
    const char *directory;
    const char *named; /* in place of HONE_PACK */
};

struct kernel_source own_kernel_source(void);

/* Where such a library looks for the code of an architecture. */
struct pack_places linked_places(const struct kernel_source *source, const char *architecture);

#endif
