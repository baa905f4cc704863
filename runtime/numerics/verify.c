/* A family has a kernel that checks its results, or its variants agree: within its tolerance, or in every
 * bit.
 */
#include "verify.h"

#include "bans.h"
#include "base/formula.h"
#include "numerics_modes.h"
#include "plan.h"
#include "tolerance.h"

#include <inttypes.h>
#include <string.h>

/* What a check kernel takes after the routine's arguments. */
enum { CHECK_SAVED, CHECK_WORKSPACE, CHECK_VERDICT };

struct review {
    struct inspection *inspection;
    char checker[2 * sizeof((struct pack_family *)NULL)->routine];
    struct choice suspect, baseline;
    int64_t item; /* the first that the suspect got wrong */
};

static bool passes(struct verdict verdict) {
    return verdict.first[0] == 0;
}

static hone_status run_checker(const struct review *review, struct verdict *verdict) {
    struct inspection *inspection = review->inspection;
    const struct job *job = inspection->job;
    const struct declaration *declared = job->declared;
    union argument arguments[PACK_MAX_ARGUMENTS], *own = arguments + declared->given;
    int64_t bytes;
    const bool fits =
        formula_evaluate(declared->pack->steps, declared->interface->check_bytes, job->arguments, &bytes);
    TRY(inspection_allocate(inspection, &inspection->workspace, fits ? (double)bytes : 0x1p63));
    TRY(inspection_clear_verdict(inspection));
    memcpy(arguments, job->arguments, sizeof arguments);
    own[CHECK_SAVED].pointer = inspection_saved_input(inspection);
    own[CHECK_WORKSPACE].pointer = inspection->workspace;
    own[CHECK_VERDICT].pointer = inspection->verdict;
    TRY(inspection_launch(inspection, review->checker, declared->family->type, arguments));
    return inspection_read_verdict(inspection, verdict);
}

static hone_status run_baseline(const struct review *review, bool shaken) {
    struct inspection *inspection = review->inspection;
    TRY(inspection_visit_outputs(inspection, OPERATION_RESTORE, &inspection->before));
    if (shaken)
        TRY(inspection_visit_outputs(inspection, OPERATION_SHAKE, &inspection->before));
    return plan_run(inspection->job, review->baseline);
}

static struct failure finding_about(const struct review *review, const char *outcome) {
    const struct pack_variant *variant = review->suspect.variant;
    struct failure finding;
    failure_describe(
        &finding, "%s: the result of %s (%s, libhone %s) fails its check at item %" PRId64 "; %s",
        review->inspection->job->function, variant->name, variant->id, hone_version(), review->item, outcome);
    return finding;
}

static hone_status leave_unverified(const struct review *review) {
    const struct failure finding =
        finding_about(review, review->suspect.variant->is_baseline
                                  ? "it is the baseline, so the result stands unverified: see whether the "
                                    "input is finite, valid and not singular"
                                  : "so does the baseline's, so the result stands unverified: see whether "
                                    "the input is finite, valid and not singular");
    review->inspection->handle->last = review->suspect;
    return numerics_object(review->inspection->handle, &finding);
}

static hone_status keep_baselines_result(const struct review *review, bool is_to_blame) {
    hone_handle handle = review->inspection->handle;
    if (is_to_blame && !bans_add(review->suspect.variant))
        return FAIL(&handle->device.failure, HONE_MEMORY_ERROR, "no host memory to ban %s",
                    review->suspect.variant->name);
    const struct failure finding = finding_about(
        review,
        is_to_blame
            ? "the baseline's is returned, and the variant is no longer used. Please report this, with the "
              "file that `hone verify --library` writes"
            : "the baseline's is returned, but rounding may decide this input, so the variant stays in use");
    numerics_warn(handle, &finding);
    return HONE_SUCCESS;
}

static hone_status verify_by_checker(struct review *review) {
    struct inspection *inspection = review->inspection;
    struct verdict verdict, shaken = {0};
    TRY(run_checker(review, &verdict));
    if (passes(verdict))
        return HONE_SUCCESS;
    review->item = LAST_POSITION - verdict.first[0];
    if (review->suspect.variant->is_baseline)
        return leave_unverified(review);

    TRY(inspection_visit_outputs(inspection, OPERATION_SAVE, &inspection->result));
    /* The baseline may escape an overflow only because its roundings happen to be exact. */
    if (inspection->job->declared->interface->amplifies_errors) {
        TRY(run_baseline(review, true));
        TRY(run_checker(review, &shaken));
    }
    TRY(run_baseline(review, false));
    TRY(run_checker(review, &verdict));
    if (passes(verdict))
        return keep_baselines_result(review, !verdict.is_fragile && passes(shaken) && !shaken.is_fragile);
    TRY(inspection_visit_outputs(inspection, OPERATION_RESTORE, &inspection->result));
    return leave_unverified(review);
}

static hone_status verify_by_comparison(struct review *review) {
    struct inspection *inspection = review->inspection;
    struct verdict verdict;
    TRY(inspection_visit_outputs(inspection, OPERATION_SAVE, &inspection->result));
    TRY(run_baseline(review, false));
    TRY(inspection_clear_verdict(inspection));
    TRY(inspection_visit_outputs(inspection, OPERATION_COMPARE, &inspection->result));
    TRY(inspection_read_verdict(inspection, &verdict));
    if (passes(verdict)) {
        inspection->handle->last = review->suspect;
        return HONE_SUCCESS;
    }
    review->item = LAST_POSITION - verdict.first[0];
    return review->suspect.variant->is_baseline ? leave_unverified(review)
                                                : keep_baselines_result(review, true);
}

/* Nothing is known of how the input amplifies rounding, so a difference bans nothing. */
static hone_status verify_within(struct review *review, double tolerance) {
    struct inspection *inspection = review->inspection;
    TRY(inspection_visit_outputs(inspection, OPERATION_SAVE, &inspection->result));
    TRY(run_baseline(review, false));
    TRY(inspection_visit_outputs(inspection, OPERATION_SAVE, &inspection->expected));
    TRY(tolerance_compare(inspection, tolerance, &review->item));
    if (review->item >= 0)
        return review->suspect.variant->is_baseline ? leave_unverified(review)
                                                    : keep_baselines_result(review, false);
    inspection->handle->last = review->suspect;
    return inspection_visit_outputs(inspection, OPERATION_RESTORE, &inspection->result);
}

/* The scan kernel cannot compare those. */
static bool writes_single_bytes(const struct inspection *inspection) {
    for (size_t i = 0; i < inspection->view_count; i++)
        if (inspection->views[i].direction != PACK_IN && inspection->views[i].word_bytes == 1)
            return true;
    return false;
}

hone_status verify_result(struct inspection *inspection, struct choice choice) {
    hone_handle handle = inspection->handle;
    const struct job *job = inspection->job;
    struct review review = {inspection, .suspect = choice, .baseline = choice};
    TRY(selector_fall_back(&review.baseline, &handle->device.failure));
    const struct declaration *declared = job->declared;
    if (declared->interface->verification == PACK_BY_TOLERANCE)
        return verify_within(
            &review, declared->pack->family_recipes[declared->family - declared->pack->families].tolerance);
    if (declared->interface->verification == PACK_BY_EQUAL_BITS)
        return writes_single_bytes(inspection) ? verify_within(&review, 0) : verify_by_comparison(&review);

    snprintf(review.checker, sizeof review.checker, "%s_check", declared->family->routine);
    if (!selector_family(&handle->selector, review.checker, declared->family->type))
        return FAIL(&handle->device.failure, HONE_NO_CODE,
                    "%s: %s has no kernel that verifies it: ship it again", job->function,
                    pack_set_source(&handle->packs, choice.pack));
    return verify_by_checker(&review);
}
