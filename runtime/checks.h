/* Argument checks that every routine needs. Messages start with the public function's name. */
#ifndef HONE_CHECKS_H
#define HONE_CHECKS_H

#include "handle.h"

static inline hone_status check_handle(const char *function, hone_handle handle) {
    return handle ? HONE_SUCCESS
                  : FAIL(failure_without_handle(), HONE_INVALID_HANDLE, "%s: handle is NULL", function);
}

/* Neither NULL nor misaligned: a misaligned access would kill the GPU's whole context. */
hone_status check_pointer(const char *function, const char *name, const void *pointer, size_t alignment,
                          struct failure *failure);

/* Refuses an address that would fault, which would kill the GPU's queue or the process. `rule` says why it
 * must be on that side. */
hone_status check_reach(hone_handle handle, const char *function, const char *name, const void *pointer,
                        enum side side, const char *rule);

/* Refuses a call that will wait for the stream while a graph is capturing it. `for_host_mode` says that only
 * the pointer mode makes it wait. */
hone_status check_may_wait(hone_handle handle, const char *function, bool for_host_mode);

/* Whether `count` steps of `step` elements fit into the address space. */
bool is_addressable(int64_t element_bytes, int64_t count, int64_t step);

#endif
