#include "operand.h"

#include "problems/problem.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLED_REPETITIONS = 32 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t extent(const union argument *arguments, int32_t position, size_t otherwise) {
    return position == PACK_NONE ? otherwise : (size_t)llabs(arguments[position].scalar);
}

static size_t device_slot(const struct operand *operand) {
    return operand->slot + operand->folded;
}

void operand_lay_out(struct operand *operand, const union argument *arguments, size_t repeats,
                     bool misaligned, bool tight) {
    const struct pack_argument *declared = &operand->declared;
    const size_t element = declared->element_bytes;
    const size_t rows = declared->fixed_rows ? declared->fixed_rows : extent(arguments, declared->rows, 1);
    /* With a step of 0, all columns or all items are one. */
    const size_t step = extent(arguments, declared->leading, rows), leading = step ? step : rows;
    const size_t columns = step ? extent(arguments, declared->columns, 1) : 1;
    const size_t stride = extent(arguments, declared->stride, leading * columns);
    const size_t folded_columns = columns > 1 ? (repeats - 1) * FOLD_PERIOD : 0;
    operand->items = stride ? extent(arguments, declared->count, 1) : 1;
    operand->kinds = least(operand->items, MAX_KINDS);
    operand->is_indirect = extent(arguments, declared->indirect, 0) != 0;
    operand->column = rows * element;
    operand->leading = leading * element;
    operand->columns = columns - folded_columns;
    operand->period = FOLD_PERIOD * operand->leading;
    operand->folded = folded_columns * operand->leading;
    operand->slot = (stride ? stride : leading * columns) * element - operand->folded;
    operand->data =
        (operand->items - 1) * device_slot(operand) + (columns - 1) * operand->leading + operand->column;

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
    return operand->allocation + operand->lead_guard + item * device_slot(operand);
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
    operand->window_items = window_items = least(window_items, operand->items);
    operand->before = calloc(2 * operand->kinds + window_items + (operand->folded > 0), operand->slot);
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

unsigned char *operand_slot(const struct operand *operand, unsigned char *slots, size_t index) {
    return operand->items == 1 ? slots : slots + index * operand->slot;
}

void *operand_argument(const struct operand *operand) {
    return operand->is_indirect ? operand->pointers : item_on_device(operand, 0);
}

/* Fills `bytes` with copies of the `pattern` bytes at their start. */
static hone_status repeat(struct device *device, unsigned char *start, size_t pattern, size_t bytes) {
    for (size_t done = pattern; done < bytes; done *= 2)
        TRY(device->backend->copy(device, COPY_ON_DEVICE, start + done, start, least(done, bytes - done)));
    return HONE_SUCCESS;
}

/* Moves slots, of which a folded operand has one at a time, except for the repetitions. */
static hone_status transfer(const struct operand *operand, struct device *device, enum copy_kind kind,
                            unsigned char *slots, size_t first, size_t count) {
    unsigned char *start = item_on_device(operand, first);
    const size_t bytes = least(count * device_slot(operand), operand->data - first * device_slot(operand));
    const size_t before_fold = operand->folded ? 2 * operand->period : bytes;
    const struct {
        unsigned char *host, *device;
        size_t bytes;
    } pieces[] = {
        {slots, start, before_fold},
        {slots + before_fold, start + before_fold + operand->folded, bytes - operand->folded - before_fold}};
    for (size_t i = 0; i < 2 && pieces[i].bytes > 0; i++)
        TRY(kind == COPY_TO_DEVICE
                ? device->backend->copy(device, kind, pieces[i].device, pieces[i].host, pieces[i].bytes)
                : device->backend->copy(device, kind, pieces[i].host, pieces[i].device, pieces[i].bytes));
    return HONE_SUCCESS;
}

static hone_status upload(const struct operand *operand, struct device *device, size_t kind, size_t first,
                          size_t count) {
    unsigned char *slots = operand->before + kind * operand->slot;
    if (!operand->folded)
        return transfer(operand, device, COPY_TO_DEVICE, slots, first, count);
    for (size_t i = 0; i < count; i++) {
        TRY(transfer(operand, device, COPY_TO_DEVICE, slots + i * operand->slot, first + i, 1));
        TRY(repeat(device, item_on_device(operand, first + i) + operand->period, operand->period,
                   operand->period + operand->folded));
    }
    return HONE_SUCCESS;
}

hone_status operand_restore(const struct operand *operand, hone_handle handle) {
    struct device *device = &handle->device;
    unsigned char *start = item_on_device(operand, 0);
    const size_t in_pattern = operand->kinds - 1, last = operand->items - 1;
    TRY(device->backend->fill(device, operand->allocation, operand->poison, operand->lead_guard));
    if (operand->tail_guard > 0)
        TRY(device->backend->fill(device, start + operand->data, operand->poison, operand->tail_guard));
    TRY(upload(operand, device, in_pattern, last, 1));
    TRY(upload(operand, device, 0, 0, in_pattern));
    return repeat(device, start, in_pattern * device_slot(operand), last * device_slot(operand));
}

hone_status operand_download(struct operand *operand, hone_handle handle, size_t first, size_t count) {
    if (operand->items == 1)
        first = 0, count = 1;
    if (first + count == operand->items)
        memset(operand->window + (count - 1) * operand->slot, operand->poison, operand->slot);
    TRY(transfer(operand, &handle->device, COPY_TO_HOST, operand->window, first, count));
    return hone_synchronize(handle);
}

hone_status operand_check_repetitions(const struct operand *operand, hone_handle handle, size_t item,
                                      bool *alike) {
    const size_t others = operand->folded / operand->period, samples = least(others, SAMPLED_REPETITIONS);
    const unsigned char *first = item_on_device(operand, operand->items == 1 ? 0 : item) + operand->period;
    unsigned char *spare = operand->window + operand->window_items * operand->slot;
    *alike = true;
    for (size_t sample = 1; *alike && sample <= samples; sample++) {
        TRY(hone_download(handle, spare, first + sample * others / samples * operand->period,
                          operand->period));
        *alike = memcmp(spare, operand->window + operand->period, operand->period) == 0;
    }
    return HONE_SUCCESS;
}

bool bytes_are_all(unsigned char value, const unsigned char *bytes, size_t count) {
    return count == 0 || (*bytes == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}

hone_status operand_check_surroundings(const struct operand *operand, hone_handle handle,
                                       const char **damage) {
    _Alignas(void *) unsigned char bytes[2 * GUARD_BYTES];
    *damage = NULL;
    TRY(hone_download(handle, bytes, operand->allocation, operand->lead_guard));
    if (!bytes_are_all(operand->poison, bytes, operand->lead_guard))
        *damage = "the guard zone before";
    TRY(hone_download(handle, bytes, item_on_device(operand, 0) + operand->data, operand->tail_guard));
    if (!bytes_are_all(operand->poison, bytes, operand->tail_guard))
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
        if (!bytes_are_all(operand->poison, slot + from, to - from))
            return false;
    }
    return true;
}
