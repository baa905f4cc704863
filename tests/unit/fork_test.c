/* A child must be able to use hone, whatever the parent's other threads were doing with it at the fork. */
#include "testing.h"

#include <hone.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 2, FORKS = 300, PATIENCE_SECONDS = 20 };

static atomic_bool is_over;

static bool sums_on_a_new_handle(void) {
    const float x[] = {1, 2};
    float sum = 0;
    hone_handle handle;
    if (hone_create_on(&handle, "host") == HONE_SUCCESS)
        hone_sasum(handle, 2, x, 1, &sum);
    hone_destroy(handle);
    return sum == 3;
}

static void *keep_making_handles(void *unused) {
    while (!is_over)
        sums_on_a_new_handle();
    return unused;
}

static void a_child_works_while_other_threads_were_loading_kernels(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    int ending = 0;
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_making_handles, NULL), 0);
    for (int i = 0; i < FORKS && ending == 0; i++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(PATIENCE_SECONDS);
            _exit(!sums_on_a_new_handle());
        }
        if (waitpid(child, &ending, 0) != child)
            ending = -1;
    }
    is_over = true;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(ending, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_works_while_other_threads_were_loading_kernels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
