#include "host_mode.h"

#include "checks.h"
#include "dispatch.h"
#include "numerics/scan.h"
#include "numerics_modes.h"
#include "operands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* generator/families/operands.lua keeps such an item within this. */
enum { MOST_ITEM_DOUBLES = 16, STAGING_ALIGNMENT = 16 };

hone_status host_mode_find_identity(const struct job *job, bool *is_identity) {
    const struct declaration *declared = job->declared;
    *is_identity = false;
    FOR_EACH_BIT (i, declared->by_pointer_mode) {
        if (!(declared->interfaces[i].traits & PACK_HAS_IDENTITY))
            continue;
        TRY(operand_check(job, i));
        const struct pack_argument *input = &declared->arguments[i];
        if (extent_at(job->arguments, input->indirect, 0) || operand_items(job, i) > 1)
            continue;
        const void *first = job->arguments[i].pointer;
        const double value =
            input->alignment == sizeof(float) ? *(const float *)first : *(const double *)first;
        *is_identity = *is_identity || value == declared->interfaces[i].identity;
    }
    return HONE_SUCCESS;
}

/* If the handle scans, looks at the first element of an item. `side` is PACK_IN or PACK_OUT. */
static hone_status scan(const struct job *job, size_t position, int64_t item, const void *element,
                        enum pack_direction side) {
    const struct pack_argument *operand = &job->declared->arguments[position];
    if (!(job->handle->numerics & NUMERICS_SCAN) || operand->content != PACK_NUMBERS ||
        (operand->direction != side && operand->direction != PACK_INOUT))
        return HONE_SUCCESS;
    struct view view =
        view_of_array(declaration_name(job->declared, position), NULL, side, operand->alignment, 1);
    view.words = declaration_element_bytes(job->declared, position, job->arguments) / view.word_bytes;
    view.count = operand_items(job, position);
    return scan_host_element(job->handle, job->function, &view, item, element);
}

/* A word in each argument. */
static hone_status pass_by_value(const struct job *job, size_t position) {
    const struct argument_interface *interface = &job->declared->interfaces[position];
    const size_t word_bytes = job->declared->arguments[position].alignment;
    const char *words = operand_host_item(job, position, 0);
    TRY(scan(job, position, 0, words, PACK_IN));
    for (size_t i = 0; i < operand_item_bytes(job, position) / word_bytes; i++)
        memcpy(&job->arguments[interface->bits - 1 + i], words + i * word_bytes, word_bytes);
    job->arguments[interface->by_value - 1].scalar = true;
    job->arguments[position].pointer = NULL;
    return HONE_SUCCESS;
}

static size_t staged_bytes(const struct job *job, size_t position) {
    return (size_t)operand_items(job, position) * operand_item_bytes(job, position);
}

/* Between an operand's items on the host and `staged`, where they lie side by side. */
static hone_status transfer(const struct job *job, size_t position, void *staged, enum copy_kind kind) {
    const struct pack_argument *operand = &job->declared->arguments[position];
    const size_t bytes = staged_bytes(job, position), item_bytes = operand_item_bytes(job, position);
    const bool is_packed = operand->stride == PACK_NONE && operand->indirect == PACK_NONE;
    char *packed = is_packed ? job->arguments[position].pointer : malloc(bytes);
    if (!packed)
        return FAIL(&job->handle->device.failure, HONE_MEMORY_ERROR, "%s: no host memory to gather %s",
                    job->function, declaration_name(job->declared, position));
    for (size_t at = 0; !is_packed && kind == COPY_TO_DEVICE && at < bytes; at += item_bytes)
        memcpy(packed + at, operand_host_item(job, position, (int64_t)(at / item_bytes)), item_bytes);
    const hone_status status = kind == COPY_TO_DEVICE ? hone_upload(job->handle, staged, packed, bytes)
                                                      : hone_download(job->handle, packed, staged, bytes);
    for (size_t at = 0; !is_packed && kind == COPY_TO_HOST && status == HONE_SUCCESS && at < bytes;
         at += item_bytes)
        memcpy(operand_host_item(job, position, (int64_t)(at / item_bytes)), packed + at, item_bytes);
    if (!is_packed)
        free(packed);
    return status;
}

/* Points the operands among `on_device` to their places in the handle's staging memory. */
static hone_status stage(const struct job *job, uint64_t operands, union argument *on_device) {
    hone_handle handle = job->handle;
    size_t total = 0;
    TRY(check_may_wait(handle, job->function, true));
    FOR_EACH_BIT (i, operands) {
        if (!is_addressable((int64_t)operand_item_bytes(job, i), operand_items(job, i),
                            INT64_C(4) * PACK_MAX_ARGUMENTS))
            return FAIL(&handle->device.failure, HONE_INVALID_SIZE,
                        "%s: batch_count is %" PRId64 ", more than memory can hold", job->function,
                        operand_items(job, i));
        on_device[i].scalar = (int64_t)total;
        total += staged_bytes(job, i) + -staged_bytes(job, i) % STAGING_ALIGNMENT;
    }
    void *staging;
    TRY(scratch_stage(&handle->scratch, &handle->device, total, &staging));
    FOR_EACH_BIT (i, operands) {
        const struct pack_argument *operand = &job->declared->arguments[i];
        on_device[i].pointer = (char *)staging + on_device[i].scalar;
        if (operand->stride != PACK_NONE)
            on_device[operand->stride].scalar = operand_items(job, i) > 1 ? rows_of(operand, on_device) : 0;
        if (operand->indirect != PACK_NONE)
            on_device[operand->indirect].scalar = false;
        if (operand->direction != PACK_OUT)
            TRY(transfer(job, i, on_device[i].pointer, COPY_TO_DEVICE));
    }
    return HONE_SUCCESS;
}

hone_status host_mode_dispatch(const struct job *job) {
    const struct declaration *declared = job->declared;
    uint64_t staged = 0;
    FOR_EACH_BIT (i, declared->by_pointer_mode) {
        if (declared->interfaces[i].bits && operand_items(job, i) == 1)
            TRY(pass_by_value(job, i));
        else if (operand_items(job, i) > 0)
            staged |= UINT64_C(1) << i;
    }
    if (!staged)
        return dispatch_job(job);
    union argument arguments[PACK_MAX_ARGUMENTS];
    struct job on_device = *job;
    on_device.arguments = memcpy(arguments, job->arguments, sizeof arguments);
    TRY(stage(job, staged, arguments));
    TRY(dispatch_job(&on_device));
    bool has_waited = false;
    FOR_EACH_BIT (i, staged)
        if (declared->arguments[i].direction != PACK_IN) {
            TRY(transfer(job, i, arguments[i].pointer, COPY_TO_HOST));
            has_waited = true;
        }
    return has_waited ? HONE_SUCCESS : hone_synchronize(job->handle);
}

/* It works on copies, so that a call that fails has written nothing. */
static hone_status scan_item(const struct job *job, item_function *function, int64_t item) {
    double copies[PACK_MAX_ARGUMENTS][MOST_ITEM_DOUBLES];
    void *operands[PACK_MAX_ARGUMENTS], **next = operands;
    FOR_EACH_BIT (i, job->declared->operands) {
        *next++ = copies[i];
        if (job->declared->arguments[i].direction != PACK_OUT)
            memcpy(copies[i], operand_host_item(job, i, item), operand_item_bytes(job, i));
        TRY(scan(job, i, item, copies[i], PACK_IN));
    }
    function(operands);
    FOR_EACH_BIT (i, job->declared->operands)
        TRY(scan(job, i, item, copies[i], PACK_OUT));
    return HONE_SUCCESS;
}

hone_status host_mode_compute(const struct job *job, item_function *function) {
    int64_t items = 1;
    FOR_EACH_BIT (i, job->declared->operands)
        items = extent_at(job->arguments, job->declared->arguments[i].count, items);
    for (int64_t item = 0; job->handle->numerics & NUMERICS_SCAN && item < items; item++)
        TRY(scan_item(job, function, item));
    for (int64_t item = 0; item < items; item++) {
        void *operands[PACK_MAX_ARGUMENTS], **next = operands;
        FOR_EACH_BIT (i, job->declared->operands)
            *next++ = operand_host_item(job, i, item);
        function(operands);
    }
    return HONE_SUCCESS;
}
