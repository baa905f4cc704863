/* What host code may name outside its functions' bodies, which are dropped before compiling. */
#pragma once

#define HONE_RUNTIME_TYPES(vendor)                                                                           \
    enum vendor##Error{vendor##Success};                                                                     \
    typedef vendor##Error vendor##Error_t;                                                                   \
    enum vendor##MemcpyKind{vendor##MemcpyHostToHost, vendor##MemcpyHostToDevice,                            \
                            vendor##MemcpyDeviceToHost, vendor##MemcpyDeviceToDevice,                        \
                            vendor##MemcpyDefault};                                                          \
    typedef struct vendor##_stream *vendor##Stream_t;                                                        \
    typedef struct vendor##_event *vendor##Event_t;                                                          \
    typedef struct vendor##_graph *vendor##Graph_t;                                                          \
    typedef struct vendor##_graph_node *vendor##GraphNode_t;                                                 \
    typedef struct vendor##_executable_graph *vendor##GraphExec_t;                                           \
    typedef struct vendor##_pool *vendor##MemPool_t;                                                         \
    typedef struct vendor##Array *vendor##Array_t;                                                           \
    struct vendor##IpcMemHandle_t {};                                                                        \
    struct vendor##IpcEventHandle_t {};                                                                      \
    struct vendor##LaunchAttribute {};                                                                       \
    struct vendor##LaunchConfig_t {};                                                                        \
    struct vendor##FuncAttributes {};                                                                        \
    struct vendor##Extent {                                                                                  \
        size_t width, height, depth;                                                                         \
    };                                                                                                       \
    struct vendor##PitchedPtr {                                                                              \
        void *ptr;                                                                                           \
        size_t pitch, xsize, ysize;                                                                          \
    };

HONE_RUNTIME_TYPES(cuda)
HONE_RUNTIME_TYPES(hip)

struct cudaDeviceProp {};
struct hipDeviceProp_t {};

typedef enum cudaDataType_t {} cudaDataType;
enum hipDataType {};

enum CUresult { CUDA_SUCCESS };
typedef cudaStream_t CUstream;
typedef int CUdevice, hipDevice_t;
typedef unsigned long long CUdeviceptr;
typedef void *hipDeviceptr_t;
typedef struct cuda_context *CUcontext;
typedef struct cuda_module *CUmodule;
typedef struct cuda_function *CUfunction;
typedef struct hip_module *hipModule_t;
typedef struct hip_function *hipFunction_t;

#ifdef __HIP__
#include <hip/hip_version.h>
#else
#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#endif

#define CUDART_CB
#include "hip_macros.h"
