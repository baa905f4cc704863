/* The inside of a handle, for the routines and the tuner. */
#ifndef HONE_HANDLE_H
#define HONE_HANDLE_H

#include "scratch.h"
#include "selection.h"

/* What hone_set_workspace was given. */
struct lent_workspace {
    void *memory;
    size_t bytes;
};

struct hone_context {
    struct device device;
    struct pack pack;
    struct selector selector;
    struct kernel *kernels; /* one per variant of the pack, loaded on first use */
    struct choice last;
    struct scratch_pool scratch;
    struct lent_workspace workspace;
    uint32_t max_grid;
    int64_t forced_parts; /* for the gate: in place of the number that the variant asks for */
    bool checks_pointers;
    hone_pointer_mode pointer_mode;
};

/* Opens a device with no pack, ignoring HONE_VARIANT, HONE_MAX_GRID and HONE_CHECK_POINTERS. */
hone_status handle_open(hone_handle *handle, const char *device);

/* Replaces the handle's pack; `bytes` must last until the next one. On failure the handle has none. */
hone_status handle_attach(hone_handle handle, const void *bytes, size_t size);

#endif
