/* A handle's life and settings. */
#include "handle.h"

#include "added_packs.h"
#include "device.h"
#include "launch.h"
#include "log.h"
#include "numerics_modes.h"
#include "trace.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void detach(hone_handle handle) {
    struct device *device = &handle->device;
    /* A handle that has launched nothing has nothing to wait for. */
    if (handle->last.variant)
        device->backend->drain(device);
    for (size_t i = 0; i < handle->packs.count; i++) {
        struct kernel **kernels = handle->kernels[i];
        for (uint32_t k = 0; kernels && k < handle->packs.packs[i].count->variants; k++)
            launch_unload(handle, kernels[k]);
        free(kernels);
        handle->kernels[i] = NULL;
    }
    selector_close(&handle->selector);
    pack_set_close(&handle->packs);
    handle->last = (struct choice){0};
}

hone_status handle_attach(hone_handle handle, struct pack_places places) {
    struct pack_set *set = &handle->packs;
    detach(handle);
    TRY(pack_set_open(set, places, handle->device.facts.architecture, &handle->device.failure));
    bool has_memory = selector_open(&handle->selector, set->packs, set->count, &handle->device.facts);
    for (size_t i = 0; has_memory && i < set->count; i++) {
        handle->kernels[i] = calloc((size_t)set->packs[i].count->variants + 1, sizeof(void *));
        has_memory = handle->kernels[i] != NULL;
    }
    if (has_memory)
        return HONE_SUCCESS;
    detach(handle);
    return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "no host memory for the table of kernels");
}

hone_status handle_open(hone_handle *handle, const char *device) {
    hone_handle opened = calloc(1, sizeof *opened);
    if (!opened)
        return FAIL(failure_without_handle(), HONE_MEMORY_ERROR, "no host memory for a handle");
    hone_status status = device_find(&opened->device, device);
    if (status == HONE_SUCCESS)
        status = opened->device.backend->open(&opened->device);
    if (status != HONE_SUCCESS) {
        *failure_without_handle() = opened->device.failure;
        free(opened);
        return status;
    }
    opened->max_grid = UINT32_MAX;
    opened->checks_pointers = true;
    *handle = opened;
    return HONE_SUCCESS;
}

static hone_status read_max_grid(hone_handle handle) {
    const char *text = getenv("HONE_MAX_GRID");
    if (!text || !*text)
        return HONE_SUCCESS;
    char *end;
    const unsigned long long blocks = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || blocks == 0)
        return FAIL(&handle->device.failure, HONE_INVALID_VALUE,
                    "HONE_MAX_GRID is '%.64s'; expected a positive number of blocks", text);
    handle->max_grid = blocks < UINT32_MAX ? (uint32_t)blocks : UINT32_MAX;
    return HONE_SUCCESS;
}

static hone_status read_check_pointers(hone_handle handle) {
    const char *text = getenv("HONE_CHECK_POINTERS");
    if (!text || !*text)
        return HONE_SUCCESS;
    if (strcmp(text, "0") != 0 && strcmp(text, "1") != 0)
        return FAIL(&handle->device.failure, HONE_INVALID_VALUE,
                    "HONE_CHECK_POINTERS is '%.64s'; expected 0 or 1", text);
    handle->checks_pointers = *text == '1';
    return HONE_SUCCESS;
}

static hone_status configure(hone_handle handle, const struct kernel_source *source) {
    const char *variant = getenv("HONE_VARIANT");
    TRY(read_max_grid(handle));
    TRY(read_check_pointers(handle));
    TRY(numerics_read_environment(handle));
    TRY(log_open(handle));
    TRY(trace_open(handle));
    TRY(handle_attach(handle, linked_places(source, handle->device.facts.architecture)));
    TRY(added_packs_attach(handle));
    log_device(handle);
    TRY(selector_require_code(&handle->selector, &handle->device.failure));
    return variant && *variant ? selector_force(&handle->selector, variant, &handle->device.failure)
                               : HONE_SUCCESS;
}

hone_status handle_create(hone_handle *handle, const char *device, const struct kernel_source *source) {
    *handle = NULL;
    TRY(handle_open(handle, device));
    const hone_status status = configure(*handle, source);
    if (status != HONE_SUCCESS) {
        *failure_without_handle() = (*handle)->device.failure;
        hone_destroy(*handle);
        *handle = NULL;
    }
    return status;
}

hone_status hone_create_on(hone_handle *handle, const char *device) {
    if (!handle)
        return FAIL(failure_without_handle(), HONE_INVALID_POINTER, "hone_create: handle is NULL");
    const struct kernel_source source = own_kernel_source();
    return handle_create(handle, device, &source);
}

hone_status hone_create(hone_handle *handle) {
    return hone_create_on(handle, NULL);
}

hone_status hone_destroy(hone_handle handle) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    const hone_status traced = trace_close(handle);
    detach(handle);
    scratch_release(&handle->scratch, &handle->device);
    handle->device.backend->close(&handle->device);
    log_close(handle);
    free(handle);
    return traced;
}

const char *hone_last_error(hone_handle handle) {
    return handle ? handle->device.failure.text : failure_without_handle()->text;
}

const char *hone_device_name(hone_handle handle) {
    return handle ? handle->device.facts.name : "";
}

const char *hone_last_variant(hone_handle handle) {
    return handle && handle->last.variant ? handle->last.variant->name : "";
}

const char *hone_last_provenance(hone_handle handle) {
    return handle && handle->last.variant ? provenance_name(handle->last.provenance) : "";
}

hone_status hone_set_stream(hone_handle handle, void *stream) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    handle->device.stream = stream;
    return HONE_SUCCESS;
}

hone_status hone_get_stream(hone_handle handle, void **stream) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    if (!stream)
        return FAIL(&handle->device.failure, HONE_INVALID_POINTER, "hone_get_stream: stream is NULL");
    *stream = handle->device.stream;
    return HONE_SUCCESS;
}

hone_status hone_synchronize(hone_handle handle) {
    return handle ? handle->device.backend->synchronize(&handle->device) : FAIL_NULL_HANDLE();
}
