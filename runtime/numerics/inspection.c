#include "inspection.h"

#include "bytes.h"
#include "checks/saved.h"
#include "plan.h"

hone_status inspection_allocate(const struct inspection *inspection, void **memory, double bytes) {
    struct failure *failure = &inspection->handle->device.failure;
    if (*memory)
        return HONE_SUCCESS;
    const hone_status status = bytes < 0x1p62 ? hone_malloc(inspection->handle, memory, (size_t)bytes)
                                              : FAIL(failure, HONE_MEMORY_ERROR, "no device has so many");
    if (status != HONE_MEMORY_ERROR)
        return status;
    const struct failure cause = *failure;
    return FAIL(failure, status, "%s: the numerics checks need %.0f bytes: %s", inspection->job->function,
                bytes, cause.text);
}

hone_status inspection_end(struct inspection *inspection, hone_status status) {
    hone_handle handle = inspection->handle;
    void *const memories[] = {inspection->verdict, inspection->workspace, inspection->before,
                              inspection->result, inspection->expected};
    struct failure first = handle->device.failure;
    for (size_t step = 0; step <= sizeof memories / sizeof *memories; step++) {
        const hone_status outcome =
            step == 0 ? hone_synchronize(handle) : hone_free(handle, memories[step - 1]);
        if (status == HONE_SUCCESS) {
            status = outcome;
            first = handle->device.failure;
        }
    }
    handle->device.failure = first;
    return status;
}

hone_status inspection_clear_verdict(struct inspection *inspection) {
    struct device *device = &inspection->handle->device;
    TRY(inspection_allocate(inspection, &inspection->verdict, sizeof(struct verdict)));
    return device->backend->fill(device, inspection->verdict, 0, sizeof(struct verdict));
}

hone_status inspection_read_verdict(const struct inspection *inspection, struct verdict *verdict) {
    return hone_download(inspection->handle, verdict, inspection->verdict, sizeof *verdict);
}

hone_status inspection_launch(const struct inspection *inspection, const char *routine, const char *type,
                              union argument *arguments) {
    hone_handle handle = inspection->handle;
    const struct choice last = handle->last;
    struct choice choice;
    TRY(selector_choose(&handle->selector, routine, type, arguments, &choice, &handle->device.failure));
    const struct pack_family *own = built_in_family(routine, type);
    const struct declaration declared =
        own ? declaration_of(&built_in_pack, own) : declaration_of(choice.pack, choice.family);
    const hone_status status =
        plan_run(&(struct job){handle, inspection->job->function, &declared, .arguments = arguments}, choice);
    handle->last = last;
    return status;
}

hone_status inspection_visit(const struct inspection *inspection, enum operation operation,
                             const struct view *view, void *copy, void *statuses) {
    if (view->word_bytes == 1)
        return bytes_visit(inspection->handle, operation, view, copy);
    union argument arguments[PACK_MAX_ARGUMENTS] = {
        {.scalar = operation},     {.pointer = view->pointer},      {.scalar = view->word_bytes},
        {.scalar = view->words},   {.scalar = view->exponent_bits}, {.scalar = view->rows},
        {.scalar = view->columns}, {.scalar = view->leading},       {.scalar = view->stride},
        {.scalar = view->count},   {.scalar = view->indirect},      {.scalar = view->triangle},
        {.pointer = copy},         {.pointer = statuses},           {.pointer = inspection->verdict},
    };
    return inspection_launch(inspection, "scan", "s", arguments);
}

size_t inspection_offset(const struct inspection *inspection, const struct view *wanted) {
    size_t offset = 0;
    for (const struct view *view = inspection->views; view < wanted; view++)
        if (view->direction != PACK_IN) {
            const int64_t bytes = view->word_bytes * view->words * view->rows * view->columns * view->count;
            offset += (size_t)SAVED_BYTES(bytes);
        }
    return offset;
}

hone_status inspection_visit_outputs(struct inspection *inspection, enum operation operation, void **copy) {
    const struct view *end = inspection->views + inspection->view_count;
    TRY(inspection_allocate(inspection, copy, (double)inspection_offset(inspection, end)));
    for (const struct view *view = inspection->views; view < end; view++)
        if (view->direction != PACK_IN)
            TRY(inspection_visit(inspection, operation, view,
                                 (char *)*copy + inspection_offset(inspection, view), NULL));
    return HONE_SUCCESS;
}

void *inspection_saved_input(const struct inspection *inspection) {
    for (const struct view *view = inspection->views; view < inspection->views + inspection->view_count;
         view++)
        if (view->direction == PACK_INOUT)
            return (char *)inspection->before + inspection_offset(inspection, view);
    return NULL;
}
