/* Links with no vendor's library, and takes its functions with dlsym, as JAX and Julia do. With each cuSOLVER
 * that it is given, it solves one system and then an empty one. `close` unloads the last. */
#include "stand_in.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int solve_with(void *library) {
    int (*create)(struct stand_in_handle * *handle);
    int (*solve)(void *handle, int trans, int n, int nrhs, const float *a, int lda, const int *ipiv, float *b,
                 int ldb, int *info);
    *(void **)&create = dlsym(library, "cusolverDnCreate");
    *(void **)&solve = dlsym(library, "cusolverDnSgetrs");
    struct stand_in_handle *handle;
    float b = 8;
    int info;
    if (dlerror() || dlsym(library, "cusolverDnNothing") || !dlerror() || create(&handle) != 0)
        return 1;
    const int first = solve(handle, 0, 1, 1, &(float){2}, 1, &(int){1}, &b, 1, &info);
    const int second = solve(handle, 0, 0, 1, &(float){2}, 1, &(int){1}, &b, 1, &info);
    printf("version %d: statuses %d and %d, solution %g, forwarded %d\n", handle->version, first, second, b,
           handle->calls);
    free(handle);
    return 0;
}

int main(int argc, char **argv) {
    void *library = NULL;
    for (int i = 1; i < argc; i++) {
        const bool closes = library && strcmp(argv[i], "close") == 0;
        if (closes ? dlclose(library)
                   : !(library = dlopen(argv[i], RTLD_LAZY | RTLD_LOCAL)) || solve_with(library))
            return 1;
    }
    return 0;
}
