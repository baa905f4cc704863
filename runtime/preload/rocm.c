/* rocBLAS, rocSOLVER and hipSOLVER, and what is asked of the HIP that they have loaded. */
#include "backends/hip_api.h"
#include "base/loader.h"
#include "vendor.h"

#include <dlfcn.h>

enum { DEVICE_TO_DEVICE = 3 };

/* Its statuses are rocblas_status_not_implemented and rocblas_status_internal_error. */
#define ON_A_ROCBLAS_HANDLE                                                                                  \
    .absent = 2, .failed = 6, .create = "rocblas_create_handle", .get_stream = "rocblas_get_stream",         \
    .get_pointer_mode = "rocblas_get_pointer_mode", .set_pointer_mode = "rocblas_set_pointer_mode",          \
    .is_size_query = "rocblas_is_device_memory_size_query"

const struct vendor_library library_rocblas = {"rocBLAS", "librocblas", .has_rocblas_types = true,
                                               .client = "librocsolver", ON_A_ROCBLAS_HANDLE};
const struct vendor_library library_rocsolver = {"rocSOLVER", "librocsolver", ON_A_ROCBLAS_HANDLE};

const struct vendor_library library_hipsolver = {
    "hipSOLVER",
    "libhipsolver",
    .absent = 7, /* HIPSOLVER_STATUS_NOT_SUPPORTED */
    .failed = 5, /* HIPSOLVER_STATUS_EXECUTION_FAILED */
    .create = "hipsolverDnCreate",
    .get_stream = "hipsolverDnGetStream",
};

_Atomic uint64_t hip_resets;

static _Atomic(int (*)(void)) take_last_error;
static _Atomic(int (*)(int *device)) get_device;
static _Atomic(int (*)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, int kind, void *stream)) copy_2d;

static bool has_driver(void) {
    static const char *const sonames[] = {HIP_SONAMES};
    for (size_t i = 0; !(get_device && copy_2d) && i < sizeof sonames / sizeof *sonames; i++) {
        void *library = loader_open(sonames[i], RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            take_last_error = (int (*)(void))function_in(library, "hipGetLastError");
            get_device = (int (*)(int *))function_in(library, "hipGetDevice");
            copy_2d = (int (*)(void *, size_t, const void *, size_t, size_t, size_t, int, void *))function_in(
                library, "hipMemcpy2DAsync");
        }
    }
    return get_device && copy_2d;
}

/* An error that stayed in HIP 7 would be found by the program, after the vendor has served its call. */
static int taken(int code) {
    if (code != 0 && take_last_error)
        take_last_error();
    return code;
}

static bool current_gpu(struct gpu_identity *gpu) {
    gpu->serial = hip_resets;
    return taken(get_device(&gpu->ordinal)) == 0;
}

static int copy_rectangle(const struct rectangle *rectangle, void *stream) {
    return taken(copy_2d(rectangle->to, rectangle->to_pitch, rectangle->from, rectangle->from_pitch,
                         rectangle->width, rectangle->height, DEVICE_TO_DEVICE, stream));
}

const struct vendor vendor_rocm = {
    .name = "rocm",
    .functions = rocm_functions,
    .libraries = (const struct vendor_library *const[]){&library_rocblas, &library_rocsolver,
                                                        &library_hipsolver, NULL},
    .backend = &hip_backend,
    .root_variable = "ROCM_PATH",
    .usual_root = "/opt/rocm",
    .library_directory = "lib",
    .has_driver = has_driver,
    .current_gpu = current_gpu,
    .copy_rectangle = copy_rectangle,
};
