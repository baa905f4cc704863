/* Integers change their width by strided copies on the stream, of little-endian bytes. So nothing waits, and
 * a graph can capture the call. */
#include "serving.h"

#include "checks.h"
#include "intercept.h"

#include <stdlib.h>
#include <string.h>

enum { NARROW = sizeof(int32_t), WIDE = sizeof(int64_t) };

/* Room on the device for `count` integers in either width. */
struct buffers {
    unsigned char *wide, *narrow;
    size_t count;
};

static hone_status reserve(struct server *server, int64_t items, int64_t each, struct buffers *buffers) {
    struct device *device = &server->handle->device;
    struct scratch scratch;
    if (!is_addressable(WIDE + NARROW, items, each))
        return FAIL(&device->failure, HONE_INVALID_SIZE, "the batch is more than memory can hold");
    const size_t count = (size_t)(items * each);
    TRY(scratch_reserve(&server->conversions, device, (struct scratch_size){0, count * (WIDE + NARROW)},
                        &scratch));
    *buffers = (struct buffers){scratch.workspace, scratch.workspace + count * WIDE, count};
    return HONE_SUCCESS;
}

static hone_status copy(struct device *device, struct rectangle rectangle) {
    if (device->backend == &host_backend) {
        for (size_t row = 0; row < rectangle.height; row++)
            memcpy((char *)rectangle.to + row * rectangle.to_pitch,
                   (const char *)rectangle.from + row * rectangle.from_pitch, rectangle.width);
        return HONE_SUCCESS;
    }
    const int code = preloaded_vendor->copy_rectangle(&rectangle, device->stream);
    return code == 0 ? HONE_SUCCESS
                     : FAIL(&device->failure, HONE_DEVICE_ERROR,
                            "changing the width of integers: driver error %d", code);
}

static hone_status narrow(struct device *device, void *to, const void *from, size_t count) {
    return copy(device, (struct rectangle){to, NARROW, from, WIDE, NARROW, count});
}

/* No value is beyond n, which is below 2^24 for any matrix. So its highest byte or two hold only its sign. */
static hone_status widen(struct device *device, unsigned char *to, const unsigned char *from, size_t count,
                         int64_t n) {
    const size_t sign = n <= INT16_MAX ? 2 : 1;
    TRY(copy(device, (struct rectangle){to, WIDE, from, NARROW, NARROW, count}));
    for (size_t filled = NARROW; filled < WIDE; filled += sign)
        TRY(copy(device, (struct rectangle){to + filled, WIDE, from + NARROW - sign, NARROW, sign, count}));
    return HONE_SUCCESS;
}

typedef hone_status counterpart(hone_handle handle, const struct vendor_call *call);

static hone_status check_own(hone_handle handle, const char *name, const void *pointer, size_t alignment) {
    return check_pointer("the call", name, pointer, alignment, &handle->device.failure);
}

/* Pivots with gaps between the items pass through the narrow buffer, where they have none. */
static hone_status with_narrow_pivots(struct server *server, counterpart *run, const struct vendor_call *call,
                                      bool are_read) {
    struct device *device = &server->handle->device;
    struct buffers buffers;
    TRY(check_own(server->handle, "ipiv", call->ipiv, NARROW));
    const bool is_shared = are_read && call->stride_ipiv == 0;
    const int64_t items = is_shared ? 1 : call->batch, stride = items > 1 ? call->stride_ipiv : call->n;
    if (stride < call->n || !is_addressable(NARROW, items, stride))
        return FAIL(&device->failure, HONE_INVALID_SIZE, "the items' pivots are not one after another");
    TRY(reserve(server, items, call->n, &buffers));
    const size_t row = (size_t)call->n * NARROW, pitch = (size_t)stride * NARROW;
    void *dense = pitch == row ? call->ipiv : buffers.narrow;
    struct vendor_call own = *call;
    own.ipiv = buffers.wide;
    own.stride_ipiv = is_shared ? 0 : call->n;
    if (are_read) {
        if (dense != call->ipiv)
            TRY(copy(device, (struct rectangle){dense, row, call->ipiv, pitch, row, (size_t)items}));
        TRY(widen(device, buffers.wide, dense, buffers.count, call->n));
        return run(server->handle, &own);
    }
    TRY(run(server->handle, &own));
    TRY(narrow(device, dense, buffers.wide, buffers.count));
    return dense == call->ipiv
               ? HONE_SUCCESS
               : copy(device, (struct rectangle){call->ipiv, pitch, dense, row, row, (size_t)items});
}

static hone_status with_positions_on_host(hone_handle handle, counterpart *run,
                                          const struct vendor_call *call) {
    struct vendor_call own = *call;
    int64_t *positions = own.result = calloc((size_t)call->batch, WIDE);
    if (!positions)
        return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "no host memory for the positions");
    const hone_status status = run(handle, &own);
    for (int64_t item = 0; status == HONE_SUCCESS && item < call->batch; item++)
        ((int32_t *)call->result)[item] = (int32_t)positions[item];
    free(positions);
    return status;
}

static hone_status with_narrow_positions(struct server *server, counterpart *run,
                                         const struct vendor_call *call) {
    hone_handle handle = server->handle;
    const bool on_host = handle->pointer_mode == HONE_POINTER_HOST;
    TRY(check_own(handle, "result", call->result, NARROW));
    TRY(check_reach(handle, "the call", "result", call->result, on_host ? SIDE_HOST : SIDE_DEVICE,
                    "as the pointer mode requires"));
    if (on_host)
        return with_positions_on_host(handle, run, call);
    struct buffers buffers;
    struct vendor_call own = *call;
    TRY(reserve(server, call->batch, 1, &buffers));
    own.result = buffers.wide;
    TRY(run(handle, &own));
    return narrow(&handle->device, call->result, buffers.wide, buffers.count);
}

static hone_status with_wide_info(struct server *server, counterpart *run, const struct vendor_call *call) {
    struct buffers buffers;
    struct vendor_call own = *call;
    TRY(check_own(server->handle, "info", call->info, WIDE));
    TRY(reserve(server, call->batch, 1, &buffers));
    own.info = buffers.narrow;
    TRY(run(server->handle, &own));
    return widen(&server->handle->device, call->info, buffers.narrow, buffers.count, call->n);
}

static hone_status with_cleared_info(hone_handle handle, counterpart *run, const struct vendor_call *call,
                                     int64_t count) {
    TRY(check_own(handle, "info", call->info, NARROW));
    TRY(run(handle, call));
    return handle->device.backend->fill(&handle->device, call->info, 0, (size_t)count * NARROW);
}

hone_status serve(struct server *server, const struct vendor_function *function, enum element type,
                  const struct vendor_call *call) {
    counterpart *run = function->serve[type];
    const unsigned traits = function->traits;
    if (traits & (READS_NARROW_PIVOTS | WRITES_NARROW_PIVOTS))
        return with_narrow_pivots(server, run, call, traits & READS_NARROW_PIVOTS);
    if (traits & WRITES_NARROW_POSITIONS)
        return with_narrow_positions(server, run, call);
    if (traits & WRITES_WIDE_INFO)
        return with_wide_info(server, run, call);
    if (traits & (CLEARS_ONE_INFO | CLEARS_EACH_INFO))
        return with_cleared_info(server->handle, run, call, traits & CLEARS_EACH_INFO ? call->batch : 1);
    return run(server->handle, call);
}
