/* HIP's module API mirrors CUDA's driver API, so one set of operations serves both. Each vendor's file
 * supplies the symbols, finds the devices and makes one current. */
#ifndef HONE_GPU_H
#define HONE_GPU_H

#include "backend.h"
#include "gpu_api.h"

struct gpu_driver {
    struct gpu_calls call;
    struct {
        int units, wave, shared_bytes, max_grid, integrated, l2_bytes;
    } attribute;
    const char *(*error_text)(int code);

    /* Makes the device current on this thread, and puts back what was. */
    int (*enter)(const struct device *device, union argument *previous);
    int (*leave)(const struct device *device, union argument previous);

    /* What loading the driver came to; it is tried once per process. */
    int devices;
    hone_status status;
    struct failure failure;
};

struct gpu_state {
    const struct gpu_driver *driver;
    void *context;      /* CUDA only */
    bool owns_context;  /* CUDA only */
    void *start, *stop; /* events, made on first use */
};

struct gpu_symbol {
    const char *name;
    void *function_pointer;
};

/* Resolves the symbols, starts the driver and counts its devices, into `driver`. False if a symbol is
 * missing. */
bool gpu_start_driver(struct gpu_driver *driver, void *library, const struct gpu_symbol *symbols,
                      size_t count);

/* What starting the driver came to. */
hone_status gpu_count_devices(const struct gpu_driver *driver, int *count, struct failure *failure);

/* Turns a driver's error code into a status, with a message that says what was being done. */
hone_status gpu_check(const struct gpu_driver *driver, int code, const char *doing, struct failure *failure);

/* Fills everything but the name and the architecture. */
hone_status gpu_describe(const struct gpu_driver *driver, int ordinal, struct device_facts *facts,
                         struct failure *failure);
hone_status gpu_open(struct device *device, const struct gpu_driver *driver);
void gpu_close(struct device *device);

hone_status gpu_free_memory(struct device *device, size_t *bytes);
hone_status gpu_allocate(struct device *device, void **pointer, size_t bytes);
hone_status gpu_release(struct device *device, void *pointer);
hone_status gpu_allocate_mapped(struct device *device, void **pointer, size_t bytes);
hone_status gpu_release_mapped(struct device *device, void *pointer);
hone_status gpu_load(struct device *device, const struct pack_variant *variant, const void *image,
                     struct kernel *kernel);
hone_status gpu_needs(struct device *device, const struct kernel *kernel, int threads, size_t pool_bytes,
                      struct kernel_needs *needs);
hone_status gpu_find(struct device *device, struct kernel *kernel);
hone_status gpu_find_variable(struct device *device, const struct kernel *kernel, const char *symbol,
                              struct variable *variable);
void gpu_unload(struct device *device, struct kernel *kernel);
hone_status gpu_current_queue(struct device *device, struct queue *queue);
hone_status gpu_can_reach(struct device *device, enum side side, const void *pointer, bool *reaches);
hone_status gpu_copy(struct device *device, enum copy_kind kind, void *to, const void *from, size_t bytes);
hone_status gpu_fill(struct device *device, void *to, unsigned char value, size_t bytes);
hone_status gpu_start_timer(struct device *device);
hone_status gpu_stop_timer(struct device *device, double *microseconds);
hone_status gpu_synchronize(struct device *device);
hone_status gpu_drain(struct device *device);

/* The vendors pass arguments differently: exactly one of `parameters` and `extra` is set. */
hone_status gpu_launch(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                       void **parameters, void **extra);

#define GPU_OPERATIONS                                                                                       \
    .free_memory = gpu_free_memory, .allocate = gpu_allocate, .release = gpu_release, .load = gpu_load,      \
    .find = gpu_find, .find_variable = gpu_find_variable, .unload = gpu_unload, .copy = gpu_copy,            \
    .fill = gpu_fill, .start_timer = gpu_start_timer, .stop_timer = gpu_stop_timer,                          \
    .synchronize = gpu_synchronize, .drain = gpu_drain, .current_queue = gpu_current_queue,                  \
    .can_reach = gpu_can_reach, .allocate_mapped = gpu_allocate_mapped, .release_mapped = gpu_release_mapped

#endif
