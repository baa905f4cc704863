/* Each of the double's checks can fail. It runs on a gfx90a and a gfx1152, beside the built sample kernels.
 */
#include "../unit/testing.h"
#include "double/hip.h"
#include "read_image.h"

#include <elf.h>
#include <pthread.h>

#define succeed(call) assert_int_equal(call, hipSuccess)
#define expect_refusal(call, code, reason)                                                                   \
    do {                                                                                                     \
        assert_int_equal(call, code);                                                                        \
        assert_contains(hipGetErrorString(code), reason);                                                    \
    } while (0)

static void *module, *memory;

struct launch {
    const char *kernel;
    unsigned grid[3], block[3], shared_bytes;
    size_t argument_bytes;
    void *pointer;
    uintptr_t end;
};

static struct launch launch_of(const char *kernel) {
    return (struct launch){kernel, {1, 1, 1}, {1, 1, 1}, 0, 16, memory, HIP_LAUNCH_PARAM_END};
}

static int run(struct launch launch) {
    void *function, *arguments[3] = {NULL, launch.pointer};
    uintptr_t extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, (uintptr_t)arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                         (uintptr_t)&launch.argument_bytes, launch.end};
    const int code = hipModuleGetFunction(&function, module, launch.kernel);
    const unsigned *grid = launch.grid, *block = launch.block;
    return code ? code
                : hipModuleLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                        launch.shared_bytes, NULL, NULL, (void **)extra);
}

/* Runs a valid launch of a kernel with one field changed. */
#define run_with(kernel, field, value) (changed = launch_of(kernel), changed.field = (value), run(changed))
static struct launch changed;

static int try_loading(const void *image) {
    void *loaded;
    const int code = hipModuleLoadData(&loaded, image);
    return code ? code : hipModuleUnload(loaded);
}

static int set_up(void **state) {
    (void)state;
    hip_double = (struct hip_double){0};
    return hipSetDevice(0) || hipModuleLoadData(&module, read_image("gfx90a")) || hipMalloc(&memory, 8);
}

static int tear_down(void **state) {
    (void)state;
    return hipModuleUnload(module) || hipFree(memory);
}

static void code_for_another_architecture_or_feature_is_refused(void **state) {
    (void)state;
    expect_refusal(try_loading(read_image("gfx1152")), hipErrorNoBinaryForGpu,
                   "gfx1152 does not run on gfx90a");
    expect_refusal(try_loading(read_image("xnack_on")), hipErrorNoBinaryForGpu, "gfx90a:xnack+ does not run");
    succeed(try_loading(read_image("xnack_off")));
    succeed(hipSetDevice(1));
    succeed(try_loading(read_image("gfx1152")));
    expect_refusal(try_loading(read_image("gfx90a")), hipErrorNoBinaryForGpu,
                   "gfx90a does not run on gfx1152");
}

static void only_the_code_object_versions_of_its_time_load(void **state) {
    (void)state;
    if (hip_double_version == 5)
        expect_refusal(try_loading(read_image("version_6")), hipErrorInvalidImage, "of version 6");
    else
        succeed(try_loading(read_image("version_6")));
    unsigned char *image = read_image("version_6");
    image[EI_ABIVERSION]++;
    expect_refusal(try_loading(image), hipErrorInvalidImage, "of version 7");
    image[EI_ABIVERSION] -= 4;
    expect_refusal(try_loading(image), hipErrorInvalidImage, "of version 3");
}

static void expect_damage_refused(const char *text, ptrdiff_t offset, unsigned char byte,
                                  const char *reason) {
    unsigned char *image = read_image("gfx90a"), *found = memmem(image, 8192, text, strlen(text));
    assert_non_null(found);
    found[offset] = byte;
    expect_refusal(try_loading(image), hipErrorInvalidImage, reason);
}

static void a_damaged_image_is_refused(void **state) {
    (void)state;
    expect_damage_refused(ELFMAG, 0, 0, "no AMD code object");
    expect_damage_refused(ELFMAG, offsetof(Elf64_Ehdr, e_machine), EM_X86_64, "no AMD code object");
    expect_damage_refused("AMDGPU", 0, 'X', "no metadata note");
    expect_damage_refused("AMDGPU", 8, 0xc1, "not MessagePack");
    expect_damage_refused("amdhsa.target", 0, 'X', "names no target");
}

static void a_kernel_is_found_only_by_its_whole_name(void **state) {
    (void)state;
    expect_refusal(run(launch_of("stor")), hipErrorNotFound, "no kernel stor");
    succeed(run(launch_of("store_block_size")));
    assert_string_equal(hip_double.devices[0].kernel, "store_block_size");
}

static void the_arguments_must_be_those_that_the_kernel_declares(void **state) {
    (void)state;
    expect_refusal(run_with("store", argument_bytes, 8), hipErrorInvalidValue,
                   "takes 16 bytes of arguments, not 8");
    expect_refusal(run_with("store", argument_bytes, 24), hipErrorInvalidValue, "not 24");
    expect_refusal(run(launch_of("store_narrow")), hipErrorInvalidValue, "argument 0 does not fill its slot");
    expect_refusal(run_with("store", end, 0), hipErrorInvalidValue, "HIP's markers");
    succeed(run_with("store", pointer, &changed));
    hip_double.refuses_unknown_addresses = true;
    expect_refusal(run_with("store", pointer, &changed), hipErrorIllegalAddress, "in no allocation");
    assert_int_equal(hip_double.launches, 1);
}

static void a_block_must_fit_the_kernel_and_the_device(void **state) {
    (void)state;
    succeed(run_with("store", block[1], 128));
    expect_refusal(run_with("store", block[1], 129), hipErrorLaunchFailure, "built for 128");
    succeed(run_with("store_block_size", block[0], 1024));
    expect_refusal(run_with("store_block_size", block[0], 1025), hipErrorInvalidValue,
                   "larger than any device");
    succeed(run_with("store_through_32_kib", shared_bytes, 32768));
    expect_refusal(run_with("store_through_32_kib", shared_bytes, 32769), hipErrorInvalidValue,
                   "65537 bytes");
}

static void a_grid_must_be_within_the_limits(void **state) {
    (void)state;
    expect_refusal(run_with("store", grid[0], 0), hipErrorInvalidConfiguration, "empty in x");
    expect_refusal(run_with("store", block[2], 0), hipErrorInvalidConfiguration, "empty in z");
    succeed(run_with("store", grid[0], INT32_MAX));
    expect_refusal(run_with("store", grid[0], 1U << 31), hipErrorInvalidValue, "too many blocks in x");
    expect_refusal(run_with("store", grid[1], 65537), hipErrorInvalidValue, "too many blocks in y");
    struct launch wide = launch_of("store");
    wide.block[0] = 128;
    wide.grid[0] = (1 << 25) - 1;
    succeed(run(wide));
    wide.grid[0]++;
    expect_refusal(run(wide), hipErrorInvalidConfiguration, "2^32 threads or more in x");
}

static void kernels_memory_and_events_belong_to_a_device(void **state) {
    (void)state;
    void *event, *other;
    succeed(hipEventCreateWithFlags(&event, hipEventDefault));
    succeed(hipSetDevice(1));
    succeed(hipMalloc(&other, 8));
    expect_refusal(run(launch_of("store")), hipErrorInvalidDevice, "kernel is on device 0");
    expect_refusal(hipMemsetD8Async(memory, 0, 8, NULL), hipErrorInvalidValue, "memory is on device 0");
    expect_refusal(hipEventRecord(event, NULL), hipErrorInvalidHandle, "no event of the current device");
    succeed(hipSetDevice(0));
    expect_refusal(run_with("store", pointer, other), hipErrorIllegalAddress, "in the memory of device 1");
    expect_refusal(hipSetDevice(2), hipErrorInvalidDevice, "no device 2");
    succeed(hipFree(other) || hipEventDestroy(event));
}

static void *ask_for_device(void *device) {
    return hipGetDevice(device) == hipSuccess ? device : NULL;
}

static void each_thread_has_its_own_current_device(void **state) {
    (void)state;
    pthread_t thread;
    int there = -1;
    succeed(hipSetDevice(1));
    assert_int_equal(pthread_create(&thread, NULL, ask_for_device, &there) || pthread_join(thread, NULL), 0);
    assert_true(there == 0 && hip_double_thread.device == 1);
}

static void what_is_not_there_can_be_neither_used_nor_given_back(void **state) {
    (void)state;
    void *gone, *function;
    char on_host[16] = {0};
    int scratch;
    succeed(hipModuleLoadData(&gone, read_image("gfx90a")));
    succeed(hipModuleGetFunction(&function, gone, "store") || hipModuleUnload(gone));
    expect_refusal(hipFuncGetAttribute(&scratch, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function),
                   hipErrorInvalidHandle, "no loaded kernel");
    expect_refusal(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
                   hipErrorInvalidHandle, "no loaded kernel");
    expect_refusal(hipModuleUnload(gone), hipErrorNotFound, "no module");
    expect_refusal(hipEventDestroy(NULL), hipErrorInvalidHandle, "no event");
    expect_refusal(hipHostFree(memory), hipErrorInvalidValue, "no allocation of pinned memory");
    expect_refusal(hipMemcpyHtoDAsync(memory, on_host, 9, NULL), hipErrorInvalidValue,
                   "not within an allocation");
    expect_refusal(hipMemcpyDtoHAsync(memory, on_host, 8, NULL), hipErrorInvalidValue,
                   "not within an allocation");
}

static void only_hip_5_fails_when_asked_about_the_default_stream(void **state) {
    (void)state;
    int status;
    uint64_t id;
    assert_int_equal(hipStreamGetCaptureInfo(NULL, &status, &id),
                     hip_double_version == 5 ? hipErrorUnknown : hipSuccess);
}

static void use_module(const char *name) {
    succeed(hipModuleUnload(module) || hipModuleLoadData(&module, read_image(name)));
}

static void pinned_memory_takes_only_the_atomics_that_pcie_carries(void **state) {
    (void)state;
    void *pinned;
    succeed(hipHostMalloc(&pinned, 8, hipHostMallocDefault));
    use_module("atomic_add");
    succeed(run_with("update", pointer, pinned));
    use_module("atomic_or");
    succeed(run(launch_of("update")));
    expect_refusal(run_with("update", pointer, pinned), hipErrorIllegalAddress, "PCIe does not carry");
    succeed(hipHostFree(pinned));
}

static void since_hip_7_an_error_stays_until_it_is_taken(void **state) {
    (void)state;
    assert_int_equal(hipSetDevice(9), hipErrorInvalidDevice);
    succeed(hipSetDevice(0));
    assert_int_equal(hipGetLastError(), hip_double_version >= 7 ? hipErrorInvalidDevice : hipSuccess);
    assert_int_equal(hipSetDevice(9), hipErrorInvalidDevice);
    assert_int_equal(hipGetLastError(), hipErrorInvalidDevice);
    succeed(hipGetLastError());
}

#define double_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        double_test(code_for_another_architecture_or_feature_is_refused),
        double_test(only_the_code_object_versions_of_its_time_load),
        double_test(a_damaged_image_is_refused),
        double_test(a_kernel_is_found_only_by_its_whole_name),
        double_test(the_arguments_must_be_those_that_the_kernel_declares),
        double_test(a_block_must_fit_the_kernel_and_the_device),
        double_test(a_grid_must_be_within_the_limits),
        double_test(kernels_memory_and_events_belong_to_a_device),
        double_test(each_thread_has_its_own_current_device),
        double_test(what_is_not_there_can_be_neither_used_nor_given_back),
        double_test(only_hip_5_fails_when_asked_about_the_default_stream),
        double_test(pinned_memory_takes_only_the_atomics_that_pcie_carries),
        double_test(since_hip_7_an_error_stays_until_it_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
