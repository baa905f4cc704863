/* What level-1 calls ask of HIP: scratch memory, waits and pointers. It runs on the HIP double. */
#include "../unit/testing.h"
#include "hip_double.h"

#include <hone.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Long enough to be split among blocks. The double runs no kernel, so the vector need not exist in full. */
enum { LONG_N = 1 << 20 };
enum { COUNTERS = 7, WORKSPACE = 9 };

static hone_handle handle;
static float *on_device;
static char streams[300];

static int set_up(void **state) {
    (void)state;
    hip_double = (struct hip_double){0};
    return hone_create(&handle) || hone_set_pointer_mode(handle, HONE_POINTER_DEVICE) ||
           hone_malloc(handle, (void **)&on_device, 64);
}

static int tear_down(void **state) {
    (void)state;
    hip_double.captured_stream = NULL;
    return hone_free(handle, on_device) || hone_destroy(handle) || hip_double.allocations != hip_double.frees;
}

static void *workspace_on(void *stream) {
    hone_set_stream(handle, stream);
    assert_int_equal(hone_sasum(handle, LONG_N, on_device, 1, on_device), HONE_SUCCESS);
    assert_non_null(hip_double.arguments[WORKSPACE]);
    assert_int_equal(*(unsigned *)hip_double.arguments[COUNTERS], 0);
    return hip_double.arguments[WORKSPACE];
}

static void *workspace_in_capture(void *stream, unsigned long long id) {
    hip_double.captured_stream = stream;
    hip_double.capture_id = id;
    void *workspace = workspace_on(stream);
    hip_double.captured_stream = NULL;
    return workspace;
}

static void device_mode_neither_waits_nor_allocates_after_a_first_call(void **state) {
    (void)state;
    workspace_on(&streams[0]);
    workspace_on(NULL);
    const struct hip_double before = hip_double;
    for (int64_t n = 0; n < 40; n++) {
        float *x = on_device;
        hone_set_stream(handle, n % 2 ? &streams[0] : NULL);
        assert_int_equal(hone_sasum(handle, n ? INT64_C(1) << n : 0, x, 1, x), HONE_SUCCESS);
        assert_int_equal(hone_sdot_strided_batched(handle, LONG_N, x, 1, 0, x, -1, 0, 1 + n % 9, x),
                         HONE_SUCCESS);
        assert_int_equal(hone_srot(handle, LONG_N, x, 1, x, 1, x, x), HONE_SUCCESS);
        assert_int_equal(hone_srotm_strided_batched(handle, 2, x, 1, 2, x, 1, 2, x, 5, 2), HONE_SUCCESS);
    }
    assert_int_equal(hip_double.launches - before.launches, 4 * 40 - 1);
    assert_int_equal(hip_double.allocations, before.allocations);
    assert_int_equal(hip_double.waits, 0);
}

static void each_stream_has_scratch_of_its_own(void **state) {
    (void)state;
    void *first = workspace_on(&streams[0]), *second = workspace_on(&streams[1]), *third = workspace_on(NULL);
    assert_true(first != second && second != third && first != third);
    assert_ptr_equal(workspace_on(&streams[0]), first);
}

static void *workspace_on_per_thread_stream(void *unused) {
    (void)unused;
    return workspace_on((void *)2);
}

static void the_per_thread_stream_is_another_stream_in_another_thread(void **state) {
    pthread_t thread;
    void *here = workspace_on_per_thread_stream(state), *there = here;
    assert_int_equal(pthread_create(&thread, NULL, workspace_on_per_thread_stream, NULL), 0);
    assert_int_equal(pthread_join(thread, &there), 0);
    assert_ptr_not_equal(here, there);
}

static void a_graph_shares_scratch_with_neither_its_stream_nor_another_graph(void **state) {
    (void)state;
    void *first = workspace_in_capture(&streams[0], 0), *direct = workspace_on(&streams[0]);
    void *second = workspace_in_capture(&streams[0], 1);
    assert_true(first != direct && second != direct && first != second);
    assert_ptr_equal(workspace_in_capture(&streams[0], 1), second);
    assert_int_equal(hip_double.waits, 0);
}

static void scratch_is_bounded_over_many_streams_and_a_graph_keeps_its_own(void **state) {
    (void)state;
    void *captured = workspace_in_capture(&streams[0], 7);
    for (size_t i = 0; i < COUNT(streams); i++) {
        const struct hip_double before = hip_double;
        workspace_on(&streams[i]);
        assert_true(hip_double.frees == before.frees || hip_double.waits > before.waits);
        assert_in_range(hip_double.allocations - hip_double.frees, 1, 130);
    }
    const int allocations = hip_double.allocations;
    assert_ptr_equal(workspace_in_capture(&streams[0], 7), captured);
    assert_int_equal(hip_double.allocations, allocations);
}

static void a_host_mode_reduction_is_refused_before_it_can_break_a_capture(void **state) {
    (void)state;
    float result = 7;
    hone_set_stream(handle, hip_double.captured_stream = &streams[0]);
    hone_set_pointer_mode(handle, HONE_POINTER_HOST);
    assert_int_equal(hone_sasum(handle, 4, on_device, 1, &result), HONE_INVALID_VALUE);
    assert_contains(hone_last_error(handle), "a graph cannot capture; use HONE_POINTER_DEVICE");
    assert_true(hip_double.launches == 0 && hip_double.waits == 0 && result == 7);
    assert_int_equal(hone_srot(handle, 4, on_device, 1, on_device + 4, 1, &result, &result), HONE_SUCCESS);
}

static void a_lack_of_memory_for_scratch_changes_nothing(void **state) {
    (void)state;
    float result = 7;
    hone_pointer_mode mode;
    hip_double.is_out_of_memory = true;
    assert_int_equal(hone_sasum(handle, LONG_N, on_device, 1, on_device), HONE_MEMORY_ERROR);
    hone_set_pointer_mode(handle, HONE_POINTER_HOST);
    assert_int_equal(hone_sasum(handle, LONG_N, on_device, 1, &result), HONE_MEMORY_ERROR);
    hone_get_pointer_mode(handle, &mode);
    assert_true(mode == HONE_POINTER_HOST && result == 7 && hip_double.launches == 0);
    hip_double.is_out_of_memory = false;
    assert_int_equal(hone_sasum(handle, LONG_N, on_device, 1, &result), HONE_SUCCESS);
}

static void a_pointer_on_the_wrong_side_never_reaches_a_kernel(void **state) {
    (void)state;
    float on_host[4] = {0};
    assert_int_equal(hone_srot(handle, 4, on_device, 1, on_device + 4, 1, on_device, on_host),
                     HONE_INVALID_POINTER);
    assert_contains(hone_last_error(handle), "hone_srot: s (");
    assert_contains(hone_last_error(handle),
                    "that hip:0 can reach, as the handle's device pointer mode requires");
    hone_set_pointer_mode(handle, HONE_POINTER_HOST);
    assert_int_equal(hone_sasum(handle, 4, on_device, 1, on_device), HONE_INVALID_POINTER);
    assert_contains(hone_last_error(handle),
                    "that the CPU can reach, as the handle's host pointer mode requires");
    assert_int_equal(hone_sasum(handle, 4, on_host, 1, on_host), HONE_INVALID_POINTER);
    assert_contains(hone_last_error(handle), "hone_sasum: x (");
    assert_int_equal(hip_double.launches, 0);
}

static void a_capture_accepts_memory_that_only_its_graph_will_have_but_not_the_hosts(void **state) {
    (void)state;
    float on_host, *reserved = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    hone_set_stream(handle, &streams[0]);
    assert_int_equal(hone_sasum(handle, 4, on_device, 1, reserved), HONE_INVALID_POINTER);
    hip_double.captured_stream = &streams[0];
    assert_int_equal(hone_sasum(handle, 4, on_device, 1, reserved), HONE_SUCCESS);
    assert_int_equal(hone_sasum(handle, 4, on_device, 1, &on_host), HONE_INVALID_POINTER);
    munmap(reserved, 1);
}

static void the_check_can_be_turned_off_for_memory_that_the_driver_does_not_know(void **state) {
    (void)state;
    hone_handle trusting;
    float on_host[4] = {0};
    setenv("HONE_CHECK_POINTERS", "0", 1);
    assert_int_equal(hone_create(&trusting), HONE_SUCCESS);
    unsetenv("HONE_CHECK_POINTERS");
    assert_int_equal(hone_srot(trusting, 1, on_host, 1, on_host + 1, 1, on_host + 2, on_host + 3),
                     HONE_SUCCESS);
    hone_destroy(trusting);
}

static void numerics_checks_are_refused_in_a_capture_and_cost_nothing_once_off(void **state) {
    (void)state;
    hone_set_stream(handle, &streams[0]);
    for (int checks = HONE_CHECK_WARN; checks <= HONE_CHECK_VERIFY; checks *= 2) {
        const struct hip_double before = hip_double;
        assert_int_equal(hone_set_check_numerics(handle, checks), HONE_SUCCESS);
        hip_double.captured_stream = &streams[0];
        assert_int_equal(hone_sasum(handle, 4, on_device, 1, on_device), HONE_INVALID_VALUE);
        assert_contains(hone_last_error(handle), "hone_sasum: the numerics checks wait for the stream");
        hip_double.captured_stream = NULL;
        assert_int_equal(hone_set_check_numerics(handle, HONE_CHECK_NONE), HONE_SUCCESS);
        assert_int_equal(hone_sasum(handle, 4, on_device, 1, on_device), HONE_SUCCESS);
        assert_int_equal(hip_double.launches, before.launches + 1);
        assert_int_equal(hip_double.allocations + hip_double.waits, before.allocations + before.waits);
    }
    assert_int_equal(hip_double.modules, 1);
}

#define queue_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        queue_test(device_mode_neither_waits_nor_allocates_after_a_first_call),
        queue_test(each_stream_has_scratch_of_its_own),
        queue_test(the_per_thread_stream_is_another_stream_in_another_thread),
        queue_test(a_graph_shares_scratch_with_neither_its_stream_nor_another_graph),
        queue_test(scratch_is_bounded_over_many_streams_and_a_graph_keeps_its_own),
        queue_test(a_host_mode_reduction_is_refused_before_it_can_break_a_capture),
        queue_test(numerics_checks_are_refused_in_a_capture_and_cost_nothing_once_off),
        queue_test(a_lack_of_memory_for_scratch_changes_nothing),
        queue_test(a_pointer_on_the_wrong_side_never_reaches_a_kernel),
        queue_test(a_capture_accepts_memory_that_only_its_graph_will_have_but_not_the_hosts),
        queue_test(the_check_can_be_turned_off_for_memory_that_the_driver_does_not_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
