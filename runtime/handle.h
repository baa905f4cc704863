/* The inside of a handle, for the routines and the tuner. */
#ifndef HONE_HANDLE_H
#define HONE_HANDLE_H

#include "selection.h"

struct hone_context {
    struct device device;
    struct pack pack;
    struct selector selector;
    struct kernel *kernels; /* one per variant of the pack, loaded on first use */
    struct choice last;
    uint32_t max_grid;
    hone_pointer_mode pointer_mode;
};

/* Opens a device with no pack, ignoring HONE_VARIANT and HONE_MAX_GRID. */
hone_status handle_open(hone_handle *handle, const char *device);

/* Replaces the handle's pack; `bytes` must last until the next one. On failure the handle has none. */
hone_status handle_attach(hone_handle handle, const void *bytes, size_t size);

#endif
