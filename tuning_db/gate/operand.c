#include "operand.h"

#include "gate/judges/lookup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED_REPETITIONS = 32, SLOW_UPLOAD_BYTES = 4 << 20 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t device_slot(const struct operand *operand) {
    return operand->slot + operand->folded;
}

static size_t shifted_bytes(size_t word, unsigned shift) {
    const size_t bytes = shift * word % 16;
    return shift && !bytes ? word : bytes;
}

void operand_lay_out(struct operand *operand, const struct operand_layout *layout) {
    const struct region on_host = *layout->on_host;
    const size_t folded_columns = on_host.columns > 1 ? (layout->repeats - 1) * FOLD_PERIOD : 0;
    operand->items = on_host.items;
    operand->kinds = least(operand->items, MAX_KINDS);
    operand->is_indirect = layout->is_indirect;
    operand->column = on_host.rows * on_host.element_bytes;
    operand->leading = on_host.leading;
    operand->columns = on_host.columns - folded_columns;
    operand->period = FOLD_PERIOD * operand->leading;
    operand->folded = folded_columns * operand->leading;
    operand->slot = on_host.stride - operand->folded;

    struct region *region = &operand->region;
    *region = *layout->on_device;
    region->live = region->items > 1 ? layout->live : (struct live_items){0};
    operand->is_scattered = region->leading != on_host.leading || region->stride != on_host.stride ||
                            region->runs_backwards || region->live.period > 0;
    operand->data = region_bytes(region);
    operand->is_sparse = layout->is_sparse;
    operand->is_tight = layout->is_tight;
    const size_t alignment = layout->alignment;
    operand->lead_guard =
        GUARD_BYTES +
        (alignment && layout->shift ? alignment : shifted_bytes(region->word_bytes, layout->shift));
    const size_t slack = -(operand->lead_guard + operand->data) % ARENA_ALIGNMENT;
    const size_t unusable = alignment ? slack % alignment : 0;
    operand->lead_guard += layout->is_tight ? slack - unusable : 0;
    operand->tail_guard = layout->is_tight ? unusable : GUARD_BYTES + slack;
}

static size_t pointer_bytes(const struct operand *operand) {
    return operand->is_indirect ? operand->region.items * sizeof(void *) : 0;
}

static size_t allocation_bytes(const struct operand *operand) {
    return operand->lead_guard + operand->data + operand->tail_guard;
}

size_t operand_device_bytes(const struct operand *operand) {
    return operand->is_sparse ? 0 : allocation_bytes(operand) + arena_footprint(pointer_bytes(operand));
}

size_t operand_spare_bytes(const struct operand *operand) {
    return operand->kinds * operand->slot < SLOW_UPLOAD_BYTES ? 0 : allocation_bytes(operand);
}

static unsigned char *item_on_device(const struct operand *operand, size_t item) {
    return placement_item(&operand->region, placement_position(&operand->region, item));
}

static hone_status no_host_memory(hone_handle handle) {
    return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "the host has no memory left for the inputs");
}

static hone_status upload_pointers(const struct operand *operand, hone_handle handle) {
    if (operand->is_sparse) {
        for (size_t item = 0; item < operand->items; item++)
            ((void **)operand->pointers)[placement_position(&operand->region, item)] =
                item_on_device(operand, item);
        return HONE_SUCCESS;
    }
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
    if (operand->is_sparse)
        return bytes ? placement_map(&arena->handle->device, memory, bytes) : HONE_SUCCESS;
    if (operand->is_tight)
        return hone_malloc(arena->handle, (void **)memory, bytes);
    return arena_take(arena, memory, bytes);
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
    operand->region.start = operand->allocation + operand->lead_guard;
    TRY(allocate_on_device(operand, arena, &operand->pointers, pointer_bytes(operand)));
    return operand->is_indirect ? upload_pointers(operand, handle) : HONE_SUCCESS;
}

void operand_release(struct operand *operand, hone_handle handle) {
    if (operand->is_sparse) {
        placement_unmap(operand->allocation, allocation_bytes(operand));
        placement_unmap(operand->pointers, pointer_bytes(operand));
    } else if (operand->is_tight) {
        hone_free(handle, operand->allocation);
        hone_free(handle, operand->pointers);
    }
    free(operand->before);
}

unsigned char *operand_slot(const struct operand *operand, unsigned char *slots, size_t index) {
    return operand->items == 1 ? slots : slots + index * operand->slot;
}

void *operand_argument(const struct operand *operand) {
    return operand->is_indirect ? operand->pointers : placement_item(&operand->region, 0);
}

struct region operand_pointer_region(const struct operand *operand) {
    struct region region = region_of_bytes("", operand->pointers, sizeof(void *), REGION_INPUT);
    snprintf(region.name, sizeof region.name, "the array of pointers to `%s`", operand->declared.name);
    region.element_bytes = region.word_bytes = sizeof(void *);
    region.rows = 1;
    region.items = operand->region.items;
    region.live = operand->region.live;
    return region;
}

/* Fills `bytes` with copies of the `pattern` bytes at their start. */
static hone_status repeat(struct device *device, unsigned char *start, size_t pattern, size_t bytes) {
    for (size_t done = pattern; done < bytes; done *= 2)
        TRY(device->backend->copy(device, COPY_ON_DEVICE, start + done, start, least(done, bytes - done)));
    return HONE_SUCCESS;
}

static hone_status move(struct device *device, enum copy_kind kind, unsigned char *on_host,
                        unsigned char *on_device, size_t bytes) {
    return kind == COPY_TO_DEVICE ? device->backend->copy(device, kind, on_device, on_host, bytes)
                                  : device->backend->copy(device, kind, on_host, on_device, bytes);
}

static hone_status transfer_scattered(const struct operand *operand, struct device *device,
                                      enum copy_kind kind, unsigned char *slot, size_t item) {
    unsigned char *start = item_on_device(operand, item);
    if (operand->region.leading == operand->leading)
        return move(device, kind, slot, start, (operand->columns - 1) * operand->leading + operand->column);
    for (size_t column = 0; column < operand->columns; column++)
        TRY(move(device, kind, slot + column * operand->leading, start + column * operand->region.leading,
                 operand->column));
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
        TRY(move(device, kind, pieces[i].host, pieces[i].device, pieces[i].bytes));
    return HONE_SUCCESS;
}

static hone_status upload(const struct operand *operand, struct device *device, size_t kind, size_t first,
                          size_t count) {
    unsigned char *slots = operand->before + kind * operand->slot;
    if (!operand->folded)
        return transfer(operand, device, COPY_TO_DEVICE, slots, first, count);
    for (size_t i = 0; i < count; i++) {
        TRY(transfer(operand, device, COPY_TO_DEVICE, slots + i * operand->slot, first + i, 1));
        if (!operand->is_sparse)
            TRY(repeat(device, item_on_device(operand, first + i) + operand->period, operand->period,
                       operand->period + operand->folded));
    }
    return HONE_SUCCESS;
}

static hone_status restore_from_host(const struct operand *operand, struct device *device) {
    unsigned char *start = operand->region.start;
    const size_t in_pattern = operand->kinds - 1, last = operand->items - 1;
    TRY(device->backend->fill(device, operand->allocation, operand->poison, operand->lead_guard));
    if (operand->tail_guard > 0)
        TRY(device->backend->fill(device, start + operand->data, operand->poison, operand->tail_guard));
    if (operand->is_scattered) {
        for (size_t item = 0; item <= last; item++)
            TRY(transfer_scattered(
                operand, device, COPY_TO_DEVICE,
                operand->before + (item < last ? item % in_pattern : in_pattern) * operand->slot, item));
        return HONE_SUCCESS;
    }
    TRY(upload(operand, device, in_pattern, last, 1));
    TRY(upload(operand, device, 0, 0, in_pattern));
    return repeat(device, start, in_pattern * device_slot(operand), last * device_slot(operand));
}

hone_status operand_restore(struct operand *operand, hone_handle handle) {
    struct device *device = &handle->device;
    const size_t bytes = allocation_bytes(operand);
    if (operand->is_spare_filled)
        return device->backend->copy(device, COPY_ON_DEVICE, operand->allocation, operand->spare, bytes);
    TRY(restore_from_host(operand, device));
    if (operand->spare)
        TRY(device->backend->copy(device, COPY_ON_DEVICE, operand->spare, operand->allocation, bytes));
    operand->is_spare_filled = operand->spare != NULL;
    return HONE_SUCCESS;
}

hone_status operand_download(struct operand *operand, hone_handle handle, size_t first, size_t count) {
    if (operand->items == 1)
        first = 0, count = 1;
    if (operand->is_scattered) {
        memset(operand->window, operand->poison, count * operand->slot);
        for (size_t i = 0; i < count; i++)
            TRY(transfer_scattered(operand, &handle->device, COPY_TO_HOST,
                                   operand->window + i * operand->slot, first + i));
        return hone_synchronize(handle);
    }
    if (first + count == operand->items)
        memset(operand->window + (count - 1) * operand->slot, operand->poison, operand->slot);
    TRY(transfer(operand, &handle->device, COPY_TO_HOST, operand->window, first, count));
    return hone_synchronize(handle);
}

hone_status operand_check_repetitions(const struct operand *operand, hone_handle handle, size_t item,
                                      bool *alike) {
    const size_t others = operand->is_sparse ? 0 : operand->folded / operand->period;
    const size_t samples = least(others, SAMPLED_REPETITIONS);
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

hone_status operand_check_surroundings(const struct operand *operand, hone_handle handle,
                                       const char **damage) {
    _Alignas(void *) unsigned char bytes[2 * GUARD_BYTES];
    *damage = NULL;
    TRY(hone_download(handle, bytes, operand->allocation, operand->lead_guard));
    if (!bytes_are_all(operand->poison, bytes, operand->lead_guard))
        *damage = "the guard zone before";
    TRY(hone_download(handle, bytes, operand->region.start + operand->data, operand->tail_guard));
    if (!bytes_are_all(operand->poison, bytes, operand->tail_guard))
        *damage = "the guard zone after";
    for (size_t done = 0; !operand->is_sparse && done < pointer_bytes(operand); done += sizeof bytes) {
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
