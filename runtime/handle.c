/* A handle's life and settings. */
#include "handle.h"

#include "device.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void detach(hone_handle handle) {
    /* A handle that has launched nothing has nothing to wait for. */
    if (handle->last.variant)
        handle->device.backend->drain(&handle->device);
    for (uint32_t i = 0; handle->kernels && i < handle->pack.count->variants; i++)
        if (handle->kernels[i].variant)
            handle->device.backend->unload(&handle->device, &handle->kernels[i]);
    free(handle->kernels);
    selector_close(&handle->selector);
    handle->kernels = NULL;
    handle->pack = (struct pack){0};
    handle->last = (struct choice){0};
}

hone_status handle_attach(hone_handle handle, const void *bytes, size_t size) {
    detach(handle);
    TRY(pack_open(&handle->pack, bytes, size, &handle->device.failure));
    handle->kernels = calloc((size_t)handle->pack.count->variants + 1, sizeof *handle->kernels);
    if (handle->kernels && selector_open(&handle->selector, &handle->pack, &handle->device.facts))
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

static hone_status configure(hone_handle handle) {
    const char *variant = getenv("HONE_VARIANT");
    TRY(read_max_grid(handle));
    TRY(read_check_pointers(handle));
    TRY(handle_attach(handle, linked_pack, linked_pack_bytes));
    TRY(selector_require_code(&handle->selector, &handle->device.failure));
    return variant && *variant ? selector_force(&handle->selector, variant, &handle->device.failure)
                               : HONE_SUCCESS;
}

hone_status hone_create_on(hone_handle *handle, const char *device) {
    if (!handle)
        return FAIL(failure_without_handle(), HONE_INVALID_POINTER, "hone_create: handle is NULL");
    *handle = NULL;
    TRY(handle_open(handle, device));
    const hone_status status = configure(*handle);
    if (status != HONE_SUCCESS) {
        *failure_without_handle() = (*handle)->device.failure;
        hone_destroy(*handle);
        *handle = NULL;
    }
    return status;
}

hone_status hone_create(hone_handle *handle) {
    return hone_create_on(handle, NULL);
}

hone_status hone_destroy(hone_handle handle) {
    if (!handle)
        return FAIL_NULL_HANDLE();
    detach(handle);
    scratch_release(&handle->scratch, &handle->device);
    handle->device.backend->close(&handle->device);
    free(handle);
    return HONE_SUCCESS;
}

const char *hone_last_error(hone_handle handle) {
    return handle ? handle->device.failure.text : failure_without_handle()->text;
}

const char *hone_version(void) {
    return HONE_VERSION;
}

const char *hone_device_name(hone_handle handle) {
    return handle ? handle->device.facts.name : "";
}

const char *hone_last_variant(hone_handle handle) {
    return handle && handle->last.variant ? handle->last.variant->name : "";
}

const char *hone_last_provenance(hone_handle handle) {
    static const char *const names[] = {[PACK_MEASURED] = "measured",
                                        [PACK_CARRIED] = "carried",
                                        [PACK_BASELINE] = "baseline",
                                        [PACK_FORCED] = "forced"};
    return handle && handle->last.variant ? names[handle->last.provenance] : "";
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
