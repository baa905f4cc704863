#include "gpu.h"

#include "../bench.h"

#include <stdlib.h>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define RUNTIME(name) hip##name
typedef hipDeviceProp_t properties;
#else
#include <cuda_runtime_api.h>
#define RUNTIME(name) cuda##name
typedef struct cudaDeviceProp properties;
#endif

enum { SPARE_BYTES = 256 << 20 };

static struct {
    RUNTIME(Event_t) start, stop;
    void *flush;
    struct buffer {
        void *memory;
        size_t bytes;
    } buffers[16];
    size_t flush_bytes, used;
} gpu;

const char *gpu_open(int ordinal, size_t flush_bytes) {
    static properties card;
    REQUIRE(RUNTIME(SetDevice)(ordinal));
    REQUIRE(RUNTIME(GetDeviceProperties)(&card, ordinal));
    REQUIRE(RUNTIME(EventCreate)(&gpu.start));
    REQUIRE(RUNTIME(EventCreate)(&gpu.stop));
    REQUIRE(RUNTIME(Malloc)(&gpu.flush, flush_bytes));
    gpu.flush_bytes = flush_bytes;
    return card.name;
}

/* Allocating takes longer than most points, so a buffer stays if it suits the next one. */
void *gpu_allocate(size_t bytes) {
    require(gpu.used < COUNT(gpu.buffers), "keeping track of device memory");
    struct buffer *buffer = &gpu.buffers[gpu.used++];
    if (!buffer->memory || buffer->bytes < bytes || buffer->bytes > bytes + SPARE_BYTES) {
        REQUIRE(RUNTIME(Free)(buffer->memory));
        buffer->bytes = bytes ? bytes : 1;
        require(RUNTIME(Malloc)(&buffer->memory, buffer->bytes) == 0, "allocating device memory");
    }
    return buffer->memory;
}

void gpu_free_all(void) {
    gpu.used = 0;
}

void gpu_fill(void *device, int byte, size_t bytes) {
    REQUIRE(RUNTIME(MemsetAsync)(device, byte, bytes, NULL));
}

void gpu_copy(void *to, const void *from, size_t bytes) {
    REQUIRE(RUNTIME(MemcpyAsync)(to, from, bytes, RUNTIME(MemcpyDeviceToDevice), NULL));
}

void gpu_upload(void *device, const void *host, size_t bytes) {
    REQUIRE(RUNTIME(Memcpy)(device, host, bytes, RUNTIME(MemcpyHostToDevice)));
}

void gpu_download(void *host, const void *device, size_t offset, size_t bytes) {
    REQUIRE(RUNTIME(Memcpy)(host, (const char *)device + offset, bytes, RUNTIME(MemcpyDeviceToHost)));
}

void *gpu_repeated(size_t bytes, const void *pattern, size_t pattern_bytes) {
    char *device = gpu_allocate(bytes);
    gpu_upload(device, pattern, bytes < pattern_bytes ? bytes : pattern_bytes);
    for (size_t done = pattern_bytes; done < bytes; done *= 2)
        gpu_copy(device + done, device, bytes - done < done ? bytes - done : done);
    return device;
}

void *gpu_pointers(void *items, size_t item_bytes, size_t count) {
    char **pointers = calloc(count, sizeof *pointers);
    require(pointers, "allocating host memory");
    for (size_t item = 0; item < count; item++)
        pointers[item] = (char *)items + item * item_bytes;
    void *device = gpu_repeated(count * sizeof *pointers, pointers, count * sizeof *pointers);
    free(pointers);
    return device;
}

void gpu_flush_and_start_timer(void) {
    gpu_fill(gpu.flush, 0, gpu.flush_bytes);
    REQUIRE(RUNTIME(EventRecord)(gpu.start, NULL));
}

double gpu_stop_timer(void) {
    float milliseconds;
    REQUIRE(RUNTIME(EventRecord)(gpu.stop, NULL));
    REQUIRE(RUNTIME(EventSynchronize)(gpu.stop));
    REQUIRE(RUNTIME(EventElapsedTime)(&milliseconds, gpu.start, gpu.stop));
    return 1e3 * milliseconds;
}
