/* Statuses travel up; the message stays where the caller will ask for it. */
#ifndef HONE_FAILURE_H
#define HONE_FAILURE_H

#include <hone.h>

struct failure {
    char text[512];
};

__attribute__((format(printf, 2, 3))) void failure_describe(struct failure *failure, const char *format, ...);

/* Keeps the message and yields `status`. */
#define FAIL(failure, status, ...) (failure_describe(failure, __VA_ARGS__), (hone_status)(status))

/* Where calls that have no handle leave their message. One per thread. */
struct failure *failure_without_handle(void);

#define FAIL_NULL_HANDLE() FAIL(failure_without_handle(), HONE_INVALID_HANDLE, "%s: handle is NULL", __func__)

/* Returns from the calling function unless the call succeeds. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const hone_status tried = (call);                                                                    \
        if (tried != HONE_SUCCESS)                                                                           \
            return tried;                                                                                    \
    } while (0)

#endif
