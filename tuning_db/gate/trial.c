#include "trial.h"

#include "backends/host/executor.h"
#include "callers.h"
#include "operand.h"
#include "scratch_watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { WINDOW_BYTES = 4 << 20 };

struct trial {
    hone_handle handle;
    struct subject subject;
    char routine[32], type[8], input[32];
    uint64_t seed;
    union argument arguments[PACK_MAX_ARGUMENTS], placed[PACK_MAX_ARGUMENTS];
    struct operand operands[PACK_MAX_ARGUMENTS];
    size_t operand_count, items, kinds, window_items;
    size_t repeats;
    int32_t folded_extent; /* the argument that is shorter on the host */
    struct scratch_watch scratch;
    bool has_duplicates, may_read_unwritten_shared, has_stages, has_accepted[MAX_KINDS];
    unsigned char *flush;
    size_t flush_bytes;
};

#define FOR_EACH_OPERAND(trial)                                                                              \
    for (struct operand *operand = (trial)->operands; operand < (trial)->operands + (trial)->operand_count;  \
         operand++)

/* Describes the item of this kind, and points the operands among `arguments` at its input. */
static struct item point_at_input(struct trial *trial, size_t kind, union argument *arguments) {
    memcpy(arguments, trial->arguments, sizeof trial->arguments);
    FOR_EACH_OPERAND (trial)
        arguments[operand->position].pointer = operand_slot(operand, operand->before, kind);
    if (trial->repeats > 1)
        arguments[trial->folded_extent].scalar -= (int64_t)(trial->repeats - 1) * FOLD_PERIOD;
    return (struct item){
        trial->routine,         trial->type, trial->input, trial->seed, kind, kind + 1 == trial->kinds,
        (int64_t)trial->repeats};
}

static bool is_plain_step(const struct trial *trial, int32_t position) {
    return position == PACK_NONE || (trial->placed[position].scalar >= 0 &&
                                     trial->placed[position].scalar == trial->arguments[position].scalar);
}

/* Folds the vectors if they are long, and all run forwards as they do on the host. */
static void choose_fold(struct trial *trial) {
    int64_t columns = 0;
    trial->repeats = 1;
    if (!trial->subject.judge->folds)
        return;
    FOR_EACH_OPERAND (trial) {
        const struct pack_argument *declared = &operand->declared;
        if (declared->columns == PACK_NONE)
            continue;
        if (declared->rows != PACK_NONE || declared->leading == PACK_NONE ||
            !is_plain_step(trial, declared->leading) || !is_plain_step(trial, declared->stride) ||
            (columns && declared->columns != trial->folded_extent))
            return;
        trial->folded_extent = declared->columns;
        columns = trial->arguments[declared->columns].scalar;
    }
    if (columns > FOLD_ABOVE)
        trial->repeats = (size_t)((columns - 1) / FOLD_PERIOD - 1);
}

static hone_status lay_out(struct trial *trial, const struct trial_plan *plan) {
    struct failure *failure = &trial->handle->device.failure;
    const struct subject *subject = &trial->subject;
    TRY(subject_find(trial->handle, plan->routine, plan->type, &trial->subject));
    declaration_derive(&subject->declared, trial->arguments);
    declaration_derive(&subject->declared, trial->placed);
    FOR_EACH_BIT (i, declaration_present(&subject->declared, trial->arguments)) {
        const struct pack_argument *declared = &subject->declared.arguments[i];
        /* Other integers may well equal the poison. */
        const bool shows_writes = declared->content != PACK_OPAQUE ||
                                  subject->declared.interfaces[i].traits & PACK_CLEARED_IF_EMPTY;
        trial->operands[trial->operand_count++] =
            (struct operand){.declared = *declared,
                             .position = i,
                             .poison = plan->poison,
                             .shows_writes = shows_writes && !plan->is_sampled};
    }
    choose_fold(trial);
    trial->items = trial->kinds = 1;
    const struct item only = {trial->routine, trial->type, trial->input, trial->seed, 0, true, 1};
    FOR_EACH_OPERAND (trial) {
        struct region on_host, on_device;
        if (!placement_of(subject, &only, operand->position, trial->arguments, &on_host) ||
            !placement_of(subject, &only, operand->position, trial->placed, &on_device))
            return FAIL(failure, HONE_MEMORY_ERROR, "the host has no memory left for the inputs");
        const bool is_indirect = placement_extent(trial->arguments, operand->declared.indirect, 0) != 0;
        operand_lay_out(operand, &(struct operand_layout){
                                     &on_host, &on_device, trial->repeats, plan->live,
                                     plan->shifts[operand->position], is_indirect, plan->tight, plan->sparse,
                                     (size_t)declaration_alignment(&subject->declared, operand->position)});
        if (operand->items == 1)
            continue;
        if (trial->items > 1 && operand->items != trial->items)
            return FAIL(failure, HONE_INVALID_VALUE, "the operands of %s differ in their counts",
                        plan->routine);
        trial->items = operand->items;
        trial->kinds = operand->kinds;
    }
    trial->scratch.unplanned_bytes =
        subject->judge->own_workspace ? subject->judge->own_workspace(&only, trial->arguments) : 0;
    return HONE_SUCCESS;
}

static hone_status allocate(struct trial *trial, struct arena *arena, const struct trial_plan *plan) {
    size_t slots = 1, operand_bytes = 0, spare_bytes = 0;
    FOR_EACH_OPERAND (trial) {
        slots += operand->slot;
        operand_bytes += operand_device_bytes(operand);
        spare_bytes += arena_footprint(operand_spare_bytes(operand));
    }
    const size_t bytes = operand_bytes + arena_footprint(plan->flush_bytes),
                 outside = plan->tight ? operand_bytes : 0;
    if (bytes > plan->max_bytes)
        return FAIL(&trial->handle->device.failure, HONE_MEMORY_ERROR,
                    "needs %zu bytes of device memory; --max-memory is %zu", bytes, plan->max_bytes);
    /* A trial that is timed is restored dozens of times, which a GPU does far faster from its own memory. */
    const bool has_spares = plan->flush_bytes > 0 && trial->handle->device.backend != &host_backend &&
                            spare_bytes <= plan->max_bytes - bytes;
    TRY(arena_reset(arena, bytes - outside + (has_spares ? spare_bytes : 0), plan->max_bytes - outside));
    TRY(arena_take(arena, &trial->flush, plan->flush_bytes));
    trial->window_items = trial->repeats > 1 ? 1 : WINDOW_BYTES / slots + 1;
    FOR_EACH_OPERAND (trial) {
        TRY(operand_allocate(operand, arena, trial->window_items));
        TRY(arena_take(arena, &operand->spare, has_spares ? operand_spare_bytes(operand) : 0));
        trial->placed[operand->position].pointer = operand_argument(operand);
    }
    return HONE_SUCCESS;
}

static hone_status prepare(struct trial *trial, struct arena *arena, const struct trial_plan *plan) {
    TRY(lay_out(trial, plan));
    TRY(allocate(trial, arena, plan));
    for (size_t kind = 0; kind < trial->kinds; kind++) {
        union argument arguments[PACK_MAX_ARGUMENTS];
        const struct item item = point_at_input(trial, kind, arguments);
        if (!subject_fill(&trial->subject, &item, arguments))
            return FAIL(&trial->handle->device.failure, HONE_INVALID_VALUE, "%s has no input called %s",
                        plan->routine, plan->input);
    }
    return HONE_SUCCESS;
}

hone_status trial_create(struct trial **created, struct arena *arena, const struct trial_plan *plan) {
    hone_handle handle = arena->handle;
    struct trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "the host has no memory left");
    trial->handle = handle;
    trial->seed = plan->seed;
    trial->has_duplicates = plan->has_duplicates;
    trial->may_read_unwritten_shared = plan->may_read_unwritten_shared;
    trial->has_stages = plan->has_stages;
    trial->flush_bytes = plan->flush_bytes;
    /* NaN or huge, but unlike the outputs' poison, or a result made from it would seem unwritten. */
    trial->scratch.poison = plan->skips_blocks ? 0 : plan->poison == 0xff ? 0xfe : 0xff;
    trial->scratch.is_sparse = plan->skips_blocks;
    snprintf(trial->routine, sizeof trial->routine, "%s", plan->routine);
    snprintf(trial->type, sizeof trial->type, "%s", plan->type);
    snprintf(trial->input, sizeof trial->input, "%s", plan->input);
    memcpy(trial->arguments, plan->arguments, sizeof trial->arguments);
    memcpy(trial->placed, plan->placed, sizeof trial->placed);
    const hone_status status = prepare(trial, arena, plan);
    if (status == HONE_SUCCESS)
        *created = trial;
    else
        trial_destroy(trial);
    return status;
}

void trial_destroy(struct trial *trial) {
    if (!trial)
        return;
    FOR_EACH_OPERAND (trial)
        operand_release(operand, trial->handle);
    scratch_watch_end(&trial->scratch, trial->handle);
    free(trial);
}

/* A lack of memory is not the kernel's fault. A size is refused only if the kernel has counted wrongly. */
void trial_judge_status(const struct device *device, hone_status status, struct finding *finding) {
    if (status == HONE_SUCCESS)
        return;
    static const char *const reasons[] = {[FAULT_NONE] = "crash",
                                          [FAULT_DIVERGENT_BARRIER] = "divergent_barrier",
                                          [FAULT_SHARED_OVERRUN] = "out_of_bounds",
                                          [FAULT_SHARED_LIMIT] = "over_limit",
                                          [FAULT_STOPPED] = "crash"};
    const enum kernel_fault fault =
        device->backend == &host_backend ? executor_fault(host_executor(device)) : FAULT_NONE;
    REJECT(finding,
           status == HONE_MEMORY_ERROR   ? "skipped"
           : status == HONE_INVALID_SIZE ? "inaccurate"
                                         : reasons[fault],
           "%s", device->failure.text);
}

/* The handle may have other packs than when the trial was made. */
static hone_status restore(struct trial *trial) {
    TRY(subject_declaration(trial->handle, trial->routine, trial->type, &trial->subject.declared));
    FOR_EACH_OPERAND (trial)
        TRY(operand_restore(operand, trial->handle));
    return scratch_watch_begin(&trial->scratch, trial->handle, &trial->subject.declared, trial->placed);
}

static hone_status call(const struct trial *trial) {
    return call_publicly(trial->handle, &trial->subject, trial->placed);
}

static hone_status restore_and_time(struct trial *trial, const struct substitute *substitute,
                                    double *microseconds) {
    struct device *device = &trial->handle->device;
    TRY(restore(trial));
    /* This also keeps a GPU busy while the call is queued, so the time leaves out the host's part. */
    if (trial->flush)
        TRY(device->backend->fill(device, trial->flush, 0, trial->flush_bytes));
    TRY(device->backend->start_timer(device));
    TRY(substitute ? substitute->call(substitute->context) : call(trial));
    return device->backend->stop_timer(device, microseconds);
}

static hone_status restore_and_observe(struct trial *trial, struct observation *observation,
                                       struct finding *finding) {
    hone_handle handle = trial->handle;
    TRY(restore(trial));
    FOR_EACH_OPERAND (trial) {
        struct region *region = &observation->regions[observation->region_count++];
        *region = operand->region;
        /* The numerics checks save whatever an output held, to put it back. */
        region->use = (handle->numerics || trial->has_stages) && region->use == REGION_OUTPUT ? REGION_UPDATED
                                                                                              : region->use;
        if (operand->is_indirect)
            observation->regions[observation->region_count++] = operand_pointer_region(operand);
    }
    TRY(scratch_watch_declare(&trial->scratch, handle, observation));
    TRY(observer_begin(&handle->device, observation));
    return observer_end(&handle->device, call(trial), finding);
}

void trial_run(struct trial *trial, double *microseconds, struct finding *finding) {
    trial_judge_status(&trial->handle->device, restore_and_time(trial, NULL, microseconds), finding);
}

void trial_observe(struct trial *trial, struct observation *observation, struct finding *finding) {
    observation->has_duplicates = trial->has_duplicates;
    observation->may_read_unwritten_shared = trial->may_read_unwritten_shared;
    trial_judge_status(&trial->handle->device, restore_and_observe(trial, observation, finding), finding);
    if (observation->gave_up)
        REJECT(finding, "skipped", "it takes the host executor too long");
}

void trial_run_substitute(struct trial *trial, const struct substitute *substitute, double *microseconds,
                          struct finding *finding) {
    hone_status status = substitute->prepare(substitute->context, trial->placed);
    if (status == HONE_SUCCESS)
        status = restore_and_time(trial, substitute, microseconds);
    trial_judge_status(&trial->handle->device, status, finding);
}

static bool equals_accepted(struct trial *trial, size_t kind, size_t in_window) {
    bool equal = trial->has_accepted[kind];
    FOR_EACH_OPERAND (trial)
        equal = equal && memcmp(operand_slot(operand, operand->window, in_window),
                                operand_slot(operand, operand->accepted, kind), operand->slot) == 0;
    return equal;
}

/* An item with the same bits as one of its kind that passed needs no second judgement. */
static void inspect_item(struct trial *trial, size_t index, size_t in_window, struct finding *finding) {
    const size_t kind = index + 1 == trial->items ? trial->kinds - 1 : index % (trial->kinds - 1);
    if (equals_accepted(trial, kind, in_window))
        return;
    union argument before[PACK_MAX_ARGUMENTS], after[PACK_MAX_ARGUMENTS];
    const struct item item = point_at_input(trial, kind, before);
    memcpy(after, before, sizeof after);
    FOR_EACH_OPERAND (trial) {
        unsigned char *slot = operand_slot(operand, operand->window, in_window);
        const bool changed = memcmp(slot, before[operand->position].pointer, operand->slot) != 0;
        after[operand->position].pointer = slot;
        if (!operand_padding_is_intact(operand, slot))
            REJECT(finding, "out_of_bounds", "the padding of `%s` was written", operand->declared.name);
        if (operand->declared.direction == PACK_IN && changed)
            REJECT(finding, "input_changed", "`%s` was written", operand->declared.name);
        if (operand->declared.direction == PACK_OUT && operand->shows_writes && !changed)
            REJECT(finding, "unwritten", "`%s` was not written", operand->declared.name);
    }
    if (!finding->rejection)
        subject_judge(&trial->subject, &item, before, after, finding);
    if (finding->rejection) {
        const struct failure cause = finding->detail;
        failure_describe(&finding->detail, "item %zu of %zu: %s", index + 1, trial->items, cause.text);
        return;
    }
    FOR_EACH_OPERAND (trial)
        memcpy(operand_slot(operand, operand->accepted, kind), after[operand->position].pointer,
               operand->slot);
    trial->has_accepted[kind] = true;
}

static hone_status inspect_repetitions(struct trial *trial, size_t index, struct finding *finding) {
    FOR_EACH_OPERAND (trial) {
        bool alike;
        TRY(operand_check_repetitions(operand, trial->handle, index, &alike));
        if (!alike)
            REJECT(finding, operand->declared.direction == PACK_IN ? "input_changed" : "inaccurate",
                   "item %zu of %zu: stretches of `%s` that were alike now differ", index + 1, trial->items,
                   operand->declared.name);
    }
    return HONE_SUCCESS;
}

void trial_forget_results(struct trial *trial) {
    memset(trial->has_accepted, 0, sizeof trial->has_accepted);
}

static hone_status inspect(struct trial *trial, bool ends_only, struct finding *finding, uint64_t *digest) {
    FOR_EACH_OPERAND (trial) {
        const char *damage;
        TRY(operand_check_surroundings(operand, trial->handle, &damage));
        if (damage)
            REJECT(finding, "out_of_bounds", "%s `%s` was written", damage, operand->declared.name);
    }
    TRY(scratch_watch_check(&trial->scratch, trial->handle, finding));
    const size_t items = trial->items, window = trial->window_items;
    /* A glance at the ends must report its own errors, even if the variant before it gave the same bits. */
    if (ends_only)
        trial_forget_results(trial);
    for (size_t first = 0; first < items; first += window) {
        const size_t count = items - first < window ? items - first : window;
        if (ends_only && first > 0 && first + count < items)
            continue;
        FOR_EACH_OPERAND (trial) {
            TRY(operand_download(operand, trial->handle, first, count));
            *digest = XXH3_64bits_withSeed(operand->window, (operand->items == 1 ? 1 : count) * operand->slot,
                                           *digest);
        }
        for (size_t i = 0; i < count && !finding->rejection; i++)
            inspect_item(trial, first + i, i, finding);
        TRY(inspect_repetitions(trial, first, finding));
    }
    return HONE_SUCCESS;
}

uint64_t trial_inspect(struct trial *trial, bool ends_only, struct finding *finding) {
    uint64_t digest = 0;
    trial_judge_status(&trial->handle->device, inspect(trial, ends_only, finding, &digest), finding);
    return digest;
}
