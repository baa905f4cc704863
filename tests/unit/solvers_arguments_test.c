/* The calls that potrs, sytrf and sytrs refuse, and those that they return from at once, in all their
 * functions. */
#include "solver_job.h"

#include <stdio.h>

enum { N = 4, MATRICES = 3, FILLER = 0x41 };

/* Every array of a call lies in the same memory, which no call may touch. */
static void for_every_function(hone_handle handle, void (*check)(hone_handle, struct solver_call)) {
    unsigned char before[1024], after[sizeof before];
    void *memory = copy_to_device(handle, memset(before, FILLER, sizeof before), sizeof before);
    for (enum solver solver = POTRS; solver < SOLVERS; solver++)
        for (enum type type = 0; type < TYPES; type++)
            for (enum form form = 0; form < FORMS; form++)
                check(handle, (struct solver_call){solver, type, form, HONE_UPPER, N, 2, MATRICES, N, N, 16,
                                                   8, N, memory, memory, memory, memory});
    move_to_host(handle, after, memory, sizeof after);
    assert_memory_equal(after, before, sizeof after);
    assert_string_equal(hone_last_variant(handle), "");
}

static void expect_refusal(hone_handle handle, struct solver_call call, hone_status status,
                           const char *cause) {
    char message[128];
    snprintf(message, sizeof message, "%s: %s", solver_function_name(call), cause);
    const hone_status actual = call_solver(handle, call);
    assert_contains(hone_last_error(handle), message);
    assert_int_equal(actual, status);
}

/* Starts with every argument wrong, and mends them one by one. */
static void check_order(hone_handle handle, struct solver_call sound) {
    const bool solves = sound.solver != SYTRF, pivots = sound.solver != POTRS;
    const bool is_batch = sound.form != PLAIN, is_strided = sound.form == STRIDED;
    struct solver_call call = {sound.solver, sound.type, sound.form, (hone_fill)123, -1,
                               -2,           -3,         N - 1,      .ldb = N - 2};
#define MEND(applies, field, status, cause)                                                                  \
    if (applies)                                                                                             \
        expect_refusal(handle, call, status, cause);                                                         \
    call.field = sound.field
    expect_refusal(NULL, call, HONE_INVALID_HANDLE, "handle is NULL");
    MEND(true, uplo, HONE_INVALID_VALUE, "uplo is 123");
    MEND(true, n, HONE_INVALID_SIZE, "n is -1");
    MEND(solves, nrhs, HONE_INVALID_SIZE, "nrhs is -2");
    MEND(true, lda, HONE_INVALID_SIZE, "lda is 3; it must be at least n = 4");
    MEND(solves, ldb, HONE_INVALID_SIZE, "ldb is 2; it must be at least n = 4");
    MEND(is_batch, count, HONE_INVALID_SIZE, "batch_count is -3");
    MEND(is_strided && !solves, stride_a, HONE_INVALID_SIZE, "stride_A is 0, so matrices of n = 4 overlap");
    MEND(is_strided && solves, stride_b, HONE_INVALID_SIZE, "stride_B is 0, so matrices of n = 4 overlap");
    MEND(is_batch && !solves, stride_ipiv, HONE_INVALID_SIZE,
         "stride_ipiv is 0, so vectors of n = 4 overlap");
    MEND(true, a, HONE_INVALID_POINTER, "A is NULL");
    MEND(pivots, ipiv, HONE_INVALID_POINTER, "ipiv is NULL");
    expect_refusal(handle, call, HONE_INVALID_POINTER, solves ? "B is NULL" : "info is NULL");
#undef MEND
}

static void bad_arguments_are_named_in_rocsolvers_order(void **state) {
    for_every_function(*state, check_order);
}

static void check_impossible(hone_handle handle, struct solver_call sound) {
    struct solver_call call = sound;
    call.lda = INT64_MAX / 4;
    expect_refusal(handle, call, HONE_INVALID_SIZE, "n = 4 columns of lda");
    call = sound, call.nrhs = INT64_MAX / 4;
    if (sound.solver != SYTRF)
        expect_refusal(handle, call, HONE_INVALID_SIZE, "nrhs = 2305843009213693951 columns of ldb = 4");
    call = sound, call.count = INT64_MAX / 16;
    if (sound.form == BATCHED)
        expect_refusal(handle, call, HONE_INVALID_SIZE, "batch_count = 576460752303423487 ");
    call = sound, call.ipiv = (void *)((char *)sound.ipiv + 4);
    if (sound.solver != POTRS)
        expect_refusal(handle, call, HONE_INVALID_POINTER, "ipiv is not aligned");
}

static void sizes_beyond_memory_and_misaligned_pivots_are_refused(void **state) {
    for_every_function(*state, check_impossible);
}

static void check_empty(hone_handle handle, struct solver_call sound) {
    sound.a = sound.b = sound.ipiv = NULL, sound.info = NULL;
    struct solver_call call = sound;
    call.count = 0;
    if (sound.form != PLAIN)
        assert_int_equal(call_solver(handle, call), HONE_SUCCESS);
    call = sound, call.nrhs = call.stride_b = 0;
    if (sound.solver != SYTRF)
        assert_int_equal(call_solver(handle, call), HONE_SUCCESS);

    int info[] = {7, 7, 7, 7};
    call = sound, call.n = call.lda = call.ldb = 0;
    call.info = copy_to_device(handle, info, sizeof info);
    assert_int_equal(call_solver(handle, call), HONE_SUCCESS);
    move_to_host(handle, info, call.info, sizeof info);
    for (int item = 0; item <= MATRICES; item++)
        assert_int_equal(info[item],
                         sound.solver == SYTRF && item < (sound.form == PLAIN ? 1 : MATRICES) ? 0 : 7);
}

static void empty_calls_succeed_without_arrays_and_clear_info(void **state) {
    for_every_function(*state, check_empty);
}

static void the_workspace_query_checks_its_arguments(void **state) {
    size_t bytes = 7;
    assert_int_equal(hone_ssytrf_workspace(NULL, HONE_LOWER, 1, 1, &bytes), HONE_INVALID_HANDLE);
    assert_int_equal(hone_dsytrf_workspace(*state, HONE_LOWER, -1, 1, &bytes), HONE_INVALID_SIZE);
    assert_int_equal(hone_csytrf_workspace(*state, HONE_LOWER, 1, 1, NULL), HONE_INVALID_POINTER);
    assert_int_equal(hone_zsytrf_workspace(*state, HONE_LOWER, 1 << 30, INT64_MAX / 8, &bytes),
                     HONE_INVALID_SIZE);
    assert_contains(hone_last_error(*state), "more than memory can hold");
    assert_int_equal(bytes, 7);
    assert_int_equal(hone_zsytrf_workspace(*state, HONE_LOWER, 0, 5, &bytes), HONE_SUCCESS);
    assert_int_equal(bytes, 0);
    assert_int_equal(hone_set_workspace(NULL, NULL, 0), HONE_INVALID_HANDLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_named_in_rocsolvers_order),
        cmocka_unit_test(sizes_beyond_memory_and_misaligned_pivots_are_refused),
        cmocka_unit_test(empty_calls_succeed_without_arrays_and_clear_info),
        cmocka_unit_test(the_workspace_query_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, create_handle, destroy_handle);
}
