/* The conversions of the 16-bit formats, against their definitions, for every number and every tie. */
#include "../unit/testing.h"
#include "numerics/words.h"

struct format {
    int exponent_bits;
    unsigned infinity;
};

static const struct format formats[] = {{5, 0x7c00}, {8, 0x7f80}};

/* Infinity counts as the next power of two. */
static double defined_value(struct format format, unsigned bits) {
    const int fraction_bits = 15 - format.exponent_bits, bias = (1 << (format.exponent_bits - 1)) - 1;
    const int exponent = (int)(bits >> fraction_bits);
    const unsigned fraction = bits % (1U << fraction_bits) + (exponent ? 1U << fraction_bits : 0);
    return ldexp(fraction, (exponent ? exponent : 1) - bias - fraction_bits);
}

static double widened(struct format format, unsigned bits) {
    const union {
        hone_half half;
        hone_bfloat16 bfloat16;
    } word = {{(uint16_t)bits}};
    return floating_at(&word, 0, 2, format.exponent_bits);
}

static unsigned narrowed(struct format format, float x) {
    return format.exponent_bits == 5 ? hone_float_to_half(x).bits : hone_float_to_bfloat16(x).bits;
}

static void every_number_converts_both_ways(void **state) {
    (void)state;
    for (const struct format *format = formats; format < formats + 2; format++) {
        for (unsigned bits = 0; bits < format->infinity; bits++) {
            const double value = defined_value(*format, bits);
            assert_true(widened(*format, bits) == value && widened(*format, bits | 0x8000) == -value);
            assert_int_equal(narrowed(*format, (float)value), bits);
            assert_int_equal(narrowed(*format, (float)-value), bits | 0x8000);
        }
        assert_true(widened(*format, format->infinity) == INFINITY);
        assert_true(isnan(widened(*format, format->infinity + 1)));
        assert_int_equal(narrowed(*format, -INFINITY), format->infinity | 0x8000);
        assert_true(isnan(widened(*format, narrowed(*format, hone_float_of_bits(0x7f800001)))));
    }
}

static void rounding_is_to_the_nearest_and_ties_to_even(void **state) {
    (void)state;
    for (const struct format *format = formats; format < formats + 2; format++)
        for (unsigned bits = 0; bits < format->infinity; bits++) {
            const float tie = (float)((defined_value(*format, bits) + defined_value(*format, bits + 1)) / 2);
            assert_int_equal(narrowed(*format, nextafterf(tie, 0)), bits);
            assert_int_equal(narrowed(*format, tie), bits + bits % 2);
            assert_int_equal(narrowed(*format, nextafterf(tie, INFINITY)), bits + 1);
        }
}

static void one_step_is_forgiven_and_two_are_not(void **state) {
    (void)state;
    for (const struct format *format = formats; format < formats + 2; format++)
        for (unsigned bits = 0; bits + 2 < format->infinity; bits++) {
            const double value = widened(*format, bits), next = widened(*format, bits + 1);
            assert_true(floating_distance(next, value, 2, format->exponent_bits, 1e-6) == 0);
            assert_true(floating_distance(next, value, 2, format->exponent_bits, 0) > 0);
            assert_true(floating_distance(widened(*format, bits + 2), value, 2, format->exponent_bits, 1e-6) >
                        0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_number_converts_both_ways),
                                       cmocka_unit_test(rounding_is_to_the_nearest_and_ties_to_even),
                                       cmocka_unit_test(one_step_is_forgiven_and_two_are_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
