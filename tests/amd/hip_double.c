/* Stands in for libamdhip64. Its memory is the host's, and it runs no kernels: it only records launches.
 *
 *   HIP_DOUBLE_ARCHITECTURE   the one device's gcnArchName; without it there is no device
 *   HIP_DOUBLE_WAVE           its wave size
 *   HIP_DOUBLE_INTEGRATED     1 for a GPU that shares the host's memory
 *   HIP_DOUBLE_SCRATCH        the bytes of scratch memory that every kernel reports
 *   HIP_DOUBLE_FULL           1 for a GPU that has no memory left for code
 *   HIP_DOUBLE_RECORD         a directory for KERNEL.hsaco, as it was loaded, and for `launches`
 *
 * A line of `launches` is KERNEL GRID_X,Y,Z BLOCK_X,Y,Z DYNAMIC_SHARED_BYTES STREAM ARGUMENTS_IN_HEX. */
#include "hip_double.h"

#include <elf.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From hip_runtime_api.h. */
enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_CONFIGURATION = 9,
    NO_DEVICE = 100,
    INVALID_IMAGE = 200,
    CAPTURE_UNSUPPORTED = 900,
    UNKNOWN = 999
};
enum { INTEGRATED = 16, MAX_GRID_X = 29, UNITS = 63, SHARED_BYTES_PER_BLOCK = 74, WARP_SIZE = 87 };
enum { PROPERTIES_BYTES = 1472, ARCHITECTURE_AT = 1160, ARCHITECTURE_BYTES = 256 };
enum { LOCAL_SIZE_BYTES = 3 };
enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2, END = 3 };

enum { DEVICE_POINTER = 3, HOST_POINTER = 4 };
enum { CAPTURE_MODE_RELAXED = 2 };

struct hip_double hip_double;

static struct allocation {
    struct allocation *next;
    char *memory;
    size_t bytes;
} * allocations;

static _Thread_local int capture_mode;

struct module {
    char kernel[128]; /* the one last asked for; hone asks once for each load */
    size_t bytes;
    unsigned char image[];
};

static int setting(const char *name) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static FILE *open_record(const char *name, const char *extension, const char *mode) {
    const char *directory = getenv("HIP_DOUBLE_RECORD");
    char path[PATH_MAX];
    if (!directory)
        return NULL;
    snprintf(path, sizeof path, "%s/%s%s", directory, name, extension);
    return fopen(path, mode);
}

const char *hipGetErrorString(int code) {
    return code == SUCCESS ? "no error" : "refused by the double";
}

int hipInit(unsigned flags) {
    return flags != 0 ? INVALID_VALUE : getenv("HIP_DOUBLE_ARCHITECTURE") ? SUCCESS : NO_DEVICE;
}

int hipRuntimeGetVersion(int *version) {
    *version = 70000000;
    return SUCCESS;
}

int hipGetDeviceCount(int *count) {
    *count = 1;
    return SUCCESS;
}

int hipGetDevice(int *device) {
    *device = 0;
    return SUCCESS;
}

int hipSetDevice(int device) {
    return device == 0 ? SUCCESS : INVALID_VALUE;
}

int hipGetDevicePropertiesR0600(char *properties, int device) {
    memset(properties, 0, PROPERTIES_BYTES);
    snprintf(properties + ARCHITECTURE_AT, ARCHITECTURE_BYTES, "%s", getenv("HIP_DOUBLE_ARCHITECTURE"));
    return hipSetDevice(device);
}

int hipDeviceGetAttribute(int *value, int attribute, int device) {
    switch (attribute) {
    case INTEGRATED:
        *value = setting("HIP_DOUBLE_INTEGRATED");
        break;
    case MAX_GRID_X:
        *value = INT32_MAX;
        break;
    case UNITS:
        *value = 2;
        break;
    case SHARED_BYTES_PER_BLOCK:
        *value = 48 << 10; /* unlike any listed target's */
        break;
    case WARP_SIZE:
        *value = setting("HIP_DOUBLE_WAVE");
        break;
    default:
        return INVALID_VALUE;
    }
    return hipSetDevice(device);
}

int hipDeviceGetName(char *text, int size, int device) {
    snprintf(text, (size_t)size, "HIP double");
    return hipSetDevice(device);
}

int hipDeviceGetPCIBusId(char *text, int size, int device) {
    snprintf(text, (size_t)size, "ffff:ff:00.0");
    return hipSetDevice(device);
}

int hipMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = *total_bytes = 64 << 20;
    return SUCCESS;
}

int hipThreadExchangeStreamCaptureMode(int *mode) {
    const int previous = capture_mode;
    capture_mode = *mode;
    *mode = previous;
    return SUCCESS;
}

/* As HIP 5 does, this fails on the default stream. */
int hipStreamGetCaptureInfo(void *stream, int *status, unsigned long long *id) {
    *status = stream == hip_double.captured_stream;
    if (*status)
        *id = hip_double.capture_id;
    return stream ? SUCCESS : UNKNOWN;
}

int hipMalloc(void **pointer, size_t bytes) {
    if (hip_double.captured_stream && capture_mode != CAPTURE_MODE_RELAXED)
        return CAPTURE_UNSUPPORTED;
    struct allocation *added = malloc(sizeof *added);
    if (!added || hip_double.is_out_of_memory || posix_memalign(pointer, 256, bytes) != 0) {
        free(added);
        return OUT_OF_MEMORY;
    }
    memset(*pointer, 0xff, bytes);
    *added = (struct allocation){allocations, *pointer, bytes};
    allocations = added;
    hip_double.allocations++;
    return SUCCESS;
}

int hipFree(void *pointer) {
    for (struct allocation **link = &allocations; *link; link = &(*link)->next)
        if ((*link)->memory == pointer) {
            struct allocation *found = *link;
            *link = found->next;
            free(found->memory);
            free(found);
            hip_double.frees++;
            return SUCCESS;
        }
    return INVALID_VALUE;
}

int hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
    return flags == 0 ? hipMalloc(pointer, bytes) : INVALID_VALUE;
}

int hipHostFree(void *pointer) {
    return hipFree(pointer);
}

int hipDrvPointerGetAttributes(unsigned count, const int *attributes, void **values, char *pointer) {
    const struct allocation *found = allocations;
    while (found && (uintptr_t)pointer - (uintptr_t)found->memory >= found->bytes)
        found = found->next;
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i] != DEVICE_POINTER && attributes[i] != HOST_POINTER)
            return INVALID_VALUE;
        *(void **)values[i] = found && attributes[i] == DEVICE_POINTER ? pointer : NULL;
    }
    return SUCCESS;
}

int hipMemcpyDtoDAsync(void *to, const void *from, size_t bytes, void *stream) {
    (void)stream;
    memcpy(to, from, bytes);
    return SUCCESS;
}

int hipMemcpyHtoDAsync(void *to, const void *from, size_t bytes, void *stream) {
    return hipMemcpyDtoDAsync(to, from, bytes, stream);
}

int hipMemcpyDtoHAsync(void *to, const void *from, size_t bytes, void *stream) {
    return hipMemcpyDtoDAsync(to, from, bytes, stream);
}

int hipMemsetD8Async(void *to, unsigned char value, size_t bytes, void *stream) {
    (void)stream;
    memset(to, value, bytes);
    return SUCCESS;
}

/* HIP is not told an image's size either: the section headers come last. */
int hipModuleLoadData(struct module **module, const void *image) {
    const Elf64_Ehdr *header = image;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_AMDGPU)
        return INVALID_IMAGE;
    const size_t bytes = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    *module = setting("HIP_DOUBLE_FULL") ? NULL : malloc(sizeof **module + bytes);
    if (!*module)
        return OUT_OF_MEMORY;
    (*module)->bytes = bytes;
    memcpy((*module)->image, image, bytes);
    return SUCCESS;
}

int hipModuleUnload(struct module *module) {
    free(module);
    return SUCCESS;
}

int hipModuleGetFunction(struct module **function, struct module *module, const char *name) {
    snprintf(module->kernel, sizeof module->kernel, "%s", name);
    *function = module;
    FILE *record = open_record(name, ".hsaco", "wb");
    if (record) {
        fwrite(module->image, 1, module->bytes, record);
        fclose(record);
    }
    return SUCCESS;
}

int hipFuncGetAttribute(int *value, int attribute, const struct module *function) {
    (void)function;
    *value = attribute == LOCAL_SIZE_BYTES ? setting("HIP_DOUBLE_SCRATCH") : 0;
    return SUCCESS;
}

int hipModuleLaunchKernel(const struct module *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                          void *stream, void **parameters, void **extra) {
    if (parameters || !extra || (uintptr_t)extra[0] != BUFFER_POINTER || (uintptr_t)extra[2] != BUFFER_SIZE ||
        (uintptr_t)extra[4] != END)
        return INVALID_VALUE;
    if (grid_x == 0 || (uint64_t)grid_x * block_x > UINT32_MAX)
        return INVALID_CONFIGURATION;
    hip_double.launches++;
    memcpy(hip_double.arguments, extra[1], *(const size_t *)extra[3]);
    FILE *record = open_record("launches", "", "a");
    if (record) {
        fprintf(record, "%s %u,%u,%u %u,%u,%u %u %" PRIuPTR " ", function->kernel, grid_x, grid_y, grid_z,
                block_x, block_y, block_z, shared_bytes, (uintptr_t)stream);
        for (size_t i = 0; i < *(const size_t *)extra[3]; i++)
            fprintf(record, "%02x", ((const unsigned char *)extra[1])[i]);
        fputc('\n', record);
        fclose(record);
    }
    return SUCCESS;
}

int hipDeviceSynchronize(void) {
    hip_double.waits++;
    return hip_double.captured_stream ? CAPTURE_UNSUPPORTED : SUCCESS;
}

int hipStreamSynchronize(void *stream) {
    hip_double.waits++;
    return stream && stream == hip_double.captured_stream ? CAPTURE_UNSUPPORTED : SUCCESS;
}

int hipEventCreateWithFlags(void **event, unsigned flags) {
    (void)flags;
    return hipMalloc(event, 1);
}

int hipEventDestroy(void *event) {
    return hipFree(event);
}

int hipEventRecord(void *event, void *stream) {
    (void)stream;
    return event ? SUCCESS : INVALID_VALUE;
}

int hipEventSynchronize(void *event) {
    return event ? SUCCESS : INVALID_VALUE;
}

int hipEventElapsedTime(float *milliseconds, void *start, void *stop) {
    *milliseconds = 1;
    return start && stop ? SUCCESS : INVALID_VALUE;
}
