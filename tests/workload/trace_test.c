/* The trace's counting and writing, on a made-up family, so that no kernel has to run. */
#include "../unit/testing.h"
#include "trace.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const struct pack_argument taken[] = {{.name = "n"}, {.name = "x"}, {.name = "angle_bits"}};
static const struct pack_family family = {"spin", "d", {0, 3}};
static const struct declaration declared = {.family = &family, .arguments = taken, .count = 3, .sizes = 1};

static char path[32], last_line[256];
static struct hone_context handle;
static time_t clock_offset;

time_t __real_time(time_t *out);
time_t __wrap_time(time_t *out) {
    return __real_time(out) + clock_offset;
}

static void call(int64_t n, long times) {
    for (long i = 0; i < times; i++) {
        union argument arguments[PACK_MAX_ARGUMENTS] = {{.scalar = n}, {0}, {.scalar = i}};
        const struct trace_shape shape = trace_shape_of("hone_dspin", &declared, arguments);
        trace_count(handle.trace, &shape);
    }
}

static void expect_written(long lines, long calls) {
    static const char start[] = "hone-trace/1 function=hone_dspin routine=spin type=d n=";
    FILE *file = fopen(path, "r");
    char line[sizeof last_line];
    assert_non_null(file);
    while (fgets(line, sizeof line, file)) {
        if (*line == '#')
            continue;
        assert_memory_equal(line, start, sizeof start - 1);
        calls -= strtol(strrchr(line, '=') + 1, NULL, 10);
        lines--;
        memcpy(last_line, line, sizeof line);
    }
    fclose(file);
    assert_int_equal(lines, 0);
    assert_int_equal(calls, 0);
}

static int start_trace(void **state) {
    (void)state;
    snprintf(path, sizeof path, "a b$c:trace-XXXXXX");
    handle = (struct hone_context){0};
    return close(mkstemp(path)) || setenv("HONE_TRACE", path, 1) || trace_open(&handle);
}

static int remove_trace(void **state) {
    (void)state;
    return unlink(path);
}

static void a_million_calls_make_one_line_whatever_their_values(void **state) {
    (void)state;
    call(5000000000, 1000000);
    assert_int_equal(trace_close(&handle), HONE_SUCCESS);
    expect_written(1, 1000000);
    assert_non_null(strstr(last_line, " type=d n=5000000000 calls=1000000\n"));
}

static void more_shapes_than_the_table_holds_are_all_written(void **state) {
    (void)state;
    for (int64_t n = 1; n <= 100000; n++)
        call(n, 1);
    assert_int_equal(trace_close(&handle), HONE_SUCCESS);
    expect_written(100000, 100000);
}

static void forks_that_exit_without_destroying_write_their_own_calls_once(void **state) {
    (void)state;
    const long children = 4, shapes = 3000;
    call(7, 1000);
    fflush(NULL);
    for (long child = 0; child < children; child++)
        if (fork() == 0) {
            for (int64_t n = 1; n <= shapes; n++)
                call(n, 2);
            exit(0);
        }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
    assert_int_equal(trace_close(&handle), HONE_SUCCESS);
    expect_written(children * shapes + 1, children * shapes * 2 + 1000);
}

static void a_program_that_never_ends_is_written_every_minute(void **state) {
    (void)state;
    call(7, 10);
    expect_written(0, 0);
    clock_offset += 60;
    call(7, 5);
    expect_written(1, 11);
    assert_int_equal(trace_close(&handle), HONE_SUCCESS);
    expect_written(2, 15);
}

static void a_write_that_fails_is_reported_when_the_handle_ends(void **state) {
    (void)state;
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    call(7, 1);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, limit.rlim_max});
    const hone_status status = trace_close(&handle);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(status, HONE_INVALID_VALUE);
    assert_non_null(strstr(failure_without_handle()->text, "missing from HONE_TRACE: File too large"));
}

#define TRACED(test) cmocka_unit_test_setup_teardown(test, start_trace, remove_trace)

int main(void) {
    const struct CMUnitTest tests[] = {TRACED(a_million_calls_make_one_line_whatever_their_values),
                                       TRACED(more_shapes_than_the_table_holds_are_all_written),
                                       TRACED(forks_that_exit_without_destroying_write_their_own_calls_once),
                                       TRACED(a_program_that_never_ends_is_written_every_minute),
                                       TRACED(a_write_that_fails_is_reported_when_the_handle_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
