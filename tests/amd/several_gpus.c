/* One process with a gfx90a, a gfx1152 and a gfx942 of the double, and a library for the first two. */
#include "../unit/testing.h"
#include "hip_double.h"

#include <hone.h>
#include <pthread.h>

enum { WITH_CODE = 2, WITHOUT_CODE = 2, THREADS = 8, ROUNDS = 50 };

static const char *const names[] = {"hip:0", "hip:1", "hip:2"}, *const targets[] = {"gfx90a", "gfx1152"};

struct user {
    hone_handle handle;
    float *memory;
};

static struct user users[WITH_CODE];

static hone_status open_user(struct user *user, const char *device) {
    const hone_status status = hone_create_on(&user->handle, device);
    return status ? status : hone_malloc(user->handle, (void **)&user->memory, 1024);
}

static bool close_user(struct user user) {
    return hone_free(user.handle, user.memory) == HONE_SUCCESS && hone_destroy(user.handle) == HONE_SUCCESS;
}

static hone_status factorise(struct user user) {
    return hone_spotrf(user.handle, HONE_LOWER, 3, user.memory, 3, (int *)user.memory + 9);
}

static hone_status reduce(struct user user) {
    float sum;
    return hone_sasum(user.handle, 1 << 20, user.memory, 1, &sum);
}

static int set_up(void **state) {
    (void)state;
    hip_double = (struct hip_double){.refuses_unknown_addresses = true};
    hip_double_thread.device = 0;
    return open_user(&users[0], names[0]) || open_user(&users[1], names[1]);
}

static int tear_down(void **state) {
    (void)state;
    return !close_user(users[0]) || !close_user(users[1]) || hip_double.refusals || hip_double.modules ||
           hip_double.allocations != hip_double.frees;
}

static void expect_loads(int first, int second) {
    assert_int_equal(hip_double.devices[0].loads, first);
    assert_int_equal(hip_double.devices[1].loads, second);
}

static void each_gpu_runs_its_own_code_whichever_is_current(void **state) {
    (void)state;
    for (int current = 0; current <= WITHOUT_CODE; current++)
        for (int i = 0; i < WITH_CODE; i++) {
            hip_double_thread.device = current;
            assert_int_equal(factorise(users[i]), HONE_SUCCESS);
            assert_string_equal(hip_double.devices[i].target, targets[i]);
            assert_int_equal(hip_double.devices[i].launches, current + 1);
            assert_int_equal(hip_double_thread.device, current);
        }
}

static void a_kernel_is_loaded_on_first_use_and_only_on_the_gpu_that_uses_it(void **state) {
    (void)state;
    expect_loads(0, 0);
    assert_int_equal(factorise(users[1]), HONE_SUCCESS);
    expect_loads(0, 1);
    assert_int_equal(factorise(users[1]), HONE_SUCCESS);
    expect_loads(0, 1);
    assert_int_equal(factorise(users[0]), HONE_SUCCESS);
    expect_loads(1, 1);
    assert_int_equal(reduce(users[0]), HONE_SUCCESS);
    expect_loads(2, 1);
}

static void a_gpu_without_code_is_refused_while_the_others_go_on(void **state) {
    (void)state;
    hone_handle refused;
    assert_int_equal(factorise(users[0]), HONE_SUCCESS);
    assert_int_equal(hone_create_on(&refused, names[WITHOUT_CODE]), HONE_NO_CODE);
    assert_null(refused);
    assert_contains(hone_last_error(NULL), "no code for gfx942");
    assert_contains(hone_last_error(NULL), "--device hip:2");
    hip_double_thread.device = WITHOUT_CODE;
    assert_int_equal(hone_create(&refused), HONE_NO_CODE);
    assert_int_equal(factorise(users[0]), HONE_SUCCESS);
    assert_int_equal(factorise(users[1]), HONE_SUCCESS);
    assert_int_equal(hip_double.devices[WITHOUT_CODE].loads, 0);
}

static void a_new_handle_takes_the_current_gpu(void **state) {
    (void)state;
    for (int current = 0; current < WITH_CODE; current++) {
        hone_handle handle;
        hip_double_thread.device = current;
        assert_int_equal(hone_create(&handle), HONE_SUCCESS);
        assert_string_equal(hone_device_name(handle), names[current]);
        hone_destroy(handle);
    }
}

/* Returns NULL on failure. */
static void *use_gpu(void *name) {
    struct user user;
    bool works = open_user(&user, name) == HONE_SUCCESS;
    for (int i = 0; works && i < ROUNDS; i++)
        works = factorise(user) == HONE_SUCCESS && reduce(user) == HONE_SUCCESS;
    return works && close_user(user) ? name : NULL;
}

static void threads_use_different_gpus_at_once(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    void *outcomes[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_gpu, (void *)names[i % WITH_CODE]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], &outcomes[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_non_null(outcomes[i]);
    for (int i = 0; i < WITH_CODE; i++)
        assert_int_equal(hip_double.devices[i].launches, THREADS / WITH_CODE * ROUNDS * 2);
}

#define gpus_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        gpus_test(each_gpu_runs_its_own_code_whichever_is_current),
        gpus_test(a_kernel_is_loaded_on_first_use_and_only_on_the_gpu_that_uses_it),
        gpus_test(a_gpu_without_code_is_refused_while_the_others_go_on),
        gpus_test(a_new_handle_takes_the_current_gpu),
        gpus_test(threads_use_different_gpus_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
