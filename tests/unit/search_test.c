#include "testing.h"
#include "tuner/search.h"

#include <math.h>

enum { DIMENSIONS = 4, GRID_SIZE = 16 * 8 * 8 * 2, MAX_BATCH = 40 };

static double grid[GRID_SIZE][DIMENSIONS];

static int fill_grid(void **state) {
    (void)state;
    for (unsigned index = 0; index < GRID_SIZE; index++) {
        grid[index][0] = 16 * (1 + index % 16);
        grid[index][1] = 1 + (index >> 4) % 8;
        grid[index][2] = 1U << (index >> 7) % 8;
        grid[index][3] = index >> 10;
    }
    return 0;
}

/* A bowl with a bonus for powers of two, beside a rejected region. One configuration takes time 1. */
static double kernel_time(size_t index) {
    const double *point = grid[index];
    if (point[0] * point[1] > 1024)
        return INFINITY;
    double distance = fabs(log2(point[0] / 128)) + fabs(point[1] - 6) / 2 + fabs(log2(point[2] / 4));
    bool is_power_of_two = log2(point[0]) == floor(log2(point[0]));
    return (1 + distance) * (is_power_of_two ? 1 : 1.5) * (2 - point[3]);
}

static double always_rejected(size_t index) {
    return index % 2 ? INFINITY : NAN;
}

static double always_equal(size_t index) {
    (void)index;
    return 1;
}

static struct search *create(size_t count, uint64_t seed) {
    struct search *search = search_create(count, DIMENSIONS, grid[0], seed);
    assert_non_null(search);
    return search;
}

static size_t propose(struct search *search) {
    ptrdiff_t index = search_propose(search);
    assert_in_range(index, 0, GRID_SIZE - 1);
    return (size_t)index;
}

/* Makes `count` distinct proposals, reports each batch backwards, and returns the best time. */
static double run(struct search *search, size_t count, size_t batch_size, double (*time_of)(size_t)) {
    bool seen[GRID_SIZE] = {false};
    double best_time = INFINITY;
    while (count > 0) {
        size_t batch[MAX_BATCH];
        size_t size = 0;
        for (; size < batch_size && count > 0; count--)
            batch[size++] = propose(search);
        while (size > 0) {
            size_t index = batch[--size];
            assert_false(seen[index]);
            seen[index] = true;
            search_report(search, index, time_of(index));
            best_time = fmin(best_time, time_of(index));
        }
    }
    return best_time;
}

static void exhaust(struct search *search, size_t count, size_t batch_size, double (*time_of)(size_t)) {
    assert_non_null(search);
    run(search, count, batch_size, time_of);
    assert_int_equal(search_propose(search), -1);
    search_destroy(search);
}

static void small_spaces_are_proposed_exactly_once(void **state) {
    (void)state;
    for (size_t count = 0; count <= 60; count++)
        exhaust(create(count, count), count, 1 + count % 5, kernel_time);
}

static void many_outstanding_proposals_never_repeat(void **state) {
    (void)state;
    exhaust(create(260, 1), 260, MAX_BATCH, kernel_time);
}

static void rejected_or_equal_times_do_not_stall_the_search(void **state) {
    (void)state;
    exhaust(create(50, 1), 50, 1, always_rejected);
    exhaust(create(50, 1), 50, 1, always_equal);
}

static void indistinguishable_configurations_are_all_proposed(void **state) {
    (void)state;
    const double nearly_constant[30] = {NAN, -1, INFINITY};
    exhaust(search_create(30, 1, nearly_constant, 1), 30, 1, kernel_time);
    exhaust(search_create(30, 0, NULL, 1), 30, 1, kernel_time);
}

static void hints_come_first_in_order_and_only_once(void **state) {
    (void)state;
    struct search *search = create(20, 1);
    const size_t hints[] = {7, 3, 7, 11, 5};
    for (size_t i = 0; i < COUNT(hints); i++)
        search_hint(search, hints[i]);
    search_report(search, 11, 1);
    assert_int_equal(propose(search), 7);
    search_hint(search, 7);
    search_hint(search, 0);
    assert_int_equal(propose(search), 3);
    assert_int_equal(propose(search), 5);
    assert_int_equal(propose(search), 0);
    exhaust(search, 15, 1, kernel_time);
}

static void a_resumed_search_proposes_only_what_was_never_reported(void **state) {
    (void)state;
    struct search *search = create(GRID_SIZE, 1);
    for (size_t index = 0; index < GRID_SIZE; index++)
        if (index % 128 != 0)
            search_report(search, index, kernel_time(index));
    for (size_t i = 0; i < GRID_SIZE / 128; i++)
        assert_int_equal(propose(search) % 128, 0);
    assert_int_equal(search_propose(search), -1);
    search_destroy(search);
}

static void a_resumed_search_learns_from_earlier_results(void **state) {
    (void)state;
    struct search *search = create(GRID_SIZE, 1);
    for (size_t index = 0; index < GRID_SIZE; index += 3)
        if (kernel_time(index) > 1)
            search_report(search, index, kernel_time(index));
    assert_true(run(search, 10, 1, kernel_time) == 1);
    search_destroy(search);
}

static void a_repeated_report_counts_once(void **state) {
    (void)state;
    struct search *search = create(5, 1);
    for (int repeat = 0; repeat < 10; repeat++)
        search_report(search, 2, 1 + repeat);
    exhaust(search, 4, 1, kernel_time);
}

static bool propose_alike(uint64_t first_seed, uint64_t second_seed) {
    struct search *first = create(GRID_SIZE, first_seed);
    struct search *second = create(GRID_SIZE, second_seed);
    bool alike = true;
    for (int step = 0; alike && step < 40; step++) {
        size_t index = propose(first);
        alike = index == propose(second);
        search_report(first, index, kernel_time(index));
        search_report(second, index, kernel_time(index));
    }
    search_destroy(first);
    search_destroy(second);
    return alike;
}

static void the_seed_decides_the_proposals(void **state) {
    (void)state;
    assert_true(propose_alike(5, 5));
    assert_false(propose_alike(5, 6));
}

static void the_optimum_is_found_in_a_fraction_of_the_space(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        struct search *search = create(GRID_SIZE, seed);
        assert_true(run(search, 70, seed % 2 ? 1 : 8, kernel_time) == 1);
        search_destroy(search);
    }
}

static double distance_from_700(size_t index) {
    return fabs((double)index - 700);
}

static void a_parameter_with_many_values_is_still_ordered(void **state) {
    (void)state;
    double values[GRID_SIZE];
    for (size_t index = 0; index < GRID_SIZE; index++)
        values[index] = (double)index;
    struct search *search = search_create(GRID_SIZE, 1, values, 1);
    assert_non_null(search);
    int nearby = 0;
    for (int step = 0; step < 80; step++) {
        size_t index = propose(search);
        search_report(search, index, distance_from_700(index));
        nearby += distance_from_700(index) < 100;
    }
    assert_in_range(nearby, 20, 80); /* Chance gives 8. */
    search_destroy(search);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_spaces_are_proposed_exactly_once),
        cmocka_unit_test(many_outstanding_proposals_never_repeat),
        cmocka_unit_test(rejected_or_equal_times_do_not_stall_the_search),
        cmocka_unit_test(indistinguishable_configurations_are_all_proposed),
        cmocka_unit_test(hints_come_first_in_order_and_only_once),
        cmocka_unit_test(a_resumed_search_proposes_only_what_was_never_reported),
        cmocka_unit_test(a_resumed_search_learns_from_earlier_results),
        cmocka_unit_test(a_repeated_report_counts_once),
        cmocka_unit_test(the_seed_decides_the_proposals),
        cmocka_unit_test(the_optimum_is_found_in_a_fraction_of_the_space),
        cmocka_unit_test(a_parameter_with_many_values_is_still_ordered),
    };
    return cmocka_run_group_tests(tests, fill_grid, NULL);
}
