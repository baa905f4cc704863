#include "operand.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 4096 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t extent(const union argument *arguments, int32_t position, size_t otherwise) {
    return position == PACK_NONE ? otherwise : (size_t)arguments[position].scalar;
}

void operand_lay_out(struct operand *operand, const union argument *arguments, bool misaligned, bool tight) {
    const struct pack_argument *declared = &operand->declared;
    const size_t element = declared->element_bytes, rows = extent(arguments, declared->rows, 1);
    const size_t leading = extent(arguments, declared->leading, rows);
    operand->items = extent(arguments, declared->count, 1);
    operand->kinds = least(operand->items, MAX_KINDS);
    operand->is_indirect = extent(arguments, declared->indirect, 0) != 0;
    operand->column = rows * element;
    operand->leading = leading * element;
    operand->columns = extent(arguments, declared->columns, 1);
    operand->slot = extent(arguments, declared->stride, leading * operand->columns) * element;
    operand->data =
        (operand->items - 1) * operand->slot + (operand->columns - 1) * operand->leading + operand->column;

    operand->lead_guard = GUARD_BYTES + (misaligned ? declared->alignment : 0);
    const size_t slack = -(operand->lead_guard + operand->data) % ARENA_ALIGNMENT;
    operand->is_tight = tight;
    operand->lead_guard += tight ? slack : 0;
    operand->tail_guard = tight ? 0 : GUARD_BYTES + slack;
}

static size_t pointer_bytes(const struct operand *operand) {
    return operand->is_indirect ? operand->items * sizeof(void *) : 0;
}

static size_t allocation_bytes(const struct operand *operand) {
    return operand->lead_guard + operand->data + operand->tail_guard;
}

size_t operand_device_bytes(const struct operand *operand) {
    return allocation_bytes(operand) + arena_footprint(pointer_bytes(operand));
}

static unsigned char *item_on_device(const struct operand *operand, size_t item) {
    return operand->allocation + operand->lead_guard + item * operand->slot;
}

static hone_status no_host_memory(hone_handle handle) {
    return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "the host has no memory left for the inputs");
}

static hone_status upload_pointers(const struct operand *operand, hone_handle handle) {
    void **pointers = calloc(operand->items, sizeof *pointers);
    if (!pointers)
        return no_host_memory(handle);
    for (size_t item = 0; item < operand->items; item++)
        pointers[item] = item_on_device(operand, item);
    const hone_status status = hone_upload(handle, operand->pointers, pointers, pointer_bytes(operand));
    free(pointers);
    return status;
}

static hone_status allocate_on_device(const struct operand *operand, struct arena *arena,
                                      unsigned char **memory, size_t bytes) {
    if (operand->is_tight)
        return hone_malloc(arena->handle, (void **)memory, bytes);
    *memory = arena_take(arena, bytes);
    return HONE_SUCCESS;
}

hone_status operand_allocate(struct operand *operand, struct arena *arena, size_t window_items) {
    hone_handle handle = arena->handle;
    operand->window_items = window_items;
    operand->before = calloc(2 * operand->kinds + window_items, operand->slot);
    if (!operand->before)
        return no_host_memory(handle);
    operand->accepted = operand->before + operand->kinds * operand->slot;
    operand->window = operand->accepted + operand->kinds * operand->slot;
    memset(operand->before, operand->poison, operand->kinds * operand->slot);
    TRY(allocate_on_device(operand, arena, &operand->allocation, allocation_bytes(operand)));
    TRY(allocate_on_device(operand, arena, &operand->pointers, pointer_bytes(operand)));
    return operand->is_indirect ? upload_pointers(operand, handle) : HONE_SUCCESS;
}

void operand_release(struct operand *operand, hone_handle handle) {
    if (operand->is_tight) {
        hone_free(handle, operand->allocation);
        hone_free(handle, operand->pointers);
    }
    free(operand->before);
}

size_t operand_kind_of(const struct operand *operand, size_t item) {
    return item + 1 == operand->items ? operand->kinds - 1 : item % (operand->kinds - 1);
}

void *operand_argument(const struct operand *operand) {
    return operand->is_indirect ? operand->pointers : item_on_device(operand, 0);
}

hone_status operand_restore(const struct operand *operand, hone_handle handle) {
    struct device *device = &handle->device;
    const struct backend *backend = device->backend;
    unsigned char *start = item_on_device(operand, 0);
    const size_t pattern = (operand->kinds - 1) * operand->slot,
                 repeated = (operand->items - 1) * operand->slot;
    TRY(backend->fill(device, operand->allocation, operand->poison, operand->lead_guard));
    if (operand->tail_guard > 0)
        TRY(backend->fill(device, start + operand->data, operand->poison, operand->tail_guard));
    TRY(backend->copy(device, COPY_TO_DEVICE, start + repeated, operand->before + pattern,
                      operand->data - repeated));
    if (pattern > 0)
        TRY(backend->copy(device, COPY_TO_DEVICE, start, operand->before, pattern));
    for (size_t done = pattern; done < repeated; done *= 2)
        TRY(backend->copy(device, COPY_ON_DEVICE, start + done, start, least(done, repeated - done)));
    return HONE_SUCCESS;
}

hone_status operand_download(struct operand *operand, hone_handle handle, size_t first, size_t count) {
    const size_t wanted = count * operand->slot,
                 present = least(wanted, operand->data - first * operand->slot);
    memset(operand->window + present, operand->poison, wanted - present);
    return hone_download(handle, operand->window, item_on_device(operand, first), present);
}

static bool is_poison(const struct operand *operand, const unsigned char *bytes, size_t count) {
    return count == 0 || (*bytes == operand->poison && memcmp(bytes, bytes + 1, count - 1) == 0);
}

hone_status operand_check_surroundings(const struct operand *operand, hone_handle handle,
                                       const char **damage) {
    _Alignas(void *) unsigned char bytes[2 * GUARD_BYTES];
    *damage = NULL;
    TRY(hone_download(handle, bytes, operand->allocation, operand->lead_guard));
    if (!is_poison(operand, bytes, operand->lead_guard))
        *damage = "the guard zone before";
    TRY(hone_download(handle, bytes, item_on_device(operand, 0) + operand->data, operand->tail_guard));
    if (!is_poison(operand, bytes, operand->tail_guard))
        *damage = "the guard zone after";
    for (size_t done = 0; done < pointer_bytes(operand); done += sizeof bytes) {
        const size_t size = least(sizeof bytes, pointer_bytes(operand) - done);
        TRY(hone_download(handle, bytes, operand->pointers + done, size));
        for (size_t at = 0; at < size; at += sizeof(void *)) {
            const void *expected = item_on_device(operand, (done + at) / sizeof(void *));
            if (memcmp(bytes + at, &expected, sizeof expected) != 0)
                *damage = "the array of pointers to";
        }
    }
    return HONE_SUCCESS;
}

bool operand_padding_is_intact(const struct operand *operand, const unsigned char *slot) {
    for (size_t column = 0; column < operand->columns; column++) {
        const size_t from = column * operand->leading + operand->column;
        const size_t to = column + 1 < operand->columns ? (column + 1) * operand->leading : operand->slot;
        if (!is_poison(operand, slot + from, to - from))
            return false;
    }
    return true;
}
