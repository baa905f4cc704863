#include "call.h"

#include "added_packs.h"
#include "checks.h"
#include "dispatch.h"
#include "layouts.h"
#include "operands.h"
#include "ordinary.h"
#include "plan.h"

#include <string.h>

static struct sized_call sizes_of(const struct job *job) {
    return (struct sized_call){job->function, job->declared, job->arguments, &job->handle->device.failure};
}

static hone_status clear(const struct job *job, size_t position) {
    struct device *device = &job->handle->device;
    void *output = job->arguments[position].pointer;
    const int64_t items = operand_items(job, position),
                  item_bytes = (int64_t)operand_item_bytes(job, position);
    TRY(operand_check(job, position));
    if (!is_addressable(item_bytes, items, 1))
        return FAIL(&device->failure, HONE_INVALID_SIZE,
                    "%s: at these sizes, %s is more than memory can hold", job->function,
                    declaration_name(job->declared, position));
    if (items * item_bytes == 0)
        return HONE_SUCCESS;
    if (!operand_is_on_host(job, position))
        return device->backend->fill(device, output, 0, (size_t)(items * item_bytes));
    memset(output, 0, (size_t)(items * item_bytes));
    return HONE_SUCCESS;
}

static hone_status finish_empty(const struct job *job) {
    const struct declaration *declared = job->declared;
    FOR_EACH_BIT (i, declared->operands) {
        if (declared->interfaces[i].traits & PACK_ALWAYS_REQUIRED)
            TRY(check_pointer(job->function, declaration_name(declared, i), job->arguments[i].pointer, 1,
                              &job->handle->device.failure));
        if (declared->interfaces[i].traits & PACK_CLEARED_IF_EMPTY)
            TRY(clear(job, i));
    }
    return HONE_SUCCESS;
}

static bool is_in_host_mode(const struct job *job) {
    return job->declared->by_pointer_mode && job->handle->pointer_mode == HONE_POINTER_HOST;
}

/* Every check, in the order of the family's convention. A call with nothing to do is finished here. */
static hone_status check_fully(const struct job *job, bool *is_finished) {
    const struct sized_call sized = sizes_of(job);
    bool has_work;
    TRY(sizes_check(&sized, true, &has_work));
    *is_finished = !has_work;
    if (!has_work)
        return finish_empty(job);
    if (is_in_host_mode(job))
        TRY(host_mode_find_identity(job, is_finished));
    if (*is_finished)
        return HONE_SUCCESS;
    FOR_EACH_BIT (i, declaration_present(job->declared, job->arguments))
        TRY(operand_check(job, i));
    return job->declared->interface->convention == PACK_LAPACK ? HONE_SUCCESS : layouts_check(&sized);
}

/* What is left to find out of an ordinary call. */
static hone_status check_briefly(const struct job *job, bool *is_finished) {
    if (is_in_host_mode(job))
        TRY(host_mode_find_identity(job, is_finished));
    FOR_EACH_BIT (i, *is_finished ? 0 : operands_to_locate(job->declared))
        TRY(operand_check_place(job, i));
    return HONE_SUCCESS;
}

static hone_status call(const struct job *job, item_function *on_host) {
    const struct sized_call sized = sizes_of(job);
    bool is_finished = false;
    FOR_EACH_BIT (i, job->declared->optional)
        job->arguments[job->declared->interfaces[i].presence - 1].scalar = job->arguments[i].pointer != NULL;
    TRY(sizes_take_choices(&sized));
    TRY(call_is_ordinary(job->declared, job->arguments) ? check_briefly(job, &is_finished)
                                                        : check_fully(job, &is_finished));
    if (is_finished)
        return HONE_SUCCESS;
    if (!is_in_host_mode(job))
        return dispatch_job(job);
    return on_host ? host_mode_compute(job, on_host) : host_mode_dispatch(job);
}

static hone_status query(const struct job *job, size_t *bytes) {
    hone_handle handle = job->handle;
    const struct sized_call sized = sizes_of(job);
    struct scratch_size needed = {0};
    struct choice choice;
    bool has_work;
    TRY(sizes_take_choices(&sized));
    TRY(sizes_check(&sized, false, &has_work));
    TRY(check_pointer(job->function, "bytes", bytes, _Alignof(size_t), &handle->device.failure));
    if (has_work) {
        TRY(selector_choose_declared(&handle->selector, job->declared, job->arguments, &choice,
                                     &handle->device.failure));
        TRY(plan_measure(job, choice, &needed));
    }
    *bytes = needed.workspace;
    return HONE_SUCCESS;
}

static struct declaration built_in_declaration(hone_handle handle, size_t family) {
    const struct family_selector *known = selector_built_in(&handle->selector, family);
    return known ? known->declared : declaration_of(&built_in_pack, &built_in_pack.families[family]);
}

hone_status call_built_in(hone_handle handle, const char *function, size_t family,
                          union argument *arguments) {
    TRY(check_handle(function, handle));
    const struct declaration declared = built_in_declaration(handle, family);
    return call(&(struct job){handle, function, &declared, .arguments = arguments},
                built_in_item_functions[family]);
}

hone_status query_built_in(hone_handle handle, const char *function, size_t family, union argument *arguments,
                           size_t *bytes) {
    TRY(check_handle(function, handle));
    const struct declaration declared = built_in_declaration(handle, family);
    return query(&(struct job){handle, function, &declared, .arguments = arguments}, bytes);
}

/* A family that the library was not built with has its declaration in its pack. */
static hone_status take_from_pack(const struct job *job, const char *routine, const char *type,
                                  uint64_t signature, const int64_t *given, struct declaration *declared) {
    hone_handle handle = job->handle;
    const struct family_selector *found;
    TRY(check_handle(job->function, handle));
    TRY(added_packs_find(handle, routine, type, signature, &found));
    if (!found)
        return FAIL(&handle->device.failure, HONE_NO_CODE,
                    "%s has no code for %s: add that to the targets with which its family is shipped",
                    job->function, handle->device.facts.architecture);
    if (signature == 0 || pack_signature(found->pack, found->family) != signature)
        return FAIL(&handle->device.failure, HONE_INVALID_PACK,
                    "%s: %s has a family called %s with other arguments; ship it and build again",
                    job->function, pack_set_source(&handle->packs, found->pack), routine);
    *declared = found->declared;
    memcpy(job->arguments, given, declared->given * sizeof *given);
    return HONE_SUCCESS;
}

hone_status hone_call_family(hone_handle handle, const char *function, const char *routine, const char *type,
                             uint64_t signature, const int64_t *arguments) {
    struct declaration declared;
    union argument frame[PACK_MAX_ARGUMENTS];
    const struct job job = {handle, function, &declared, .arguments = frame};
    TRY(take_from_pack(&job, routine, type, signature, arguments, &declared));
    return call(&job, NULL);
}

hone_status hone_query_family(hone_handle handle, const char *function, const char *routine, const char *type,
                              uint64_t signature, const int64_t *arguments, size_t *bytes) {
    struct declaration declared;
    union argument frame[PACK_MAX_ARGUMENTS];
    const struct job job = {handle, function, &declared, .arguments = frame};
    TRY(take_from_pack(&job, routine, type, signature, arguments, &declared));
    return query(&job, bytes);
}
