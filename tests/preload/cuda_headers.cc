// Prints the wrapped functions and the constants that disagree with CUDA's headers. The test writes wrapped.inc.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "agreement.hh"

// For C++ these have a second form, which takes the compute type as a cudaDataType.
namespace as_in_c {
extern "C" {
#include "overloaded.inc"
}
} // namespace as_in_c

int main() {
#include "wrapped.inc"

    // What runtime/preload/cuda.c and vendor.c take for granted.
    WRAPPED(cublasGetStream_v2, void *, void *)
    WRAPPED(cublasGetPointerMode_v2, void *, void *)
    WRAPPED(cublasSetPointerMode_v2, void *, int)
    WRAPPED(cublasGetMathMode, void *, void *)
    WRAPPED(cusolverDnGetStream, void *, void *)
    CONSTANT(CUBLAS_STATUS_NOT_SUPPORTED, 15)
    CONSTANT(CUBLAS_STATUS_EXECUTION_FAILED, 13)
    CONSTANT(CUSOLVER_STATUS_NOT_SUPPORTED, 9)
    CONSTANT(CUSOLVER_STATUS_EXECUTION_FAILED, 6)
    CONSTANT(CUBLAS_POINTER_MODE_DEVICE, 1)
    CONSTANT(CUBLAS_FILL_MODE_UPPER, 1)
    CONSTANT(CUBLAS_DIAG_UNIT, 1)
    CONSTANT(CUBLAS_SIDE_RIGHT, 1)
    CONSTANT(CUSOLVER_EIG_MODE_VECTOR, 1)
    CONSTANT(CUDA_C_32F, 4)
}
