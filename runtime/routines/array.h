/* The array arguments of level-1 routines, in any form: what is checked of them, and how the host reads those
 * that the pointer mode puts there. */
#ifndef HONE_ARRAY_H
#define HONE_ARRAY_H

#include "checks.h"
#include "dispatch.h"

/* A call in progress. */
struct call {
    hone_handle handle;
    const char *function, *type;
    int64_t batch;
};

/* A vector or some scalars for each item: `stride` elements apart, or through an array of pointers. */
struct array {
    const char *name;
    const void *pointer;
    int64_t element_bytes;
    size_t alignment;
    int64_t stride;
    bool indirect;
    int64_t increment;
};

static inline struct job call_job(const struct call *call, const char *routine, union argument *arguments) {
    return (struct job){call->handle, call->function, routine, call->type, .arguments = arguments};
}

bool call_is_in_host_mode(const struct call *call);

/* Refuses a pointer that is null, misaligned, or out of the device's reach. */
hone_status array_check_vector(const struct call *call, const struct array *array);

/* Likewise, but on the side that the pointer mode names. */
hone_status array_check_scalars(const struct call *call, const struct array *array);

/* Refuses sizes that are beyond the address space. */
hone_status array_check_extent(const struct call *call, const struct array *array, int64_t n);

/* Also refuses a stride that has every item write to the same place. */
hone_status array_check_output_extent(const struct call *call, const struct array *array, int64_t n);

/* For an array in host memory. */
void *array_item(const struct array *array, int64_t item);

/* If the handle scans, looks at one item's `element` of such an array. `side` is PACK_IN or PACK_OUT. */
hone_status array_scan_on_host(const struct call *call, const struct array *array, int64_t item,
                               const void *element, enum pack_direction side);

/* Device memory for `bytes` per item, for a call that will wait for the stream before it returns. */
hone_status call_stage(const struct call *call, size_t bytes, void **staging);

#endif
