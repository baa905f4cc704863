#include "comparison.h"

#include "tallies.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* So few results may all be small by cancellation, and say nothing of the size of their terms. */
enum { FEW_WORDS = 32 };

static struct reference_call call;
static const struct answer *answers_by_kind[MAX_KINDS];
static struct finding fault;

static bool is_poison(const struct reference_operand *operand, const unsigned char *words, int64_t index) {
    return reference_operand_is_poison(&call, operand, words, index);
}

static void examine_reference(const struct reference_operand *operand, const unsigned char *expected) {
    bool wrote = false;
    FOR_EACH_WORD (operand, i) {
        if (!isfinite(reference_operand_get(operand, expected, i)) && !is_poison(operand, expected, i))
            REJECT(&fault, "fault",
                   "it gives %g in `%s`; if its inputs must lie in a certain range, declare their `range`",
                   reference_operand_get(operand, expected, i), operand->name);
        wrote = wrote || !is_poison(operand, expected, i);
    }
    if (!wrote)
        REJECT(&fault, "fault",
               "it writes no number to `%s`; declare that \"inout\" if it is read too, and give a size its "
               "`least` "
               "if this one is too small",
               operand->name);
}

static double largest_in(const struct reference_operand *operand, const unsigned char *words) {
    double largest = 0;
    FOR_EACH_WORD (operand, i) {
        const double magnitude = fabs(reference_operand_get(operand, words, i));
        largest =
            magnitude > largest && isfinite(magnitude) && !is_poison(operand, words, i) ? magnitude : largest;
    }
    return largest;
}

static double scale_of(const struct answer *answer, size_t output) {
    const struct reference_operand *operand = &call.operands[output];
    double scale = largest_in(operand, answer->operands[output].after);
    for (size_t i = 0; (operand->rows * operand->columns < FEW_WORDS || scale == 0) && i < call.operand_count;
         i++)
        if (call.operands[i].is_read && call.operands[i].is_floating)
            scale = fmax(scale, largest_in(&call.operands[i], answer->operands[i].before));
    return scale;
}

static bool fill(const struct item *item, const union argument *arguments) {
    struct answer *answer = answers_find(&call, item, arguments);
    answers_by_kind[item->kind] = answer;
    if (!answer)
        REJECT(&fault, "fault", "the host has no memory left for it");
    else if (answer->is_refused)
        REJECT(&fault, "fault", "the reference does not take it");
    for (size_t i = 0; answer && !fault.rejection && i < call.operand_count; i++) {
        const struct reference_operand *operand = &call.operands[i];
        if (operand->is_read)
            memcpy(arguments[operand->position].pointer, answer->operands[i].before,
                   reference_operand_bytes(operand));
        if (operand->is_written && operand->is_floating && answer->operands[i].scale == 0) {
            examine_reference(operand, answer->operands[i].after);
            answer->operands[i].scale = fault.rejection ? 0 : scale_of(answer, i);
        }
    }
    return true;
}

/* The word that is furthest off, and how far: infinitely if it is NaN, or had to be exact. */
static int64_t worst_word(const struct reference_operand *operand, const unsigned char *actual,
                          const unsigned char *expected, double *worst) {
    const int64_t bytes = operand->word_bytes;
    int64_t place = 0;
    FOR_EACH_WORD (operand, i) {
        const double distance = floating_distance(
            reference_operand_get(operand, actual, i), reference_operand_get(operand, expected, i), bytes,
            operand->exponent_bits, operand->is_floating ? call.tolerance : 0);
        if ((operand->is_floating && distance <= *worst) ||
            memcmp(actual + i * bytes, expected + i * bytes, (size_t)bytes) == 0)
            continue;
        *worst = operand->is_floating && !isnan(distance) && !is_poison(operand, expected, i) ? distance
                                                                                              : INFINITY;
        place = i;
        if (isinf(*worst))
            return place;
    }
    return place;
}

static void judge_output(const struct answer *answer, size_t output, const unsigned char *actual,
                         struct finding *finding) {
    const struct reference_operand *operand = &call.operands[output];
    const unsigned char *expected = answer->operands[output].after;
    double distance = 0;
    const int64_t place = worst_word(operand, actual, expected, &distance);
    const double worst = distance == 0 ? 0 : distance / answer->operands[output].scale;
    const int64_t words = operand->element_words;
    const int64_t row = place % operand->leading / words, column = place / operand->leading;
    if (worst > call.tolerance && !operand->is_read && is_poison(operand, actual, place))
        REJECT(finding, "unwritten", "`%s` was not written at row %" PRId64 ", column %" PRId64,
               operand->name, row, column);
    if (worst > call.tolerance && operand->is_floating && is_poison(operand, expected, place))
        REJECT(finding, "inaccurate",
               "`%s` was written at row %" PRId64 ", column %" PRId64 ", which the reference leaves alone",
               operand->name, row, column);
    struct failure measure;
    failure_describe(&measure, "error in `%s` at row %" PRId64 ", column %" PRId64 " (%.9g, not %.9g)",
                     operand->name, row, column, reference_operand_get(operand, actual, place),
                     reference_operand_get(operand, expected, place));
    if (operand->is_floating && !call.is_speculative)
        tallies_count(&call, answer, output, actual);
    if (operand->is_floating)
        finding_bound(finding, measure.text, worst, call.tolerance);
    else if (worst > 0)
        REJECT(finding, "inaccurate", "there is an %s", measure.text);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    (void)before;
    for (size_t i = 0; i < call.operand_count; i++)
        if (call.operands[i].is_written)
            judge_output(answers_by_kind[item->kind], i, after[call.operands[i].position].pointer, finding);
}

void comparison_prepare(const struct reference_call *next) {
    static const struct judge comparing = {.fill = fill, .judge = judge};
    call = *next;
    subject_adopt(call.routine, &comparing);
    fault = (struct finding){0};
    answers_trim();
}

const char *comparison_fault(void) {
    return fault.rejection ? fault.detail.text : NULL;
}
