/* Calls cuBLAS or cuSOLVER on batches of zeros, and prints who did each: shapes ROUTINE N,K,BATCH,TRANS... */
#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int cublasSgemmStridedBatched(void *handle, int transa, int transb, int m, int n, int k, const float *alpha,
                              const float *a, int lda, int64_t stride_a, const float *b, int ldb,
                              int64_t stride_b, const float *beta, float *c, int ldc, int64_t stride_c,
                              int batch);
int cusolverDnSsyevjBatched(void *handle, int jobz, int uplo, int n, float *a, int lda, float *w, float *work,
                            int elements, int *info, void *params, int batch);
int cusolverDnSgesvdjBatched(void *handle, int jobz, int m, int n, float *a, int lda, float *s, float *u,
                             int ldu, float *v, int ldv, float *work, int elements, int *info, void *params,
                             int batch);

enum { ROOM = 1 << 14, LEADING = 32 };

static int call(void *handle, const char *routine, int n, int k, int batch, int trans) {
    static float a[ROOM], b[ROOM], c[ROOM], values[ROOM], work[STAND_IN_WORKSPACE];
    static int info[ROOM];
    if (strcmp(routine, "gemm") == 0)
        return cublasSgemmStridedBatched(handle, trans, 0, n, n, k, &(float){1}, a, LEADING, 0, b, LEADING, 0,
                                         &(float){0}, c, n, (int64_t)n * n, batch);
    if (strcmp(routine, "syev") == 0)
        return cusolverDnSsyevjBatched(handle, 1, 0, n, a, n, values, work, STAND_IN_WORKSPACE, info, handle,
                                       batch);
    return cusolverDnSgesvdjBatched(handle, 1, n, n, a, n, values, b, n, c, n, work, STAND_IN_WORKSPACE, info,
                                    handle, batch);
}

int main(int argc, char **argv) {
    struct stand_in_handle *handle;
    if (cusolverDnCreate(&handle) != 0)
        return 1;
    for (int i = 2; i < argc; i++) {
        int sizes[4];
        char *rest = argv[i];
        for (int k = 0; k < 4; k++)
            sizes[k] = (int)strtol(rest + (k > 0), &rest, 10);
        handle->calls = 0;
        const int status = call(handle, argv[1], sizes[0], sizes[1], sizes[2], sizes[3]);
        printf("%s ", status ? "failure" : handle->calls ? "vendor" : "hone");
    }
    puts("");
    free(handle);
    return 0;
}
