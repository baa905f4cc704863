#include "gpu.h"

#include "address.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Since HIP 7 an error stays until it is taken, and the program's next check would take it for its own. */
static int taken(const struct gpu_calls *call, int code) {
    if (code != 0 && call->take_last_error)
        call->take_last_error();
    return code;
}

hone_status gpu_check(const struct gpu_driver *driver, int code, const char *doing, struct failure *failure) {
    if (taken(&driver->call, code) == 0)
        return HONE_SUCCESS;
    return FAIL(failure, code == GPU_ERROR_OUT_OF_MEMORY ? HONE_MEMORY_ERROR : HONE_DEVICE_ERROR,
                "%s: %s (driver error %d)", doing, driver->error_text(code), code);
}

bool gpu_start_driver(struct gpu_driver *driver, void *library, const struct gpu_symbol *symbols,
                      size_t count) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address) {
            driver->status =
                FAIL(&driver->failure, HONE_DEVICE_UNAVAILABLE, "the GPU driver is too old: %s", dlerror());
            return false;
        }
        memcpy(symbols[i].function_pointer, &address, sizeof address);
    }
    int code = driver->call.init(0);
    if (code == 0)
        code = driver->call.device_count(&driver->devices);
    if (taken(&driver->call, code) == GPU_ERROR_NO_DEVICE || code == GPU_ERROR_INVALID_DEVICE)
        driver->devices = 0;
    else if (gpu_check(driver, code, "a GPU is present, but its driver does not start", &driver->failure))
        driver->status = HONE_DEVICE_UNAVAILABLE;
    return true;
}

hone_status gpu_count_devices(const struct gpu_driver *driver, int *count, struct failure *failure) {
    *count = driver->devices;
    if (driver->status != HONE_SUCCESS)
        *failure = driver->failure;
    return driver->status;
}

hone_status gpu_describe(const struct gpu_driver *driver, int ordinal, struct device_facts *facts,
                         struct failure *failure) {
    const struct gpu_calls *call = &driver->call;
    const int codes[] = {
        call->driver_version(&facts->driver_version),
        call->device_model(facts->model, sizeof facts->model - 1, ordinal),
        call->device_pci(facts->pci, sizeof facts->pci - 1, ordinal),
        call->device_attribute(&facts->units, driver->attribute.units, ordinal),
        call->device_attribute(&facts->wave, driver->attribute.wave, ordinal),
        call->device_attribute(&facts->shared_bytes, driver->attribute.shared_bytes, ordinal),
        call->device_attribute(&facts->max_grid, driver->attribute.max_grid, ordinal),
        call->device_attribute(&facts->integrated, driver->attribute.integrated, ordinal),
        call->device_attribute(&facts->l2_bytes, driver->attribute.l2_bytes, ordinal),
    };
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        TRY(gpu_check(driver, codes[i], "describing the device", failure));
    return HONE_SUCCESS;
}

/* The time for which the handle's device is current. Steps are skipped once `code` is not 0. */
struct visit {
    struct device *device;
    struct gpu_state *state;
    const struct gpu_calls *call;
    union argument previous;
    bool entered, relaxed;
    bool is_stranded; /* the caller's device or capture mode could not be put back */
    int capture_mode;
    int code;
};

static struct visit enter(struct device *device) {
    struct gpu_state *state = device->state;
    struct visit visit = {.device = device, .state = state, .call = &state->driver->call};
    visit.code = state->driver->enter(device, &visit.previous);
    visit.entered = visit.code == 0;
    return visit;
}

#define STEP(visit, function, ...)                                                                           \
    ((visit).code = (visit).code ? (visit).code : (visit).call->function(__VA_ARGS__))

/* For steps that are no part of a graph, and that would otherwise end any capture in progress. */
static struct visit enter_beside_capture(struct device *device) {
    struct visit visit = enter(device);
    visit.capture_mode = GPU_CAPTURE_MODE_RELAXED;
    visit.relaxed = STEP(visit, exchange_capture_mode, &visit.capture_mode) == 0;
    return visit;
}

/* For steps that give something back. No one will try those again, so they go ahead on whichever device. */
static struct visit enter_to_give_back(struct device *device) {
    struct visit visit = enter(device);
    taken(visit.call, visit.code);
    visit.code = 0;
    return visit;
}

static int try_restoring_caller(struct visit *visit) {
    const int mode_code = visit->relaxed ? visit->call->exchange_capture_mode(&visit->capture_mode) : 0;
    const int device_code = visit->entered ? visit->state->driver->leave(visit->device, visit->previous) : 0;
    visit->relaxed = mode_code != 0;
    visit->entered = device_code != 0;
    return taken(visit->call, mode_code ? mode_code : device_code);
}

/* This tries twice, since a failure here would send the caller's own work to the wrong device. */
static void restore_caller(struct visit *visit) {
    const int code = try_restoring_caller(visit) ? try_restoring_caller(visit) : 0;
    if (code != 0 && visit->code == 0) {
        visit->code = code;
        visit->is_stranded = true;
    }
}

static hone_status leave(struct visit *visit, const char *doing) {
    restore_caller(visit);
    return gpu_check(visit->state->driver, visit->code,
                     visit->is_stranded ? "restoring the caller's device and capture mode" : doing,
                     &visit->device->failure);
}

/* Gives back what the visit has made, if anything, unless the whole visit succeeds. */
static hone_status leave_with(struct visit *visit, void *made, int (*give_back)(void *made),
                              const char *doing) {
    if (visit->code == 0)
        restore_caller(visit);
    if (visit->code != 0 && made)
        give_back(made);
    return leave(visit, doing);
}

hone_status gpu_open(struct device *device, const struct gpu_driver *driver) {
    struct gpu_state *state = calloc(1, sizeof *state);
    if (!state)
        return FAIL(&device->failure, HONE_MEMORY_ERROR, "no host memory for the device's state");
    state->driver = driver;
    device->state = state;
    return HONE_SUCCESS;
}

static void destroy_event(struct device *device, void *event) {
    struct visit visit = enter_to_give_back(device);
    STEP(visit, destroy_event, event);
    leave(&visit, "destroying an event");
}

void gpu_close(struct device *device) {
    const struct gpu_state *state = device->state;
    if (state->start)
        destroy_event(device, state->start);
    if (state->stop)
        destroy_event(device, state->stop);
    free(device->state);
}

hone_status gpu_free_memory(struct device *device, size_t *bytes) {
    size_t total;
    struct visit visit = enter(device);
    STEP(visit, memory_info, bytes, &total);
    return leave(&visit, "asking for free memory");
}

hone_status gpu_allocate(struct device *device, void **pointer, size_t bytes) {
    struct visit visit = enter_beside_capture(device);
    STEP(visit, allocate, pointer, bytes);
    return leave_with(&visit, visit.code ? NULL : *pointer, visit.call->release, "allocating device memory");
}

hone_status gpu_release(struct device *device, void *pointer) {
    struct visit visit = enter_to_give_back(device);
    STEP(visit, release, pointer);
    return leave(&visit, "freeing device memory");
}

/* With one address space, both vendors map pinned memory without being asked. */
hone_status gpu_allocate_mapped(struct device *device, void **pointer, size_t bytes) {
    struct visit visit = enter_beside_capture(device);
    STEP(visit, allocate_mapped, pointer, bytes, GPU_PINNED_DEFAULT);
    return leave_with(&visit, visit.code ? NULL : *pointer, visit.call->release_mapped,
                      "allocating pinned host memory");
}

hone_status gpu_release_mapped(struct device *device, void *pointer) {
    struct visit visit = enter_to_give_back(device);
    STEP(visit, release_mapped, pointer);
    return leave(&visit, "freeing pinned host memory");
}

static void find_function(struct visit *visit, const struct device *device,
                          const struct pack_variant *variant, struct kernel *kernel) {
    STEP(*visit, find_function, &kernel->function, kernel->module, kernel->symbol);
    STEP(*visit, function_attribute, &kernel->scratch_bytes, GPU_ATTRIBUTE_SCRATCH_BYTES, kernel->function);
    if (!visit->call->set_function_attribute || variant->shared_limit <= (uint32_t)device->facts.shared_bytes)
        return;
    /* CUDA gives a launch no more than static arrays may have, unless the kernel has been allowed more. */
    int static_bytes = 0;
    STEP(*visit, function_attribute, &static_bytes, GPU_ATTRIBUTE_SHARED_BYTES, kernel->function);
    STEP(*visit, set_function_attribute, kernel->function, CUDA_ATTRIBUTE_MOST_DYNAMIC_SHARED_BYTES,
         (int)variant->shared_limit - static_bytes);
}

hone_status gpu_load(struct device *device, const struct pack_variant *variant, const void *image,
                     struct kernel *kernel) {
    if (variant->wave != (uint32_t)device->facts.wave)
        return FAIL(&device->failure, HONE_NO_CODE, "%s was built for waves of %u, but %s has waves of %d",
                    variant->name, variant->wave, device->facts.name, device->facts.wave);
    struct visit visit = enter_beside_capture(device);
    const bool loaded = STEP(visit, load_module, &kernel->module, image) == 0;
    find_function(&visit, device, variant, kernel);
    return leave_with(&visit, loaded ? kernel->module : NULL, visit.call->unload_module,
                      "loading a code object");
}

hone_status gpu_needs(struct device *device, const struct kernel *kernel, int threads, size_t pool_bytes,
                      struct kernel_needs *needs) {
    struct visit visit = enter(device);
    STEP(visit, function_attribute, &needs->registers, GPU_ATTRIBUTE_REGISTERS, kernel->function);
    STEP(visit, function_attribute, &needs->shared_bytes, GPU_ATTRIBUTE_SHARED_BYTES, kernel->function);
    STEP(visit, resident_blocks, &needs->blocks_per_unit, kernel->function, threads, pool_bytes);
    needs->shared_bytes += (int)pool_bytes;
    return leave(&visit, "asking what a kernel needs");
}

hone_status gpu_find(struct device *device, struct kernel *kernel) {
    struct visit visit = enter_beside_capture(device);
    find_function(&visit, device, kernel->variant, kernel);
    return leave(&visit, "loading a code object");
}

hone_status gpu_find_variable(struct device *device, const struct kernel *kernel, const char *symbol,
                              struct variable *variable) {
    struct visit visit = enter_beside_capture(device);
    STEP(visit, find_variable, &variable->address, &variable->bytes, kernel->module, symbol);
    return leave(&visit, "asking the driver");
}

void gpu_unload(struct device *device, struct kernel *kernel) {
    struct visit visit = enter_to_give_back(device);
    STEP(visit, unload_module, kernel->module);
    leave(&visit, "unloading a code object");
}

hone_status gpu_current_queue(struct device *device, struct queue *queue) {
    int capture_status = GPU_NOT_CAPTURING;
    struct visit visit = enter(device);
    *queue = (struct queue){.stream = device->stream};
    /* The default stream cannot be captured, and HIP 5 fails when asked about it. */
    if (device->stream)
        STEP(visit, capture_info, device->stream, &capture_status, &queue->serial);
    queue->is_captured = capture_status != GPU_NOT_CAPTURING;
    if (!queue->is_captured) {
        queue->serial = (uintptr_t)device->stream == GPU_STREAM_PER_THREAD ? (uint64_t)pthread_self() : 0;
        /* A new stream may get the address of a destroyed one whose work is still running. */
        if (visit.call->stream_id)
            STEP(visit, stream_id, device->stream, &queue->serial);
    }
    return leave(&visit, "asking about the stream");
}

/* Both addresses are NULL for memory that the driver does not know, which is taken to be the host's. */
hone_status gpu_can_reach(struct device *device, enum side side, const void *pointer, bool *reaches) {
    static const int attributes[] = {GPU_ATTRIBUTE_DEVICE_POINTER, GPU_ATTRIBUTE_HOST_POINTER};
    void *on_device = NULL, *on_host = NULL, *values[] = {&on_device, &on_host};
    struct visit visit = enter(device);
    STEP(visit, pointer_attributes, side == SIDE_DEVICE ? 1 : 2, attributes, values, pointer);
    *reaches = side == SIDE_DEVICE ? on_device == pointer : on_host || !on_device;
    TRY(leave(&visit, "asking about a pointer"));
    if (*reaches || side == SIDE_HOST)
        return HONE_SUCCESS;
    /* Nor does it know what a graph allocates until the graph runs; that is told from the host's by faulting.
     */
    struct queue queue;
    TRY(gpu_current_queue(device, &queue));
    *reaches = queue.is_captured && address_faults(pointer);
    return HONE_SUCCESS;
}

hone_status gpu_copy(struct device *device, enum copy_kind kind, void *to, const void *from, size_t bytes) {
    struct visit visit = enter(device);
    if (kind == COPY_TO_DEVICE)
        STEP(visit, upload, to, from, bytes, device->stream);
    else if (kind == COPY_TO_HOST)
        STEP(visit, download, to, from, bytes, device->stream);
    else
        STEP(visit, copy, to, from, bytes, device->stream);
    return leave(&visit, "copying");
}

hone_status gpu_fill(struct device *device, void *to, unsigned char value, size_t bytes) {
    struct visit visit = enter(device);
    STEP(visit, fill, to, value, bytes, device->stream);
    return leave(&visit, "filling device memory");
}

hone_status gpu_launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                       void **parameters, void **extra) {
    struct visit visit = enter(device);
    const uint32_t *grid = geometry->grid, *block = geometry->block;
    STEP(visit, launch, kernel->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
         geometry->shared_bytes, device->stream, parameters, extra);
    return leave(&visit, kernel->variant->name);
}

hone_status gpu_start_timer(struct device *device) {
    struct visit visit = enter(device);
    if (!visit.state->start)
        STEP(visit, create_event, &visit.state->start, GPU_EVENT_DEFAULT);
    if (!visit.state->stop)
        STEP(visit, create_event, &visit.state->stop, GPU_EVENT_DEFAULT);
    STEP(visit, record_event, visit.state->start, device->stream);
    return leave(&visit, "starting the timer");
}

hone_status gpu_stop_timer(struct device *device, double *microseconds) {
    float milliseconds = 0;
    struct visit visit = enter(device);
    STEP(visit, record_event, visit.state->stop, device->stream);
    STEP(visit, wait_for_event, visit.state->stop);
    STEP(visit, elapsed, &milliseconds, visit.state->start, visit.state->stop);
    *microseconds = 1e3 * milliseconds;
    return leave(&visit, "waiting for the timer");
}

hone_status gpu_synchronize(struct device *device) {
    struct visit visit = enter(device);
    STEP(visit, wait_for_stream, device->stream);
    return leave(&visit, "waiting for the stream");
}

hone_status gpu_drain(struct device *device) {
    struct visit visit = enter(device);
    if (visit.entered)
        visit.code = visit.call->wait_for_device();
    return leave(&visit, "waiting for the device");
}
