/* What the double exports, under HIP's names. The types are the backend's, which hip_headers.cpp checks. */
#ifndef HONE_DOUBLE_HIP_H
#define HONE_DOUBLE_HIP_H

#include "../../../runtime/backends/hip_api.h"
#include "../hip_double.h"
#include "constants.h"

#define DOUBLE_ENUMERATOR(name, value) name = (value),
enum { DOUBLE_CONSTANTS(DOUBLE_ENUMERATOR) };

#define DECLARE_GPU_CALL(symbol, member) __typeof__ (*((struct gpu_calls *)0)->member)(symbol);
#define DECLARE_OWN_CALL(symbol, member) __typeof__ (*((struct hip_calls *)0)->member)(symbol);
HIP_GPU_CALLS(DECLARE_GPU_CALL)
HIP_OWN_CALLS(DECLARE_OWN_CALL)
DECLARE_OWN_CALL(hipGetDeviceProperties, properties)
DECLARE_OWN_CALL(hipGetDevicePropertiesR0600, properties)

/* For the preloadable library. */
int hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                     size_t height, int kind, void *stream);
int hipDeviceReset(void);

/* The last of each. */
extern struct hip_double_streams { void *of_launch, *of_strided_copy; } hip_double_streams;

#endif
