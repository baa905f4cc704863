/* A vendor's libraries as data, for the preloadable libraries and for the tuner. They are declared here, so
 * that building needs none of the vendor's headers. */
#ifndef HONE_VENDOR_H
#define HONE_VENDOR_H

#include "handle.h"

/* Where they have the same meaning, these have the names of the families' arguments. */
#define CALL_SCALARS(X) CALL_SIZES(X) CALL_STRIDES(X) CALL_OTHER_STRIDES(X)
#define CALL_SIZES(X) X(upper) X(n) X(nrhs) X(batch) X(lda) X(ldb) X(incx) X(incy)
#define CALL_STRIDES(X) X(stride_a) X(stride_b) X(stride_c) X(stride_s) X(stride_x) X(stride_y)
#define CALL_OTHER_STRIDES(X)                                                                                \
    X(stride_ipiv) X(stride_param) X(stride_d1) X(stride_d2) X(stride_x1) X(stride_y1)
#define CALL_OPERANDS(X)                                                                                     \
    X(a) X(b) X(c) X(s) X(x) X(y) X(ipiv) X(info) X(result) X(param) X(d1) X(d2) X(x1) X(y1)

#define SCALAR_MEMBER(name) int64_t name;
#define OPERAND_MEMBER(name) void *name; // NOLINT(bugprone-macro-parentheses): it is a name

/* The arguments of any function. Those that it lacks are 0, except that `batch` is then 1. */
struct vendor_call {
    CALL_SCALARS(SCALAR_MEMBER)
    CALL_OPERANDS(OPERAND_MEMBER)
    void *handle, *params;
    int uplo, data_type, other_type; /* in the vendor's numbers */

    void *work, *host_work;
    int work_elements;
    size_t work_bytes, host_bytes;
    void *needed_elements, *needed_bytes, *needed_host_bytes; /* where a query writes those three */
};

static inline hone_fill call_fill(const struct vendor_call *call) {
    return call->upper ? HONE_UPPER : HONE_LOWER;
}

enum element { TYPE_S, TYPE_D, TYPE_C, TYPE_Z, TYPES, TYPE_IS_AN_ARGUMENT };

/* `data_type` is the number in both cudaDataType and hipDataType. */
extern const struct element_facts {
    const char *name;
    int data_type;
    size_t bytes;
} element_facts[TYPES];

enum trait {
    HAS_TRIANGLE = 1 << 0,
    HAS_N = 1 << 1,
    HAS_NRHS = 1 << 2,
    HAS_BATCH = 1 << 3,
    HAS_X = 1 << 4,
    HAS_Y = 1 << 5,
    HAS_WIDE_SIZES = 1 << 6,
    INDIRECT = 1 << 7, /* operands are arrays of pointers */

    /* hone's pivots and positions have 64 bits, and its info has 32. */
    READS_NARROW_PIVOTS = 1 << 8,
    WRITES_NARROW_PIVOTS = 1 << 9,
    WRITES_NARROW_POSITIONS = 1 << 10,
    WRITES_WIDE_INFO = 1 << 11,

    /* hone's solves have no info. */
    CLEARS_ONE_INFO = 1 << 12,
    CLEARS_EACH_INFO = 1 << 13,

    /* Other calls are the vendor's to answer or to refuse. */
    ONE_SIDE_ONLY = 1 << 14,
    DEVICE_MODE_ONLY = 1 << 15,
};

typedef void any_function(void);

struct vendor_function {
    const char *name;
    const struct vendor_library *library;
    int (*call)(any_function *address, const struct vendor_call *call);

    const char *routine; /* NULL for a query, which has none of the rest */
    enum element type;
    unsigned traits;
    hone_status (*serve[TYPES])(hone_handle handle, const struct vendor_call *call);
    const struct vendor_function *query; /* of the workspace that the vendor insists on, if it does */
};

struct vendor_library {
    const char *title, *file; /* the file's name ends before its .so */
    int lower, upper;
    int absent, failed; /* the statuses for a function that it lacks, and for a failure on the device */

    /* The names of functions on its handle. Those after `get_stream` may be NULL. */
    const char *create, *get_stream, *get_pointer_mode, *set_pointer_mode, *is_size_query;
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
    const struct vendor_function *functions; /* they end with an empty one */
    const struct backend *backend;
    const char *root_variable, *usual_root, *library_directory;

    /* Whether the process has loaded the GPU's driver. The rest may be called only once it has. */
    bool (*has_driver)(void);
    bool (*current_gpu)(struct gpu_identity *gpu);
    int (*copy_rectangle)(const struct rectangle *rectangle, void *stream);
};

extern const struct vendor vendor_rocm, vendor_cuda;
extern const struct vendor_library library_rocblas, library_rocsolver, library_hipsolver, library_cusolver;
extern const struct vendor_function rocm_functions[], cuda_functions[];

/* Counts the calls of hipDeviceReset, of which HIP itself keeps no trace. */
extern _Atomic uint64_t hip_resets;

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
