/* A HIP library that leaves everything to the double, until one device breaks.
 *
 *   FAILING_GPU         that device's number
 *   FAILING_GPU_MARK    a file; once it exists, nothing can be allocated on the device
 *   FAILING_GPU_KERNEL  it breaks, and the file is made, when it launches a kernel whose name starts so
 *   FAILING_GPU_HANGS   if set, it then never answers rather than failing
 */
#include "../amd/double/hip.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_failing(int device) {
    const char *number = getenv("FAILING_GPU");
    return number && strtol(number, NULL, 10) == device;
}

static int fail(void) {
    while (getenv("FAILING_GPU_HANGS"))
        pause();
    return hipErrorLaunchFailure;
}

/* ISO C has no cast from dlsym's result to a function. */
#define DOUBLES_OWN(function)                                                                                \
    union {                                                                                                  \
        void *symbol;                                                                                        \
        __typeof__(function) *call;                                                                          \
    } own = {dlsym(RTLD_NEXT, #function)}

int hipMalloc(void **memory, size_t bytes) {
    DOUBLES_OWN(hipMalloc);
    const char *mark = getenv("FAILING_GPU_MARK");
    const bool is_broken = is_failing(hip_double_thread.device) && mark && access(mark, F_OK) == 0;
    return is_broken ? fail() : own.call(memory, bytes);
}

int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                          unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
                          void **parameters, void **extra) {
    DOUBLES_OWN(hipModuleLaunchKernel);
    const int status = own.call(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                                stream, parameters, extra);
    const int device = hip_double_thread.device;
    const char *start = getenv("FAILING_GPU_KERNEL"), *mark = getenv("FAILING_GPU_MARK");
    if (!is_failing(device) || !start || !mark ||
        strncmp(hip_double.devices[device].kernel, start, strlen(start)) != 0)
        return status;
    FILE *file = fopen(mark, "w");
    if (file)
        fclose(file);
    return fail();
}
