/* The pointer mode cannot leak. The level-1 tests also check it after every call, refused or not. */
#include "level1_job.h"
#include "throwing.h"

static void a_failed_asum_leaves_rot_with_host_scalars_and_the_next_asum_right(void **state) {
    float values[] = {1, 2, 3, 4}, sum = 0;
    const float c = 0, s = 1;
    float *x = copy_to_device(*state, values, sizeof values), *y = x + 2;
    assert_int_equal(hone_sasum(*state, 2, x, 1, NULL), HONE_INVALID_POINTER);
    assert_int_equal(pointer_mode_of(*state), HONE_POINTER_HOST);
    assert_int_equal(hone_srot(*state, 2, x, 1, y, 1, &c, &s), HONE_SUCCESS);
    assert_int_equal(hone_sasum(*state, 2, x, 1, &sum), HONE_SUCCESS);
    move_to_host(*state, values, x, sizeof values);
    assert_memory_equal(values, ((float[]){3, 4, -1, -2}), sizeof values);
    assert_true(sum == 7);
}

static void guards_nest_and_each_restores_the_mode_before_it(void **state) {
    {
        HONE_POINTER_MODE_GUARD(outer, *state, HONE_POINTER_DEVICE);
        {
            HONE_POINTER_MODE_GUARD(same, *state, HONE_POINTER_DEVICE);
            {
                HONE_POINTER_MODE_GUARD(inner, *state, HONE_POINTER_HOST);
                assert_int_equal(pointer_mode_of(*state), HONE_POINTER_HOST);
            }
            assert_int_equal(pointer_mode_of(*state), HONE_POINTER_DEVICE);
        }
        assert_int_equal(pointer_mode_of(*state), HONE_POINTER_DEVICE);
    }
    assert_int_equal(pointer_mode_of(*state), HONE_POINTER_HOST);
}

static hone_status return_early(hone_handle handle) {
    HONE_POINTER_MODE_GUARD(guard, handle, HONE_POINTER_DEVICE);
    const hone_status status = hone_sasum(handle, 1, NULL, 1, NULL);
    if (status != HONE_SUCCESS)
        return status;
    return hone_synchronize(handle);
}

static void a_guard_holds_on_an_early_return(void **state) {
    assert_int_equal(return_early(*state), HONE_INVALID_POINTER);
    assert_int_equal(pointer_mode_of(*state), HONE_POINTER_HOST);
}

static void a_guard_that_cannot_set_its_mode_says_so_and_does_nothing(void **state) {
    {
        HONE_POINTER_MODE_GUARD(unknown, *state, (hone_pointer_mode)2);
        HONE_POINTER_MODE_GUARD(homeless, NULL, HONE_POINTER_DEVICE);
        assert_int_equal(unknown.status, HONE_INVALID_VALUE);
        assert_int_equal(homeless.status, HONE_INVALID_HANDLE);
        hone_set_pointer_mode(*state, HONE_POINTER_DEVICE);
    }
    assert_int_equal(pointer_mode_of(*state), HONE_POINTER_DEVICE);
}

static void let_exception_through(hone_handle handle, hone_pointer_mode mode) {
    HONE_POINTER_MODE_GUARD(guard, handle, mode);
    throw_under_guard(handle, mode);
}

static void a_guard_holds_when_an_exception_passes_through_cpp_or_c(void **state) {
    for (hone_pointer_mode mode = HONE_POINTER_HOST; mode <= HONE_POINTER_DEVICE; mode++) {
        hone_set_pointer_mode(*state, !mode);
        assert_int_equal(catch_from(throw_under_guard, *state, mode), mode);
        assert_int_equal(pointer_mode_of(*state), !mode);
        assert_int_equal(catch_from(let_exception_through, *state, mode), mode);
        assert_int_equal(pointer_mode_of(*state), !mode);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_failed_asum_leaves_rot_with_host_scalars_and_the_next_asum_right),
        test_with_handle(guards_nest_and_each_restores_the_mode_before_it),
        test_with_handle(a_guard_holds_on_an_early_return),
        test_with_handle(a_guard_that_cannot_set_its_mode_says_so_and_does_nothing),
        test_with_handle(a_guard_holds_when_an_exception_passes_through_cpp_or_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
