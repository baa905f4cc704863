/* How many blocks a launch gets. */
#include "launch.h"
#include "testing.h"

static uint32_t blocks(uint32_t threads, uint32_t items_per_block, int64_t items, uint32_t limit) {
    const struct pack_variant variant = {.threads = threads, .items_per_block = items_per_block};
    return launch_blocks(&variant, items, limit);
}

static void no_items_get_no_blocks(void **state) {
    (void)state;
    assert_int_equal(blocks(64, 4, 0, INT32_MAX), 0);
    assert_int_equal(blocks(64, 4, INT64_MIN, INT32_MAX), 0);
}

static void a_partly_filled_block_counts(void **state) {
    (void)state;
    assert_int_equal(blocks(64, 4, 1, INT32_MAX), 1);
    assert_int_equal(blocks(64, 4, 8, INT32_MAX), 2);
    assert_int_equal(blocks(64, 4, 9, INT32_MAX), 3);
}

static void the_grid_stops_at_its_limit(void **state) {
    (void)state;
    assert_int_equal(blocks(64, 1, 6, 7), 6);
    assert_int_equal(blocks(64, 1, 8, 7), 7);
}

static void counts_beyond_32_bits_are_clamped_and_never_wrap(void **state) {
    (void)state;
    assert_int_equal(blocks(1, 1, INT64_C(1) << 32, INT32_MAX), INT32_MAX);
    assert_int_equal(blocks(1, 1, (INT64_C(1) << 32) + 5, INT32_MAX), INT32_MAX);
    assert_int_equal(blocks(1, 1, INT64_MAX, UINT32_MAX), UINT32_MAX);
    assert_int_equal(blocks(1, 256, INT64_MAX, 65535), 65535);
}

static void the_largest_grid_has_just_under_2_to_the_32_threads(void **state) {
    (void)state;
    for (uint32_t threads = 1; threads <= 1024; threads++) {
        const uint64_t all = (uint64_t)blocks(threads, 1, INT64_MAX, UINT32_MAX) * threads;
        assert_in_range(all, (UINT64_C(1) << 32) - threads, UINT32_MAX);
    }
}

static int64_t parts(uint16_t blocks_per_unit, int64_t items, int64_t columns) {
    const struct pack_variant variant = {.span = 1000, .blocks_per_unit = blocks_per_unit};
    return launch_parts(&variant, items, columns, 100);
}

static void items_are_split_until_the_device_is_full_and_no_further(void **state) {
    (void)state;
    assert_int_equal(parts(4, 1, INT64_MAX), 400);
    assert_int_equal(parts(4, 3, 1000000), 134);
    assert_int_equal(parts(4, 400, 1000000), 1);
    assert_int_equal(parts(4, 1, 2001), 3);
    assert_int_equal(parts(4, 1, 1000), 1);
    assert_int_equal(launch_parts(&(struct pack_variant){0}, 1, INT64_MAX, 100), 1);
}

static void parts_without_a_limit_never_make_the_work_overflow(void **state) {
    (void)state;
    assert_int_equal(parts(0, 1000, INT64_C(1000) << 32), INT64_C(1) << 32);
    assert_int_equal(parts(0, INT64_C(1) << 40, INT64_MAX), (1 << 22) - 1);
    assert_int_equal(parts(0, INT64_MAX, INT64_MAX), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_items_get_no_blocks),
        cmocka_unit_test(a_partly_filled_block_counts),
        cmocka_unit_test(the_grid_stops_at_its_limit),
        cmocka_unit_test(counts_beyond_32_bits_are_clamped_and_never_wrap),
        cmocka_unit_test(the_largest_grid_has_just_under_2_to_the_32_threads),
        cmocka_unit_test(items_are_split_until_the_device_is_full_and_no_further),
        cmocka_unit_test(parts_without_a_limit_never_make_the_work_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
