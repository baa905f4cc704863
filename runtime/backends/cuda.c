/* NVIDIA GPUs, through the driver API. */
#include "base/loader.h"
#include "gpu.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76 };

static struct {
    int (*error_text)(int code, const char **text);
    int (*current_context)(void **context);
    int (*set_context)(void *context);
    int (*retain_primary)(void **context, int device);
    int (*release_primary)(int device);
} cuda;

static const char *error_text(int code) {
    const char *text = NULL;
    return cuda.error_text(code, &text) == 0 ? text : "unknown error";
}

static int enter(const struct device *device, union argument *previous) {
    const struct gpu_state *state = device->state;
    const int code = cuda.current_context(&previous->pointer);
    return code != 0 || previous->pointer == state->context ? code : cuda.set_context(state->context);
}

static int leave(const struct device *device, union argument previous) {
    const struct gpu_state *state = device->state;
    return previous.pointer == state->context ? 0 : cuda.set_context(previous.pointer);
}

static struct gpu_driver driver = {
    .attribute =
        {.units = 16, .wave = 10, .shared_bytes = 8, .max_grid = 5, .integrated = 18, .l2_bytes = 38},
    .error_text = error_text,
    .enter = enter,
    .leave = leave,
};

static const struct gpu_symbol symbols[] = {
    {"cuGetErrorString", &cuda.error_text},
    {"cuCtxGetCurrent", &cuda.current_context},
    {"cuCtxSetCurrent", &cuda.set_context},
    {"cuCtxGetDevice", &driver.call.current_device},
    {"cuDevicePrimaryCtxRetain", &cuda.retain_primary},
    {"cuDevicePrimaryCtxRelease_v2", &cuda.release_primary},
    {"cuInit", &driver.call.init},
    {"cuDriverGetVersion", &driver.call.driver_version},
    {"cuDeviceGetCount", &driver.call.device_count},
    {"cuDeviceGetAttribute", &driver.call.device_attribute},
    {"cuDeviceGetName", &driver.call.device_model},
    {"cuDeviceGetPCIBusId", &driver.call.device_pci},
    {"cuCtxSynchronize", &driver.call.wait_for_device},
    {"cuStreamSynchronize", &driver.call.wait_for_stream},
    {"cuStreamGetCaptureInfo", &driver.call.capture_info},
    {"cuThreadExchangeStreamCaptureMode", &driver.call.exchange_capture_mode},
    {"cuPointerGetAttributes", &driver.call.pointer_attributes},
    {"cuMemGetInfo_v2", &driver.call.memory_info},
    {"cuMemAlloc_v2", &driver.call.allocate},
    {"cuMemFree_v2", &driver.call.release},
    {"cuMemHostAlloc", &driver.call.allocate_mapped},
    {"cuMemFreeHost", &driver.call.release_mapped},
    {"cuMemcpyHtoDAsync_v2", &driver.call.upload},
    {"cuMemcpyDtoHAsync_v2", &driver.call.download},
    {"cuMemcpyDtoDAsync_v2", &driver.call.copy},
    {"cuMemsetD8Async", &driver.call.fill},
    {"cuModuleLoadData", &driver.call.load_module},
    {"cuModuleUnload", &driver.call.unload_module},
    {"cuModuleGetFunction", &driver.call.find_function},
    {"cuModuleGetGlobal_v2", &driver.call.find_variable},
    {"cuFuncGetAttribute", &driver.call.function_attribute},
    {"cuFuncSetAttribute", &driver.call.set_function_attribute},
    {"cuLaunchKernel", &driver.call.launch},
    {"cuEventCreate", &driver.call.create_event},
    {"cuEventDestroy_v2", &driver.call.destroy_event},
    {"cuOccupancyMaxActiveBlocksPerMultiprocessor", &driver.call.resident_blocks},
    {"cuEventRecord", &driver.call.record_event},
    {"cuEventSynchronize", &driver.call.wait_for_event},
    {"cuEventElapsedTime", &driver.call.elapsed},
};

static void load_driver(void) {
    void *library = loader_open("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    const bool present = access("/dev/nvidiactl", F_OK) == 0;
    if (library) {
        gpu_start_driver(&driver, library, symbols, sizeof symbols / sizeof *symbols);
        *(void **)&driver.call.stream_id = dlsym(library, "cuStreamGetId");
        /* A driver package or a stub without the hardware is no GPU, whatever its error. */
        if (!present)
            driver.status = HONE_SUCCESS;
    } else if (present) {
        driver.status = FAIL(&driver.failure, HONE_DEVICE_UNAVAILABLE,
                             "an NVIDIA GPU is present, but its driver does not load (%s): install the "
                             "driver's libcuda, or set HONE_DEVICE=host",
                             dlerror());
    }
}

static hone_status count_devices(int *count, int *current, struct failure *failure) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    /* A thread need not have a context yet. */
    if (driver.devices == 0 || driver.call.current_device(current) != 0)
        *current = 0;
    return gpu_count_devices(&driver, count, failure);
}

static hone_status describe(int ordinal, struct device_facts *facts, struct failure *failure) {
    int major, minor;
    TRY(gpu_check(&driver, driver.call.device_attribute(&major, ATTRIBUTE_MAJOR, ordinal),
                  "asking for the architecture", failure));
    TRY(gpu_check(&driver, driver.call.device_attribute(&minor, ATTRIBUTE_MINOR, ordinal),
                  "asking for the architecture", failure));
    snprintf(facts->architecture, sizeof facts->architecture, "sm_%d", 10 * major + minor);
    return gpu_describe(&driver, ordinal, facts, failure);
}

/* Joins the caller's context where it is on this device, so that the caller's pointers and streams work. */
static hone_status open_device(struct device *device) {
    TRY(gpu_open(device, &driver));
    struct gpu_state *state = device->state;
    int current, code;
    if (driver.call.current_device(&current) == 0 && current == device->ordinal) {
        code = cuda.current_context(&state->context);
    } else {
        code = cuda.retain_primary(&state->context, device->ordinal);
        state->owns_context = true;
    }
    if (code != 0)
        gpu_close(device);
    return gpu_check(&driver, code, "opening the device", &device->failure);
}

static void close_device(struct device *device) {
    const bool owns_context = ((const struct gpu_state *)device->state)->owns_context;
    gpu_close(device);
    if (owns_context)
        cuda.release_primary(device->ordinal);
}

static void point_at_parameters(const struct geometry *geometry, union argument *slots, void **parameters) {
    for (uint32_t i = 0; i < geometry->arguments; i++)
        if (geometry->fields[i].offset == 0) {
            *parameters++ = slots;
            slots += pack_parameter_slots(&geometry->fields[i]);
        }
}

static hone_status launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                          union argument *arguments) {
    void *parameters[PACK_MAX_PARAMETER_SLOTS];
    if (geometry->fields)
        point_at_parameters(geometry, arguments, parameters);
    else
        for (size_t i = 0; i < geometry->arguments; i++)
            parameters[i] = &arguments[i];
    return gpu_launch(device, kernel, geometry, parameters, NULL);
}

const struct backend cuda_backend = {
    .name = "cuda",
    .count_devices = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .launch = launch,
    .needs = gpu_needs,
    GPU_OPERATIONS,
};
