/* What hone takes from HIP 5, 6 and 7. tests/amd/hip_headers.cpp holds these tables to the real headers. */
#ifndef HONE_HIP_API_H
#define HONE_HIP_API_H

#include "gpu_api.h"

/* Newest first. */
#define HIP_SONAMES "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"

/* X(symbol, member of struct gpu_calls) */
#define HIP_GPU_CALLS(X)                                                                                     \
    X(hipGetDevice, current_device)                                                                          \
    X(hipGetLastError, take_last_error)                                                                      \
    X(hipInit, init)                                                                                         \
    X(hipRuntimeGetVersion, driver_version)                                                                  \
    X(hipGetDeviceCount, device_count)                                                                       \
    X(hipDeviceGetAttribute, device_attribute)                                                               \
    X(hipDeviceGetName, device_model)                                                                        \
    X(hipDeviceGetPCIBusId, device_pci)                                                                      \
    X(hipDeviceSynchronize, wait_for_device)                                                                 \
    X(hipStreamSynchronize, wait_for_stream)                                                                 \
    X(hipStreamGetCaptureInfo, capture_info)                                                                 \
    X(hipThreadExchangeStreamCaptureMode, exchange_capture_mode)                                             \
    X(hipDrvPointerGetAttributes, pointer_attributes)                                                        \
    X(hipMemGetInfo, memory_info)                                                                            \
    X(hipMalloc, allocate)                                                                                   \
    X(hipFree, release)                                                                                      \
    X(hipHostMalloc, allocate_mapped)                                                                        \
    X(hipHostFree, release_mapped)                                                                           \
    X(hipMemcpyHtoDAsync, upload)                                                                            \
    X(hipMemcpyDtoHAsync, download)                                                                          \
    X(hipMemcpyDtoDAsync, copy)                                                                              \
    X(hipMemsetD8Async, fill)                                                                                \
    X(hipModuleLoadData, load_module)                                                                        \
    X(hipModuleUnload, unload_module)                                                                        \
    X(hipModuleGetFunction, find_function)                                                                   \
    X(hipModuleGetGlobal, find_variable)                                                                     \
    X(hipFuncGetAttribute, function_attribute)                                                               \
    X(hipModuleLaunchKernel, launch)                                                                         \
    X(hipEventCreateWithFlags, create_event)                                                                 \
    X(hipEventDestroy, destroy_event)                                                                        \
    X(hipEventRecord, record_event)                                                                          \
    X(hipEventSynchronize, wait_for_event)                                                                   \
    X(hipEventElapsedTime, elapsed)

struct hip_calls {
    const char *(*error_text)(int code);
    int (*set_device)(int device);
    int (*properties)(void *properties, int device);
};

/* X(symbol, member of struct hip_calls) */
#define HIP_OWN_CALLS(X)                                                                                     \
    X(hipGetErrorString, error_text)                                                                         \
    X(hipSetDevice, set_device)

/* HIP 6 rearranged hipDeviceProp_t, and gave the new layout a new symbol. */
struct hip_properties_layout {
    const char *symbol;
    size_t architecture_at;
};

static const struct hip_properties_layout hip_new_properties = {"hipGetDevicePropertiesR0600", 1160};
static const struct hip_properties_layout hip_old_properties = {"hipGetDeviceProperties", 396};
enum { HIP_MOST_PROPERTIES_BYTES = 1472 };

/* As GPU_CONSTANTS. */
#define HIP_CONSTANTS(X)                                                                                     \
    X(HIP_ATTRIBUTE_UNITS, 63, hipDeviceAttributeMultiprocessorCount)                                        \
    X(HIP_ATTRIBUTE_WAVE, 87, hipDeviceAttributeWarpSize)                                                    \
    X(HIP_ATTRIBUTE_SHARED_BYTES, 74, hipDeviceAttributeMaxSharedMemoryPerBlock)                             \
    X(HIP_ATTRIBUTE_MAX_GRID, 29, hipDeviceAttributeMaxGridDimX)                                             \
    X(HIP_ATTRIBUTE_INTEGRATED, 16, hipDeviceAttributeIntegrated)                                            \
    X(HIP_ATTRIBUTE_L2_BYTES, 19, hipDeviceAttributeL2CacheSize)                                             \
    X(HIP_MARK_BUFFER, 1, HIP_LAUNCH_PARAM_BUFFER_POINTER)                                                   \
    X(HIP_MARK_SIZE, 2, HIP_LAUNCH_PARAM_BUFFER_SIZE)                                                        \
    X(HIP_MARK_END, 3, HIP_LAUNCH_PARAM_END)

enum { HIP_CONSTANTS(GPU_ENUMERATOR) };

#endif
