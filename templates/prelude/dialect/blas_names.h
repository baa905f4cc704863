/* What host code that calls a BLAS may name outside its functions' bodies. */
#pragma once

#include "bfloat16.h"
#include "complex.h"

#define HONE_BLAS_TYPES(library, LIBRARY)                                                                    \
    typedef struct library##Context *library##Handle_t;                                                      \
    enum library##Status_t{LIBRARY##_STATUS_SUCCESS};                                                        \
    enum library##Operation_t{};                                                                             \
    enum library##FillMode_t{};                                                                              \
    enum library##ComputeType_t{};

HONE_BLAS_TYPES(cublas, CUBLAS)
HONE_BLAS_TYPES(hipblas, HIPBLAS)
