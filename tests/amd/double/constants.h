/* The numbers that the double takes from HIP. They are apart from the backend's, so that a number that the
 * backend uses for the wrong thing shows; hip_headers.cpp holds both to the real headers. */
#ifndef HONE_DOUBLE_CONSTANTS_H
#define HONE_DOUBLE_CONSTANTS_H

#define DOUBLE_CONSTANTS(X)                                                                                  \
    X(hipSuccess, 0)                                                                                         \
    X(hipErrorInvalidValue, 1)                                                                               \
    X(hipErrorOutOfMemory, 2)                                                                                \
    X(hipErrorInvalidConfiguration, 9)                                                                       \
    X(hipErrorNoDevice, 100)                                                                                 \
    X(hipErrorInvalidDevice, 101)                                                                            \
    X(hipErrorInvalidImage, 200)                                                                             \
    X(hipErrorNoBinaryForGpu, 209)                                                                           \
    X(hipErrorInvalidHandle, 400)                                                                            \
    X(hipErrorNotFound, 500)                                                                                 \
    X(hipErrorIllegalAddress, 700)                                                                           \
    X(hipErrorLaunchFailure, 719)                                                                            \
    X(hipErrorStreamCaptureUnsupported, 900)                                                                 \
    X(hipErrorUnknown, 999)                                                                                  \
    X(hipDeviceAttributeIntegrated, 16)                                                                      \
    X(hipDeviceAttributeL2CacheSize, 19)                                                                     \
    X(hipDeviceAttributeMaxGridDimX, 29)                                                                     \
    X(hipDeviceAttributeMultiprocessorCount, 63)                                                             \
    X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                                         \
    X(hipDeviceAttributeWarpSize, 87)                                                                        \
    X(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                                \
    X(HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, 3)                                                               \
    X(HIP_POINTER_ATTRIBUTE_HOST_POINTER, 4)                                                                 \
    X(HIP_LAUNCH_PARAM_BUFFER_POINTER, 1)                                                                    \
    X(HIP_LAUNCH_PARAM_BUFFER_SIZE, 2)                                                                       \
    X(HIP_LAUNCH_PARAM_END, 3)                                                                               \
    X(hipStreamCaptureStatusNone, 0)                                                                         \
    X(hipStreamCaptureStatusActive, 1)                                                                       \
    X(hipStreamCaptureModeThreadLocal, 1)                                                                    \
    X(hipStreamCaptureModeRelaxed, 2)                                                                        \
    X(hipMemcpyDeviceToDevice, 3)                                                                            \
    X(hipHostMallocDefault, 0)                                                                               \
    X(hipEventDefault, 0)

/* hipDeviceProp_t before HIP 6, and since. */
enum { OLD_PROPERTIES_BYTES = 792, OLD_ARCHITECTURE_AT = 396 };
enum { NEW_PROPERTIES_BYTES = 1472, NEW_ARCHITECTURE_AT = 1160 };
enum { ARCHITECTURE_BYTES = 256 };

#endif
