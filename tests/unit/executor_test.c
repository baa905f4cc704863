/* The host executor, on kernels written by hand. They record what they see: an assertion cannot leave a
 * fiber. */
#include "backends/host/executor.h"
#include "testing.h"

enum { WAVE = 32, WAVES = 6, THREADS = WAVE * WAVES, BLOCKS = 10, SHARED_LIMIT = 1024, ARRAY_BYTES = 100 };
enum { LINE = 11, OTHER_LINE = 22 };

static struct failure failure;
static struct { int values[BLOCKS * THREADS], count; } seen;

static int create_executor(void **state) {
    *state = executor_create();
    return *state == NULL;
}

static int destroy_executor(void **state) {
    executor_destroy(*state);
    return 0;
}

static hone_status run(struct executor *executor, host_kernel *kernel, uint32_t wave, int64_t argument) {
    const struct pack_variant variant = {.threads = THREADS, .wave = wave, .shared_limit = SHARED_LIMIT};
    memset(&seen, 0, sizeof seen);
    return executor_run(executor, kernel, &variant,
                        &(struct geometry){.grid = {BLOCKS, 1, 1}, .block = {THREADS, 1, 1}},
                        &(union argument){.scalar = argument}, &failure);
}

static int global_id(const struct host_block *block) {
    return (int)block->block * THREADS + block->thread;
}

static void sign_in(struct host_block *block, const union argument *arguments) {
    (void)arguments;
    seen.values[seen.count++] = global_id(block);
}

static void run_in_order(struct executor *executor, struct schedule schedule) {
    executor_set_schedule(executor, schedule);
    assert_int_equal(run(executor, sign_in, WAVE, 0), HONE_SUCCESS);
    assert_int_equal(seen.count, BLOCKS * THREADS);
}

/* How many turns went to another lane, wave or block than the schedule's. Seeded counts as forward. */
static int departures(enum order order, int threads_in_each, int count) {
    int departed = 0;
    for (int turn = 0; turn < seen.count; turn++) {
        const int place = turn / threads_in_each % count;
        departed += seen.values[turn] / threads_in_each % count !=
                    (order == ORDER_REVERSE ? count - 1 - place : place);
    }
    return departed;
}

static void lanes_waves_and_blocks_each_follow_their_own_order(void **state) {
    for (unsigned orders = 0; orders < 3 * 3 * 3; orders++) {
        const struct schedule schedule = {orders % 3, orders / 3 % 3, orders / 9, .seed = 1};
        run_in_order(*state, schedule);
        assert_int_equal(departures(schedule.lanes, 1, WAVE) > 0, schedule.lanes == ORDER_SEEDED);
        assert_int_equal(departures(schedule.waves, WAVE, WAVES) > 0, schedule.waves == ORDER_SEEDED);
        assert_int_equal(departures(schedule.blocks, THREADS, BLOCKS) > 0, schedule.blocks == ORDER_SEEDED);
        bool ran[BLOCKS * THREADS] = {false};
        for (int turn = 0; turn < seen.count; turn++) {
            assert_false(ran[seen.values[turn]]);
            ran[seen.values[turn]] = true;
        }
    }
}

static void a_seeded_order_depends_on_its_seed_alone(void **state) {
    int first[COUNT(seen.values)];
    run_in_order(*state, (struct schedule){ORDER_SEEDED, ORDER_SEEDED, ORDER_SEEDED, 7});
    memcpy(first, seen.values, sizeof first);
    run_in_order(*state, (struct schedule){ORDER_SEEDED, ORDER_SEEDED, ORDER_SEEDED, 8});
    assert_memory_not_equal(seen.values, first, sizeof first);
    run_in_order(*state, (struct schedule){ORDER_SEEDED, ORDER_SEEDED, ORDER_SEEDED, 7});
    assert_memory_equal(seen.values, first, sizeof first);
}

static void read_mirror_thread(struct host_block *block, const union argument *arguments) {
    (void)arguments;
    int *ids = block->shared(block, THREADS * sizeof *ids, LINE);
    ids[block->thread] = global_id(block);
    block->barrier(block, LINE);
    seen.values[global_id(block)] = ids[THREADS - 1 - block->thread];
}

static void expect_sound_kernel_to_work(struct executor *executor) {
    assert_int_equal(run(executor, read_mirror_thread, WAVE, 0), HONE_SUCCESS);
    assert_int_equal(executor_fault(executor), FAULT_NONE);
    for (int id = 0; id < BLOCKS * THREADS; id++)
        assert_int_equal(seen.values[id], id - id % THREADS + THREADS - 1 - id % THREADS);
}

static void a_barrier_waits_for_the_whole_block_in_every_order(void **state) {
    for (enum order order = ORDER_FORWARD; order <= ORDER_SEEDED; order++) {
        executor_set_schedule(*state, (struct schedule){order, order, order, 1});
        expect_sound_kernel_to_work(*state);
    }
}

static void read_before_writing(struct host_block *block, const union argument *arguments) {
    (void)arguments;
    int *words = block->shared(block, THREADS * sizeof *words, LINE);
    seen.values[global_id(block)] = words[block->thread];
    words[block->thread] = 0;
}

static void shared_memory_is_poisoned_anew_for_every_block(void **state) {
    assert_int_equal(run(*state, read_before_writing, WAVE, 0), HONE_SUCCESS);
    for (int id = 0; id < BLOCKS * THREADS; id++)
        assert_int_equal(seen.values[id], -1);
}

/* Three in a row, so that a lane which runs ahead would overwrite what another has yet to read. */
static void rotate_thrice(struct host_block *block, const union argument *arguments) {
    (void)arguments;
    uint64_t value = (uint64_t)global_id(block);
    for (int step = 0; step < 3; step++)
        value = block->wave_exchange(block, value, block->thread + 1, LINE);
    seen.values[global_id(block)] = (int)value;
}

static void lanes_exchange_within_waves_of_32_and_of_64(void **state) {
    for (int wave = 32; wave <= 64; wave *= 2)
        for (enum order order = ORDER_FORWARD; order <= ORDER_SEEDED; order++) {
            executor_set_schedule(*state, (struct schedule){order, order, order, 1});
            assert_int_equal(run(*state, rotate_thrice, (uint32_t)wave, 0), HONE_SUCCESS);
            for (int id = 0; id < BLOCKS * THREADS; id++)
                assert_int_equal(seen.values[id], id - id % wave + (id + 3) % wave);
        }
}

/* Also checks that the executor is usable afterwards. */
static void expect_fault(struct executor *executor, host_kernel *kernel, int64_t argument,
                         enum kernel_fault fault, const char *message) {
    assert_int_equal(run(executor, kernel, WAVE, argument), HONE_DEVICE_ERROR);
    assert_int_equal(executor_fault(executor), fault);
    assert_contains(failure.text, message);
    expect_sound_kernel_to_work(executor);
}

static void leave_early(struct host_block *block, const union argument *first_to_wait) {
    if (block->thread >= first_to_wait->scalar)
        block->barrier(block, LINE);
}

static void a_barrier_that_some_lanes_or_waves_skip_is_reported(void **state) {
    expect_fault(*state, leave_early, 5, FAULT_DIVERGENT_BARRIER,
                 "thread 5 waits at the barrier on line 11, but thread 0 has ended");
    expect_fault(*state, leave_early, WAVE, FAULT_DIVERGENT_BARRIER,
                 "thread 32 waits at the barrier on line 11, but thread 0 has ended");
}

static void wait_apart(struct host_block *block, const union argument *first_elsewhere) {
    block->barrier(block, block->thread < first_elsewhere->scalar ? LINE : OTHER_LINE);
}

static void lanes_or_waves_at_different_barriers_are_reported(void **state) {
    expect_fault(*state, wait_apart, 5, FAULT_DIVERGENT_BARRIER, "on line 11, but thread 5 on line 22");
    expect_fault(*state, wait_apart, WAVE, FAULT_DIVERGENT_BARRIER, "on line 11, but thread 32 on line 22");
}

static void write_shared_byte(struct host_block *block, const union argument *position) {
    block->shared(block, ARRAY_BYTES, LINE);
    unsigned char *second = block->shared(block, ARRAY_BYTES, OTHER_LINE);
    second[position->scalar] = 0;
}

static void a_write_one_byte_outside_a_shared_array_is_reported(void **state) {
    assert_int_equal(run(*state, write_shared_byte, WAVE, 0), HONE_SUCCESS);
    assert_int_equal(run(*state, write_shared_byte, WAVE, ARRAY_BYTES - 1), HONE_SUCCESS);
    expect_fault(*state, write_shared_byte, ARRAY_BYTES, FAULT_SHARED_OVERRUN, "shared array of line 22");
    expect_fault(*state, write_shared_byte, -1, FAULT_SHARED_OVERRUN, "outside the shared array");
}

static void take_shared_bytes(struct host_block *block, const union argument *total) {
    block->shared(block, ARRAY_BYTES, LINE);
    block->shared(block, (size_t)(total->scalar - ARRAY_BYTES), OTHER_LINE);
}

static void shared_memory_one_byte_over_the_limit_is_reported(void **state) {
    assert_int_equal(run(*state, take_shared_bytes, WAVE, SHARED_LIMIT), HONE_SUCCESS);
    expect_fault(*state, take_shared_bytes, SHARED_LIMIT + 1, FAULT_SHARED_LIMIT,
                 "line 22 brings shared memory to 1025 bytes");
}

static void a_wave_size_that_no_gpu_has_is_refused(void **state) {
    assert_int_equal(run(*state, sign_in, 48, 0), HONE_DEVICE_ERROR);
    assert_contains(failure.text, "in waves of 48");
    assert_int_equal(seen.count, 0);
}

#define test_with_executor(test) cmocka_unit_test_setup_teardown(test, create_executor, destroy_executor)

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_executor(lanes_waves_and_blocks_each_follow_their_own_order),
        test_with_executor(a_seeded_order_depends_on_its_seed_alone),
        test_with_executor(a_barrier_waits_for_the_whole_block_in_every_order),
        test_with_executor(shared_memory_is_poisoned_anew_for_every_block),
        test_with_executor(lanes_exchange_within_waves_of_32_and_of_64),
        test_with_executor(a_barrier_that_some_lanes_or_waves_skip_is_reported),
        test_with_executor(lanes_or_waves_at_different_barriers_are_reported),
        test_with_executor(a_write_one_byte_outside_a_shared_array_is_reported),
        test_with_executor(shared_memory_one_byte_over_the_limit_is_reported),
        test_with_executor(a_wave_size_that_no_gpu_has_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
