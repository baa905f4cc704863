/* What a program that uses streams and graphs itself takes from CUDA or HIP. */
#ifndef HONE_STREAM_CALLS_H
#define HONE_STREAM_CALLS_H

#include <stddef.h>

struct stream_calls {
    int (*wait)(void);
    int (*create_stream)(void **stream, unsigned flags);
    int (*destroy_stream)(void *stream);
    int (*begin_capture)(void *stream, int mode);
    int (*end_capture)(void *stream, void **graph);
    int (*instantiate)(void **executable, void *graph, unsigned long long flags);
    int (*replay)(void *executable, void *stream);
    int (*allocate_pinned)(void **pointer, size_t bytes);
    int (*allocate_managed)(void **pointer, size_t bytes, unsigned flags);
    int (*allocate_from_pool)(void **pointer, size_t bytes, void *stream);
};

/* X(member, symbol in CUDA, symbol in HIP) */
#define STREAM_CALLS(X)                                                                                      \
    X(wait, cuCtxSynchronize, hipDeviceSynchronize)                                                          \
    X(create_stream, cuStreamCreate, hipStreamCreateWithFlags)                                               \
    X(destroy_stream, cuStreamDestroy_v2, hipStreamDestroy)                                                  \
    X(begin_capture, cuStreamBeginCapture_v2, hipStreamBeginCapture)                                         \
    X(end_capture, cuStreamEndCapture, hipStreamEndCapture)                                                  \
    X(instantiate, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags)                                \
    X(replay, cuGraphLaunch, hipGraphLaunch)                                                                 \
    X(allocate_pinned, cuMemAllocHost_v2, hipMemAllocHost)                                                   \
    X(allocate_managed, cuMemAllocManaged, hipMallocManaged)                                                 \
    X(allocate_from_pool, cuMemAllocAsync, hipMallocAsync)

/* The same numbers in both: X(name, value, what HIP's headers call it). */
#define STREAM_CONSTANTS(X)                                                                                  \
    X(NON_BLOCKING, 1, hipStreamNonBlocking)                                                                 \
    X(CAPTURE_GLOBAL, 0, hipStreamCaptureModeGlobal)                                                         \
    X(ATTACH_GLOBAL, 1, hipMemAttachGlobal)

#define STREAM_ENUMERATOR(name, value, in_hip) name = (value),
enum { STREAM_CONSTANTS(STREAM_ENUMERATOR) };

#endif
