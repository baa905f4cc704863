/* An application that never destroys its handle. For each N BATCH CALLS among its arguments it factorises so
 * many batches, and prints the variant that ran. With none it makes a few calls of other kinds. */
#include "base/failure.h"

#include <stdio.h>
#include <stdlib.h>

static hone_handle handle;

/* On the host executor, the device's memory is the program's own. */
static float numbers[1 << 16];
static int integers[1 << 10];

static hone_status factorise(int64_t n, int64_t batch, int64_t calls) {
    for (int64_t i = 0; i < batch * n * n; i++)
        numbers[i] = i % (n * n) % (n + 1) == 0 ? 1.0F : 0.0F;
    for (int64_t i = 0; i < calls; i++)
        TRY(hone_spotrf_strided_batched(handle, HONE_UPPER, n, numbers, n, n * n, integers, batch));
    puts(hone_last_variant(handle));
    return HONE_SUCCESS;
}

static hone_status call_others(void) {
    static _Alignas(16) char workspace[1 << 12];
    for (int turn = 0; turn < 3; turn++) {
        const float cosine = (float)turn / 4, sine = 0.5F;
        TRY(hone_srot(handle, 9, numbers, 1, numbers + 100, 2, &cosine, &sine));
    }
    const hone_dense_matrix dense = {
        .type = HONE_F32, .order = HONE_ROW_MAJOR, .rows = 3, .columns = 5, .ld = 5, .values = numbers};
    hone_sparse_matrix sparse = {HONE_CSR, HONE_F32, HONE_I32, HONE_I32, .rows = 3, .columns = 5};
    hone_analysis analysis;
    TRY(hone_dense2sparse_analyze(handle, &dense, NULL, &sparse, workspace, sizeof workspace, &analysis));
    sparse.offsets = (hone_array){integers, 4};
    TRY(hone_dense2sparse(handle, &analysis, &sparse));
    return hone_sparse2dense(handle, &sparse, &dense);
}

int main(int argc, char **argv) {
    hone_status status = hone_create_on(&handle, "host");
    for (int i = 1; !status && i + 2 < argc; i += 3)
        status = factorise(strtol(argv[i], NULL, 10), strtol(argv[i + 1], NULL, 10),
                           strtol(argv[i + 2], NULL, 10));
    if (!status && argc == 1)
        status = call_others();
    if (status)
        puts(hone_last_error(handle));
    return status != HONE_SUCCESS;
}
