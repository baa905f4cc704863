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

/* Destroys both. */
static bool propose_alike(struct search *first, struct search *second) {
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
    assert_true(propose_alike(create(GRID_SIZE, 5), create(GRID_SIZE, 5)));
    assert_false(propose_alike(create(GRID_SIZE, 5), create(GRID_SIZE, 6)));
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

static struct search *with_history(struct search *search, double (*time_of)(size_t)) {
    double times[GRID_SIZE];
    for (size_t index = 0; index < GRID_SIZE; index++)
        times[index] = time_of(index);
    assert_true(search_add_history(search, times));
    return search;
}

/* From 1 to 2, with no pattern that a model could learn. */
static double scrambled(size_t index) {
    return 1 + fabs(fmod(sin((double)index + 1) * 1e5, 1));
}

static double unmeasured(size_t index) {
    (void)index;
    return NAN;
}

static double inverted(size_t index) {
    return 1 / kernel_time(index);
}

/* One configuration in eleven, and not the optimum. */
static double sparse(size_t index) {
    return index % 11 == 0 && kernel_time(index) > 1 ? 1000 * kernel_time(index) : NAN;
}

/* Alike in the whole, but with another winner. */
static double scrambled_elsewhere(size_t index) {
    return scrambled(index) + scrambled(index + GRID_SIZE) / 20;
}

/* Counts the seeds, of eight, with which the search comes to `goal`. */
static int successes(double (*history)(size_t), double (*time_of)(size_t), size_t evaluations,
                     size_t batch_size, double goal) {
    int count = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        struct search *search = with_history(create(GRID_SIZE, seed), history);
        count += run(search, evaluations, batch_size, time_of) <= goal;
        search_destroy(search);
    }
    return count;
}

static void history_beyond_its_winner_leads_where_the_parameters_do_not(void **state) {
    (void)state;
    size_t best = 0;
    size_t best_elsewhere = 0;
    for (size_t index = 0; index < GRID_SIZE; index++) {
        best = scrambled(index) < scrambled(best) ? index : best;
        best_elsewhere =
            scrambled_elsewhere(index) < scrambled_elsewhere(best_elsewhere) ? index : best_elsewhere;
    }
    assert_int_not_equal(best, best_elsewhere);
    assert_in_range(successes(scrambled_elsewhere, scrambled, 60, 1, scrambled(best)), 6, 8);
    assert_in_range(successes(unmeasured, scrambled, 60, 1, scrambled(best)), 0, 2);
}

static void history_leads_to_what_it_never_measured_before_any_result_is_in(void **state) {
    (void)state;
    assert_in_range(successes(sparse, kernel_time, MAX_BATCH, MAX_BATCH, 1), 6, 8);
    assert_in_range(successes(unmeasured, kernel_time, MAX_BATCH, MAX_BATCH, 1), 0, 2);
}

static void misleading_history_is_overruled(void **state) {
    (void)state;
    assert_int_equal(successes(inverted, kernel_time, 70, 1, 1), 8);
    assert_int_equal(successes(scrambled, kernel_time, 70, 1, 1), 8);
}

static void history_without_an_order_changes_nothing(void **state) {
    (void)state;
    struct search *search = with_history(with_history(create(GRID_SIZE, 5), unmeasured), always_equal);
    assert_true(propose_alike(with_history(search, always_rejected), create(GRID_SIZE, 5)));
}

static void with_history_of_many_devices_everything_is_proposed_once(void **state) {
    (void)state;
    for (size_t count = 0; count <= 40; count += 1 + count / 4) {
        struct search *search = create(count, count);
        for (int device = 0; device < 10; device++)
            with_history(search, device % 2 ? sparse : scrambled);
        exhaust(search, count, 1 + count % 5, kernel_time);
    }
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
        cmocka_unit_test(history_beyond_its_winner_leads_where_the_parameters_do_not),
        cmocka_unit_test(history_leads_to_what_it_never_measured_before_any_result_is_in),
        cmocka_unit_test(misleading_history_is_overruled),
        cmocka_unit_test(history_without_an_order_changes_nothing),
        cmocka_unit_test(with_history_of_many_devices_everything_is_proposed_once),
    };
    return cmocka_run_group_tests(tests, fill_grid, NULL);
}
