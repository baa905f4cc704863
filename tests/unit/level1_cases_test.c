/* Level-1 inputs that have broken other libraries, with their known answers. */
#include "level1_job.h"

#include <math.h>
#include <stdlib.h>

/* An output that is not checked, or must not be written. */
#define ANY 77.0

/* Each array's values follow those of the array before it; outputs come in the same order. */
struct known {
    const char *function;
    int64_t n, incx, incy;
    double complex inputs[9], outputs[9];
};

static void check_in(hone_handle handle, const struct known *known, enum form form) {
    struct job job = job_describe(function_named(known->function), form, known->n, 3);
    const bool is_reduction = job.function->routine <= DOTC;
    job.arrays[0].increment = known->incx;
    job.arrays[1].increment = known->incy;
    job_allocate(&job);
    for (int64_t item = 0; item < job.count; item++) {
        const double complex *value = known->inputs;
        for (size_t array = 0; array < job.array_count; array++)
            for (int64_t i = 0; i < job.arrays[array].length; i++)
                job_set(&job, array, item, i, *value++);
    }
    job_run(handle, &job);
    for (int64_t item = 0; item < job.count; item++) {
        const double complex *value = known->outputs;
        for (size_t array = is_reduction ? job.array_count - 1 : 0; array < job.array_count; array++)
            for (int64_t i = 0; i < job.arrays[array].length; i++, value++)
                if (*value != ANY)
                    job_expect(handle, &job, array, item, i, *value,
                               4 * type_epsilon(job.function->type) * cabs(*value));
    }
    job_destroy(&job);
}

static void check(hone_handle handle, const struct known *rows, size_t count) {
    for (size_t row = 0; row < count; row++)
        for (enum form form = 0; form < FORMS; form++)
            for (hone_pointer_mode mode = HONE_POINTER_HOST; mode <= HONE_POINTER_DEVICE; mode++) {
                hone_set_pointer_mode(handle, mode);
                check_in(handle, &rows[row], form);
            }
}

static void nrm2_survives_squares_that_leave_the_range_and_special_values(void **state) {
    const struct known rows[] = {
        {"snrm2", 2, 1, 1, {3e20, 4e20}, {5e20}},
        {"snrm2", 2, 1, 1, {3e-30, 4e-30}, {5e-30}},
        {"dnrm2", 2, 1, 1, {3e200, 4e200}, {5e200}},
        {"dnrm2", 2, 1, 1, {3e-200, 4e-200}, {5e-200}},
        {"scnrm2", 1, 1, 1, {0x3p-149 + 0x4p-149 * I}, {0x5p-149}},
        {"dznrm2", 1, 1, 1, {0x3p1021 + 0x4p1021 * I}, {0x5p1021}},
        {"snrm2", 2, 1, 1, {0, 0}, {0}},
        {"snrm2", 3, 1, 1, {INFINITY, INFINITY, 1}, {INFINITY}},
        {"dnrm2", 2, 1, 1, {INFINITY, NAN}, {NAN}},
    };
    check(*state, rows, COUNT(rows));
}

static void the_first_nan_wins_and_then_the_first_of_a_tie(void **state) {
    const struct known rows[] = {
        {"isamax", 3, 1, 1, {0, NAN, 2}, {2}},       {"idamax", 3, 1, 1, {1, INFINITY, NAN}, {3}},
        {"isamin", 3, 1, 1, {0, NAN, NAN}, {2}},     {"isamax", 5, 1, 1, {2, -6, 6, 1, -6}, {2}},
        {"idamin", 5, 1, 1, {2, -6, 6, 1, -6}, {4}}, {"icamax", 2, 1, 1, {3 + 3 * I, 5}, {1}},
        {"izamin", 2, 1, 1, {3 + 3 * I, 5}, {2}},
    };
    check(*state, rows, COUNT(rows));
}

static void complex_sizes_that_overflow_keep_their_order(void **state) {
    const struct known rows[] = {
        {"izamax", 2, 1, 1, {1e308 + 1e308 * I, 1.5e308 + 1.5e308 * I}, {2}},
        {"izamin", 2, 1, 1, {1.5e308 + 1.5e308 * I, 1e308 + 1e308 * I}, {2}},
        {"icamax", 3, 1, 1, {2e38 + 2e38 * I, 3e38 - 3e38 * I, 3e38 + 3e38 * I}, {2}},
        {"izamax", 2, 1, 1, {1.5e308 + 1.5e308 * I, INFINITY}, {2}},
        {"izamax", 2, 1, 1, {0x1p-1074, 0x1p-1074 + 0x1p-1074 * I}, {2}},
    };
    check(*state, rows, COUNT(rows));
}

static void rotg_stays_in_range_and_follows_the_conventions(void **state) {
    const struct known rows[] = {
        {"drotg", 1, 1, 1, {3e200, 4e200}, {5e200, 1 / 0.6, 0.6, 0.8}},
        {"drotg", 1, 1, 1, {3e-200, 4e-200}, {5e-200, 1 / 0.6, 0.6, 0.8}},
        {"zrotg", 1, 1, 1, {3e200, 4e200}, {5e200, 4e200, 0.6, 0.8}},
        {"zrotg", 1, 1, 1, {3e-200, 4e-200}, {5e-200, 4e-200, 0.6, 0.8}},
        {"srotg", 1, 1, 1, {-4, 3}, {-5, -0.6, 0.8, -0.6}},
        {"srotg", 1, 1, 1, {0, 0}, {0, 0, 1, 0}},
        {"srotg", 1, 1, 1, {0, -2}, {-2, 1, 0, 1}},
        {"crotg", 1, 1, 1, {0, 2 * I}, {2 * I, 2 * I, 0, 1}},
    };
    check(*state, rows, COUNT(rows));
}

static void rotmg_rescales_twice_writes_only_what_its_flag_needs_and_returns(void **state) {
    const struct known rows[] = {
        {"drotmg", 1, 1, 1, {1.6e9, 8e8, 8, 7}, {ANY, ANY, 45312, 7, -1, 4096, -3584, 1792, 4096}},
        {"srotmg", 1, 1, 1, {1.6e9, 8e8, 8, 7}, {ANY, ANY, 45312, 7, -1, 4096, -3584, 1792, 4096}},
        {"drotmg", 1, 1, 1, {0, 1, 2, 3, 9, 9, 9, 9, 9}, {1, 0, 3, 3, 1, 0, 9, 9, 2 / 3.0}},
        {"drotmg", 1, 1, 1, {1, 2, 3, 0, 9, 9, 9, 9, 9}, {1, 2, 3, 0, -2, 9, 9, 9, 9}},
        {"drotmg", 1, 1, 1, {-1, 2, 3, 4, 9, 9, 9, 9, 9}, {0, 0, 0, 4, -1, 0, 0, 0, 0}},
        {"drotmg", 1, 1, 1, {INFINITY, 1, 2, 3}, {INFINITY, ANY, ANY, 3, ANY, ANY, ANY, ANY, ANY}},
    };
    check(*state, rows, COUNT(rows));
}

static void a_negative_increment_walks_back_and_zero_gives_the_serial_answer(void **state) {
    /* Values are in the order of the walk: the first x is (1, 2) in memory, and becomes (4, 3). */
    const struct known rows[] = {
        {"srot", 2, -1, 1, {2, 1, 3, 4, 0, 1}, {3, 4, -2, -1, 0, 1}},
        {"drot", 3, 0, 1, {1, 1, 1, 2, 3, 4, 0, 1}, {4, 4, 4, -1, -2, -3, 0, 1}},
        {"srotm", 2, 1, 0, {1, 2, 5, 5, 0, 9, 1, 2, 9}, {11, 14, 8, 8, 0, 9, 1, 2, 9}},
        {"sdot", 3, 0, -1, {2, 2, 2, 4, 5, 6}, {30}},
    };
    check(*state, rows, COUNT(rows));
}

static void no_state_is_kept_between_the_turns_of_a_batch(void **state) {
    struct job job = job_describe(function_named("sdot"), STRIDED, 1025, is_on_host(*state) ? 257 : 65537);
    job.arrays[0].stride = job.arrays[1].stride = 0;
    job_allocate(&job);
    for (int64_t i = 0; i < job.n; i++) {
        job_set(&job, 0, 0, i, 1);
        job_set(&job, 1, 0, i, 2);
    }
    job_run(*state, &job);
    for (int64_t item = 0; item < job.count; item++)
        job_expect(*state, &job, 2, item, 0, 2050, 0);
    job_destroy(&job);
}

/* Only the pages that are touched need to exist, so the host can run this one too. */
static void an_offset_beyond_32_bits_is_not_cut(void **state) {
    const int64_t far = (INT64_C(1) << 32) + 1;
    const float values[] = {3, 4}, c = 0, s = 1;
    float *x, results[2];
    if (hone_malloc(*state, (void **)&x, (size_t)(far + 2) * sizeof *x) != HONE_SUCCESS)
        skip_because("This needs 17 GiB of address space.\n");
    hone_upload(*state, x, values, sizeof values);
    hone_upload(*state, x + far, (float[]){4, -12}, sizeof values);
    assert_int_equal(hone_snrm2(*state, 2, x, far, results), HONE_SUCCESS);
    assert_true(results[0] == 5);
    assert_int_equal(hone_srot(*state, 2, x, far, x + 1, -far, &c, &s), HONE_SUCCESS);
    assert_int_equal(hone_sasum_strided_batched(*state, 2, x, 1, far, 2, results), HONE_SUCCESS);
    hone_free(*state, x);
    assert_true(results[0] == 12 + 4 && results[1] == 4 + 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(nrm2_survives_squares_that_leave_the_range_and_special_values),
        test_with_handle(the_first_nan_wins_and_then_the_first_of_a_tie),
        test_with_handle(complex_sizes_that_overflow_keep_their_order),
        test_with_handle(rotg_stays_in_range_and_follows_the_conventions),
        test_with_handle(rotmg_rescales_twice_writes_only_what_its_flag_needs_and_returns),
        test_with_handle(a_negative_increment_walks_back_and_zero_gives_the_serial_answer),
        test_with_handle(no_state_is_kept_between_the_turns_of_a_batch),
        test_with_handle(an_offset_beyond_32_bits_is_not_cut),
    };
    return exit_code_after(cmocka_run_group_tests(tests, NULL, NULL));
}
