#include "operands.h"

#include "checks.h"

#include <inttypes.h>

static hone_status check_side(hone_handle handle, const char *function, const char *name,
                              const void *pointer) {
    return handle->pointer_mode == HONE_POINTER_HOST
               ? check_reach(handle, function, name, pointer, SIDE_HOST,
                             "as the handle's host pointer mode requires")
               : check_reach(handle, function, name, pointer, SIDE_DEVICE,
                             "as the handle's device pointer mode requires");
}

hone_status check_by_pointer_mode(hone_handle handle, const char *function, const char *name,
                                  const void *pointer, size_t alignment) {
    TRY(check_pointer(function, name, pointer, alignment, &handle->device.failure));
    return check_side(handle, function, name, pointer);
}

static hone_status check_host_items(const struct job *job, size_t position) {
    const char *name = declaration_name(job->declared, position);
    for (int64_t item = 0, items = operand_items(job, position); item < items; item++)
        if (!operand_host_item(job, position, item))
            return FAIL(&job->handle->device.failure, HONE_INVALID_POINTER, "%s: %s[%" PRId64 "] is NULL",
                        job->function, name, item);
    return check_side(job->handle, job->function, name, operand_host_item(job, position, 0));
}

hone_status operand_check_place(const struct job *job, size_t position) {
    const char *name = declaration_name(job->declared, position);
    const void *pointer = job->arguments[position].pointer;
    if (!(job->declared->by_pointer_mode >> position & 1))
        return check_reach(job->handle, job->function, name, pointer, SIDE_DEVICE,
                           "as a kernel's operand must be in either pointer mode");
    TRY(check_side(job->handle, job->function, name, pointer));
    const bool has_host_items = operand_is_on_host(job, position) &&
                                extent_at(job->arguments, job->declared->arguments[position].indirect, 0);
    return has_host_items ? check_host_items(job, position) : HONE_SUCCESS;
}

hone_status operand_check(const struct job *job, size_t position) {
    const struct declaration *declared = job->declared;
    const struct pack_argument *operand = &declared->arguments[position];
    const union argument *arguments = job->arguments;
    if (rows_of(operand, arguments) == 0 || extent_at(arguments, operand->columns, 1) == 0 ||
        extent_at(arguments, operand->count, 1) == 0)
        return HONE_SUCCESS;
    const size_t asked = (size_t)declaration_alignment(declared, position);
    TRY(check_pointer(job->function, declaration_name(declared, position), arguments[position].pointer,
                      extent_at(arguments, operand->indirect, 0) ? _Alignof(void *)
                      : asked                                    ? asked
                                                                 : operand->alignment,
                      &job->handle->device.failure));
    return operands_to_locate(declared) >> position & 1 ? operand_check_place(job, position) : HONE_SUCCESS;
}

int64_t operand_items(const struct job *job, size_t position) {
    const struct pack_argument *operand = &job->declared->arguments[position];
    const bool is_shared = extent_at(job->arguments, operand->stride, 1) == 0 &&
                           !extent_at(job->arguments, operand->indirect, 0);
    return is_shared ? 1 : extent_at(job->arguments, operand->count, 1);
}

size_t operand_item_bytes(const struct job *job, size_t position) {
    return (size_t)(rows_of(&job->declared->arguments[position], job->arguments) *
                    declaration_element_bytes(job->declared, position, job->arguments));
}

void *operand_host_item(const struct job *job, size_t position, int64_t item) {
    const struct pack_argument *operand = &job->declared->arguments[position];
    const union argument *arguments = job->arguments;
    if (extent_at(arguments, operand->indirect, 0))
        return ((void *const *)arguments[position].pointer)[item];
    const int64_t packed = operand->count == PACK_NONE ? 0 : rows_of(operand, arguments);
    return (char *)arguments[position].pointer +
           item * extent_at(arguments, operand->stride, packed) *
               declaration_element_bytes(job->declared, position, arguments);
}
