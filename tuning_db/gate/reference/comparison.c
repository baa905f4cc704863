#include "comparison.h"

#include "tallies.h"

#include <math.h>
#include <string.h>

/* So few results may all be small by cancellation, and say nothing of the size of their terms. */
enum { FEW_WORDS = 32 };

static struct reference_call call;
static struct answer *answers_by_kind[MAX_KINDS];
static struct finding fault;
static bool is_learning;
static struct sample_counts counts;

static bool is_poison(const struct reference_operand *operand, const unsigned char *words, int64_t index) {
    return reference_operand_is_poison(&call, operand, words, index);
}

static void examine_reference(const struct reference_operand *operand, const unsigned char *expected,
                              bool is_partial) {
    bool wrote = false;
    FOR_EACH_WORD (operand, i) {
        if (!isfinite(reference_operand_get(operand, expected, i)) && !is_poison(operand, expected, i))
            REJECT(&fault, "fault",
                   "it gives %g in `%s`; if its inputs must lie in a certain range, declare their `range`",
                   reference_operand_get(operand, expected, i), operand->name);
        wrote = wrote || !is_poison(operand, expected, i);
    }
    if (!wrote && !is_partial)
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

static void examine(struct answer *answer) {
    for (size_t i = 0; !fault.rejection && i < call.operand_count; i++) {
        const struct reference_operand *operand = &call.operands[i];
        if (operand->is_written && operand->is_floating && answer->operands[i].is_known &&
            answer->operands[i].scale == 0) {
            if (!call.is_example)
                examine_reference(operand, answer->operands[i].after, answer->is_partial);
            answer->operands[i].scale = fault.rejection ? 0 : scale_of(answer, i);
        }
    }
}

static bool fill(const struct item *item, const union argument *arguments) {
    struct answer *answer = answers_find(&call, item, arguments);
    answers_by_kind[item->kind] = answer;
    if (!answer || *answer->refusal.text) {
        REJECT(&fault, "fault", "%s", answer ? answer->refusal.text : "the host has no memory left for it");
        return true;
    }
    for (size_t i = 0; i < call.operand_count; i++)
        if (call.operands[i].is_read)
            memcpy(arguments[call.operands[i].position].pointer, answer->operands[i].before,
                   reference_operand_bytes(&call.operands[i]));
    examine(answer);
    return true;
}

/* One output of one item. */
struct result {
    const struct reference_operand *operand;
    const struct answer *answer;
    const unsigned char *before, *actual, *expected;
};

static bool are_alike(const struct result *result, const unsigned char *a, const unsigned char *b,
                      int64_t index) {
    const int64_t bytes = result->operand->word_bytes;
    return bytes == 4 ? memcmp(a + 4 * index, b + 4 * index, 4) == 0
                      : memcmp(a + index * bytes, b + index * bytes, (size_t)bytes) == 0;
}

/* Of a sampled call, whether both the kernel and the source of the answer have written a word. */
static bool is_in_sample(const struct result *result, int64_t index) {
    if (are_alike(result, result->actual, result->before, index))
        return false;
    const bool is_known =
        !result->answer->is_partial || !are_alike(result, result->expected, result->before, index);
    counts.written++;
    counts.judged += is_known;
    return is_known;
}

/* Infinite if only one of them is NaN or poison, or if they had to be equal. */
static double distance_at(const struct result *result, int64_t index) {
    const struct reference_operand *operand = result->operand;
    if (are_alike(result, result->actual, result->expected, index))
        return 0;
    if (!operand->is_floating || is_poison(operand, result->expected, index))
        return INFINITY;
    const double actual = reference_operand_get(operand, result->actual, index),
                 expected = reference_operand_get(operand, result->expected, index);
    if (isnan(actual) && isnan(expected) && !is_poison(operand, result->actual, index))
        return 0;
    const double distance =
        floating_distance(actual, expected, operand->word_bytes, operand->exponent_bits, call.tolerance);
    return isnan(distance) ? INFINITY : distance;
}

/* The word that is furthest off, and how far. */
static int64_t worst_word(const struct result *result, double *worst) {
    int64_t place = 0;
    FOR_EACH_WORD (result->operand, i) {
        const double distance = call.is_sampled && !is_in_sample(result, i) ? 0 : distance_at(result, i);
        if (distance <= *worst)
            continue;
        *worst = distance;
        place = i;
        if (isinf(distance))
            return place;
    }
    return place;
}

static void judge_output(const struct result *result, size_t output, struct finding *finding) {
    const struct reference_operand *operand = result->operand;
    const unsigned char *actual = result->actual, *expected = result->expected;
    const char *source = operand->output.path ? "the example"
                         : call.reference     ? "the reference"
                                              : "the baseline";
    double distance = 0;
    const int64_t index = worst_word(result, &distance);
    const double worst = distance == 0 ? 0 : distance / result->answer->operands[output].scale;
    char place[128];
    reference_operand_locate(operand, index, place, sizeof place);
    if (worst > call.tolerance && !operand->is_read && is_poison(operand, actual, index))
        REJECT(finding, "unwritten", "`%s` was not written at %s", operand->name, place);
    if (worst > call.tolerance && operand->is_floating && is_poison(operand, expected, index))
        REJECT(finding, "inaccurate", "`%s` was written at %s, which %s leaves alone", operand->name, place,
               source);
    struct failure measure;
    failure_describe(&measure, "error in `%s` at %s (%.9g, not %s%.9g)", operand->name, place,
                     reference_operand_get(operand, actual, index),
                     call.reference || operand->output.path ? "" : "the baseline's ",
                     reference_operand_get(operand, expected, index));
    if (operand->is_floating && !call.is_speculative && !call.is_sampled)
        tallies_count(&call, result->answer, output, actual);
    if (operand->is_floating)
        finding_bound(finding, measure.text, worst, call.tolerance);
    else if (worst > 0)
        REJECT(finding, "inaccurate", "there is an %s", measure.text);
}

static bool lacks_answer(const struct answer *answer, size_t i) {
    return answer && call.operands[i].is_written && !answer->operands[i].is_known;
}

static void learn(struct answer *answer, const union argument *after) {
    for (size_t i = 0; i < call.operand_count; i++)
        if (lacks_answer(answer, i)) {
            memcpy(answer->operands[i].after, after[call.operands[i].position].pointer,
                   reference_operand_bytes(&call.operands[i]));
            answer->operands[i].is_known = true;
            answer->is_partial = call.is_sampled;
        }
    examine(answer);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    struct answer *answer = answers_by_kind[item->kind];
    if (is_learning) {
        learn(answer, after);
        return;
    }
    for (size_t i = 0; i < call.operand_count; i++) {
        const struct reference_operand *operand = &call.operands[i];
        if (operand->is_written && answer->operands[i].is_known)
            judge_output(&(struct result){operand, answer, before[operand->position].pointer,
                                          after[operand->position].pointer, answer->operands[i].after},
                         i, finding);
    }
}

void comparison_prepare(const struct reference_call *next) {
    static const struct judge comparing = {.fill = fill, .judge = judge};
    call = *next;
    subject_adopt(call.routine, &comparing);
    fault = (struct finding){0};
    counts = (struct sample_counts){0};
    is_learning = false;
    memset((void *)answers_by_kind, 0, sizeof answers_by_kind);
    answers_trim();
}

const char *comparison_fault(void) {
    return fault.rejection ? fault.detail.text : NULL;
}

bool comparison_lacks_answers(void) {
    for (size_t kind = 0; kind < MAX_KINDS; kind++)
        for (size_t i = 0; i < call.operand_count; i++)
            if (lacks_answer(answers_by_kind[kind], i))
                return true;
    return false;
}

void comparison_learn(bool learns) {
    is_learning = learns;
}

struct sample_counts comparison_counts(void) {
    return counts;
}
