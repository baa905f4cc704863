/* Many threads, each with handles of its own, under ThreadSanitizer. cmocka's assertions are for one thread,
 * so the others count what goes wrong. */
#include "bans.h"
#include "testing.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 8, ROUNDS = 3, N = 8 };

struct worker {
    pthread_t thread;
    int number, right;
    struct failure failure;
};

static pthread_barrier_t start;

struct operands {
    float a[N * N];
    int info;
};

/* A(i, j) = 4 min(i, j) has a factor of twos, so its first column's square is 4 N. */
static hone_status factorise(hone_handle handle, struct operands *on_device, float *square) {
    struct operands operands = {.info = -1};
    for (int j = 0; j < N; j++)
        for (int i = j; i < N; i++)
            operands.a[i + j * N] = 4 * (float)(j + 1);
    TRY(hone_upload(handle, on_device, &operands, sizeof operands));
    TRY(hone_spotrf(handle, HONE_LOWER, N, on_device->a, N, &on_device->info));
    return hone_sdot(handle, N, on_device->a, 1, on_device->a, 1, square);
}

static hone_status work_once(struct worker *worker, hone_handle handle) {
    void *on_device;
    float square = 0;
    TRY(hone_set_check_numerics(handle,
                                worker->number % 2 ? HONE_CHECK_FAIL | HONE_CHECK_VERIFY : HONE_CHECK_NONE));
    TRY(hone_malloc(handle, &on_device, sizeof(struct operands)));
    TRY(factorise(handle, on_device, &square));

    /* What threads do share: the list of bans, and the place for errors that have no handle. */
    struct pack_variant unused = {0};
    char name[16];
    hone_handle none;
    snprintf(unused.id, sizeof unused.id, "%d", worker->number);
    snprintf(name, sizeof name, "gpu%d", worker->number);
    worker->right += square > 4 * N - 0.001 && square < 4 * N + 0.001 && bans_add(&unused) &&
                     bans_include(&unused) && hone_create_on(&none, name) == HONE_INVALID_VALUE &&
                     strstr(hone_last_error(NULL), name);
    return hone_free(handle, on_device);
}

static void *work(void *argument) {
    struct worker *worker = argument;
    /* Finding the drivers happens once, in whichever thread comes first. */
    hone_handle handle;
    pthread_barrier_wait(&start);
    if (hone_create_on(&handle, worker->number % 2 ? "hip:99" : "cuda:99") != HONE_DEVICE_UNAVAILABLE)
        return NULL;
    for (int round = 0; round < ROUNDS; round++) {
        if (hone_create_on(&handle, "host") != HONE_SUCCESS || work_once(worker, handle) != HONE_SUCCESS)
            failure_describe(&worker->failure, "%s", hone_last_error(handle));
        hone_destroy(handle);
    }
    return NULL;
}

/* Of both routines together. */
static long calls_in(const char *path) {
    FILE *trace = fopen(path, "r");
    char line[256];
    long calls = 0;
    assert_non_null(trace);
    while (fgets(line, sizeof line, trace)) {
        const char *count = strstr(line, " calls=");
        calls += count ? strtol(count + strlen(" calls="), NULL, 10) : 0;
    }
    fclose(trace);
    return calls;
}

static void threads_with_their_own_handles_share_nothing_unsafely(void **state) {
    (void)state;
    static struct worker workers[THREADS];
    setenv("HONE_LOG", "/dev/null", 1);
    char trace[] = "trace-XXXXXX";
    assert_int_equal(close(mkstemp(trace)), 0);
    setenv("HONE_TRACE", trace, 1);
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    const long traced = calls_in(trace);
    unlink(trace);
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(workers[i].failure.text, "");
        assert_int_equal(workers[i].right, ROUNDS);
    }
    assert_int_equal(traced, 2 * THREADS * ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_with_their_own_handles_share_nothing_unsafely)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
