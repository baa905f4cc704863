/* The one routine of all users' families: the argument checks and the launch follow the pack's recipes. */
#include "added_packs.h"
#include "base/formula.h"
#include "checks.h"
#include "dispatch.h"

#include <inttypes.h>
#include <string.h>

struct family_call {
    hone_handle handle;
    const char *function;
    const struct pack *pack;
    const struct pack_argument *declared;
    const struct argument_recipe *recipes;
    uint32_t count;
    struct geometry geometry; /* what is the same for every variant */
    union argument arguments[PACK_MAX_ARGUMENTS];
};

#define REFUSE(call, format, ...)                                                                            \
    FAIL(&(call)->handle->device.failure, HONE_INVALID_SIZE, "%s: " format, (call)->function, __VA_ARGS__)

static hone_status find_family(struct family_call *call, const char *routine, const char *type,
                               uint64_t signature) {
    hone_handle handle = call->handle;
    const struct family_selector *found = selector_family(&handle->selector, routine, type);
    if (!found || (!found->table && !found->forced)) {
        TRY(added_packs_attach(handle));
        found = selector_family(&handle->selector, routine, type);
    }
    if (!found || (!found->table && !found->forced))
        return FAIL(&handle->device.failure, HONE_NO_CODE,
                    "%s has no code for %s: add that to the targets with which its family is shipped",
                    call->function, handle->device.facts.architecture);
    const struct family_recipe *recipe = pack_recipe(found->pack, found->family);
    if (!recipe || recipe->signature != signature)
        return FAIL(&handle->device.failure, HONE_INVALID_PACK,
                    "%s: %s has a family called %s with other arguments; ship it and build again",
                    call->function, pack_set_source(&handle->packs, found->pack), routine);
    call->pack = found->pack;
    call->declared = pack_arguments(found->pack, found->family);
    call->recipes = &found->pack->argument_recipes[found->family->arguments.first];
    call->count = found->family->arguments.count;
    return HONE_SUCCESS;
}

static void take_arguments(struct family_call *call, const int64_t *given) {
    for (uint32_t i = 0; i < call->count && call->declared[i].direction != PACK_DERIVED; i++) {
        const struct pack_argument *declared = &call->declared[i];
        call->arguments[i].scalar = given[i];
        call->geometry.arguments++;
        call->geometry.narrow |=
            (uint32_t)(declared->direction == PACK_SCALAR && declared->element_bytes == 4) << i;
    }
}

static hone_status evaluate(const struct family_call *call, struct pack_span formula, const char *what,
                            int64_t *value) {
    if (!formula_evaluate(call->pack, formula, call->arguments, value) || *value < 0)
        return REFUSE(call, "at these sizes, %s would be negative or too large", what);
    return HONE_SUCCESS;
}

static int64_t extent(const struct family_call *call, int32_t position, int64_t otherwise) {
    return position == PACK_NONE ? otherwise : call->arguments[position].scalar;
}

static bool is_operand(const struct pack_argument *declared) {
    return declared->direction >= PACK_IN && declared->direction <= PACK_INOUT;
}

static bool is_empty(const struct family_call *call, const struct pack_argument *operand) {
    return !extent(call, operand->rows, 1) || !extent(call, operand->columns, 1) ||
           !extent(call, operand->count, 1);
}

/* A size of 0 is in order only where it leaves nothing to write. */
static hone_status check_sizes(struct family_call *call, bool may_be_zero) {
    for (uint32_t i = 0; i < call->count; i++) {
        const struct argument_recipe *recipe = &call->recipes[i];
        const int64_t size = call->arguments[i].scalar;
        const char *name = call->declared[i].name;
        if (recipe->multiple == 0 || (size == 0 && may_be_zero))
            continue;
        if (size < recipe->least)
            return REFUSE(call, "%s is %" PRId64 "; expected at least %" PRId64, name, size, recipe->least);
        if (size > recipe->most)
            return REFUSE(call, "%s is %" PRId64 "; expected at most %" PRId64, name, size, recipe->most);
        if (size % recipe->multiple != 0)
            return REFUSE(call, "%s is %" PRId64 "; expected a multiple of %" PRId64, name, size,
                          recipe->multiple);
    }
    return HONE_SUCCESS;
}

/* A leading dimension or a stride must clear the `elements` before it, which become those of `count` steps.
 */
static hone_status check_step(const struct family_call *call, const struct pack_argument *operand,
                              int32_t position, int64_t count, int64_t *elements) {
    const int64_t step = extent(call, position, *elements);
    if (position != PACK_NONE) {
        const bool may_repeat = position == operand->stride && operand->direction == PACK_IN && step == 0;
        const int64_t most = call->declared[position].element_bytes == 4 ? INT32_MAX : INT64_MAX;
        if ((step < *elements && !may_repeat) || step > most)
            return REFUSE(call, "%s is %" PRId64 "; expected %" PRId64 " to %" PRId64,
                          call->declared[position].name, step, *elements, most);
    }
    if (!is_addressable(operand->element_bytes, count, step))
        return REFUSE(call, "at these sizes, %s is more than memory can hold", operand->name);
    *elements = count * step;
    return HONE_SUCCESS;
}

static hone_status check_operand(const struct family_call *call, uint32_t position) {
    const struct pack_argument *operand = &call->declared[position];
    const void *pointer = call->arguments[position].pointer;
    int64_t elements = extent(call, operand->rows, 1);
    TRY(check_step(call, operand, operand->leading, extent(call, operand->columns, 1), &elements));
    TRY(check_step(call, operand, operand->stride, extent(call, operand->count, 1), &elements));
    TRY(check_pointer(call->function, operand->name, pointer, operand->alignment,
                      &call->handle->device.failure));
    return check_reach(call->handle, call->function, operand->name, pointer, SIDE_DEVICE,
                       "as a kernel's operand must be");
}

static hone_status check_arguments(struct family_call *call, bool *writes) {
    TRY(check_sizes(call, true));
    for (uint32_t i = call->geometry.arguments; i < call->count; i++)
        TRY(evaluate(call, call->recipes[i].formula, call->declared[i].name, &call->arguments[i].scalar));
    *writes = false;
    for (const struct pack_argument *operand = call->declared; operand < call->declared + call->count;
         operand++)
        *writes =
            *writes || (is_operand(operand) && operand->direction != PACK_IN && !is_empty(call, operand));
    TRY(check_sizes(call, !*writes));
    for (uint32_t i = 0; *writes && i < call->count; i++)
        if (is_operand(&call->declared[i]) && !is_empty(call, &call->declared[i]))
            TRY(check_operand(call, i));
    return HONE_SUCCESS;
}

static hone_status run(const struct job *job, struct launch *launch) {
    const struct family_call *call = job->context;
    const struct pack_variant *variant = launch->choice.variant;
    const struct variant_recipe *recipe = &call->pack->variant_recipes[variant - call->pack->variants];
    struct geometry geometry = call->geometry;
    int64_t blocks[3], shared_bytes;
    for (int axis = 0; axis < 3; axis++) {
        TRY(evaluate(call, recipe->grid[axis], "the grid", &blocks[axis]));
        if (blocks[axis] == 0)
            return REFUSE(call, "at these sizes, the grid of %s is empty", variant->name);
    }
    TRY(evaluate(call, recipe->shared_bytes, "the shared memory", &shared_bytes));
    if (shared_bytes > variant->shared_limit)
        return REFUSE(call, "at these sizes, %s needs %" PRId64 " bytes of shared memory; the most is %u",
                      variant->name, shared_bytes, variant->shared_limit);
    memcpy(geometry.block, recipe->block, sizeof geometry.block);
    geometry.shared_bytes = (uint32_t)shared_bytes;
    TRY(launch_prepare(call->handle, launch, job->arguments));
    return launch_grid(call->handle, launch, job->arguments, geometry, blocks, recipe->loops);
}

hone_status hone_call_family(hone_handle handle, const char *function, const char *routine, const char *type,
                             uint64_t signature, const int64_t *arguments) {
    struct family_call call = {.handle = handle, .function = function};
    bool writes;
    TRY(check_handle(function, handle));
    TRY(find_family(&call, routine, type, signature));
    take_arguments(&call, arguments);
    TRY(check_arguments(&call, &writes));
    struct job job = {.handle = handle,
                      .function = function,
                      .routine = routine,
                      .type = type,
                      .arguments = call.arguments,
                      .run = run,
                      .context = &call};
    for (uint32_t i = 0; i < call.count; i++)
        job.undeclared_sizes |= (uint32_t)(call.recipes[i].multiple > 0) << i;
    return writes ? dispatch_job(&job) : HONE_SUCCESS;
}
