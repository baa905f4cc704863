/* The stack machine of a pack's recipes. */

#include "base/formula.h"

#include "../unit/testing.h"

static struct pack pack_of(const struct pack_step *steps, size_t count) {
    return (struct pack){.steps = steps, .step_count = count};
}

static bool computes(int64_t a, enum pack_operation operation, int64_t b, int64_t *value) {
    const struct pack_step steps[] = {{PACK_ARGUMENT, 1}, {PACK_CONSTANT, b}, {operation, 0}};
    const struct pack pack = pack_of(steps, COUNT(steps));
    const union argument arguments[PACK_MAX_ARGUMENTS] = {[1] = {.scalar = a}};
    assert_true(formula_is_sound(&pack, (struct pack_span){0, 3}));
    return formula_evaluate(pack.steps, (struct pack_span){0, 3}, arguments, value);
}

static void division_rounds_as_in_lua(void **state) {
    (void)state;
    for (int64_t a = -20; a <= 20; a++)
        for (int64_t b = 1; b <= 7; b++) {
            int64_t down = 0, up = 0, rest = 0, least = 0, greatest = 0;
            assert_true(computes(a, PACK_FLOOR_DIVIDE, b, &down) &&
                        computes(a, PACK_CEILING_DIVIDE, b, &up) && computes(a, PACK_MODULO, b, &rest) &&
                        computes(a, PACK_LEAST, b, &least) && computes(a, PACK_GREATEST, b, &greatest));
            assert_true(down * b + rest == a && rest >= 0 && rest < b && up == down + (rest > 0));
            assert_true(least <= greatest && least + greatest == a + b && (least == a || least == b));
        }
}

static void nothing_wraps_around_or_traps(void **state) {
    (void)state;
    int64_t value = 0;
    assert_false(computes(INT64_MAX, PACK_ADD, 1, &value));
    assert_false(computes(INT64_MIN, PACK_SUBTRACT, 1, &value));
    assert_false(computes(INT64_C(1) << 32, PACK_MULTIPLY, INT64_C(1) << 31, &value));
    assert_false(computes(1, PACK_MODULO, 0, &value));
    assert_false(computes(INT64_MIN, PACK_FLOOR_DIVIDE, -1, &value));
    assert_true(computes(INT64_MAX, PACK_CEILING_DIVIDE, 2, &value));
    assert_true(value == INT64_C(1) << 62);
}

static void steps_that_leave_the_stack_or_the_arguments_are_unsound(void **state) {
    (void)state;
    const struct pack_step steps[] = {{PACK_CONSTANT, 1},
                                      {PACK_CONSTANT, 1},
                                      {PACK_DOUBLINGS + 1, 0},
                                      {PACK_ADD, 0},
                                      {PACK_ARGUMENT, PACK_MAX_ARGUMENTS},
                                      {-1, 0}};
    const struct pack_span unsound[] = {{0, 2}, {0, 3}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {UINT32_MAX, 2}};
    const struct pack pack = pack_of(steps, COUNT(steps));
    for (size_t i = 0; i < COUNT(unsound); i++)
        assert_false(formula_is_sound(&pack, unsound[i]));

    struct pack_step deep[2 * PACK_MAX_DEPTH + 1] = {0};
    for (size_t i = PACK_MAX_DEPTH + 1; i < COUNT(deep); i++)
        deep[i].operation = PACK_ADD;
    const struct pack deep_pack = pack_of(deep, COUNT(deep));
    assert_false(formula_is_sound(&deep_pack, (struct pack_span){0, COUNT(deep)}));
    assert_true(formula_is_sound(&deep_pack, (struct pack_span){1, COUNT(deep) - 2}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(division_rounds_as_in_lua), cmocka_unit_test(nothing_wraps_around_or_traps),
        cmocka_unit_test(steps_that_leave_the_stack_or_the_arguments_are_unsound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
