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

hone_status launch_family(hone_handle handle, const char *routine, const char *type,
                          union argument *arguments) {
    struct device *device = &handle->device;
    struct choice choice;
    const struct kernel *kernel;
    TRY(selector_choose(&handle->selector, routine, type, arguments, &choice, &device->failure));
    const uint32_t blocks =
        launch_blocks(choice.variant, arguments[choice.variant->extent].scalar,
                      (uint32_t)least(handle->max_grid, (uint64_t)device->facts.max_grid));
    if (blocks == 0)
        return HONE_SUCCESS;
    TRY(launch_load(handle, choice.variant, &kernel));
    handle->last = choice;
    return device->backend->launch(device, kernel, blocks, arguments,
                                   handle->pack.families[choice.variant->family].arguments.count);
}
