/* Factorises a batch of matrices with a shipped library, and checks the result.
 *
 *     cc examples/cholesky.c -Idist/include -Ldist/lib -lhone -Wl,-rpath,"$PWD/dist/lib" -o cholesky */
#include <hone.h>

#include <stdio.h>

enum { N = 50, BATCH = 200 };

static float matrices[BATCH][N][N];
static int info[BATCH];

static hone_status factorise(hone_handle handle) {
    void *device_matrices = NULL, *device_info = NULL;
    hone_status status = hone_malloc(handle, &device_matrices, sizeof matrices);
    if (!status)
        status = hone_malloc(handle, &device_info, sizeof info);
    if (!status)
        status = hone_upload(handle, device_matrices, matrices, sizeof matrices);
    if (!status)
        status = hone_spotrf_strided_batched(handle, HONE_LOWER, N, device_matrices, N, (int64_t)N * N,
                                             device_info, BATCH);
    if (!status)
        status = hone_download(handle, matrices, device_matrices, sizeof matrices);
    if (!status)
        status = hone_download(handle, info, device_info, sizeof info);
    hone_free(handle, device_matrices);
    hone_free(handle, device_info);
    return status;
}

/* A(i, j) = 4 min(i, j), counting from 1, has a factor whose entries are all 2. */
static void fill(void) {
    for (int item = 0; item < BATCH; item++)
        for (int column = 0; column < N; column++)
            for (int row = column; row < N; row++)
                matrices[item][column][row] = 4.0F * (float)(column + 1);
}

static int count_right(void) {
    int right = 0;
    for (int item = 0; item < BATCH; item++) {
        int is_right = info[item] == 0;
        for (int column = 0; column < N; column++)
            for (int row = column; row < N; row++)
                is_right &=
                    matrices[item][column][row] > 1.999999F && matrices[item][column][row] < 2.000001F;
        right += is_right;
    }
    return right;
}

int main(void) {
    hone_handle handle;
    fill();
    if (hone_create(&handle) != HONE_SUCCESS || factorise(handle) != HONE_SUCCESS) {
        fprintf(stderr, "cholesky: %s\n", hone_last_error(handle));
        hone_destroy(handle);
        return 1;
    }
    const int right = count_right();
    printf("%d of %d factors of size %d are right, on %s, by %s (%s)\n", right, BATCH, N,
           hone_device_name(handle), hone_last_variant(handle), hone_last_provenance(handle));
    hone_destroy(handle);
    return right == BATCH ? 0 : 1;
}
