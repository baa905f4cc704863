/* What the runtime and the tuner ask of a device. HIP, CUDA and the host executor each answer it. */
#ifndef HONE_BACKEND_H
#define HONE_BACKEND_H

#include "base/pack.h"

struct device_facts {
    char name[16];         /* host, hip:0, cuda:1 */
    char architecture[24]; /* host, gfx90a, sm_90 */
    char model[128], pci[32];
    int driver_version;
    int units, wave, shared_bytes, max_grid, l2_bytes;
    int integrated; /* a small GPU inside a processor, which is likely to drive the display */
};

struct kernel_needs {
    int registers, shared_bytes, blocks_per_unit;
};

struct geometry {
    uint32_t grid[3], block[3], shared_bytes;
    uint32_t arguments;
    uint64_t narrow;       /* a bit for each argument of which the kernel takes only the first four bytes */
    int64_t wanted_blocks; /* in x, before the grid was clamped */
    bool is_of_callee;     /* a plan has called its family */

    /* NULL if each argument is one parameter. Otherwise `arguments` counts these, which say where they are.
     */
    const struct pack_field *fields;
};

/* A `__constant__` or `__device__` variable of a loaded module. */
struct variable {
    void *address;
    size_t bytes;
};

/* The kernels of a variant share their module, which the first owns. */
struct kernel {
    const struct pack_variant *variant;
    const char *symbol; /* valid only while it is being loaded or found */
    void *module, *function;
    void *image;                /* a driver may go on reading it after the load */
    int descriptor;             /* the host's in-memory file */
    int scratch_bytes;          /* per thread; not 0 when registers spill */
    struct variable *variables; /* those that the plan sets; only the first kernel has them */
};

struct device {
    const struct backend *backend;
    struct device_facts facts;
    int ordinal;
    void *stream;
    void *state; /* the backend's own */
    struct failure failure;
};

enum copy_kind { COPY_TO_DEVICE, COPY_TO_HOST, COPY_ON_DEVICE };

/* Work in one queue runs in order; work in two may overlap. What a graph captures from a stream is a queue of
 * its own, since it may be replayed anywhere. */
struct queue {
    void *stream;
    uint64_t serial; /* tells apart queues of the same `stream` */
    bool is_captured;
};

enum side { SIDE_HOST, SIDE_DEVICE };

/* A failing operation leaves its message in device->failure. */
struct backend {
    const char *name;

    /* No such hardware is a count of 0; hardware that cannot be used is a failure. */
    hone_status (*count_devices)(int *count, int *current, struct failure *failure);
    hone_status (*describe)(int ordinal, struct device_facts *facts, struct failure *failure);
    hone_status (*open)(struct device *device);
    void (*close)(struct device *device);

    hone_status (*free_memory)(struct device *device, size_t *bytes);
    hone_status (*allocate)(struct device *device, void **pointer, size_t bytes);
    hone_status (*release)(struct device *device, void *pointer);

    /* Host memory that kernels reach at the same address. */
    hone_status (*allocate_mapped)(struct device *device, void **pointer, size_t bytes);
    hone_status (*release_mapped)(struct device *device, void *pointer);

    hone_status (*load)(struct device *device, const struct pack_variant *variant, const void *image,
                        struct kernel *kernel);
    hone_status (*find)(struct device *device, struct kernel *kernel); /* another in a loaded module */
    hone_status (*find_variable)(struct device *device, const struct kernel *kernel, const char *symbol,
                                 struct variable *variable);
    void (*unload)(struct device *device, struct kernel *kernel);

    /* Only in CUDA. AMD's code objects say this themselves. */
    hone_status (*needs)(struct device *device, const struct kernel *kernel, int threads, size_t pool_bytes,
                         struct kernel_needs *needs);

    hone_status (*current_queue)(struct device *device, struct queue *queue);
    hone_status (*can_reach)(struct device *device, enum side side, const void *pointer, bool *reaches);

    /* These are ordered on the stream and may return early. */
    hone_status (*copy)(struct device *device, enum copy_kind kind, void *to, const void *from, size_t bytes);
    hone_status (*fill)(struct device *device, void *to, unsigned char value, size_t bytes);
    hone_status (*launch)(struct device *device, const struct kernel *kernel, const struct geometry *geometry,
                          union argument *arguments);
    hone_status (*start_timer)(struct device *device);

    /* These wait for the stream. */
    hone_status (*stop_timer)(struct device *device, double *microseconds);
    hone_status (*synchronize)(struct device *device);

    /* Waits for every stream, those that the handle has left too. */
    hone_status (*drain)(struct device *device);
};

extern const struct backend hip_backend, cuda_backend, host_backend;

#endif
