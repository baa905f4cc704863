/* Creating a handle, the environment that steers it, and what it tells about itself. */
#include "potrf_batch.h"

#include <stdio.h>
#include <stdlib.h>

enum { TUNED_N = 8, UNTUNED_N = 20 };

/* Leaves the environment as it was. */
static hone_status create_with(hone_handle *handle, const char *variable, const char *value) {
    const char *current = getenv(variable);
    char before[128];
    snprintf(before, sizeof before, "%s", current ? current : "");
    setenv(variable, value, 1);
    const hone_status status = hone_create(handle);
    setenv(variable, before, 1);
    return status;
}

static void expect_refused(const char *variable, const char *value, hone_status status, const char *advice) {
    char named[128];
    hone_handle handle = (hone_handle)named;
    snprintf(named, sizeof named, "%s is '%s'", variable, value);
    assert_int_equal(create_with(&handle, variable, value), status);
    assert_null(handle);
    assert_contains(hone_last_error(NULL), named);
    assert_contains(hone_last_error(NULL), advice);
}

/* Only the choice of kernel matters, so the matrix is all zeros. */
static hone_status launch(hone_handle handle, int64_t n) {
    double zeros[UNTUNED_N * UNTUNED_N + 1] = {0};
    double *device = copy_to_device(handle, zeros, sizeof zeros);
    const hone_status status = hone_dpotrf(handle, HONE_LOWER, n, device + 1, n, (int *)device);
    move_to_host(handle, zeros, device, sizeof zeros);
    return status;
}

static void a_malformed_device_name_is_refused(void **state) {
    (void)state;
    const char *const names[] = {"gpu", "hos", "HOST", "hip:", "hip:-1", "cuda:0x", "cuda: 0", ":0"};
    for (size_t i = 0; i < COUNT(names); i++)
        expect_refused("HONE_DEVICE", names[i], HONE_INVALID_VALUE, "expected host, hip:N or cuda:N");
}

static void a_device_that_is_absent_is_unavailable(void **state) {
    (void)state;
    expect_refused("HONE_DEVICE", "host:1", HONE_DEVICE_UNAVAILABLE, "this machine has 1 host device");
    expect_refused("HONE_DEVICE", "host:4294967296", HONE_DEVICE_UNAVAILABLE,
                   "this machine has 1 host device");
    hone_handle handle;
    assert_int_equal(hone_create_on(&handle, "hip:999"), HONE_DEVICE_UNAVAILABLE);
    assert_int_equal(hone_create_on(&handle, "cuda:999"), HONE_DEVICE_UNAVAILABLE);
}

static void the_host_can_always_be_asked_for(void **state) {
    (void)state;
    hone_handle handle;
    assert_int_equal(create_with(&handle, "HONE_DEVICE", "host"), HONE_SUCCESS);
    assert_string_equal(hone_device_name(handle), "host");
    assert_int_equal(launch(handle, TUNED_N), HONE_SUCCESS);
    hone_destroy(handle);
}

static void a_grid_limit_that_is_not_a_positive_number_is_refused(void **state) {
    (void)state;
    const char *const limits[] = {"0", "-1", "many", "3x", "1.5", " 3"};
    for (size_t i = 0; i < COUNT(limits); i++)
        expect_refused("HONE_MAX_GRID", limits[i], HONE_INVALID_VALUE, "expected a positive number");
}

static void a_grid_limit_of_2_to_the_32_does_not_wrap_to_no_blocks(void **state) {
    (void)state;
    hone_handle handle;
    assert_int_equal(create_with(&handle, "HONE_MAX_GRID", "4294967296"), HONE_SUCCESS);
    assert_int_equal(launch(handle, TUNED_N), HONE_SUCCESS);
    assert_string_not_equal(hone_last_variant(handle), "");
    hone_destroy(handle);
}

static void a_pointer_check_that_is_neither_on_nor_off_is_refused(void **state) {
    (void)state;
    expect_refused("HONE_CHECK_POINTERS", "yes", HONE_INVALID_VALUE, "expected 0 or 1");
}

static void numerics_checks_come_from_the_environment_by_name_or_number(void **state) {
    (void)state;
    const char *const texts[] = {"off", "0", "warn", "FAIL, verify", "6", "verify,warn,"};
    const int expected[] = {0,
                            0,
                            HONE_CHECK_WARN,
                            HONE_CHECK_FAIL | HONE_CHECK_VERIFY,
                            HONE_CHECK_WARN | HONE_CHECK_FAIL,
                            HONE_CHECK_WARN | HONE_CHECK_VERIFY};
    for (size_t i = 0; i < COUNT(texts); i++) {
        hone_handle handle;
        int checks;
        assert_int_equal(create_with(&handle, "HONE_CHECK_NUMERICS", texts[i]), HONE_SUCCESS);
        assert_int_equal(hone_set_check_numerics(handle, 1), HONE_INVALID_VALUE);
        assert_int_equal(hone_get_check_numerics(handle, &checks), HONE_SUCCESS);
        assert_int_equal(checks, expected[i]);
        hone_destroy(handle);
    }
    expect_refused("HONE_CHECK_NUMERICS", "warn,verfy", HONE_INVALID_VALUE, "any of warn, fail and verify");
    expect_refused("HONE_CHECK_NUMERICS", "1", HONE_INVALID_VALUE, "any of warn, fail and verify");
}

static void a_log_or_a_pack_that_cannot_be_opened_is_refused(void **state) {
    (void)state;
    expect_refused("HONE_LOG", "/dev/null/log", HONE_INVALID_VALUE, "a file that can be written");
    expect_refused("HONE_PACK", "no such.pack", HONE_INVALID_PACK, "No such file");
}

static void a_variant_that_the_library_lacks_is_refused(void **state) {
    (void)state;
    expect_refused("HONE_VARIANT", "fastest", HONE_INVALID_VALUE, "expected 'baseline', or an id or name");
}

static void the_last_launch_is_named_with_its_provenance(void **state) {
    assert_string_equal(hone_last_variant(*state), "");
    assert_string_equal(hone_last_provenance(*state), "");
    assert_int_equal(launch(*state, TUNED_N), HONE_SUCCESS);
    assert_contains(hone_last_variant(*state), "_size8_");
    assert_string_equal(hone_last_provenance(*state), "measured");
    assert_int_equal(launch(*state, UNTUNED_N), HONE_SUCCESS);
    assert_contains(hone_last_variant(*state), "potrf_d_global");
    assert_string_equal(hone_last_provenance(*state), "baseline");
}

static void the_baseline_can_be_forced_over_a_winner(void **state) {
    (void)state;
    hone_handle handle;
    assert_int_equal(create_with(&handle, "HONE_VARIANT", "baseline"), HONE_SUCCESS);
    assert_int_equal(launch(handle, TUNED_N), HONE_SUCCESS);
    assert_contains(hone_last_variant(handle), "potrf_d_global");
    assert_string_equal(hone_last_provenance(handle), "baseline");
    hone_destroy(handle);
}

static void a_forced_variant_runs_only_on_the_sizes_that_it_serves(void **state) {
    hone_handle forced;
    assert_int_equal(launch(*state, TUNED_N), HONE_SUCCESS);
    assert_int_equal(create_with(&forced, "HONE_VARIANT", hone_last_variant(*state)), HONE_SUCCESS);
    assert_int_equal(launch(forced, 2), HONE_SUCCESS);
    assert_string_equal(hone_last_variant(forced), hone_last_variant(*state));
    assert_string_equal(hone_last_provenance(forced), "forced");
    assert_int_equal(launch(forced, UNTUNED_N), HONE_NO_CODE);
    assert_contains(hone_last_error(forced), "serves n from 1 to 8, not 20");
    hone_destroy(forced);
}

static void a_bad_pointer_mode_is_refused_and_the_old_one_stays(void **state) {
    hone_pointer_mode mode;
    assert_int_equal(hone_set_pointer_mode(*state, HONE_POINTER_DEVICE), HONE_SUCCESS);
    assert_int_equal(hone_set_pointer_mode(*state, (hone_pointer_mode)2), HONE_INVALID_VALUE);
    assert_contains(hone_last_error(*state), "mode is 2");
    assert_int_equal(hone_get_pointer_mode(*state, &mode), HONE_SUCCESS);
    assert_int_equal(mode, HONE_POINTER_DEVICE);
}

/* The call's text begins with the name that its message must have. */
#define expect_failure(call, status, handle, cause)                                                          \
    do {                                                                                                     \
        assert_int_equal(call, status);                                                                      \
        assert_memory_equal(hone_last_error(handle), #call, strcspn(#call, "("));                            \
        assert_contains(hone_last_error(handle), cause);                                                     \
    } while (0)

static void a_null_handle_is_refused_by_every_function(void **state) {
    (void)state;
    void *pointer;
    hone_pointer_mode mode;
    const char *cause = "handle is NULL";
    expect_failure(hone_create(NULL), HONE_INVALID_POINTER, NULL, cause);
    expect_failure(hone_destroy(NULL), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_set_stream(NULL, NULL), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_get_stream(NULL, &pointer), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_synchronize(NULL), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_set_pointer_mode(NULL, HONE_POINTER_HOST), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_get_pointer_mode(NULL, &mode), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_set_check_numerics(NULL, 0), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_get_check_numerics(NULL, NULL), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_malloc(NULL, &pointer, 1), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_free(NULL, NULL), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_upload(NULL, &pointer, &mode, 1), HONE_INVALID_HANDLE, NULL, cause);
    expect_failure(hone_download(NULL, &pointer, &mode, 1), HONE_INVALID_HANDLE, NULL, cause);
    assert_string_equal(hone_device_name(NULL), "");
    assert_string_equal(hone_last_variant(NULL), "");
    assert_string_equal(hone_last_provenance(NULL), "");
}

static void null_pointers_are_refused_by_name(void **state) {
    char byte = 0;
    expect_failure(hone_get_stream(*state, NULL), HONE_INVALID_POINTER, *state, "stream is NULL");
    expect_failure(hone_get_pointer_mode(*state, NULL), HONE_INVALID_POINTER, *state, "mode is NULL");
    expect_failure(hone_malloc(*state, NULL, 1), HONE_INVALID_POINTER, *state, "pointer is NULL");
    expect_failure(hone_upload(*state, NULL, &byte, 1), HONE_INVALID_POINTER, *state, "destination is NULL");
    expect_failure(hone_download(*state, &byte, NULL, 1), HONE_INVALID_POINTER, *state, "source is NULL");
}

static void no_bytes_need_no_memory(void **state) {
    void *pointer = state;
    assert_int_equal(hone_malloc(*state, &pointer, 0), HONE_SUCCESS);
    assert_null(pointer);
    assert_int_equal(hone_upload(*state, NULL, NULL, 0), HONE_SUCCESS);
    assert_int_equal(hone_download(*state, NULL, NULL, 0), HONE_SUCCESS);
    assert_int_equal(hone_free(*state, NULL), HONE_SUCCESS);
}

static void running_out_of_memory_leaves_the_pointer_and_the_handle_usable(void **state) {
    void *pointer = state;
    assert_int_equal(hone_malloc(*state, &pointer, (size_t)1 << 60), HONE_MEMORY_ERROR);
    assert_ptr_equal(pointer, state);
    assert_int_equal(launch(*state, TUNED_N), HONE_SUCCESS);
}

int main(void) {
    unsetenv("HONE_VARIANT");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_device_name_is_refused),
        cmocka_unit_test(a_device_that_is_absent_is_unavailable),
        cmocka_unit_test(the_host_can_always_be_asked_for),
        cmocka_unit_test(a_grid_limit_that_is_not_a_positive_number_is_refused),
        cmocka_unit_test(a_grid_limit_of_2_to_the_32_does_not_wrap_to_no_blocks),
        cmocka_unit_test(a_pointer_check_that_is_neither_on_nor_off_is_refused),
        cmocka_unit_test(numerics_checks_come_from_the_environment_by_name_or_number),
        cmocka_unit_test(a_log_or_a_pack_that_cannot_be_opened_is_refused),
        cmocka_unit_test(a_variant_that_the_library_lacks_is_refused),
        test_with_handle(the_last_launch_is_named_with_its_provenance),
        cmocka_unit_test(the_baseline_can_be_forced_over_a_winner),
        test_with_handle(a_forced_variant_runs_only_on_the_sizes_that_it_serves),
        test_with_handle(a_bad_pointer_mode_is_refused_and_the_old_one_stays),
        cmocka_unit_test(a_null_handle_is_refused_by_every_function),
        test_with_handle(null_pointers_are_refused_by_name),
        test_with_handle(no_bytes_need_no_memory),
        test_with_handle(running_out_of_memory_leaves_the_pointer_and_the_handle_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
