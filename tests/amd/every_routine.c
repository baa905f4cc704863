/* Launches every routine, in each type and form, on each of two GPUs of the double, which holds the launch to
 * the metadata of the kernel; and again with the kernels that verify it. */
#include "../unit/conversion_job.h"
#include "../unit/level1_job.h"
#include "../unit/solver_job.h"
#include "hip_double.h"

#include <stdlib.h>
#include <string.h>

static int device, checks, launches_before;

static int set_up(void **state) {
    hip_double = (struct hip_double){.refuses_unknown_addresses = true, .answer = 2};
    launches_before = 0;
    return hone_create_on((hone_handle *)state, device == 0 ? "hip:0" : "hip:1") ||
           hone_set_check_numerics(*state, checks);
}

static int tear_down(void **state) {
    return hone_destroy(*state) || hip_double.refusals || hip_double.modules ||
           hip_double.allocations != hip_double.frees;
}

static void expect_launch_of(hone_handle handle, const char *routine) {
    const struct hip_double_device *seen = &hip_double.devices[device];
    const char *variant = hone_last_variant(handle);
    const bool only_calls_trsm = strstr(variant, "potrs_") && strstr(variant, "_triangles");
    assert_true(seen->launches > launches_before);
    assert_contains(seen->kernel, checks ? "_plain_" : only_calls_trsm ? "trsm_" : variant);
    assert_contains(variant, routine);
    launches_before = seen->launches;
}

static void launch_level1(hone_handle handle, const struct function *function, enum form form) {
    static const char *const routines[] = {
        [ASUM] = "asum", [NRM2] = "nrm2", [IAMAX] = "iamax", [IAMIN] = "iamin",
        [DOT] = "dot",   [DOTC] = "dotc", [ROT] = "rot",     [ROT_REAL_SINE] = "rot",
        [ROTM] = "rotm", [ROTG] = "rotg", [ROTMG] = "rotmg"};
    /* In host pointer mode these run on the CPU. */
    if (function->routine >= ROTG && pointer_mode_of(handle) == HONE_POINTER_HOST)
        return;
    struct job job = job_describe(function, form, 10000, 2);
    job_allocate(&job);
    job_run(handle, &job);
    job_destroy(&job);
    expect_launch_of(handle, routines[function->routine]);
}

static void level1_launches_suit_their_kernels(void **state) {
    for_every_function(*state, launch_level1);
}

static void solver_launches_suit_their_kernels(void **state) {
    static const char *const routines[] = {
        [POTRF] = "potrf", [POTRS] = "potrs", [SYTRF] = "sytrf", [SYTRS] = "sytrs"};
    /* The double runs no kernel, so the arrays need only begin in device memory. */
    void *memory;
    assert_done(*state, hone_malloc(*state, &memory, 4096));
    for (enum solver solver = 0; solver < SOLVERS; solver++)
        for (enum type type = 0; type < TYPES; type++)
            for (enum form form = 0; form < FORMS; form++)
                for (int64_t n = 3; n <= 300; n *= 10) {
                    const struct solver_call call = {solver,
                                                     type,
                                                     form,
                                                     n == 30 ? HONE_UPPER : HONE_LOWER,
                                                     .n = n,
                                                     .nrhs = 2,
                                                     .count = 2,
                                                     .lda = n,
                                                     .ldb = n,
                                                     .stride_a = n * n,
                                                     .stride_b = 2 * n,
                                                     .stride_ipiv = n,
                                                     memory,
                                                     memory,
                                                     memory,
                                                     memory};
                    assert_done(*state, call_solver(*state, call));
                    expect_launch_of(*state, routines[solver]);
                }
    assert_done(*state, hone_free(*state, memory));
}

static void conversion_launches_suit_their_kernels(void **state) {
    enum { N = 8 };
    static hone_double_complex values[N * N];
    for (hone_value_type type = HONE_F32; type <= HONE_BF16; type++)
        for (hone_format format = HONE_COO; format <= HONE_BLOCKED_ELL; format++) {
            const hone_dense_matrix dense = {type, HONE_ROW_MAJOR, N, N, N, values};
            hone_sparse_matrix sparse = {format, type, .rows = N, .columns = N, .block_size = 2};
            sparse = to_sparse(*state, &dense, NULL, sparse);
            expect_launch_of(*state, "dense2sparse");
            to_dense(*state, &sparse, &dense);
            expect_launch_of(*state, "sparse2dense");
            free_arrays(&sparse);
        }
}

#define launch_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        launch_test(level1_launches_suit_their_kernels),
        launch_test(solver_launches_suit_their_kernels),
        launch_test(conversion_launches_suit_their_kernels),
    };
    int failed = 0;
    for (device = 0; device < 2; device++)
        for (checks = 0; checks <= HONE_CHECK_VERIFY; checks += HONE_CHECK_VERIFY)
            failed += cmocka_run_group_tests(tests, NULL, NULL);
    return failed;
}
