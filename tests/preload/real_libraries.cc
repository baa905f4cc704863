// Prints the wrapped functions and the constants that disagree with ROCm's headers. The test writes wrapped.inc.
#include <hipsolver/hipsolver.h>
#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver.h>

#include "agreement.hh"

int main() {
#include "wrapped.inc"

    // What runtime/preload/rocm.c and hone.h take for granted.
    WRAPPED(rocblas_get_stream, void *, void *)
    WRAPPED(rocblas_get_pointer_mode, void *, void *)
    WRAPPED(rocblas_set_pointer_mode, void *, int)
    WRAPPED(hipsolverDnGetStream, void *, void *)
    CONSTANT(rocblas_status_not_implemented, 2)
    CONSTANT(rocblas_status_internal_error, 6)
    CONSTANT(rocblas_pointer_mode_host, 0)
    CONSTANT(rocblas_pointer_mode_device, 1)
    CONSTANT(rocblas_fill_upper, 121)
    CONSTANT(rocblas_fill_lower, 122)
    CONSTANT(rocblas_datatype_f64_r, 152)
    CONSTANT(rocblas_datatype_f32_c, 154)
    CONSTANT(rocblas_datatype_f64_c, 155)
    CONSTANT(HIPSOLVER_FILL_MODE_UPPER, 121)
    CONSTANT(HIPSOLVER_FILL_MODE_LOWER, 122)
    CONSTANT(HIPSOLVER_STATUS_NOT_SUPPORTED, 7)
    CONSTANT(HIPSOLVER_STATUS_EXECUTION_FAILED, 5)
}
