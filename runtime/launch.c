#include "launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BLOCKS_IN_Y_OR_Z = 65535 };

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

int64_t launch_parts(struct split split, int units, int64_t forced) {
    if (split.span <= 0 || split.items <= 0 || split.columns <= split.span || split.items > INT64_MAX / 4)
        return 1;
    /* The second leaves a kernel's 64-bit loop room for one more step of the grid. */
    const int64_t most = least((split.columns - 1) / split.span + 1, INT64_MAX / 2 / split.items);
    if (forced > 0)
        return least(most, forced);
    if (split.blocks_per_unit <= 0)
        return most;
    return least(most, (units * least(split.blocks_per_unit, INT32_MAX) - 1) / split.items + 1);
}

void launch_unload(hone_handle handle, struct kernel *kernels) {
    if (!kernels)
        return;
    handle->device.backend->unload(&handle->device, kernels);
    free(kernels->variables);
    free(kernels->image);
    free(kernels);
}

struct symbol {
    char text[sizeof((struct pack_variant){0}.name) + sizeof((struct pack_kernel){0}.symbol)];
};

static const char *spell(struct symbol *symbol, const struct pack_variant *variant,
                         const struct pack_kernel *declared) {
    if (*declared->symbol != PACK_NAME_MARK)
        return *declared->symbol ? declared->symbol : variant->name;
    snprintf(symbol->text, sizeof symbol->text, "%s%s", variant->name, declared->symbol + 1);
    return symbol->text;
}

static hone_status load_first(hone_handle handle, const struct choice *choice, struct kernel *kernel) {
    void *image;
    struct pack_variant unpacked = *choice->variant;
    TRY(pack_set_image(&handle->packs, choice->pack, choice->variant, &image, &unpacked.image_bytes,
                       &handle->device.failure));
    const hone_status status = handle->device.backend->load(&handle->device, &unpacked, image, kernel);
    if (status != HONE_SUCCESS) {
        free(image);
        return status;
    }
    kernel->variant = choice->variant;
    kernel->image = image;
    return HONE_SUCCESS;
}

static hone_status find_variables(struct device *device, const struct choice *choice, struct kernel *first) {
    const struct pack *pack = choice->pack;
    const struct pack_span span =
        pack->plans ? pack->plans[choice->variant - pack->variants].variables : (struct pack_span){0};
    if (span.count > 0 && !(first->variables = calloc(span.count, sizeof *first->variables)))
        return FAIL(&device->failure, HONE_MEMORY_ERROR, "no host memory for the variables of %s",
                    choice->variant->name);
    for (uint32_t i = 0; i < span.count; i++) {
        const char *symbol = pack->variables[span.first + i].symbol;
        const hone_status status =
            device->backend->find_variable(device, first, symbol, &first->variables[i]);
        if (status != HONE_SUCCESS) {
            const struct failure cause = device->failure;
            return FAIL(&device->failure, status,
                        "cannot find the variable %s, which must not be static, in %s: %s", symbol,
                        choice->variant->name, cause.text);
        }
    }
    return HONE_SUCCESS;
}

static hone_status load(hone_handle handle, const struct choice *choice, const struct pack_kernel *declared,
                        uint32_t count, struct kernel **loaded) {
    struct kernel *kernels = calloc(count, sizeof *kernels);
    if (!kernels)
        return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "no host memory for the kernels of %s",
                    choice->variant->name);
    struct symbol symbol;
    kernels->symbol = spell(&symbol, choice->variant, declared);
    hone_status status = load_first(handle, choice, kernels);
    if (status != HONE_SUCCESS) {
        free(kernels);
        return status;
    }
    for (uint32_t i = 1; status == HONE_SUCCESS && i < count; i++) {
        kernels[i] = *kernels;
        kernels[i].symbol = spell(&symbol, choice->variant, &declared[i]);
        status = handle->device.backend->find(&handle->device, &kernels[i]);
    }
    if (status == HONE_SUCCESS)
        status = find_variables(&handle->device, choice, kernels);
    if (status == HONE_SUCCESS) {
        *loaded = kernels;
        return status;
    }
    const struct failure cause = handle->device.failure;
    launch_unload(handle, kernels);
    handle->device.failure = cause;
    return status;
}

hone_status launch_load(hone_handle handle, const struct choice *choice, const struct pack_kernel *declared,
                        uint32_t count, const struct kernel **kernels) {
    struct kernel **slot =
        &handle->kernels[choice->pack - handle->packs.packs][choice->variant - choice->pack->variants];
    if (!*slot && count > 0)
        TRY(load(handle, choice, declared, count, slot));
    *kernels = *slot;
    return HONE_SUCCESS;
}

hone_status launch_clamp(hone_handle handle, const struct pack_variant *variant, const int64_t *blocks,
                         bool loops, struct geometry *geometry) {
    struct device *device = &handle->device;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t reported = axis == 0 ? device->facts.max_grid : MOST_BLOCKS_IN_Y_OR_Z;
        const int64_t most = blocks[axis] > 1 ? least(reported, UINT32_MAX / geometry->block[axis]) : 1;
        if (!loops && blocks[axis] > most)
            return FAIL(&device->failure, HONE_INVALID_SIZE,
                        "%s would need %" PRId64 " blocks in %c, where a launch has at most %" PRId64
                        ", and its family does not say that it loops over the grid",
                        variant->name, blocks[axis], "xyz"[axis], most);
        geometry->grid[axis] = (uint32_t)least(blocks[axis], loops ? least(most, handle->max_grid) : most);
    }
    geometry->wanted_blocks = blocks[0];
    return HONE_SUCCESS;
}
