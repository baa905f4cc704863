/* Links with no vendor's library. It calls a vendor's function if the loader has one, and then the modules
 * that it is given. It closes the first, whose address the second is likely to get. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int (*sum)(void *handle, int n, const float *x, int incx, float *result);
    *(void **)&sum = dlsym(RTLD_DEFAULT, "rocblas_sasum");
    if (sum)
        printf("without rocBLAS: status %d\n", sum(&argc, 1, &(float){1}, 1, &(float){0}));
    for (int i = 1; i < argc; i++) {
        void (*solve)(void);
        void *module = dlopen(argv[i], RTLD_LAZY | RTLD_LOCAL);
        *(void **)&solve = module ? dlsym(module, "solve") : NULL;
        if (!solve)
            return 1;
        solve();
        if (i == 1)
            dlclose(module);
    }
    return 0;
}
