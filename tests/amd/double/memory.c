/* Memory, which belongs to the device that was current when it was allocated. No device reaches another's. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static struct allocation *allocations;

const struct allocation *allocation_at(const void *address) {
    const struct allocation *found = allocations;
    while (found && (uintptr_t)address - (uintptr_t)found->memory >= found->bytes)
        found = found->next;
    return found;
}

void add_allocation(struct allocation *allocation) {
    allocation->next = allocations;
    allocations = allocation;
}

void remove_allocation(const struct allocation *allocation) {
    struct allocation **link = &allocations;
    while (*link != allocation)
        link = &(*link)->next;
    *link = allocation->next;
}

static int check_beside_capture(void) {
    REQUIRE(!hip_double.captured_stream || hip_double_thread.capture_mode == hipStreamCaptureModeRelaxed,
            hipErrorStreamCaptureUnsupported, "a stream is being captured");
    return hipSuccess;
}

static int allocate(void **pointer, size_t bytes, bool is_pinned) {
    CHECK(check_beside_capture());
    struct allocation *added = malloc(sizeof *added);
    if (!added || hip_double.is_out_of_memory || posix_memalign(pointer, 256, bytes) != 0) {
        free(added);
        return refuse(hipErrorOutOfMemory, "out of memory");
    }
    memset(*pointer, 0xff, bytes);
    *added = (struct allocation){allocations, *pointer, bytes, hip_double_thread.device, is_pinned};
    allocations = added;
    hip_double.allocations++;
    return hipSuccess;
}

/* As in HIP, any device may be current. */
static int release(void *pointer, bool is_pinned) {
    CHECK(check_beside_capture());
    struct allocation **link = &allocations;
    while (*link && (*link)->memory != pointer)
        link = &(*link)->next;
    struct allocation *found = *link;
    REQUIRE(found && found->is_pinned == is_pinned, hipErrorInvalidValue, "%p is no allocation of %s memory",
            pointer, is_pinned ? "pinned" : "device");
    *link = found->next;
    free(found->memory);
    free(found);
    hip_double.frees++;
    return hipSuccess;
}

int hipMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    BEGIN_CALL();
    *free_bytes = *total_bytes = 64 << 20;
    return hipSuccess;
}

int hipMalloc(void **pointer, size_t bytes) {
    BEGIN_CALL();
    return allocate(pointer, bytes, false);
}

int hipFree(void *pointer) {
    BEGIN_CALL();
    return release(pointer, false);
}

int hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
    BEGIN_CALL();
    REQUIRE(flags == hipHostMallocDefault, hipErrorInvalidValue,
            "the double has only the default pinned memory");
    return allocate(pointer, bytes, true);
}

int hipHostFree(void *pointer) {
    BEGIN_CALL();
    return release(pointer, true);
}

int hipDrvPointerGetAttributes(unsigned count, const int *attributes, void **values, const void *pointer) {
    BEGIN_CALL();
    REQUIRE(pointer, hipErrorInvalidValue, "NULL has no attributes");
    const struct allocation *found = allocation_at(pointer);
    for (unsigned i = 0; i < count; i++) {
        const bool on_host = attributes[i] == HIP_POINTER_ATTRIBUTE_HOST_POINTER;
        REQUIRE(on_host || attributes[i] == HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, hipErrorInvalidValue,
                "the double has no pointer attribute %d", attributes[i]);
        *(const void **)values[i] = found && (!on_host || found->is_pinned) ? pointer : NULL;
    }
    return hipSuccess;
}

static int check_on_device(const char *start, size_t bytes) {
    const struct allocation *found = allocation_at(start);
    if (bytes == 0)
        return hipSuccess;
    REQUIRE(found && bytes <= found->bytes - (size_t)(start - found->memory), hipErrorInvalidValue,
            "%zu bytes at %p are not within an allocation", bytes, (const void *)start);
    REQUIRE(found->is_pinned || found->device == hip_double_thread.device, hipErrorInvalidValue,
            "the memory is on device %d, but device %d is current", found->device, hip_double_thread.device);
    return hipSuccess;
}

static int copy(void *to, const void *from, size_t bytes, bool to_device, bool from_device) {
    CHECK(check_on_device(to, to_device ? bytes : 0));
    CHECK(check_on_device(from, from_device ? bytes : 0));
    memcpy(to, from, bytes);
    return hipSuccess;
}

int hipMemcpyHtoDAsync(void *to, const void *from, size_t bytes, void *stream) {
    BEGIN_CALL();
    (void)stream;
    return copy(to, from, bytes, true, false);
}

int hipMemcpyDtoHAsync(void *to, const void *from, size_t bytes, void *stream) {
    BEGIN_CALL();
    (void)stream;
    return copy(to, from, bytes, false, true);
}

int hipMemcpyDtoDAsync(void *to, const void *from, size_t bytes, void *stream) {
    BEGIN_CALL();
    (void)stream;
    return copy(to, from, bytes, true, true);
}

int hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                     size_t height, int kind, void *stream) {
    BEGIN_CALL();
    REQUIRE(kind == hipMemcpyDeviceToDevice && width <= to_pitch && width <= from_pitch, hipErrorInvalidValue,
            "the double copies only rows that do not overlap, within a device");
    hip_double_streams.of_strided_copy = stream;
    for (size_t row = 0; row < height; row++)
        CHECK(copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width, true, true));
    return hipSuccess;
}

/* The memory is forgotten but not freed, so that no later allocation has its address. */
int hipDeviceReset(void) {
    BEGIN_CALL();
    for (struct allocation *found = allocations; found; found = found->next)
        found->bytes = found->device == hip_double_thread.device ? 0 : found->bytes;
    return hipSuccess;
}

int hipMemsetD8Async(void *to, unsigned char value, size_t bytes, void *stream) {
    BEGIN_CALL();
    (void)stream;
    CHECK(check_on_device(to, bytes));
    memset(to, value, bytes);
    return hipSuccess;
}
