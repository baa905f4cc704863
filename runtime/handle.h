/* The inside of a handle, for the routines and the tuner. */
#ifndef HONE_HANDLE_H
#define HONE_HANDLE_H

#include "linked_packs.h"
#include "scratch.h"
#include "selection.h"

#include <stdio.h>

/* What hone_set_workspace was given. */
struct lent_workspace {
    void *memory;
    size_t bytes;
};

struct hone_context {
    struct device device;
    struct pack_set packs;
    struct selector selector;
    struct kernel **kernels[MOST_PACKS]; /* for each variant of each pack, NULL until its first use */
    struct choice last;
    struct scratch_pool scratch;
    struct lent_workspace workspace;
    uint32_t max_grid;
    int64_t forced_parts; /* for the gate: in place of the number that the variant asks for */
    bool checks_pointers;
    hone_pointer_mode pointer_mode;
    int numerics;           /* of hone_check_numerics */
    struct failure warning; /* the last of those checks */
    FILE *log;              /* NULL unless HONE_LOG is set */
    struct trace *trace;    /* NULL unless HONE_TRACE is set */
};

/* Opens a device with no pack. Of the environment it reads only HONE_DEVICE. */
hone_status handle_open(hone_handle *handle, const char *device);

/* hone_create_on, with the kernels of any library. Those must outlive the handle. */
hone_status handle_create(hone_handle *handle, const char *device, const struct kernel_source *source);

/* Replaces the handle's packs with those that pack_set_open finds. On failure the handle has none. */
hone_status handle_attach(hone_handle handle, struct pack_places places);

#endif
