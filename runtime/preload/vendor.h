/* A vendor's libraries as data, for the preloadable libraries and for the tuner. They are declared here, so
 * that building needs none of the vendor's headers. */
#ifndef HONE_VENDOR_H
#define HONE_VENDOR_H

#include "handle.h"

/* The arguments of any function. Those that it lacks are 0. */
struct vendor_call {
    union argument given[PACK_MAX_ARGUMENTS]; /* in the family's order; choices are in the vendor's numbers */
    void *handle, *params;
    int data_type, other_type;
    void *info, *host_info; /* where the family has none, or the vendor a second one on the host */

    /* The vendor's side of a staged operand. */
    void *other;
    int64_t other_leading, other_stride;

    union argument extra[12]; /* what only `adapt` reads */

    void *work, *host_work;
    int work_elements;
    size_t work_bytes, host_bytes;
    void *needed_elements, *needed_bytes, *needed_host_bytes; /* where a query writes those three */
};

enum element { TYPE_S, TYPE_D, TYPE_C, TYPE_Z, TYPE_H, TYPE_B, TYPES, TYPE_IS_AN_ARGUMENT };

/* `data_type` is the number in both cudaDataType and hipDataType. */
extern const struct element_facts {
    const char *name;
    int data_type, rocblas_type;
    size_t bytes;
} element_facts[TYPES];

enum trait {
    HAS_WIDE_SIZES = 1 << 0,
    INDIRECT = 1 << 1, /* operands are arrays of pointers */
    HAS_BATCH = 1 << 2,

    /* It has an `info` that hone's routine lacks. */
    CLEARS_ONE_INFO = 1 << 3,
    CLEARS_EACH_INFO = 1 << 4,
    CLEARS_HOST_INFO = 1 << 5,

    /* Other calls are the vendor's to answer or to refuse. */
    DEVICE_MODE_ONLY = 1 << 6,
    PLAIN_MATH_ONLY = 1 << 7,

    /* It is taken only where hone is known to be faster, which is for `hone ship` to work out. */
    NEEDS_LEAD = 1 << 8,
};

/* How an operand differs from hone's. */
enum staging {
    NOT_STAGED,
    STAGED_BY_COPY,    /* hone works in place, so the operand first becomes a copy of `other` */
    STAGED_BY_SCATTER, /* `other` is an array of pointers, where hone's items lie a stride apart */
    STAGED_BY_ADJOINT  /* `other` gets its conjugate transpose */
};

typedef void any_function(void);

struct vendor_function {
    const char *name;
    const struct vendor_library *library;
    int (*call)(any_function *address, const struct vendor_call *call);

    /* Either may be NULL. The first completes `given`, and says whether hone can match the call. The second
     * makes up the other parameters, for the tuner. */
    bool (*adapt)(struct vendor_call *call);
    void (*pose)(struct vendor_call *call);

    const char *routine; /* NULL for a query or a setting, which has none of the rest */
    enum element type;
    unsigned traits;
    uint64_t presets;  /* a bit for each argument that is 1 in this form */
    int32_t converted; /* an operand whose integers have another width than hone's, or PACK_NONE */
    int32_t limited;   /* a size that the vendor takes only up to `limit`, or PACK_NONE */
    int64_t limit;
    enum staging staging;
    int32_t staged;
    const char *create_params, *destroy_params; /* where `params` may not be NULL */

    /* hone's own function, and its family in built_in_pack. The name is NULL in a type that it lacks. */
    struct counterpart {
        const char *name;
        size_t family;
    } counterparts[TYPES];
    const struct vendor_function *query; /* of the workspace that the vendor insists on, if it does */
};

struct vendor_library {
    const char *title, *file; /* the file's name ends before its .so */
    bool counts_options;      /* a choice is its position among the options, not hone's value for it */
    bool has_rocblas_types;
    const char *client; /* the file of a library of the vendor's whose own calls of this one are left alone */
    int absent, failed; /* the statuses for a function that it lacks, and for a failure on the device */

    /* The names of functions on its handle. Those after `get_stream` may be NULL. */
    const char *create, *get_stream, *get_pointer_mode, *set_pointer_mode, *is_size_query, *get_math_mode;
};

/* One life of a device: after a reset, the serial is another. */
struct gpu_identity {
    int ordinal;
    uint64_t serial;
};

/* A copy of `height` runs of `width` bytes within device memory. Pitches are in bytes too. */
struct rectangle {
    void *to;
    size_t to_pitch;
    const void *from;
    size_t from_pitch, width, height;
};

struct vendor {
    const char *name;
    const struct vendor_function *functions;       /* they end with an empty one */
    const struct vendor_library *const *libraries; /* they end with NULL */
    const struct backend *backend;
    const char *root_variable, *usual_root, *library_directory;

    /* Whether the process has loaded the GPU's driver. The rest may be called only once it has. */
    bool (*has_driver)(void);
    bool (*current_gpu)(struct gpu_identity *gpu);
    int (*copy_rectangle)(const struct rectangle *rectangle, void *stream);
};

extern const struct vendor vendor_rocm, vendor_cuda;
extern const struct vendor_library library_rocblas, library_rocsolver, library_hipsolver, library_cublas,
    library_cusolver;
extern const struct vendor_function rocm_functions[], cuda_functions[];

/* Counts the calls of hipDeviceReset, of which HIP itself keeps no trace. */
extern _Atomic uint64_t hip_resets;

/* Whether the program has ever told a Jacobi solver not to sort. */
extern _Atomic bool wants_unsorted_values;

/* The library's number for a type. */
int vendor_data_type(const struct vendor_library *library, enum element type);

/* The library's number for the option at a position. */
int64_t vendor_option(const struct vendor_library *library, const struct declaration *declared, size_t choice,
                      int64_t position);

/* Turns the library's numbers into hone's. False if one of them is no option. */
bool vendor_take_options(const struct vendor_library *library, const struct declaration *declared,
                         union argument *arguments);

/* NULL if a library, or the function, is not there. */
any_function *function_in(void *library, const char *name);

struct workspace_need {
    int elements;
    size_t bytes, host_bytes;
};

/* Asks the function's query, which is at `address`. Returns the vendor's status. */
int ask_workspace(const struct vendor_function *function, any_function *address,
                  const struct vendor_call *call, struct workspace_need *need);

#endif
