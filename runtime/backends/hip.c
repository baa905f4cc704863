/* AMD GPUs, through the module API of HIP 5, 6 or 7. */
#include "gpu.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* hipDeviceProp_t was rearranged in HIP 6, which gave the new layout a new symbol. */
enum { PROPERTIES_BYTES = 1472, ARCHITECTURE_AT_R0600 = 1160, ARCHITECTURE_AT_UNSUFFIXED = 396 };

static struct {
    const char *(*error_text)(int code);
    int (*set_device)(int device);
    int (*properties)(void *properties, int device);
    size_t architecture_at;
} hip;

static const char *error_text(int code) {
    return hip.error_text(code);
}

static int enter(const struct device *device, union argument *previous) {
    const struct gpu_state *state = device->state;
    int current = 0;
    const int code = state->driver->call.current_device(&current);
    previous->scalar = current;
    return code != 0 || current == device->ordinal ? code : hip.set_device(device->ordinal);
}

static void leave(const struct device *device, union argument previous) {
    if (previous.scalar != device->ordinal)
        hip.set_device((int)previous.scalar);
}

static struct gpu_driver driver = {
    .attribute = {.units = 63, .wave = 87, .shared_bytes = 74, .max_grid = 29, .integrated = 16},
    .error_text = error_text,
    .enter = enter,
    .leave = leave,
};

static void *open_in(const char *directory, int flags) {
    static const char *const sonames[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof sonames / sizeof *sonames; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", directory, *directory ? "/lib/" : "", sonames[i]);
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL | flags);
    }
    return library;
}

/* The program's own HIP comes first: its pointers and streams mean nothing to another version. */
static void *open_library(void) {
    const char *rocm = getenv("ROCM_PATH");
    void *library = open_in("", RTLD_NOLOAD);
    if (!library)
        library = open_in("", 0);
    if (!library && rocm)
        library = open_in(rocm, 0);
    return library ? library : open_in("/opt/rocm", 0);
}

static void start_driver(void *library) {
    const bool rearranged = dlsym(library, "hipGetDevicePropertiesR0600") != NULL;
    hip.architecture_at = rearranged ? ARCHITECTURE_AT_R0600 : ARCHITECTURE_AT_UNSUFFIXED;
    const struct gpu_symbol symbols[] = {
        {rearranged ? "hipGetDevicePropertiesR0600" : "hipGetDeviceProperties", &hip.properties},
        {"hipGetErrorString", &hip.error_text},
        {"hipGetDevice", &driver.call.current_device},
        {"hipSetDevice", &hip.set_device},
        {"hipInit", &driver.call.init},
        {"hipRuntimeGetVersion", &driver.call.driver_version},
        {"hipGetDeviceCount", &driver.call.device_count},
        {"hipDeviceGetAttribute", &driver.call.device_attribute},
        {"hipDeviceGetName", &driver.call.device_model},
        {"hipDeviceGetPCIBusId", &driver.call.device_pci},
        {"hipDeviceSynchronize", &driver.call.wait_for_device},
        {"hipStreamSynchronize", &driver.call.wait_for_stream},
        {"hipStreamGetCaptureInfo", &driver.call.capture_info},
        {"hipThreadExchangeStreamCaptureMode", &driver.call.exchange_capture_mode},
        {"hipDrvPointerGetAttributes", &driver.call.pointer_attributes},
        {"hipMemGetInfo", &driver.call.memory_info},
        {"hipMalloc", &driver.call.allocate},
        {"hipFree", &driver.call.release},
        {"hipHostMalloc", &driver.call.allocate_mapped},
        {"hipHostFree", &driver.call.release_mapped},
        {"hipMemcpyHtoDAsync", &driver.call.copy[COPY_TO_DEVICE]},
        {"hipMemcpyDtoHAsync", &driver.call.copy[COPY_TO_HOST]},
        {"hipMemcpyDtoDAsync", &driver.call.copy[COPY_ON_DEVICE]},
        {"hipMemsetD8Async", &driver.call.fill},
        {"hipModuleLoadData", &driver.call.load_module},
        {"hipModuleUnload", &driver.call.unload_module},
        {"hipModuleGetFunction", &driver.call.find_function},
        {"hipFuncGetAttribute", &driver.call.function_attribute},
        {"hipModuleLaunchKernel", &driver.call.launch},
        {"hipEventCreateWithFlags", &driver.call.create_event},
        {"hipEventDestroy", &driver.call.destroy_event},
        {"hipEventRecord", &driver.call.record_event},
        {"hipEventSynchronize", &driver.call.wait_for_event},
        {"hipEventElapsedTime", &driver.call.elapsed},
    };
    gpu_start_driver(&driver, library, symbols, sizeof symbols / sizeof *symbols);
}

static bool user_hides_devices(void) {
    return getenv("HIP_VISIBLE_DEVICES") || getenv("ROCR_VISIBLE_DEVICES") || getenv("CUDA_VISIBLE_DEVICES");
}

static void load_driver(void) {
    const bool present = access("/dev/kfd", F_OK) == 0;
    if (present && access("/dev/kfd", R_OK | W_OK) != 0) {
        driver.status = FAIL(&driver.failure, HONE_DEVICE_UNAVAILABLE,
                             "an AMD GPU is present, but this user may not open /dev/kfd: run `sudo usermod "
                             "-aG render,video $USER` and log in again, or set HONE_DEVICE=host");
        return;
    }
    void *library = open_library();
    if (library)
        start_driver(library);
    else if (present)
        driver.status = FAIL(&driver.failure, HONE_DEVICE_UNAVAILABLE,
                             "an AMD GPU is present, but libamdhip64 is not on the loader's path, under "
                             "ROCM_PATH or in /opt/rocm: install ROCm's HIP runtime (`sudo apt install "
                             "hip-runtime-amd`), or set HONE_DEVICE=host");
    if (present && driver.status == HONE_SUCCESS && driver.devices == 0 && !user_hides_devices())
        driver.status = FAIL(&driver.failure, HONE_DEVICE_UNAVAILABLE,
                             "an AMD GPU is present, but HIP finds none: install a ROCm that supports it, "
                             "check this user's access to /dev/dri/renderD*, or set HONE_DEVICE=host");
}

static hone_status count_devices(int *count, int *current, struct failure *failure) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    return gpu_count_devices(&driver, count, current, failure);
}

static hone_status describe(int ordinal, struct device_facts *facts, struct failure *failure) {
    _Alignas(16) char properties[PROPERTIES_BYTES] = {0};
    TRY(gpu_check(&driver, hip.properties(properties, ordinal), "asking for the architecture", failure));
    /* Code built without features, as in gfx942:sramecc+:xnack-, runs with any of them. */
    const char *architecture = properties + hip.architecture_at;
    snprintf(facts->architecture, sizeof facts->architecture, "%.*s", (int)strcspn(architecture, ":"),
             architecture);
    return gpu_describe(&driver, ordinal, facts, failure);
}

static hone_status open_device(struct device *device) {
    return gpu_open(device, &driver);
}

/* HIP 5 takes arguments only as one block, announced by these markers. */
static hone_status launch(struct device *device, const struct kernel *kernel, uint32_t blocks,
                          union argument *arguments, size_t count) {
    void *const buffer_follows = (void *)1, *const size_follows = (void *)2, *const end = (void *)3;
    size_t bytes = count * sizeof *arguments;
    void *extra[] = {buffer_follows, arguments, size_follows, &bytes, end};
    return gpu_launch(device, kernel, blocks, NULL, extra);
}

const struct backend hip_backend = {
    .name = "hip",
    .count_devices = count_devices,
    .describe = describe,
    .open = open_device,
    .close = gpu_close,
    .launch = launch,
    GPU_OPERATIONS,
};
