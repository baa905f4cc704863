/* cuBLAS and cuSOLVER, and what is asked of the CUDA driver that they have loaded. */
#include "base/loader.h"
#include "vendor.h"

#include <dlfcn.h>

enum { DEVICE_MEMORY = 2 };

/* CUDA_MEMCPY2D */
struct copy_2d {
    struct {
        size_t x, y;
        int memory_type;
        const void *host, *device, *array;
        size_t pitch;
    } from, to;
    size_t width, height;
};

const struct vendor_library library_cublas = {
    "cuBLAS",
    "libcublas",
    .counts_options = true,
    .client = "libcusolver",
    .absent = 15, /* CUBLAS_STATUS_NOT_SUPPORTED */
    .failed = 13, /* CUBLAS_STATUS_EXECUTION_FAILED */
    .create = "cublasCreate_v2",
    .get_stream = "cublasGetStream_v2",
    .get_pointer_mode = "cublasGetPointerMode_v2",
    .set_pointer_mode = "cublasSetPointerMode_v2",
    .get_math_mode = "cublasGetMathMode",
};

const struct vendor_library library_cusolver = {
    "cuSOLVER",
    "libcusolver",
    .counts_options = true,
    .absent = 9, /* CUSOLVER_STATUS_NOT_SUPPORTED */
    .failed = 6, /* CUSOLVER_STATUS_EXECUTION_FAILED */
    .create = "cusolverDnCreate",
    .get_stream = "cusolverDnGetStream",
};

static _Atomic(int (*)(int *device)) get_device;
static _Atomic(int (*)(void *context, uint64_t *id)) get_context_id; /* NULL before CUDA 12 */
static _Atomic(int (*)(const struct copy_2d *copy, void *stream)) copy_2d;

static bool has_driver(void) {
    void *library = copy_2d ? NULL : loader_open("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (library) {
        get_device = (int (*)(int *))function_in(library, "cuCtxGetDevice");
        get_context_id = (int (*)(void *, uint64_t *))function_in(library, "cuCtxGetId");
        copy_2d = (int (*)(const struct copy_2d *, void *))function_in(library, "cuMemcpy2DAsync_v2");
    }
    return copy_2d != NULL;
}

/* A context's address is used again after a reset, but its id is not. */
static bool current_gpu(struct gpu_identity *gpu) {
    return get_context_id && get_context_id(NULL, &gpu->serial) == 0 && get_device(&gpu->ordinal) == 0;
}

static int copy_rectangle(const struct rectangle *rectangle, void *stream) {
    const struct copy_2d copy = {
        .from = {.memory_type = DEVICE_MEMORY, .device = rectangle->from, .pitch = rectangle->from_pitch},
        .to = {.memory_type = DEVICE_MEMORY, .device = rectangle->to, .pitch = rectangle->to_pitch},
        .width = rectangle->width,
        .height = rectangle->height};
    return copy_2d(&copy, stream);
}

const struct vendor vendor_cuda = {
    .name = "cuda",
    .functions = cuda_functions,
    .libraries = (const struct vendor_library *const[]){&library_cublas, &library_cusolver, NULL},
    .backend = &cuda_backend,
    .root_variable = "CUDA_PATH",
    .usual_root = "/usr/local/cuda",
    .library_directory = "lib64",
    .has_driver = has_driver,
    .current_gpu = current_gpu,
    .copy_rectangle = copy_rectangle,
};
