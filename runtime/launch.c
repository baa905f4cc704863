#include "launch.h"

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

uint32_t launch_blocks(const struct pack_variant *variant, int64_t items, uint32_t limit) {
    if (items <= 0)
        return 0;
    const uint64_t wanted = (uint64_t)(items - 1) / variant->items_per_block + 1;
    return (uint32_t)least(wanted, least(limit, UINT32_MAX / variant->threads));
}

/* Leaves a kernel's 64-bit loop room for one more step of the grid. */
static int64_t most_parts(const struct pack_variant *variant, int64_t items, int64_t columns) {
    if (variant->span == 0 || items <= 0 || columns <= variant->span || items > INT64_MAX / 4)
        return 1;
    return (int64_t)least((uint64_t)((columns - 1) / variant->span + 1), (uint64_t)(INT64_MAX / 2 / items));
}

int64_t launch_parts(const struct pack_variant *variant, int64_t items, int64_t columns, int units) {
    const int64_t most = most_parts(variant, items, columns);
    if (most == 1 || variant->blocks_per_unit == 0)
        return most;
    return (int64_t)least((uint64_t)most,
                          (uint64_t)(((int64_t)units * variant->blocks_per_unit - 1) / items + 1));
}

hone_status launch_load(hone_handle handle, const struct pack_variant *variant,
                        const struct kernel **kernel) {
    struct kernel *slot = &handle->kernels[variant - handle->pack.variants];
    if (!slot->variant) {
        const void *image;
        TRY(pack_image(&handle->pack, variant, &image, &handle->device.failure));
        TRY(handle->device.backend->load(&handle->device, variant, image, slot));
        slot->variant = variant;
    }
    *kernel = slot;
    return HONE_SUCCESS;
}

static const struct pack_argument *declarations(hone_handle handle, const struct pack_variant *variant,
                                                uint32_t *count) {
    const struct pack_span span = handle->pack.families[variant->family].arguments;
    *count = span.count;
    return &handle->pack.arguments[span.first];
}

static int64_t choose_parts(hone_handle handle, const struct pack_variant *variant, int64_t items,
                            int64_t columns) {
    if (handle->forced_parts > 0)
        return (int64_t)least((uint64_t)handle->forced_parts, (uint64_t)most_parts(variant, items, columns));
    return launch_parts(variant, items, columns, handle->device.facts.units);
}

hone_status launch_plan(hone_handle handle, const char *routine, const char *type, union argument *arguments,
                        struct launch *launch) {
    *launch = (struct launch){0};
    TRY(selector_choose(&handle->selector, routine, type, arguments, &launch->choice,
                        &handle->device.failure));
    const struct pack_variant *variant = launch->choice.variant;
    const int64_t items = arguments[variant->extent].scalar;
    int64_t parts = 1;
    uint32_t count;
    const struct pack_argument *declared = declarations(handle, variant, &count);
    for (uint32_t i = 0; i < count; i++)
        if (declared[i].direction == PACK_PARTS)
            arguments[i].scalar = parts =
                choose_parts(handle, variant, items, arguments[declared[i].columns].scalar);
    for (uint32_t i = 0; i < count; i++) {
        if (declared[i].direction == PACK_WORKSPACE && parts > 1)
            launch->scratch.workspace = (size_t)(items * parts) * declared[i].element_bytes;
        if (declared[i].direction == PACK_COUNTERS)
            launch->scratch.counters =
                (parts > 1 ? (size_t)items : declared[i].fixed_rows) * sizeof(unsigned);
    }
    const uint64_t limit = least(handle->max_grid, (uint64_t)handle->device.facts.max_grid);
    launch->blocks = launch_blocks(variant, items * parts, (uint32_t)limit);
    return HONE_SUCCESS;
}

hone_status launch_family(hone_handle handle, const char *routine, const char *type,
                          union argument *arguments) {
    struct device *device = &handle->device;
    struct launch launch;
    struct scratch scratch = {0};
    const struct kernel *kernel;
    TRY(launch_plan(handle, routine, type, arguments, &launch));
    if (launch.blocks == 0)
        return HONE_SUCCESS;
    TRY(launch_load(handle, launch.choice.variant, &kernel));
    if (launch.scratch.workspace > 0 || launch.scratch.counters > 0)
        TRY(scratch_reserve(&handle->scratch, device, launch.scratch, &scratch));
    uint32_t count;
    const struct pack_argument *declared = declarations(handle, launch.choice.variant, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (declared[i].direction == PACK_WORKSPACE)
            arguments[i].pointer = scratch.workspace;
        if (declared[i].direction == PACK_COUNTERS)
            arguments[i].pointer = scratch.counters;
    }
    handle->last = launch.choice;
    return device->backend->launch(device, kernel, launch.blocks, arguments, count);
}
