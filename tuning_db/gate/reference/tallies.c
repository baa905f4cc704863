#include "tallies.h"

#include <math.h>
#include <string.h>

struct tally tallies[TALLIES];

void tallies_count(const struct reference_call *call, const struct answer *answer, size_t output,
                   const void *actual) {
    const struct reference_operand *operand = &call->operands[output];
    const void *expected = answer->operands[output].after, *input = answer->operands[output].before;
    const double bound = call->tolerance * answer->operands[output].scale;
    for (size_t is_unchanged = 0; is_unchanged <= operand->is_read; is_unchanged++) {
        int64_t differing = 0, hidden = 0, given = 0;
        FOR_EACH_WORD (operand, word) {
            const double wrong = is_unchanged ? reference_operand_get(operand, input, word) : 0;
            const double distance = fabs(reference_operand_get(operand, expected, word) - wrong);
            if (distance > 0 && !reference_operand_is_poison(call, operand, expected, word)) {
                differing++;
                hidden += distance <= bound;
                given += distance <= bound && reference_operand_get(operand, actual, word) == wrong;
            }
        }
        struct tally *tally = &tallies[2 * output + is_unchanged];
        memcpy(tally->name, operand->name, sizeof tally->name);
        tally->is_unchanged = is_unchanged;
        tally->results += differing > 0;
        tally->blind += 2 * hidden > differing;
        tally->wrong += 2 * hidden > differing && 2 * given > hidden;
    }
}
