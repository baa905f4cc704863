#include "speeds.h"

#include "plan.h"

#include <math.h>

static hone_status time_copies(struct device *device, char *memory, size_t bytes, double *fastest) {
    TRY(device->backend->fill(device, memory, 1, 2 * bytes));
    for (int i = 0; i < 3; i++) {
        double microseconds;
        TRY(device->backend->start_timer(device));
        TRY(device->backend->copy(device, COPY_ON_DEVICE, memory + bytes, memory, bytes));
        TRY(device->backend->stop_timer(device, &microseconds));
        *fastest = fmin(*fastest, microseconds);
    }
    return HONE_SUCCESS;
}

hone_status measure_copy_speed(hone_handle handle, size_t bytes, double *bytes_per_microsecond) {
    void *memory;
    double fastest = INFINITY;
    TRY(hone_malloc(handle, &memory, 2 * bytes));
    const hone_status status = time_copies(&handle->device, memory, bytes, &fastest);
    hone_free(handle, memory);
    *bytes_per_microsecond = 2 * (double)bytes / fmax(fastest, 1e-3);
    return status;
}

hone_status measure_arithmetic(hone_handle handle, const char *type, int64_t blocks, int64_t rounds,
                               double *microseconds) {
    struct device *device = &handle->device;
    union argument arguments[PACK_MAX_ARGUMENTS] = {{.scalar = blocks}, {.scalar = rounds}};
    struct choice choice;
    TRY(selector_choose(&handle->selector, "peak", type, arguments, &choice, &device->failure));
    const struct declaration declared = declaration_of(choice.pack, choice.family);
    const struct job job = {
        .handle = handle, .function = "peak", .declared = &declared, .arguments = arguments};
    TRY(device->backend->start_timer(device));
    TRY(plan_run(&job, choice));
    return device->backend->stop_timer(device, microseconds);
}
