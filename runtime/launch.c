#include "launch.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_BLOCKS_IN_Y_OR_Z = 65535 };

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

hone_status launch_load(hone_handle handle, const struct pack *pack, const struct pack_variant *variant,
                        const struct kernel **kernel) {
    const ptrdiff_t position = pack - handle->packs.packs;
    struct kernel *slot = &handle->kernels[position][variant - pack->variants];
    *kernel = slot;
    if (slot->variant)
        return HONE_SUCCESS;
    void *image;
    struct pack_variant unpacked = *variant;
    TRY(pack_set_image(&handle->packs, pack, variant, &image, &unpacked.image_bytes,
                       &handle->device.failure));
    const char *symbol = pack->steps ? pack->variant_recipes[variant - pack->variants].symbol : "";
    slot->symbol = *symbol ? symbol : NULL;
    const hone_status status = handle->device.backend->load(&handle->device, &unpacked, image, slot);
    if (status != HONE_SUCCESS) {
        free(image);
        return status;
    }
    slot->variant = variant;
    slot->image = image;
    return HONE_SUCCESS;
}

static int64_t choose_parts(hone_handle handle, const struct pack_variant *variant, int64_t items,
                            int64_t columns) {
    if (handle->forced_parts > 0)
        return (int64_t)least((uint64_t)handle->forced_parts, (uint64_t)most_parts(variant, items, columns));
    return launch_parts(variant, items, columns, handle->device.facts.units);
}

static hone_status size_panels(hone_handle handle, const struct pack_variant *variant,
                               const struct pack_argument *declared, const union argument *arguments,
                               size_t *bytes) {
    const uint64_t rows = (uint64_t)arguments[declared->rows].scalar;
    const int64_t items = arguments[variant->extent].scalar;
    const uint64_t row_bytes = (least(variant->span, rows) + declared->fixed_rows) * declared->element_bytes;
    if (__builtin_mul_overflow(rows, row_bytes, bytes) || __builtin_mul_overflow(*bytes, items, bytes))
        return FAIL(&handle->device.failure, HONE_INVALID_SIZE,
                    "the workspace for %" PRId64 " matrices of n = %" PRIu64 " is more than memory can hold",
                    items, rows);
    return HONE_SUCCESS;
}

hone_status launch_plan_choice(hone_handle handle, struct choice choice, union argument *arguments,
                               struct launch *launch) {
    *launch = (struct launch){.choice = choice};
    const struct pack_variant *variant = choice.variant;
    const int64_t items = arguments[variant->extent].scalar;
    int64_t parts = 1;
    const uint32_t count = choice.family->arguments.count;
    const struct pack_argument *declared = pack_arguments(choice.pack, choice.family);
    for (uint32_t i = 0; i < count; i++)
        if (declared[i].direction == PACK_PARTS)
            arguments[i].scalar = parts =
                choose_parts(handle, variant, items, arguments[declared[i].columns].scalar);
    for (uint32_t i = 0; i < count; i++) {
        if (declared[i].direction == PACK_WORKSPACE && declared[i].rows != PACK_NONE && variant->span > 0)
            TRY(size_panels(handle, variant, &declared[i], arguments, &launch->scratch.workspace));
        else if (declared[i].direction == PACK_WORKSPACE && parts > 1)
            launch->scratch.workspace = (size_t)(items * parts) * declared[i].element_bytes;
        if (declared[i].direction == PACK_COUNTERS)
            launch->scratch.counters =
                (parts > 1 ? (size_t)items : declared[i].fixed_rows) * sizeof(unsigned);
    }
    launch->tasks = items * parts;
    return HONE_SUCCESS;
}

hone_status launch_plan(hone_handle handle, const char *routine, const char *type, union argument *arguments,
                        struct launch *launch) {
    struct choice choice;
    TRY(selector_choose(&handle->selector, routine, type, arguments, &choice, &handle->device.failure));
    return launch_plan_choice(handle, choice, arguments, launch);
}

hone_status launch_prepare(hone_handle handle, struct launch *launch, union argument *arguments) {
    const struct scratch_size own = {launch->scratch.counters,
                                     launch->workspace ? 0 : launch->scratch.workspace};
    struct scratch scratch = {0};
    TRY(launch_load(handle, launch->choice.pack, launch->choice.variant, &launch->kernel));
    if (own.workspace > 0 || own.counters > 0)
        TRY(scratch_reserve(&handle->scratch, &handle->device, own, &scratch));
    const struct pack_argument *declared = pack_arguments(launch->choice.pack, launch->choice.family);
    for (uint32_t i = 0; i < launch->choice.family->arguments.count; i++) {
        if (declared[i].direction == PACK_WORKSPACE)
            arguments[i].pointer = launch->workspace ? launch->workspace : scratch.workspace;
        if (declared[i].direction == PACK_COUNTERS)
            arguments[i].pointer = scratch.counters;
    }
    return HONE_SUCCESS;
}

/* HIP reports larger limits than it keeps. */
static uint64_t most_blocks(const struct device_facts *facts, int axis, uint32_t threads) {
    return least(axis == 0 ? (uint64_t)facts->max_grid : MOST_BLOCKS_IN_Y_OR_Z, UINT32_MAX / threads);
}

hone_status launch_grid(hone_handle handle, const struct launch *launch, union argument *arguments,
                        struct geometry geometry, const int64_t *blocks, bool loops) {
    struct device *device = &handle->device;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t most = blocks[axis] > 1 ? most_blocks(&device->facts, axis, geometry.block[axis]) : 1;
        if (!loops && (uint64_t)blocks[axis] > most)
            return FAIL(&device->failure, HONE_INVALID_SIZE,
                        "%s would need %" PRId64 " blocks in %c, where a launch has at most %" PRIu64
                        ", and its family does not say that it loops over the grid",
                        launch->choice.variant->name, blocks[axis], "xyz"[axis], most);
        geometry.grid[axis] =
            (uint32_t)least((uint64_t)blocks[axis], loops ? least(most, handle->max_grid) : most);
    }
    handle->last = launch->choice;
    return device->backend->launch(device, launch->kernel, &geometry, arguments);
}

hone_status launch_run(hone_handle handle, const struct launch *launch, union argument *arguments,
                       int64_t tasks) {
    const struct pack_variant *variant = launch->choice.variant;
    const struct geometry geometry = {.block = {variant->threads, 1, 1},
                                      .arguments = launch->choice.family->arguments.count,
                                      .wanted_blocks = (tasks - 1) / variant->items_per_block + 1};
    const int64_t blocks[] = {launch_blocks(variant, tasks, UINT32_MAX), 1, 1};
    return launch_grid(handle, launch, arguments, geometry, blocks, true);
}

hone_status launch_once(hone_handle handle, struct launch *launch, union argument *arguments) {
    if (launch->tasks <= 0)
        return HONE_SUCCESS;
    TRY(launch_prepare(handle, launch, arguments));
    return launch_run(handle, launch, arguments, launch->tasks);
}
