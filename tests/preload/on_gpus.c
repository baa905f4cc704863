/* The preloadable library on the HIP double, with two GPUs for which sytrf is tuned and a third without code.
 */
#include "../amd/double/hip.h"
#include "../unit/testing.h"
#include "by_name.h"

#include <stdlib.h>

enum { N = 4, LOWER = 122 };

static struct stand_in_handle *handle;

struct operands {
    float a[N * N];
    int ipiv[N + 1], info;
};

static struct operands *allocate_on(int device) {
    struct operands *operands;
    assert_int_equal(hipSetDevice(device), 0);
    assert_int_equal(hipMalloc((void **)&operands, sizeof *operands), 0);
    *operands = (struct operands){0};
    return operands;
}

static int factor(struct operands *operands) {
    return rocsolver_ssytrf(handle, LOWER, N, operands->a, N, operands->ipiv, &operands->info);
}

static void a_call_runs_on_the_handles_stream_of_that_moment_and_waits_for_nothing(void **state) {
    (void)state;
    struct operands *operands = allocate_on(0);
    int streams[2];
    for (int *stream = streams; stream < streams + 2; stream++) {
        handle->stream = stream;
        assert_int_equal(factor(operands), 0);
        assert_ptr_equal(hip_double_streams.of_launch, stream);
        assert_ptr_equal(hip_double_streams.of_strided_copy, stream);
    }
    /* The double runs no kernel, so these are the bytes of fresh memory, in 32 bits. */
    assert_memory_equal(operands->ipiv, ((int[]){-1, -1, -1, -1, 0}), sizeof operands->ipiv);
    assert_int_equal(hip_double.waits + hip_double.refusals + handle->calls, 0);
}

static void the_first_call_on_a_gpu_can_be_captured_and_runs_on_the_current_one(void **state) {
    (void)state;
    struct operands *operands = allocate_on(1);
    const int elsewhere = hip_double.devices[0].launches;
    handle->stream = hip_double.captured_stream = operands;
    assert_int_equal(factor(operands), 0);
    hip_double.captured_stream = NULL;
    assert_true(hip_double.devices[1].launches > 0);
    assert_int_equal(hip_double.devices[0].launches, elsewhere);
    assert_int_equal(hip_double.refusals + handle->calls, 0);
}

static void a_gpu_without_code_is_left_to_the_vendor(void **state) {
    (void)state;
    assert_int_equal(factor(allocate_on(2)), 0);
    assert_int_equal(handle->calls, 1);
    assert_int_equal(hip_double.devices[2].launches, 0);
}

static void a_call_for_which_hone_has_no_memory_is_forwarded(void **state) {
    (void)state;
    struct operands *operands = allocate_on(0);
    handle->stream = operands;
    hip_double.is_out_of_memory = true;
    assert_int_equal(factor(operands), 0);
    hip_double.is_out_of_memory = false;
    assert_int_equal(hipGetLastError(), hipSuccess);
    assert_int_equal(handle->calls, 1);
}

static void a_failure_after_a_launch_is_reported_and_the_vendor_does_not_run_again(void **state) {
    (void)state;
    struct operands *operands = allocate_on(0);
    assert_int_equal(factor(operands), 0);
    const int before = hip_double.calls;
    assert_int_equal(factor(operands), 0);
    hip_double.fault =
        (struct hip_double_fault){.at_call = 2 * hip_double.calls - before, .code = hipErrorUnknown};
    assert_int_equal(factor(operands), 6);
    assert_string_equal(hip_double.fault.function, "hipMemcpy2DAsync");
    assert_int_equal(hipGetLastError(), hipSuccess);
    assert_int_equal(handle->calls, 0);
}

static void nothing_from_before_a_reset_is_used_after_it(void **state) {
    (void)state;
    assert_int_equal(factor(allocate_on(0)), 0);
    assert_int_equal(hipDeviceReset(), 0);
    hip_double.refuses_unknown_addresses = true;
    assert_int_equal(factor(allocate_on(0)), 0);
    assert_int_equal(handle->calls, 0);
}

static int create_handle(void **state) {
    (void)state;
    free(handle);
    return rocblas_create_handle(&handle);
}

#define TEST(name) cmocka_unit_test_setup(name, create_handle)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_call_runs_on_the_handles_stream_of_that_moment_and_waits_for_nothing),
        TEST(the_first_call_on_a_gpu_can_be_captured_and_runs_on_the_current_one),
        TEST(a_gpu_without_code_is_left_to_the_vendor),
        TEST(a_call_for_which_hone_has_no_memory_is_forwarded),
        TEST(a_failure_after_a_launch_is_reported_and_the_vendor_does_not_run_again),
        TEST(nothing_from_before_a_reset_is_used_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
