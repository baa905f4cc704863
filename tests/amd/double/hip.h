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

#endif
