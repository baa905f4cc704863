/* Like a Python extension: it is opened with RTLD_LOCAL, and brings a version of cuSOLVER with it. */
#include "by_name.h"

#include <stdio.h>
#include <stdlib.h>

/* The second solve is empty, and so is forwarded. */
void solve(void) {
    struct stand_in_handle *handle;
    float b = 8;
    int info;
    if (cusolverDnCreate(&handle) != 0)
        return;
    const int first = cusolverDnSpotrs(handle, 0, 1, 1, &(float){2}, 1, &b, 1, &info);
    const int second = cusolverDnSpotrs(handle, 0, 0, 1, &(float){2}, 1, &b, 1, &info);
    printf("version %d: statuses %d and %d, solution %g, forwarded %d\n", handle->version, first, second, b,
           handle->calls);
    free(handle);
}
