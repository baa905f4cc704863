/* Systems with exact answers, and sytrf's workspace. */
#include "solver_job.h"

#include <math.h>

/* Every item has this matrix and these right-hand sides, which are given column by column. */
static struct system copies_of(struct solver_call call, const double *a, const double *b, double scale) {
    call.lda = call.ldb = call.n;
    call.stride_b = call.n * call.nrhs;
    struct system system = system_create(call);
    for (int64_t item = 0; item < system.call.count; item++) {
        for (int64_t at = 0; at < call.n * call.n; at++)
            system_set(&system, MATRIX, item, at, 0, a[at] * scale);
        for (int64_t at = 0; at < call.n * call.nrhs; at++)
            system_set(&system, SIDES, item, at, 0, b[at] * scale);
    }
    return system;
}

/* The solution is 1, 2, 3, ... */
static void expect_counting(hone_handle handle, struct system *system) {
    for (int64_t item = 0; item < system->call.count; item++)
        for (int64_t at = 0; at < system->call.n * system->call.nrhs; at++)
            system_expect_within(handle, system, "an unknown's error",
                                 cabs(system_get(system, SIDES, item, at, 0) / (double)(at + 1) - 1),
                                 16 * type_epsilon(system->call.type));
    system_destroy(system);
}

static void for_every_function(hone_handle handle, void (*check)(hone_handle, struct solver_call)) {
    for (enum type type = 0; type < TYPES; type++)
        for (enum form form = 0; form < FORMS; form++)
            for (hone_fill uplo = HONE_UPPER; uplo <= HONE_LOWER; uplo++)
                check(handle, (struct solver_call){
                                  .type = type, .form = form, .uplo = uplo, .nrhs = 1, .count = 256});
}

static void check_two_sides(hone_handle handle, struct solver_call call) {
    call.n = call.nrhs = 2, call.stride_a = 4;
    struct system system = copies_of(call, (double[]){4, 2, 2, 5}, (double[]){8, 12, 20, 26}, 1);
    system_run(handle, &system, POTRF);
    system_run(handle, &system, POTRS);
    expect_counting(handle, &system);
}

static void right_hand_sides_keep_their_order(void **state) {
    for_every_function(*state, check_two_sides);
}

static struct system zero_diagonal(struct solver_call call, double scale) {
    call.n = call.stride_ipiv = 3, call.stride_a = 9;
    return copies_of(call, (double[]){0, 1, 2, 1, 0, 4, 2, 4, 0}, (double[]){8, 13, 10}, scale);
}

static void check_scaled_pair(hone_handle handle, struct solver_call call, double scale) {
    const int64_t lower[] = {-3, -3, 3}, upper[] = {1, -2, -2};
    struct system system = zero_diagonal(call, scale);
    system_run(handle, &system, SYTRF);
    for (int64_t item = 0; item < system.call.count; item++) {
        assert_memory_equal(system_entry(&system, PIVOTS, item, 0, 0),
                            call.uplo == HONE_UPPER ? upper : lower, sizeof lower);
        assert_int_equal(*(int *)system_entry(&system, INFOS, item, 0, 0), 0);
    }
    system_run(handle, &system, SYTRS);
    expect_counting(handle, &system);
}

static void check_pair(hone_handle handle, struct solver_call call) {
    check_scaled_pair(handle, call, 1);
}

static void a_two_by_two_pivot_is_stored_as_lapack_stores_it(void **state) {
    for_every_function(*state, check_pair);
}

static void check_extreme_pairs(hone_handle handle, struct solver_call call) {
    const int exponent = type_of_parts(call.type) == TYPE_S ? 123 : 1019;
    call.count = 2;
    check_scaled_pair(handle, call, ldexp(1, exponent));
    check_scaled_pair(handle, call, ldexp(1, -exponent));
}

static void a_two_by_two_pivot_whose_determinant_leaves_the_range_is_solved(void **state) {
    for_every_function(*state, check_extreme_pairs);
}

static void check_singular(hone_handle handle, struct solver_call call) {
    call.n = call.stride_ipiv = 3, call.stride_a = 9, call.count = 2;
    struct system system = copies_of(call, (double[]){0, 0, 0, 0, 5, 0, 0, 0, 0}, (double[]){0, 0, 0}, 1);
    system_run(handle, &system, SYTRF);
    assert_int_equal(*(int *)system_entry(&system, INFOS, 0, 0, 0), call.uplo == HONE_UPPER ? 3 : 1);
    assert_memory_equal(system_entry(&system, PIVOTS, 0, 0, 0), ((int64_t[]){1, 2, 3}), 3 * sizeof(int64_t));
    system_destroy(&system);
}

static void info_is_the_first_zero_pivot_that_is_met(void **state) {
    for_every_function(*state, check_singular);
}

static void check_shared_factor(hone_handle handle, struct solver_call call) {
    call.count = 5;
    struct system system = zero_diagonal(call, 1);
    system_run(handle, &system, SYTRF);
    /* Only the first factor is left. */
    memset(system_entry(&system, MATRIX, 1, 0, 0), 0xff,
           (size_t)(system.arrays[MATRIX].size - system.arrays[MATRIX].step));
    memset(system_entry(&system, PIVOTS, 1, 0, 0), 0,
           (size_t)(system.arrays[PIVOTS].size - system.arrays[PIVOTS].step));
    system.call.stride_a = system.call.stride_ipiv = system.arrays[MATRIX].step = system.arrays[PIVOTS].step =
        0;
    system_run(handle, &system, SYTRS);
    expect_counting(handle, &system);
}

static void strides_of_zero_share_one_factor(void **state) {
    for_every_function(*state, check_shared_factor);
}

enum { LARGE_N = 100, MATRICES = 3, MARGIN = 256, FILLER = 0x41 };

static struct system large_system(void) {
    return system_create((struct solver_call){SYTRF, TYPE_D, STRIDED, HONE_LOWER, LARGE_N, 1, MATRICES,
                                              LARGE_N, LARGE_N, (int64_t)LARGE_N * LARGE_N, LARGE_N,
                                              .stride_ipiv = LARGE_N});
}

static void the_callers_workspace_is_used_to_its_queried_size_and_changes_no_bit(void **state) {
    size_t bytes;
    assert_int_equal(hone_dsytrf_workspace(*state, HONE_LOWER, LARGE_N, MATRICES, &bytes), HONE_SUCCESS);
    assert_in_range(bytes, 1, sizeof(double) * MATRICES * LARGE_N * 70);
    unsigned char *host = memset(test_malloc(bytes + MARGIN), FILLER, bytes + MARGIN);
    void *workspace = copy_to_device(*state, host, bytes + MARGIN);
    struct system lent = large_system(), own = large_system();
    const size_t size = (size_t)own.arrays[MATRIX].size;
    memcpy(own.arrays[MATRIX].bytes, lent.arrays[MATRIX].bytes, size);

    assert_int_equal(hone_set_workspace(*state, workspace, bytes), HONE_SUCCESS);
    system_run(*state, &lent, SYTRF);
    assert_int_equal(hone_set_workspace(*state, NULL, 0), HONE_SUCCESS);
    move_to_host(*state, host, workspace, bytes + MARGIN);
    system_run(*state, &own, SYTRF);

    assert_memory_equal(own.arrays[MATRIX].bytes, lent.arrays[MATRIX].bytes, size);
    size_t written = 0;
    for (size_t at = 0; at < bytes + MARGIN; at++)
        written = host[at] != FILLER ? at : written;
    assert_in_range(written, bytes / 2, bytes - 1);
    test_free(host);
    system_destroy(&lent);
    system_destroy(&own);
}

static void a_workspace_that_is_too_small_or_misaligned_is_refused(void **state) {
    struct system system = large_system();
    const size_t size = (size_t)system.arrays[MATRIX].size;
    unsigned char *device = copy_to_device(*state, system.arrays[MATRIX].bytes, size),
                  *after = test_malloc(size);
    size_t bytes;
    assert_int_equal(hone_dsytrf_workspace(*state, HONE_LOWER, LARGE_N, 1, &bytes), HONE_SUCCESS);
    assert_int_equal(hone_set_workspace(*state, device, bytes - 1), HONE_SUCCESS);
    assert_int_equal(hone_set_workspace(*state, device + 8, bytes), HONE_INVALID_POINTER);
    assert_contains(hone_last_error(*state), "hone_set_workspace: workspace is not aligned to 16 bytes");
    assert_int_equal(
        hone_dsytrf(*state, HONE_LOWER, LARGE_N, (void *)device, LARGE_N, (void *)device, (void *)device),
        HONE_MEMORY_ERROR);
    assert_contains(hone_last_error(*state), "hone_dsytrf: this call needs a workspace of");
    move_to_host(*state, after, device, size);
    assert_memory_equal(after, system.arrays[MATRIX].bytes, size);
    test_free(after);
    system_destroy(&system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(right_hand_sides_keep_their_order),
        test_with_handle(a_two_by_two_pivot_is_stored_as_lapack_stores_it),
        test_with_handle(a_two_by_two_pivot_whose_determinant_leaves_the_range_is_solved),
        test_with_handle(info_is_the_first_zero_pivot_that_is_met),
        test_with_handle(strides_of_zero_share_one_factor),
        test_with_handle(the_callers_workspace_is_used_to_its_queried_size_and_changes_no_bit),
        test_with_handle(a_workspace_that_is_too_small_or_misaligned_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
