#include "plan.h"

#include "added_packs.h"
#include "base/formula.h"
#include "launch.h"
#include "plan_lookup.h"

#include <inttypes.h>
#include <string.h>

enum { SCRATCH_ALIGNMENT = 16, MOST_TURNS = 1 << 24, MOST_NESTED_CALLS = 16 };

/* Only the last changes anything on the device. */
enum pass { MEASURING, REHEARSING, LAUNCHING };

/* One pass through a job's plan and those of its callees. */
struct run {
    const struct job *job;
    const struct choice *choice;
    enum pass pass;
    struct scratch scratch;
    struct scratch_size needed;
};

/* One variant's part in a run. */
struct activation {
    struct run *run;
    const struct activation *caller;
    int depth;
    const struct choice *choice;
    uint64_t narrow;
    union argument *frame;
    struct scratch_size used; /* by it and its callers */
    const struct kernel *kernels;
    struct plan plan;
};

#define REFUSE(active, status, format, ...)                                                                  \
    FAIL(&(active)->run->job->handle->device.failure, status, "%s: " format, (active)->run->job->function,   \
         __VA_ARGS__)

static hone_status activate(struct activation *active);
static hone_status perform(struct activation *active, const struct pack_action *actions, uint32_t count);

/* Gives `count` of an action's formulas, from the `first`. */
static inline bool evaluate(const struct activation *active, const struct pack_action *action, uint32_t first,
                            uint32_t count, union argument *values) {
    const struct pack_span *formulas = &active->plan.formulas[action->formulas.first + first];
    const struct pack_step *steps = active->plan.pack->steps;
    const union argument *frame = active->frame;
    for (uint32_t i = 0; i < count; i++)
        if (!formula_evaluate(steps, formulas[i], frame, &values[i].scalar))
            return false;
    return true;
}

__attribute__((cold)) static hone_status refuse_sizes(const struct activation *active, const char *what) {
    return REFUSE(active, HONE_INVALID_SIZE, "at these sizes, %s would be negative or too large", what);
}

static hone_status reserve(struct activation *active, const struct pack_action *action) {
    const bool is_counters = action->verb == PACK_COUNTERS;
    struct run *run = active->run;
    size_t *used = is_counters ? &active->used.counters : &active->used.workspace;
    size_t *needed = is_counters ? &run->needed.counters : &run->needed.workspace;
    unsigned char *memory = is_counters ? run->scratch.counters : run->scratch.workspace;
    const size_t unit = is_counters ? sizeof(unsigned) : 1, start = *used + -*used % SCRATCH_ALIGNMENT;
    union argument amount;
    if (!evaluate(active, action, 0, 1, &amount) || (uint64_t)amount.scalar > (INT64_MAX / 2 - *used) / unit)
        return REFUSE(active, HONE_INVALID_SIZE,
                      "at these sizes, the workspace of %s is more than memory can hold",
                      active->choice->variant->name);
    *used = amount.scalar > 0 ? start + (size_t)amount.scalar * unit : *used;
    *needed = *used > *needed ? *used : *needed;
    active->frame[action->target].scalar = (int64_t)((uintptr_t)memory + start);
    return HONE_SUCCESS;
}

/* `left` actions follow it. Without calls, the first turn and the last stand for all in a rehearsal. */
static hone_status repeat(struct activation *active, const struct pack_action *action, uint32_t left) {
    union argument turns;
    if (active->run->pass == MEASURING && !active->plan.record.makes_calls)
        return HONE_SUCCESS;
    if (!evaluate(active, action, 0, 1, &turns) || turns.scalar > MOST_TURNS)
        return refuse_sizes(active, "the number of launches");
    const bool is_brief = active->run->pass != LAUNCHING && !active->plan.record.makes_calls;
    const int64_t step = is_brief && turns.scalar > 1 ? turns.scalar - 1 : 1;
    for (int64_t turn = 0; turn < turns.scalar; turn += step) {
        active->frame[action->target].scalar = turn;
        TRY(perform(active, action + 1, action->length < left ? action->length : left));
    }
    return HONE_SUCCESS;
}

static hone_status clear(struct activation *active, const struct pack_action *action) {
    struct device *device = &active->run->job->handle->device;
    union argument range[2];
    if (!evaluate(active, action, 0, 2, range) || range[1].scalar < 0)
        return refuse_sizes(active, "what is cleared");
    if (active->run->pass != LAUNCHING || range[1].scalar == 0)
        return HONE_SUCCESS;
    return device->backend->fill(device, range[0].pointer, 0, (size_t)range[1].scalar);
}

__attribute__((noinline)) static hone_status set_variable(struct activation *active,
                                                          const struct pack_action *action) {
    if (active->run->pass == MEASURING)
        return HONE_SUCCESS;
    struct device *device = &active->run->job->handle->device;
    const struct pack_variable *names =
        &active->plan.pack->variables[active->plan.record.variables.first + action->target];
    const struct variable *variable = &active->kernels->variables[action->target];
    union argument range[2];
    if (!evaluate(active, action, 0, 2, range) || range[1].scalar < 0)
        return refuse_sizes(active, names->array);
    const size_t bytes = (size_t)range[1].scalar;
    if (bytes > variable->bytes)
        return REFUSE(active, HONE_INVALID_SIZE,
                      "at these sizes, %s has %zu bytes, but the variable %s of %s holds %zu", names->array,
                      bytes, names->symbol, active->choice->variant->name, variable->bytes);
    if (active->run->pass != LAUNCHING || bytes == 0)
        return HONE_SUCCESS;
    return device->backend->copy(device, COPY_ON_DEVICE, variable->address, range[0].pointer, bytes);
}

/* Leaves the grid at zeros if it is empty. */
__attribute__((always_inline)) static inline hone_status work_out_geometry(const struct activation *active,
                                                                           const struct pack_action *action,
                                                                           struct geometry *geometry) {
    const struct pack_kernel *kernel = &active->plan.kernels[action->target];
    const struct pack_variant *variant = active->choice->variant;
    union argument values[PACK_GEOMETRY];
    if (!evaluate(active, action, 0, PACK_GEOMETRY, values))
        return refuse_sizes(active, "the grid");
    const int64_t blocks[] = {values[0].scalar, values[1].scalar, values[2].scalar},
                  shared = values[3].scalar;
    if (blocks[0] < 0 || blocks[1] < 0 || blocks[2] < 0 || shared < 0)
        return refuse_sizes(active, shared < 0 ? "the shared memory" : "the grid");
    if (blocks[0] == 0 || blocks[1] == 0 || blocks[2] == 0)
        return kernel->is_required ? REFUSE(active, HONE_INVALID_SIZE,
                                            "at these sizes, the grid of %s is empty", variant->name)
                                   : HONE_SUCCESS;
    if (shared > variant->shared_limit)
        return REFUSE(active, HONE_INVALID_SIZE,
                      "at these sizes, %s needs %" PRId64 " bytes of shared memory; the most is %u",
                      variant->name, shared, variant->shared_limit);
    geometry->shared_bytes = (uint32_t)shared;
    memcpy(geometry->block, kernel->block[0] ? kernel->block : (uint32_t[]){variant->threads, 1, 1},
           sizeof geometry->block);
    return launch_clamp(active->run->job->handle, variant, blocks, kernel->loops, geometry);
}

static hone_status launch(struct activation *active, const struct pack_action *action) {
    hone_handle handle = active->run->job->handle;
    const uint32_t own = action->formulas.count - PACK_GEOMETRY, count = action->length + own;
    struct geometry geometry = {.arguments =
                                    count < active->plan.most_arguments ? count : active->plan.most_arguments,
                                .narrow = action->length > 0 ? active->narrow : 0,
                                .is_of_callee = active->caller != NULL};
    union argument extended[PACK_MAX_ARGUMENTS], *arguments = active->frame;
    if (active->run->pass == MEASURING)
        return HONE_SUCCESS;
    TRY(work_out_geometry(active, action, &geometry));
    if (own > 0)
        arguments = memcpy(extended, arguments, action->length * sizeof *arguments);
    if (!evaluate(active, action, PACK_GEOMETRY, own, arguments + action->length))
        return refuse_sizes(active, "an argument of a kernel");
    if (active->run->pass != LAUNCHING || geometry.grid[0] == 0)
        return HONE_SUCCESS;
    handle->last = *active->run->choice;
    return handle->device.backend->launch(&handle->device, &active->kernels[action->target], &geometry,
                                          arguments);
}

/* Puts the value of each of a launch's fields in its place among the `slots`. */
static hone_status fill_fields(const struct activation *active, const struct pack_action *action,
                               const struct geometry *geometry, union argument *slots) {
    unsigned char *parameter = (unsigned char *)slots;
    for (uint32_t i = 0; i < geometry->arguments; i++) {
        const struct pack_field *field = &geometry->fields[i];
        union argument value;
        if (!evaluate(active, action, PACK_GEOMETRY + i, 1, &value))
            return refuse_sizes(active, field->name);
        if (field->least < field->most && (value.scalar < field->least || value.scalar > field->most))
            return REFUSE(active, HONE_INVALID_SIZE,
                          "%s is %" PRId64 ", but %s takes it in a type that holds %" PRId64 " to %" PRId64,
                          field->name, value.scalar, active->choice->variant->name, field->least,
                          field->most);
        if (field->offset == 0) {
            parameter = memset(slots, 0, pack_parameter_slots(field) * sizeof *slots);
            slots += pack_parameter_slots(field);
        }
        memcpy(parameter + field->offset, &value, field->bytes);
    }
    return HONE_SUCCESS;
}

/* Apart from `launch`, so that other kernels pay for neither its work nor its stack. */
__attribute__((noinline)) static hone_status launch_fields(struct activation *active,
                                                           const struct pack_action *action) {
    hone_handle handle = active->run->job->handle;
    struct geometry geometry = {
        .arguments = action->formulas.count - PACK_GEOMETRY,
        .fields = &active->plan.pack->fields[active->plan.record.fields.first + action->length],
        .is_of_callee = active->caller != NULL};
    union argument slots[PACK_MAX_PARAMETER_SLOTS];
    if (active->run->pass == MEASURING)
        return HONE_SUCCESS;
    TRY(work_out_geometry(active, action, &geometry));
    if (geometry.grid[0] == 0)
        return HONE_SUCCESS;
    TRY(fill_fields(active, action, &geometry, slots));
    if (active->run->pass != LAUNCHING)
        return HONE_SUCCESS;
    handle->last = *active->run->choice;
    return handle->device.backend->launch(&handle->device, &active->kernels[action->target], &geometry,
                                          slots);
}

static bool is_running(const struct activation *active, const struct pack_family *family) {
    return active && (active->choice->family == family || is_running(active->caller, family));
}

static hone_status find_callee(const struct activation *active, const struct pack_callee *callee,
                               const struct family_selector **family) {
    hone_handle handle = active->run->job->handle;
    const char *name = active->choice->variant->name;
    TRY(added_packs_find(handle, callee->routine, callee->type, callee->signature, family));
    if (!*family)
        return REFUSE(active, HONE_NO_CODE, "%s calls %s%s, which has no code for %s: ship them together",
                      name, callee->type, callee->routine, handle->device.facts.architecture);
    /* The kernels of a pack without plans cannot start inside the items of an array of pointers. */
    if (!(*family)->pack->plans || pack_signature((*family)->pack, (*family)->family) != callee->signature)
        return REFUSE(active, HONE_INVALID_PACK, "%s calls another %s than %s has: ship them together", name,
                      callee->routine, pack_set_source(&handle->packs, (*family)->pack));
    if (active->depth == MOST_NESTED_CALLS)
        return REFUSE(active, HONE_INVALID_SIZE, "at these sizes, the calls of %s nest more than %d deep",
                      name, MOST_NESTED_CALLS);
    return HONE_SUCCESS;
}

__attribute__((noinline)) static hone_status call(struct activation *active,
                                                  const struct pack_action *action) {
    hone_handle handle = active->run->job->handle;
    const struct family_selector *family;
    TRY(find_callee(active, &active->plan.pack->callees[action->target], &family));
    const struct declaration declared = family->declared;
    union argument frame[PACK_MAX_ARGUMENTS] = {0};
    bool is_valid = evaluate(active, action, 0, action->formulas.count, frame) &&
                    declaration_derive(&declared, frame) == PACK_NONE;
    if (is_valid && !declaration_has_work(&declared, frame))
        return HONE_SUCCESS;
    FOR_EACH_BIT (i, declared.sizes) {
        const struct argument_recipe *limits = &declared.recipes[i];
        const int64_t size = frame[i].scalar;
        is_valid = is_valid && size >= limits->least && size <= limits->most && size % limits->multiple == 0;
    }
    if (!is_valid)
        return REFUSE(active, HONE_INVALID_SIZE,
                      "at these sizes, %s would call %s with sizes that it refuses",
                      active->choice->variant->name, declared.family->routine);
    struct choice choice;
    TRY(selector_choose_callee(&handle->selector, family, is_running(active, family->family), frame, &choice,
                               &handle->device.failure));
    struct activation callee = {active->run,     active, active->depth + 1,   &choice,
                                declared.narrow, frame,  .used = active->used};
    TRY(activate(&callee));
    return perform(&callee, callee.plan.actions, callee.plan.record.actions.count);
}

static hone_status set_slot(struct activation *active, const struct pack_action *action) {
    hone_handle handle = active->run->job->handle;
    union argument values[4] = {0};
    if (!evaluate(active, action, 0, action->formulas.count, values))
        return refuse_sizes(active, "a number in the plan");
    active->frame[action->target].scalar =
        action->verb == PACK_LET ? values[0].scalar
                                 : launch_parts((struct split){values[0].scalar, values[1].scalar,
                                                               values[2].scalar, values[3].scalar},
                                                handle->device.facts.units, handle->forced_parts);
    return HONE_SUCCESS;
}

static hone_status perform(struct activation *active, const struct pack_action *actions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const struct pack_action *action = &actions[i];
        switch (action->verb) {
        case PACK_LAUNCH:
            TRY(launch(active, action));
            break;
        case PACK_RESERVE:
        case PACK_COUNTERS:
            TRY(reserve(active, action));
            break;
        case PACK_REPEAT:
            TRY(repeat(active, action, count - 1 - i));
            i += action->length;
            break;
        case PACK_CLEAR:
            TRY(clear(active, action));
            break;
        case PACK_CALL:
            TRY(call(active, action));
            break;
        case PACK_LAUNCH_FIELDS:
            TRY(launch_fields(active, action));
            break;
        case PACK_SET_VARIABLE:
            TRY(set_variable(active, action));
            break;
        default:
            TRY(set_slot(active, action));
        }
    }
    return HONE_SUCCESS;
}

/* Finds the plan and its kernels, and tells it the facts. */
static hone_status activate(struct activation *active) {
    hone_handle handle = active->run->job->handle;
    const struct pack_variant *variant = active->choice->variant;
    struct plan *plan = &active->plan;
    active->frame[PACK_THREADS].scalar = variant->threads;
    active->frame[PACK_ITEMS_PER_BLOCK].scalar = variant->items_per_block;
    active->frame[PACK_SPAN].scalar = variant->span;
    active->frame[PACK_BLOCKS_PER_UNIT].scalar = variant->blocks_per_unit;
    active->frame[PACK_UNITS].scalar = handle->device.facts.units;
    TRY(plan_look_up(active->choice, plan, &handle->device.failure));
    if (active->run->pass == MEASURING)
        return HONE_SUCCESS;
    return launch_load(handle, active->choice, plan->kernels, plan->record.kernels.count, &active->kernels);
}

/* The plan is too large to clear. */
static hone_status begin(struct activation *active, struct run *run) {
    const struct job *job = run->job;
    active->run = run;
    active->caller = NULL;
    active->depth = 0;
    active->choice = run->choice;
    active->narrow = job->declared->narrow;
    active->frame = job->arguments;
    active->used = (struct scratch_size){0};
    return activate(active);
}

/* The first actions that only set slots. They are performed once, for all passes. */
static uint32_t prologue_of(const struct plan *plan) {
    uint32_t count = 0;
    while (count < plan->record.rehearsed && plan->actions[count].verb < PACK_REPEAT)
        count++;
    return count;
}

/* Until there is scratch memory, the prologue's addresses are offsets into it. */
static void relocate(const struct activation *active, uint32_t prologue) {
    const struct scratch *scratch = &active->run->scratch;
    for (const struct pack_action *action = active->plan.actions; prologue > 0; prologue--, action++)
        if (action->verb == PACK_RESERVE || action->verb == PACK_COUNTERS)
            active->frame[action->target].scalar +=
                (intptr_t)(action->verb == PACK_RESERVE ? scratch->workspace : scratch->counters);
}

static hone_status find_scratch(struct run *run) {
    hone_handle handle = run->job->handle;
    const struct lent_workspace lent =
        run->job->declared->interface->takes_workspace ? handle->workspace : (struct lent_workspace){0};
    const bool borrows = lent.memory && run->needed.workspace <= lent.bytes;
    /* The caller cannot have known the needs of a variant that stands in for a wrong one. */
    if (lent.memory && !borrows && !run->choice->avoided)
        return FAIL(&handle->device.failure, HONE_MEMORY_ERROR,
                    "%s: this call needs a workspace of %zu bytes, but hone_set_workspace gave %zu",
                    run->job->function, run->needed.workspace, lent.bytes);
    const struct scratch_size own = {run->needed.counters, borrows ? 0 : run->needed.workspace};
    if (own.counters > 0 || own.workspace > 0)
        TRY(scratch_reserve(&handle->scratch, &handle->device, own, &run->scratch));
    run->scratch.workspace = borrows ? lent.memory : run->scratch.workspace;
    return HONE_SUCCESS;
}

hone_status plan_run(const struct job *job, struct choice choice) {
    struct run run = {job, &choice, .pass = REHEARSING};
    struct activation active;
    TRY(begin(&active, &run));
    const struct plan *plan = &active.plan;
    const uint32_t prologue = prologue_of(plan);
    if (plan->record.rehearsed > 0) {
        TRY(perform(&active, plan->actions, prologue));
        const struct scratch_size used = active.used;
        if (prologue < plan->record.rehearsed)
            TRY(perform(&active, plan->actions + prologue, plan->record.rehearsed - prologue));
        TRY(find_scratch(&run));
        relocate(&active, prologue);
        active.used = used;
    }
    run.pass = LAUNCHING;
    return perform(&active, plan->actions + prologue, plan->record.actions.count - prologue);
}

hone_status plan_measure(const struct job *job, struct choice choice, struct scratch_size *needed) {
    struct run run = {job, &choice, .pass = MEASURING};
    struct activation active;
    TRY(begin(&active, &run));
    TRY(perform(&active, active.plan.actions, active.plan.record.rehearsed));
    *needed = run.needed;
    return HONE_SUCCESS;
}

hone_status plan_load(hone_handle handle, struct choice choice, int *scratch_bytes) {
    struct plan plan;
    const struct kernel *kernels;
    TRY(plan_look_up(&choice, &plan, &handle->device.failure));
    TRY(launch_load(handle, &choice, plan.kernels, plan.record.kernels.count, &kernels));
    *scratch_bytes = 0;
    for (uint32_t i = 0; i < plan.record.kernels.count; i++)
        *scratch_bytes =
            kernels[i].scratch_bytes > *scratch_bytes ? kernels[i].scratch_bytes : *scratch_bytes;
    return HONE_SUCCESS;
}
