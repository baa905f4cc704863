/* What the conditions and values in a vendors.lua may use. The constants have the names and values of the
 * vendors' headers. */
#ifndef HONE_VENDOR_CONSTANTS_H
#define HONE_VENDOR_CONSTANTS_H

#include "vendor.h"

#include <limits.h>

enum {
    CUDA_R_32F = 0,
    CUDA_R_64F = 1,
    CUDA_R_16F = 2,
    CUDA_C_64F = 5,
    CUDA_R_16BF = 14,
    CUBLAS_OP_N = 0,
    CUBLAS_OP_T = 1,
    CUBLAS_OP_C = 2,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_GEMM_DEFAULT = -1,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
};

enum {
    rocblas_operation_transpose = 112,
    rocblas_operation_conjugate_transpose = 113,
    rocblas_datatype_f16_r = 150,
    rocblas_datatype_f32_r = 151,
    rocblas_datatype_bf16_r = 168,
    rocblas_gemm_algo_standard = 0,
    rocblas_svect_all = 191,
    rocblas_svect_singular = 192,
    rocblas_svect_none = 194,
    rocblas_outofplace = 201,
    rocblas_inplace = 202,
    rocblas_evect_original = 211,
    rocblas_evect_none = 213,
    HIPSOLVER_EIG_MODE_NOVECTOR = 201,
    HIPSOLVER_EIG_MODE_VECTOR = 202,
};

/* Of sizes that nobody has checked yet. */
static inline int64_t product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int real_type(int data_type) {
    return data_type == CUDA_R_64F || data_type == CUDA_C_64F ? CUDA_R_64F : CUDA_R_32F;
}

/* The Jacobi solvers' parameters are opaque, and hone always sorts. So once a program has asked for unsorted
 * values, those solvers stay the vendor's. */
static inline void note_sorting(int64_t sorts) {
    if (!sorts)
        wants_unsorted_values = true;
}

#endif
