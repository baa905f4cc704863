/* How many blocks a launch gets. */
#include "launch.h"
#include "testing.h"

static struct hone_context handle = {.device.facts.max_grid = INT32_MAX};
static const struct pack_variant variant = {.name = "wide"};

static uint32_t blocks(uint32_t threads, int64_t wanted, uint32_t limit) {
    struct geometry geometry = {.block = {threads, 1, 1}};
    handle.max_grid = limit;
    assert_int_equal(launch_clamp(&handle, &variant, (int64_t[]){wanted, 1, 1}, true, &geometry),
                     HONE_SUCCESS);
    return geometry.grid[0];
}

static void a_kernel_that_does_not_loop_is_refused_in_place_of_a_clamp(void **state) {
    (void)state;
    struct geometry geometry = {.block = {64, 1, 1}};
    handle.max_grid = 7;
    assert_int_equal(launch_clamp(&handle, &variant, (int64_t[]){9, 65535, 1}, false, &geometry),
                     HONE_SUCCESS);
    assert_int_equal(geometry.grid[0], 9);
    assert_int_equal(launch_clamp(&handle, &variant, (int64_t[]){9, 65536, 1}, false, &geometry),
                     HONE_INVALID_SIZE);
    assert_contains(handle.device.failure.text, "wide would need 65536 blocks in y");
}

static void the_grid_stops_at_its_limit(void **state) {
    (void)state;
    assert_int_equal(blocks(64, 6, 7), 6);
    assert_int_equal(blocks(64, 8, 7), 7);
}

static void counts_beyond_32_bits_are_clamped_and_never_wrap(void **state) {
    (void)state;
    assert_int_equal(blocks(1, INT64_C(1) << 32, INT32_MAX), INT32_MAX);
    assert_int_equal(blocks(1, (INT64_C(1) << 32) + 5, INT32_MAX), INT32_MAX);
    assert_int_equal(blocks(1, INT64_MAX, UINT32_MAX), INT32_MAX);
    assert_int_equal(blocks(1, INT64_MAX, 65535), 65535);
}

static void the_largest_grid_has_just_under_2_to_the_32_threads(void **state) {
    (void)state;
    for (uint32_t threads = 2; threads <= 1024; threads++) {
        const uint64_t all = (uint64_t)blocks(threads, INT64_MAX, UINT32_MAX) * threads;
        assert_in_range(all, (UINT64_C(1) << 32) - threads, UINT32_MAX);
    }
}

static int64_t parts(uint16_t blocks_per_unit, int64_t items, int64_t columns) {
    return launch_parts((struct split){items, columns, 1000, blocks_per_unit}, 100, 0);
}

static void items_are_split_until_the_device_is_full_and_no_further(void **state) {
    (void)state;
    assert_int_equal(parts(4, 1, INT64_MAX), 400);
    assert_int_equal(parts(4, 3, 1000000), 134);
    assert_int_equal(parts(4, 400, 1000000), 1);
    assert_int_equal(parts(4, 1, 2001), 3);
    assert_int_equal(parts(4, 1, 1000), 1);
    assert_int_equal(launch_parts((struct split){1, INT64_MAX, 0, 0}, 100, 0), 1);
}

static void parts_without_a_limit_never_make_the_work_overflow(void **state) {
    (void)state;
    assert_int_equal(parts(0, 1000, INT64_C(1000) << 32), INT64_C(1) << 32);
    assert_int_equal(parts(0, INT64_C(1) << 40, INT64_MAX), (1 << 22) - 1);
    assert_int_equal(parts(0, INT64_MAX, INT64_MAX), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_that_does_not_loop_is_refused_in_place_of_a_clamp),
        cmocka_unit_test(the_grid_stops_at_its_limit),
        cmocka_unit_test(counts_beyond_32_bits_are_clamped_and_never_wrap),
        cmocka_unit_test(the_largest_grid_has_just_under_2_to_the_32_threads),
        cmocka_unit_test(items_are_split_until_the_device_is_full_and_no_further),
        cmocka_unit_test(parts_without_a_limit_never_make_the_work_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
