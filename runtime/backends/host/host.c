/* The CPU as a device. Its code objects are shared libraries, and every operation is complete on return. */
#include "backends/address.h"
#include "base/loader.h"
#include "executor.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { ALIGNMENT = 256 };

struct host_state {
    struct executor *executor;
    struct timespec started;
};

struct executor *host_executor(const struct device *device) {
    return ((const struct host_state *)device->state)->executor;
}

/* Finds "key : value" in a file under /proc, and leaves `value` alone if it is not there. */
static void read_field(const char *path, const char *key, char *value, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *colon = strchr(line, ':');
        if (colon && strncmp(line, key, strlen(key)) == 0) {
            const char *text = colon + 1 + strspn(colon + 1, " \t");
            snprintf(value, size, "%.*s", (int)strcspn(text, "\n"), text);
            break;
        }
    }
    fclose(file);
}

static hone_status count_devices(int *count, int *current, struct failure *failure) {
    (void)failure;
    *count = 1;
    *current = 0;
    return HONE_SUCCESS;
}

static hone_status describe(int ordinal, struct device_facts *facts, struct failure *failure) {
    (void)ordinal, (void)failure;
    *facts = (struct device_facts){.architecture = "host",
                                   .model = "CPU",
                                   .units = 1,
                                   .wave = 32,
                                   .shared_bytes = 64 << 10,
                                   .max_grid = INT32_MAX};
    read_field("/proc/cpuinfo", "model name", facts->model, sizeof facts->model);
    return HONE_SUCCESS;
}

static hone_status open_device(struct device *device) {
    struct host_state *state = calloc(1, sizeof *state);
    if (!state || !(state->executor = executor_create())) {
        free(state);
        return FAIL(&device->failure, HONE_MEMORY_ERROR, "no memory for the host executor");
    }
    device->state = state;
    return HONE_SUCCESS;
}

static void close_device(struct device *device) {
    executor_destroy(host_executor(device));
    free(device->state);
}

static hone_status free_memory(struct device *device, size_t *bytes) {
    char kibibytes[32] = "";
    read_field("/proc/meminfo", "MemAvailable", kibibytes, sizeof kibibytes);
    *bytes = strtoull(kibibytes, NULL, 10) << 10;
    return *kibibytes ? HONE_SUCCESS : FAIL(&device->failure, HONE_DEVICE_ERROR, "cannot read /proc/meminfo");
}

/* Stored just before each allocation. */
struct mapping {
    void *start;
    size_t bytes;
};

/* An allocation ends against an inaccessible page, so that running off it faults, as it may on a GPU. */
static hone_status allocate(struct device *device, void **pointer, size_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t aligned = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    const size_t usable = (aligned + sizeof(struct mapping) + page - 1) / page * page;
    char *start = bytes > SIZE_MAX / 2
                      ? MAP_FAILED
                      : mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return FAIL(&device->failure, HONE_MEMORY_ERROR, "cannot allocate %zu bytes on the host", bytes);
    mprotect(start + usable, page, PROT_NONE);
    *pointer = start + usable - aligned;
    ((struct mapping *)*pointer)[-1] = (struct mapping){start, usable + page};
    return HONE_SUCCESS;
}

static hone_status release(struct device *device, void *pointer) {
    const struct mapping mapping = ((struct mapping *)pointer)[-1];
    if (munmap(mapping.start, mapping.bytes) != 0)
        return FAIL(&device->failure, HONE_INVALID_POINTER, "pointer did not come from hone_malloc");
    return HONE_SUCCESS;
}

static void unload(struct device *device, struct kernel *kernel) {
    (void)device;
    if (kernel->module)
        loader_close(kernel->module);
    if (kernel->descriptor >= 0)
        close(kernel->descriptor);
}

/* The descriptor stays open: the loader knows the library by its path, which must not be reused. */
static hone_status find(struct device *device, struct kernel *kernel) {
    kernel->function = dlsym(kernel->module, kernel->symbol);
    return kernel->function ? HONE_SUCCESS
                            : FAIL(&device->failure, HONE_DEVICE_ERROR, "loading %s: %s",
                                   kernel->variant->name, dlerror());
}

/* dlsym also searches the libraries that the module uses. */
static hone_status find_variable(struct device *device, const struct kernel *kernel, const char *symbol,
                                 struct variable *variable) {
    Dl_info own, found;
    void *entry = NULL;
    variable->address = dlsym(kernel->module, symbol);
    if (!variable->address || !dladdr1(variable->address, &found, &entry, RTLD_DL_SYMENT) || !entry ||
        !dladdr(kernel->function, &own) || own.dli_fbase != found.dli_fbase)
        return FAIL(&device->failure, HONE_DEVICE_ERROR, "its code has no such symbol");
    variable->bytes = ((const ElfW(Sym) *)entry)->st_size;
    return HONE_SUCCESS;
}

static hone_status load(struct device *device, const struct pack_variant *variant, const void *image,
                        struct kernel *kernel) {
    const char *cause = NULL;
    hone_status status = HONE_DEVICE_ERROR;
    *kernel =
        (struct kernel){.symbol = kernel->symbol, .descriptor = memfd_create(variant->name, MFD_CLOEXEC)};
    if (kernel->descriptor < 0 ||
        write(kernel->descriptor, image, variant->image_bytes) != (ssize_t)variant->image_bytes) {
        cause = "no memory or file descriptor for its image";
        status = HONE_MEMORY_ERROR;
    } else {
        char path[32];
        snprintf(path, sizeof path, "/proc/self/fd/%d", kernel->descriptor);
        kernel->module = loader_open(path, RTLD_NOW | RTLD_LOCAL);
        kernel->function = kernel->module ? dlsym(kernel->module, kernel->symbol) : NULL;
        if (kernel->function)
            return HONE_SUCCESS;
        cause = dlerror();
    }
    failure_describe(&device->failure, "loading %s: %s", variant->name, cause);
    unload(device, kernel);
    return status;
}

static hone_status current_queue(struct device *device, struct queue *queue) {
    (void)device;
    *queue = (struct queue){0};
    return HONE_SUCCESS;
}

static hone_status can_reach(struct device *device, enum side side, const void *pointer, bool *reaches) {
    (void)device, (void)side;
    *reaches = !address_faults(pointer);
    return HONE_SUCCESS;
}

static hone_status copy(struct device *device, enum copy_kind kind, void *to, const void *from,
                        size_t bytes) {
    (void)device, (void)kind;
    memmove(to, from, bytes);
    return HONE_SUCCESS;
}

static hone_status fill(struct device *device, void *to, unsigned char value, size_t bytes) {
    (void)device;
    memset(to, value, bytes);
    return HONE_SUCCESS;
}

static hone_status launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                          union argument *arguments) {
    host_kernel *function;
    memcpy(&function, &kernel->function, sizeof function);
    return executor_run(host_executor(device), function, kernel->variant, geometry, arguments,
                        &device->failure);
}

/* The thread's own CPU time leaves out whatever else the machine is doing, such as compiling. */
static hone_status start_timer(struct device *device) {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &((struct host_state *)device->state)->started);
    return HONE_SUCCESS;
}

static hone_status stop_timer(struct device *device, double *microseconds) {
    const struct timespec *started = &((struct host_state *)device->state)->started;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    *microseconds =
        1e6 * (double)(now.tv_sec - started->tv_sec) + 1e-3 * (double)(now.tv_nsec - started->tv_nsec);
    return HONE_SUCCESS;
}

static hone_status synchronize(struct device *device) {
    (void)device;
    return HONE_SUCCESS;
}

const struct backend host_backend = {
    .name = "host",
    .count_devices = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .free_memory = free_memory,
    .allocate = allocate,
    .release = release,
    .allocate_mapped = allocate,
    .release_mapped = release,
    .load = load,
    .find = find,
    .find_variable = find_variable,
    .unload = unload,
    .current_queue = current_queue,
    .can_reach = can_reach,
    .copy = copy,
    .fill = fill,
    .launch = launch,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .synchronize = synchronize,
    .drain = synchronize,
};
