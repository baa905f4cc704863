/* The checks of a call's pointers, and how the host reaches the operands that the pointer mode puts there. */
#ifndef HONE_OPERANDS_H
#define HONE_OPERANDS_H

#include "job.h"

static inline bool operand_is_on_host(const struct job *job, size_t position) {
    return job->declared->by_pointer_mode >> position & 1 && job->handle->pointer_mode == HONE_POINTER_HOST;
}

/* Refuses a pointer that is null, misaligned, or out of the reach of the side that uses it. An operand with
 * no elements may be anything. */
hone_status operand_check(const struct job *job, size_t position);

/* Only the last of those, for the operands to locate. Asking the driver takes a tenth of a call's time for
 * each pointer, which the solvers do not spend. */
hone_status operand_check_place(const struct job *job, size_t position);

static inline uint64_t operands_to_locate(const struct declaration *declared) {
    return declared->interface->convention == PACK_LAPACK ? declared->by_pointer_mode : declared->operands;
}

/* All of them for one scalar that a handwritten function takes by the pointer mode. */
hone_status check_by_pointer_mode(hone_handle handle, const char *function, const char *name,
                                  const void *pointer, size_t alignment);

/* These are for an operand of fixed rows. Where all items share one, there is only that. */
int64_t operand_items(const struct job *job, size_t position);
size_t operand_item_bytes(const struct job *job, size_t position);
void *operand_host_item(const struct job *job, size_t position, int64_t item);

#endif
