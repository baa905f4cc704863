/* The inputs of a user's family, by name:
 *
 *   uniform   random in each operand's range
 *   coarse    few values, so that there are ties, and both ends of the range
 *   sparse    the value nearest to 0, but for a few stretches; the extremes come last
 *   most_V    uniform, with V wherever the reference's results stay finite: nan, infinity, minus_infinity or
 * zero some_V    the same in a quarter of those places */
#ifndef HONE_REFERENCE_INPUTS_H
#define HONE_REFERENCE_INPUTS_H

#include "answers.h"

void inputs_draw(const struct reference_operand *operand, const struct item *item, void *words);

/* Whether the reference's results are finite, on the inputs as they now are. */
typedef bool input_test(void *context);

/* Plants V in an operand that has been drawn, with at most so many tests. Returns whether it has planted any.
 */
bool inputs_plant(const struct reference_operand *operand, const struct item *item, void *words,
                  int64_t most_tests, input_test *test, void *context);

bool inputs_are_planted(const struct item *item);

#endif
