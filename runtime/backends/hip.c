/* AMD GPUs, through the module API of HIP 5, 6 or 7. */
#include "base/loader.h"
#include "gpu.h"
#include "hip_api.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct hip_calls hip;
static struct hip_properties_layout layout;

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

static int leave(const struct device *device, union argument previous) {
    return previous.scalar == device->ordinal ? 0 : hip.set_device((int)previous.scalar);
}

static struct gpu_driver driver = {
    .attribute = {.units = HIP_ATTRIBUTE_UNITS,
                  .wave = HIP_ATTRIBUTE_WAVE,
                  .shared_bytes = HIP_ATTRIBUTE_SHARED_BYTES,
                  .max_grid = HIP_ATTRIBUTE_MAX_GRID,
                  .integrated = HIP_ATTRIBUTE_INTEGRATED,
                  .l2_bytes = HIP_ATTRIBUTE_L2_BYTES},
    .error_text = error_text,
    .enter = enter,
    .leave = leave,
};

static void *open_in(const char *directory, int flags) {
    static const char *const sonames[] = {HIP_SONAMES};
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof sonames / sizeof *sonames; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", directory, *directory ? "/lib/" : "", sonames[i]);
        library = loader_open(path, RTLD_NOW | RTLD_LOCAL | flags);
    }
    return library;
}

/* The program's own HIP comes first: its pointers and streams mean nothing to another version. Then comes
 * ROCM_PATH's, as the compiler does. */
static void *open_library(void) {
    const char *rocm = getenv("ROCM_PATH");
    void *library = open_in("", RTLD_NOLOAD);
    if (!library && rocm)
        library = open_in(rocm, 0);
    if (!library)
        library = open_in("", 0);
    return library ? library : open_in("/opt/rocm", 0);
}

#define GPU_SYMBOL(symbol, member) {#symbol, &driver.call.member},
#define OWN_SYMBOL(symbol, member) {#symbol, &hip.member},

static void start_driver(void *library, bool present) {
    layout = dlsym(library, hip_new_properties.symbol) ? hip_new_properties : hip_old_properties;
    const struct gpu_symbol symbols[] = {{layout.symbol, &hip.properties},
                                         HIP_OWN_CALLS(OWN_SYMBOL) HIP_GPU_CALLS(GPU_SYMBOL)};
    /* An old HIP without the hardware is no GPU. */
    if (!gpu_start_driver(&driver, library, symbols, sizeof symbols / sizeof *symbols) && !present)
        driver.status = HONE_SUCCESS;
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
        start_driver(library, present);
    else if (present)
        driver.status =
            FAIL(&driver.failure, HONE_DEVICE_UNAVAILABLE,
                 "an AMD GPU is present, but libamdhip64 is not under ROCM_PATH, on the loader's path or in "
                 "/opt/rocm: install ROCm's HIP runtime (`sudo apt install libamdhip64-dev`), set ROCM_PATH "
                 "(for ROCm from pip, to `rocm-sdk path --root`), or set HONE_DEVICE=host");
    if (present && driver.status == HONE_SUCCESS && driver.devices == 0 && !user_hides_devices())
        driver.status = FAIL(&driver.failure, HONE_DEVICE_UNAVAILABLE,
                             "an AMD GPU is present, but HIP finds none: install a ROCm that supports it, "
                             "check this user's access to /dev/dri/renderD*, or set HONE_DEVICE=host");
}

static hone_status count_devices(int *count, int *current, struct failure *failure) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    *current = 0;
    TRY(gpu_count_devices(&driver, count, failure));
    const int code = *count > 0 ? driver.call.current_device(current) : 0;
    return gpu_check(&driver, code, "asking for the current device", failure);
}

/* HIP's own word is not enough: before ROCm 6.2 it calls no APU integrated, and since then it says so of
 * MI300A. */
static bool is_integrated(const struct device_facts *facts) {
    static const char apus[] =
        " gfx902 gfx909 gfx90c gfx1013 gfx1033 gfx1035 gfx1036 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 ";
    char word[sizeof facts->architecture + 2];
    snprintf(word, sizeof word, " %s ", facts->architecture);
    return strstr(apus, word) || (facts->integrated && !strstr(" gfx90a gfx940 gfx941 gfx942 gfx950 ", word));
}

static hone_status describe(int ordinal, struct device_facts *facts, struct failure *failure) {
    _Alignas(16) char properties[HIP_MOST_PROPERTIES_BYTES] = {0};
    TRY(gpu_check(&driver, hip.properties(properties, ordinal), "asking for the architecture", failure));
    /* Code built without features, as in gfx942:sramecc+:xnack-, runs with any of them. */
    const char *architecture = properties + layout.architecture_at;
    snprintf(facts->architecture, sizeof facts->architecture, "%.*s", (int)strcspn(architecture, ":"),
             architecture);
    TRY(gpu_describe(&driver, ordinal, facts, failure));
    facts->integrated = is_integrated(facts);
    return HONE_SUCCESS;
}

static hone_status open_device(struct device *device) {
    return gpu_open(device, &driver);
}

/* Puts each argument at the next multiple of its size, and returns where the last ends. */
static size_t close_up(const struct geometry *geometry, const union argument *arguments, char *block) {
    size_t end = 0;
    for (uint32_t i = 0; i < geometry->arguments; i++) {
        const size_t bytes = geometry->narrow >> i & 1 ? 4 : 8;
        end += end % bytes;
        memcpy(block + end, &arguments[i], bytes);
        end += bytes;
    }
    return end;
}

/* The same for parameters of any size and alignment. The gap before each is smaller than it is. */
static size_t close_up_fields(const struct geometry *geometry, const union argument *slots, char *block) {
    size_t end = 0;
    for (uint32_t i = 0; i < geometry->arguments; i++) {
        const struct pack_field *field = &geometry->fields[i];
        if (field->offset != 0)
            continue;
        while (end % field->parameter_alignment != 0)
            block[end++] = 0;
        memcpy(block + end, slots, field->parameter_bytes);
        end += field->parameter_bytes;
        slots += pack_parameter_slots(field);
    }
    return end;
}

/* HIP 5 takes arguments only as one block, announced by these markers. */
static hone_status launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                          union argument *arguments) {
    union argument closed_up[2 * PACK_MAX_PARAMETER_SLOTS];
    size_t bytes = geometry->arguments * sizeof *arguments;
    if (geometry->fields) {
        bytes = close_up_fields(geometry, arguments, (char *)closed_up);
        arguments = closed_up;
    } else if (geometry->narrow) {
        bytes = close_up(geometry, arguments, memset(closed_up, 0, bytes));
        arguments = closed_up;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the markers are numbers
    void *extra[] = {(void *)HIP_MARK_BUFFER, arguments, (void *)HIP_MARK_SIZE, &bytes, (void *)HIP_MARK_END};
    return gpu_launch(device, kernel, geometry, NULL, extra);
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
