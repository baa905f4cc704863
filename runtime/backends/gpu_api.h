/* What hone takes from either vendor's driver, declared here so that building needs neither's headers. */
#ifndef HONE_GPU_API_H
#define HONE_GPU_API_H

#include <stddef.h>
#include <stdint.h>

/* Each returns the driver's error code; 0 is success. */
struct gpu_calls {
    int (*init)(unsigned flags);
    int (*take_last_error)(void); /* NULL in CUDA, whose driver keeps none */
    int (*driver_version)(int *version);
    int (*device_count)(int *count);
    int (*current_device)(int *device);
    int (*device_attribute)(int *value, int attribute, int device);
    int (*device_model)(char *text, int size, int device);
    int (*device_pci)(char *text, int size, int device);
    int (*wait_for_device)(void);
    int (*wait_for_stream)(void *stream);
    int (*capture_info)(void *stream, int *status, uint64_t *id);
    int (*exchange_capture_mode)(int *mode);
    int (*stream_id)(void *stream, uint64_t *id); /* NULL before CUDA 12, and in HIP */
    int (*pointer_attributes)(unsigned count, const int *attributes, void **values, const void *pointer);
    int (*memory_info)(size_t *free_bytes, size_t *total_bytes);
    int (*allocate)(void **pointer, size_t bytes);
    int (*release)(void *pointer);
    int (*allocate_mapped)(void **pointer, size_t bytes, unsigned flags);
    int (*release_mapped)(void *pointer);
    int (*upload)(void *to, const void *from, size_t bytes, void *stream);
    int (*download)(void *to, const void *from, size_t bytes, void *stream);
    int (*copy)(void *to, const void *from, size_t bytes, void *stream);
    int (*fill)(void *to, unsigned char value, size_t bytes, void *stream);
    int (*load_module)(void **module, const void *image);
    int (*unload_module)(void *module);
    int (*find_function)(void **function, void *module, const char *name);
    int (*find_variable)(void **address, size_t *bytes, void *module, const char *name);
    int (*function_attribute)(int *value, int attribute, void *function);
    int (*set_function_attribute)(void *function, int attribute, int value);               /* NULL in HIP */
    int (*resident_blocks)(int *blocks, void *function, int threads, size_t shared_bytes); /* NULL in HIP */
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                  unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, void **parameters,
                  void **extra);
    int (*create_event)(void **event, unsigned flags);
    int (*destroy_event)(void *event);
    int (*record_event)(void *event, void *stream);
    int (*wait_for_event)(void *event);
    int (*elapsed)(float *milliseconds, void *start, void *stop);
};

/* The same numbers in HIP and CUDA: X(name, value, what HIP's headers call it). */
#define GPU_CONSTANTS(X)                                                                                     \
    X(GPU_ERROR_OUT_OF_MEMORY, 2, hipErrorOutOfMemory)                                                       \
    X(GPU_ERROR_NO_DEVICE, 100, hipErrorNoDevice)                                                            \
    X(GPU_ERROR_INVALID_DEVICE, 101, hipErrorInvalidDevice)                                                  \
    X(GPU_ATTRIBUTE_SHARED_BYTES, 1, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)                                   \
    X(GPU_ATTRIBUTE_REGISTERS, 4, HIP_FUNC_ATTRIBUTE_NUM_REGS)                                               \
    X(GPU_ATTRIBUTE_SCRATCH_BYTES, 3, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)                                   \
    X(GPU_ATTRIBUTE_DEVICE_POINTER, 3, HIP_POINTER_ATTRIBUTE_DEVICE_POINTER)                                 \
    X(GPU_ATTRIBUTE_HOST_POINTER, 4, HIP_POINTER_ATTRIBUTE_HOST_POINTER)                                     \
    X(GPU_NOT_CAPTURING, 0, hipStreamCaptureStatusNone)                                                      \
    X(GPU_CAPTURE_MODE_RELAXED, 2, hipStreamCaptureModeRelaxed)                                              \
    X(GPU_STREAM_PER_THREAD, 2, hipStreamPerThread)                                                          \
    X(GPU_PINNED_DEFAULT, 0, hipHostMallocDefault)                                                           \
    X(GPU_EVENT_DEFAULT, 0, hipEventDefault)

#define GPU_ENUMERATOR(name, value, in_hip) name = (value),
enum { GPU_CONSTANTS(GPU_ENUMERATOR) };

enum { CUDA_ATTRIBUTE_MOST_DYNAMIC_SHARED_BYTES = 8 };

#endif
