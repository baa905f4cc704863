/* A launch is held to HIP's limits and to the kernel's metadata. What HIP would let through, for the kernel
 * to misread or to fault on, is refused too. */
#include "internal.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_THREADS = 1024, MOST_BLOCKS_IN_Y_OR_Z = 65536, SLOT_BYTES = 8 };

struct launch {
    const struct kernel_metadata *kernel;
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    void **arguments;
    size_t argument_bytes;
};

static int check_geometry(const struct launch *launch) {
    uint64_t threads = 1;
    for (int i = 0; i < 3; i++) {
        const unsigned blocks = launch->grid[i], width = launch->block[i];
        REQUIRE(blocks > 0 && width > 0, hipErrorInvalidConfiguration, "the launch is empty in %c", "xyz"[i]);
        REQUIRE(blocks <= (i == 0 ? INT32_MAX : MOST_BLOCKS_IN_Y_OR_Z), hipErrorInvalidValue,
                "the grid has too many blocks in %c", "xyz"[i]);
        REQUIRE((uint64_t)blocks * width <= UINT32_MAX, hipErrorInvalidConfiguration,
                "the grid has 2^32 threads or more in %c", "xyz"[i]);
        threads *= width;
        REQUIRE(threads <= MOST_THREADS, hipErrorInvalidValue, "the block is larger than any device allows");
    }
    REQUIRE(threads <= launch->kernel->most_threads, hipErrorLaunchFailure,
            "the block has %" PRIu64 " threads, but the kernel was built for %" PRIu64, threads,
            launch->kernel->most_threads);
    const uint64_t shared_bytes = launch->kernel->shared_bytes + launch->shared_bytes;
    REQUIRE(shared_bytes <= (uint64_t)device_shared_bytes(), hipErrorInvalidValue,
            "the block needs %" PRIu64 " bytes of shared memory", shared_bytes);
    return hipSuccess;
}

static int check_pointer(size_t position, const void *pointer) {
    const struct allocation *found = allocation_at(pointer);
    REQUIRE(found || !pointer || !hip_double.refuses_unknown_addresses, hipErrorIllegalAddress,
            "argument %zu is a pointer, but %p is in no allocation", position, pointer);
    REQUIRE(!found || found->is_pinned || found->device == hip_double_thread.device, hipErrorIllegalAddress,
            "argument %zu is in the memory of device %d", position, found->device);
    return hipSuccess;
}

/* hone gives each argument of a built-in family a slot of eight bytes. */
static int check_arguments(const struct launch *launch) {
    const struct kernel_metadata *kernel = launch->kernel;
    size_t bytes = 0;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct argument_metadata *argument = &kernel->arguments[i];
        REQUIRE((argument->offset == i * SLOT_BYTES && argument->bytes == SLOT_BYTES) ||
                    setting("HIP_DOUBLE_NARROW", 0),
                hipErrorInvalidValue, "argument %zu does not fill its slot", i);
        bytes = argument->offset + argument->bytes;
    }
    REQUIRE(bytes <= sizeof hip_double.arguments, hipErrorInvalidValue,
            "the kernel has more bytes of arguments than the double has room for");
    REQUIRE(launch->argument_bytes == bytes, hipErrorInvalidValue,
            "the kernel takes %zu bytes of arguments, not %zu", bytes, launch->argument_bytes);
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].is_pointer)
            CHECK(check_pointer(i, launch->arguments[kernel->arguments[i].offset / SLOT_BYTES]));
    return hipSuccess;
}

/* The real GPU drops such an atomic, and reports success. */
static int check_atomics(const struct launch *launch, const struct code_object *object) {
    for (size_t i = 0; object->has_local_atomics && i < launch->kernel->argument_count; i++) {
        const struct argument_metadata *argument = &launch->kernel->arguments[i];
        const struct allocation *found =
            argument->is_pointer ? allocation_at(launch->arguments[argument->offset / SLOT_BYTES]) : NULL;
        REQUIRE(!found || !found->is_pinned, hipErrorIllegalAddress,
                "argument %zu is pinned, and the code has atomics that PCIe does not carry", i);
    }
    return hipSuccess;
}

static void write_answer(const struct launch *launch) {
    for (size_t i = 0; hip_double.answer != 0 && i < launch->kernel->argument_count; i++) {
        const struct allocation *found = allocation_at(launch->arguments[i]);
        if (found && found->is_pinned && found->bytes >= sizeof hip_double.answer)
            memcpy(found->memory, &hip_double.answer, sizeof hip_double.answer);
    }
}

static void write_hex(FILE *file, const void *start, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        fprintf(file, "%02x", ((const unsigned char *)start)[i]);
}

static void record(const struct launch *launch, const struct module *module) {
    struct hip_double_device *device = &hip_double.devices[module->device];
    device->launches++;
    memcpy(device->target, module->object.target, sizeof device->target);
    memcpy(device->kernel, launch->kernel->name, sizeof device->kernel);
    hip_double.launches++;
    hip_double_streams.of_launch = launch->stream;
    memcpy(hip_double.arguments, launch->arguments, launch->argument_bytes);
    FILE *file = open_record("launches", "", "a");
    if (!file)
        return;
    const unsigned *grid = launch->grid, *block = launch->block;
    fprintf(file, "%s %u,%u,%u %u,%u,%u %u %" PRIuPTR " ", launch->kernel->name, grid[0], grid[1], grid[2],
            block[0], block[1], block[2], launch->shared_bytes, (uintptr_t)launch->stream);
    write_hex(file, launch->arguments, launch->argument_bytes);
    for (const struct variable *variable = module->variables; variable; variable = variable->next) {
        fprintf(file, " %s=", variable->name);
        write_hex(file, variable->allocation.memory, variable->allocation.bytes);
    }
    fputc('\n', file);
    fclose(file);
}

int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                          unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
                          void **parameters, void **extra) {
    BEGIN_CALL();
    const struct module *module = module_of(function);
    REQUIRE(module, hipErrorInvalidHandle, "%p is no loaded kernel", function);
    REQUIRE(module->device == hip_double_thread.device, hipErrorInvalidDevice,
            "the kernel is on device %d, but device %d is current", module->device, hip_double_thread.device);
    REQUIRE(!parameters && extra && (uintptr_t)extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                (uintptr_t)extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE &&
                (uintptr_t)extra[4] == HIP_LAUNCH_PARAM_END,
            hipErrorInvalidValue, "the arguments are not one block between HIP's markers");
    const struct launch launch = {
        function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream,
        extra[1], *(const size_t *)extra[3]};
    CHECK(check_geometry(&launch));
    CHECK(check_arguments(&launch));
    CHECK(check_atomics(&launch, &module->object));
    write_answer(&launch);
    record(&launch, module);
    return hipSuccess;
}
