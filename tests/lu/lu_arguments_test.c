/* The order in which the LU routines refuse arguments, their empty calls, and their workspaces. */
#include "../unit/on_device.h"

#define assert_refused(call, status, words)                                                                  \
    do {                                                                                                     \
        assert_int_equal(call, status);                                                                      \
        assert_contains(hone_last_error(handle), words);                                                     \
    } while (0)

/* In each call everything after the argument that is named is bad too. */
static void the_first_bad_argument_in_rocsolvers_order_is_named(void **state) {
    hone_handle handle = *state;
    const hone_operation none = HONE_NO_TRANSPOSE;
    assert_refused(hone_dgetrf(handle, -1, -1, NULL, -2, NULL, NULL), HONE_INVALID_SIZE, "m is -1");
    assert_refused(hone_dgetrf(handle, 3, -1, NULL, 2, NULL, NULL), HONE_INVALID_SIZE, "n is -1");
    assert_refused(hone_dgetrf_batched(handle, 3, 2, NULL, 2, NULL, 2, NULL, -1), HONE_INVALID_SIZE, "lda");
    assert_refused(hone_dgetrf_batched(handle, 3, 2, NULL, 3, NULL, 2, NULL, -1), HONE_INVALID_SIZE,
                   "batch_count");
    assert_refused(hone_dgetrf(handle, 3, 2, NULL, 3, NULL, NULL), HONE_INVALID_POINTER, "A is");
    assert_refused(hone_dgetrs(handle, (hone_operation)0, -1, -1, NULL, 0, NULL, NULL, 0), HONE_INVALID_VALUE,
                   "trans");
    assert_refused(hone_dgetrs(handle, none, 2, -1, NULL, 1, NULL, NULL, 1), HONE_INVALID_SIZE, "nrhs");
    assert_refused(hone_dgesv(handle, 2, 1, NULL, 1, NULL, NULL, 1, NULL), HONE_INVALID_SIZE, "lda");
    assert_refused(hone_dgesv(handle, 2, 1, NULL, 2, NULL, NULL, 1, NULL), HONE_INVALID_SIZE, "ldb");
    assert_refused(hone_dgetri(handle, 2, NULL, 1, NULL, NULL), HONE_INVALID_SIZE, "lda");
    assert_refused(hone_dinverse(handle, 2, NULL, 2, NULL, 1, NULL), HONE_INVALID_SIZE, "ldc");
}

static void an_empty_matrix_needs_only_info_and_clears_it(void **state) {
    int infos[] = {-1, -1, -1, -1, -1};
    int *device = copy_to_device(*state, infos, sizeof infos);
    assert_int_equal(hone_sgetrf(*state, 0, 3, NULL, 0, NULL, device), HONE_SUCCESS);
    assert_int_equal(hone_sgetrf(*state, 3, 0, NULL, 3, NULL, device + 1), HONE_SUCCESS);
    assert_int_equal(hone_sgesv(*state, 0, 2, NULL, 0, NULL, NULL, 0, device + 2), HONE_SUCCESS);
    assert_int_equal(hone_sgetri(*state, 0, NULL, 0, NULL, device + 3), HONE_SUCCESS);
    assert_int_equal(hone_sinverse(*state, 0, NULL, 0, NULL, 0, device + 4), HONE_SUCCESS);
    move_to_host(*state, infos, device, sizeof infos);
    assert_memory_equal(infos, (int[5]){0}, sizeof infos);
}

static void a_workspace_is_at_most_a_panel_for_each_matrix(void **state) {
    enum { N = 1000, BATCH = 7 };
    /* The host has the baselines. A GPU's winners may take the widest panel, and a little in getrf. */
    const size_t column = sizeof(double) * N * BATCH, most_columns = is_on_host(*state) ? 34 : 131;
    size_t of_getrf = 1, of_getrs = 1, of_gesv = 1, of_getri = 0, of_inverse = 0;
    assert_int_equal(hone_dgetrf_workspace(*state, N, N, BATCH, &of_getrf), HONE_SUCCESS);
    assert_int_equal(hone_dgetrs_workspace(*state, HONE_TRANSPOSE, N, 5, BATCH, &of_getrs), HONE_SUCCESS);
    assert_int_equal(hone_dgesv_workspace(*state, N, 5, BATCH, &of_gesv), HONE_SUCCESS);
    assert_int_equal(hone_dgetri_workspace(*state, N, BATCH, &of_getri), HONE_SUCCESS);
    assert_int_equal(hone_dinverse_workspace(*state, N, BATCH, &of_inverse), HONE_SUCCESS);
    assert_in_range(of_getrf + of_getrs + of_gesv, 0, is_on_host(*state) ? 0 : column);
    assert_in_range(of_getri, 1, of_inverse - 1);
    assert_in_range(of_inverse, 1, column * most_columns);
}

static void inverse_runs_in_the_workspace_that_it_asks_for_and_in_no_less(void **state) {
    enum { N = 130 };
    static struct inversion {
        double a[N * N], c[N * N];
        int info;
    } inversion;
    hone_handle handle = *state;
    size_t bytes;
    void *workspace;
    for (int i = 0; i < N; i++)
        inversion.a[i + (i + 1) % N * N] = 4;
    struct inversion *device = copy_to_device(handle, &inversion, sizeof inversion);
    assert_int_equal(hone_dinverse_workspace(handle, N, 1, &bytes), HONE_SUCCESS);
    assert_int_equal(hone_malloc(handle, &workspace, bytes), HONE_SUCCESS);
    assert_int_equal(hone_set_workspace(handle, workspace, bytes - 16), HONE_SUCCESS);
    assert_refused(hone_dinverse(handle, N, device->a, N, device->c, N, &device->info), HONE_MEMORY_ERROR,
                   "workspace");
    assert_int_equal(hone_set_workspace(handle, workspace, bytes), HONE_SUCCESS);
    assert_int_equal(hone_dinverse(handle, N, device->a, N, device->c, N, &device->info), HONE_SUCCESS);
    move_to_host(handle, &inversion, device, sizeof inversion);
    for (int at = 0; at < N * N; at++)
        assert_true(inversion.c[at] == inversion.a[at / N + at % N * N] / 16);
    assert_int_equal(hone_free(handle, workspace), HONE_SUCCESS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(the_first_bad_argument_in_rocsolvers_order_is_named),
        test_with_handle(an_empty_matrix_needs_only_info_and_clears_it),
        test_with_handle(a_workspace_is_at_most_a_panel_for_each_matrix),
        test_with_handle(inverse_runs_in_the_workspace_that_it_asks_for_and_in_no_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
