/* Integers change their width on the stream, by a kernel or by strided copies of little-endian bytes. So
 * nothing waits, and a graph can capture the call. */
#include "widths.h"

#include "intercept.h"
#include "movers.h"
#include "routines/call.h"

#include <stdlib.h>
#include <string.h>

enum { NARROW = sizeof(int32_t), WIDE = sizeof(int64_t) };

/* Room on the device for `count` integers in either width. */
struct buffers {
    unsigned char *wide, *narrow;
    size_t count;
};

static hone_status reserve(const struct service *service, int64_t items, int64_t each,
                           struct buffers *buffers) {
    TRY(service_reserve(service, items, each, WIDE + NARROW, &buffers->wide));
    buffers->count = (size_t)(items * each);
    buffers->narrow = buffers->wide + buffers->count * WIDE;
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

/* No value is beyond the largest size, n, which is below 2^24 for any matrix. So its highest byte or two hold
 * only its sign. */
static hone_status widen(struct device *device, unsigned char *to, const unsigned char *from, size_t count,
                         int64_t n) {
    const size_t sign = n <= INT16_MAX ? 2 : 1;
    TRY(copy(device, (struct rectangle){to, WIDE, from, NARROW, NARROW, count}));
    for (size_t filled = NARROW; filled < WIDE; filled += sign)
        TRY(copy(device, (struct rectangle){to + filled, WIDE, from + NARROW - sign, NARROW, sign, count}));
    return HONE_SUCCESS;
}

static hone_status run(const struct service *service) {
    const struct counterpart *counterpart = &service->function->counterparts[service->type];
    return call_built_in(service->server->handle, counterpart->name, counterpart->family, service->arguments);
}

/* The operand whose integers have another width, as the caller has it. */
struct converted {
    const struct pack_argument *declared;
    union argument *argument; /* what hone's function gets in its place */
    void *pointer;
    int64_t rows, items, stride;
    int64_t largest_size;
};

static struct converted converted_of(const struct service *service) {
    const struct declaration *declared = service->declared;
    const struct pack_argument *operand = &declared->arguments[service->function->converted];
    union argument *argument = &service->arguments[service->function->converted];
    const int64_t rows = rows_of(operand, service->sized),
                  stride = extent_at(service->sized, operand->stride, rows);
    const bool is_shared = operand->direction == PACK_IN && stride == 0;
    const int64_t items = is_shared ? 1 : extent_at(service->sized, operand->count, 1);
    struct converted converted = {
        operand, argument, argument->pointer, rows, items, items > 1 ? stride : rows, 0};
    FOR_EACH_BIT (i, declared->sizes)
        if ((int32_t)i != operand->count && service->sized[i].scalar > converted.largest_size)
            converted.largest_size = service->sized[i].scalar;
    if (operand->stride != PACK_NONE)
        service->arguments[operand->stride].scalar = is_shared ? 0 : rows;
    return converted;
}

bool widths_have_kernels(hone_handle handle) {
    return mover_is_shipped(handle, "narrow_pivots", "s") && mover_is_shipped(handle, "widen_pivots", "s");
}

static hone_status launch_conversion(const struct service *service, const char *routine,
                                     const struct converted *converted) {
    return mover_run(service->server->handle, routine, "s",
                     (const struct named_argument[]){
                         {"n", {converted->rows}},
                         {"narrow", {.pointer = converted->pointer}},
                         {"stride_narrow", {converted->stride}},
                         {"wide", *converted->argument},
                         {"stride_wide", {converted->rows}},
                         {"batch", {converted->items}},
                         {0},
                     });
}

static hone_status by_kernels(const struct service *service, const struct converted *converted) {
    unsigned char *wide;
    TRY(service_reserve(service, converted->items, converted->rows, WIDE, &wide));
    converted->argument->pointer = wide;
    if (converted->declared->direction != PACK_OUT)
        TRY(launch_conversion(service, "widen_pivots", converted));
    TRY(run(service));
    return converted->declared->direction == PACK_IN ? HONE_SUCCESS
                                                     : launch_conversion(service, "narrow_pivots", converted);
}

/* Items with gaps between them pass through the narrow buffer, where they have none. */
static hone_status by_copies(const struct service *service, const struct converted *converted) {
    struct device *device = &service->server->handle->device;
    struct buffers buffers;
    TRY(reserve(service, converted->items, converted->rows, &buffers));
    const size_t row = (size_t)converted->rows * NARROW, pitch = (size_t)converted->stride * NARROW;
    const size_t items = (size_t)converted->items;
    void *dense = pitch == row ? converted->pointer : buffers.narrow;
    converted->argument->pointer = buffers.wide;
    if (converted->declared->direction != PACK_OUT) {
        if (dense != converted->pointer)
            TRY(copy(device, (struct rectangle){dense, row, converted->pointer, pitch, row, items}));
        TRY(widen(device, buffers.wide, dense, buffers.count, converted->largest_size));
    }
    TRY(run(service));
    if (converted->declared->direction == PACK_IN)
        return HONE_SUCCESS;
    TRY(narrow(device, dense, buffers.wide, buffers.count));
    return dense == converted->pointer
               ? HONE_SUCCESS
               : copy(device, (struct rectangle){converted->pointer, pitch, dense, row, row, items});
}

static hone_status with_narrow_on_device(const struct service *service, const struct converted *converted) {
    hone_handle handle = service->server->handle;
    if (converted->stride < converted->rows || !is_addressable(NARROW, converted->items, converted->stride))
        return FAIL(&handle->device.failure, HONE_INVALID_SIZE,
                    "the items' pivots are not one after another");
    return (widths_have_kernels(handle) ? by_kernels : by_copies)(service, converted);
}

/* Results, which lie side by side. */
static hone_status with_narrow_on_host(const struct service *service, const struct converted *converted) {
    const int64_t count = converted->items * converted->rows;
    int64_t *wide = converted->argument->pointer = calloc((size_t)count, WIDE);
    if (!wide)
        return FAIL(&service->server->handle->device.failure, HONE_MEMORY_ERROR,
                    "no host memory for the positions");
    const hone_status status = run(service);
    for (int64_t i = 0; status == HONE_SUCCESS && i < count; i++)
        ((int32_t *)converted->pointer)[i] = (int32_t)wide[i];
    free(wide);
    return status;
}

static hone_status with_wide_status(const struct service *service, const struct converted *converted) {
    struct buffers buffers;
    TRY(reserve(service, converted->items, 1, &buffers));
    converted->argument->pointer = buffers.narrow;
    TRY(run(service));
    return widen(&service->server->handle->device, converted->pointer, buffers.narrow, buffers.count,
                 converted->largest_size);
}

hone_status widths_convert_and_run(const struct service *service) {
    hone_handle handle = service->server->handle;
    if (service->function->converted == PACK_NONE)
        return run(service);
    const struct converted converted = converted_of(service);
    const bool is_status = converted.declared->content == PACK_STATUS;
    const bool by_pointer_mode = service->declared->by_pointer_mode >> service->function->converted & 1;
    const bool on_host = by_pointer_mode && handle->pointer_mode == HONE_POINTER_HOST;
    TRY(service_check_pointer(service, converted.declared->name, converted.pointer,
                              is_status ? WIDE : NARROW));
    if (by_pointer_mode)
        TRY(check_reach(handle, "the call", converted.declared->name, converted.pointer,
                        on_host ? SIDE_HOST : SIDE_DEVICE, "as the pointer mode requires"));
    return (is_status ? with_wide_status
            : on_host ? with_narrow_on_host
                      : with_narrow_on_device)(service, &converted);
}
