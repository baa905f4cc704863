/* Fails each HIP call of a program that uses a shipped library, with routines that hold scratch, staging and
 * pinned memory. */
#include "failure_sweep.h"

#include <stddef.h>

/* The double runs no kernel, so the arrays need not exist in full. */
enum { LONG_N = 1 << 20, N = 64 };

static hone_handle handle;
static float *memory;
static char stream;

static hone_status create(void) {
    return hone_create_on(&handle, "hip:1");
}

static hone_status allocate(void) {
    return hone_malloc(handle, (void **)&memory, 1 << 16);
}

static hone_status upload(void) {
    const float value = 1;
    return hone_upload(handle, memory, &value, sizeof value);
}

static hone_status reduce_to_the_host(void) {
    float sum;
    return hone_sasum(handle, LONG_N, memory, 1, &sum);
}

static hone_status reduce_on_another_stream(void) {
    hone_set_stream(handle, &stream);
    HONE_POINTER_MODE_GUARD(guard, handle, HONE_POINTER_DEVICE);
    return hone_sdot(handle, LONG_N, memory, 1, memory, 1, memory);
}

static hone_status factorise(void) {
    return hone_ssytrf(handle, HONE_LOWER, N, memory, N, (int64_t *)(memory + (ptrdiff_t)N * N),
                       (int *)(memory + (ptrdiff_t)2 * N * N));
}

static hone_status count_entries(void) {
    const hone_dense_matrix dense = {HONE_F32, HONE_ROW_MAJOR, N, N, N, memory};
    int64_t total;
    return hone_dense_nnz(handle, &dense, NULL, HONE_PER_ROW, HONE_I32,
                          (hone_array){memory + (ptrdiff_t)N * N, N}, &total);
}

static hone_status factorise_under_checks(void) {
    hone_set_check_numerics(handle, HONE_CHECK_FAIL | HONE_CHECK_VERIFY);
    return factorise();
}

static hone_status release(void) {
    return hone_free(handle, memory);
}

static hone_status destroy(void) {
    const hone_status status = hone_destroy(handle);
    handle = NULL;
    return status;
}

static const char *last_error(void) {
    return hone_last_error(handle);
}

static const struct step steps[] = {
    STEP_OF(create, STEP_WORKS),
    STEP_OF(allocate, STEP_WORKS),
    STEP_OF(upload, STEP_WORKS),
    STEP_OF(reduce_to_the_host, STEP_WORKS),
    STEP_OF(reduce_on_another_stream, STEP_WORKS),
    STEP_OF(factorise, STEP_WORKS),
    STEP_OF(count_entries, STEP_WORKS),
    STEP_OF(factorise_under_checks, STEP_BORROWS),
    STEP_OF(release, STEP_GIVES_BACK),
    STEP_OF(destroy, STEP_CLOSES),
    {0},
};

int main(void) {
    const bool passed = sweep_failures((struct scenario){steps, last_error});
    return !(passed && sweep_reached("hipModuleLaunchKernel") && sweep_reached("hipHostMalloc"));
}
