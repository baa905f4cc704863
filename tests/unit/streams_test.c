/* Streams, graphs and kinds of memory on a real GPU of either vendor; on the host these are skipped.
 * tests/amd/hip_queues.c checks what can be checked without one. */
#include "../../runtime/backends/hip_api.h"
#include "level1_job.h"
#include "stream_calls.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

enum { LONG_N = 1 << 20, STREAMS = 4, ROUNDS = 200 };

static struct stream_calls gpu;

#define succeed(call) assert_int_equal(call, 0)
#define RESOLVE(function, symbol) assert_non_null(*(void **)&(function) = dlsym(library, symbol))
#define FROM_CUDA(member, in_cuda, in_hip) RESOLVE(gpu.member, #in_cuda);
#define FROM_HIP(member, in_cuda, in_hip) RESOLVE(gpu.member, #in_hip);

static void join_cuda(int device) {
    int (*retain_context)(void **context, int device), (*set_context)(void *context);
    void *library = dlopen("libcuda.so.1", RTLD_NOW), *context;
    STREAM_CALLS(FROM_CUDA)
    RESOLVE(retain_context, "cuDevicePrimaryCtxRetain");
    RESOLVE(set_context, "cuCtxSetCurrent");
    succeed(retain_context(&context, device));
    succeed(set_context(context));
}

/* Streams mean nothing to another version, so this takes the one that hone has loaded. */
static void join_hip(int device) {
    const char *const sonames[] = {HIP_SONAMES};
    struct hip_calls hip;
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT(sonames); i++)
        library = dlopen(sonames[i], RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(library);
    STREAM_CALLS(FROM_HIP)
    RESOLVE(hip.set_device, "hipSetDevice");
    succeed(hip.set_device(device));
}

static void require_gpu(hone_handle handle) {
    if (is_on_host(handle))
        skip_because("This needs a GPU.\n");
    const char *name = hone_device_name(handle);
    const int device = (int)strtol(strchr(name, ':') + 1, NULL, 10);
    if (strstr(name, "hip:"))
        join_hip(device);
    else
        join_cuda(device);
    succeed(hone_set_pointer_mode(handle, HONE_POINTER_DEVICE));
}

static void *new_stream(void) {
    void *stream;
    succeed(gpu.create_stream(&stream, NON_BLOCKING));
    return stream;
}

static void begin_capture(hone_handle handle, void *stream) {
    succeed(hone_set_stream(handle, stream));
    succeed(gpu.begin_capture(stream, CAPTURE_GLOBAL));
}

static void *end_capture(void *stream) {
    void *graph, *executable;
    succeed(gpu.end_capture(stream, &graph));
    succeed(gpu.instantiate(&executable, graph, 0));
    return executable;
}

/* Vector k is all k + 1, and is followed by room for its results. */
static float *vector_of(hone_handle handle, int k) {
    static float values[LONG_N + ROUNDS];
    for (int i = 0; i < LONG_N; i++)
        values[i] = (float)k + 1;
    return copy_to_device(handle, values, sizeof values);
}

static void expect_sums(hone_handle handle, float *vector, int k, int count) {
    float sums[ROUNDS];
    succeed(gpu.wait());
    succeed(hone_set_stream(handle, NULL));
    succeed(hone_download(handle, sums, vector + LONG_N, sizeof sums));
    for (int i = 0; i < count; i++)
        assert_int_equal((int)sums[i], (k + 1) * LONG_N);
    hone_free(handle, vector);
}

static void a_captured_dot_replays_even_as_the_first_call_of_a_handle(void **state) {
    require_gpu(*state);
    float *x = copy_to_device(*state, (float[]){1, 2, 3, 4, 5, 6, 0}, 7 * sizeof *x),
          *ones = vector_of(*state, 0);
    void *stream = new_stream();
    begin_capture(*state, stream);
    succeed(hone_sdot(*state, 3, x, 1, x + 3, 1, x + 6));
    succeed(hone_sdot(*state, LONG_N, ones, 1, ones, 1, ones + LONG_N));
    void *graph = end_capture(stream);
    for (int replay = 0; replay < 2; replay++) {
        float results[2] = {0};
        succeed(hone_upload(*state, x + 6, results, sizeof *results));
        succeed(hone_upload(*state, ones + LONG_N, results, sizeof *results));
        succeed(gpu.replay(graph, stream));
        succeed(hone_download(*state, &results[0], x + 6, sizeof *results));
        succeed(hone_download(*state, &results[1], ones + LONG_N, sizeof *results));
        assert_true(results[0] == 32 && results[1] == LONG_N);
    }
}

/* A capture fails on any wait, so this also shows that none of them waits. */
static void check_capture(hone_handle handle, const struct function *function, enum form form) {
    if (pointer_mode_of(handle) != HONE_POINTER_DEVICE)
        return;
    struct job direct = job_describe(function, form, 50000, 2), captured = direct;
    job_allocate(&direct);
    job_allocate(&captured);
    for (size_t i = 0; i < direct.array_count; i++)
        memcpy(captured.arrays[i].elements, direct.arrays[i].elements, direct.arrays[i].bytes);
    void *stream = new_stream();
    job_place(handle, &captured);
    begin_capture(handle, stream);
    succeed(function->call(handle, &captured));
    succeed(gpu.replay(end_capture(stream), stream));
    job_collect(handle, &captured);
    job_run(handle, &direct);
    for (size_t i = 0; i < direct.array_count; i++)
        assert_memory_equal(captured.arrays[i].elements, direct.arrays[i].elements, direct.arrays[i].bytes);
    job_destroy(&direct);
    job_destroy(&captured);
}

static void every_function_gives_the_same_bits_from_a_graph(void **state) {
    require_gpu(*state);
    for_every_function(*state, check_capture);
}

/* With ones off the diagonal and b = 1, x is 1 / (n - 1 + diagonal). */
static void check_captured_solver(hone_handle handle, bool is_definite) {
    enum { N = 300 };
    static struct {
        double a[N * N], b[N];
        int64_t ipiv[N];
        int info;
    } given, solved, *on;
    const double diagonal = is_definite ? N : 0;
    for (int at = 0; at < N * N; at++)
        given.a[at] = at % (N + 1) == 0 ? diagonal : 1, given.b[at % N] = 1;
    on = copy_to_device(handle, &given, sizeof given);
    void *stream = new_stream();
    begin_capture(handle, stream);
    succeed(is_definite ? hone_dpotrf(handle, HONE_LOWER, N, on->a, N, &on->info)
                        : hone_dsytrf(handle, HONE_LOWER, N, on->a, N, on->ipiv, &on->info));
    succeed(is_definite ? hone_dpotrs(handle, HONE_LOWER, N, 1, on->a, N, on->b, N)
                        : hone_dsytrs(handle, HONE_LOWER, N, 1, on->a, N, on->ipiv, on->b, N));
    void *graph = end_capture(stream);
    for (int replay = 0; replay < 2; replay++) {
        succeed(hone_upload(handle, on, &given, sizeof given));
        succeed(gpu.replay(graph, stream));
        succeed(hone_download(handle, &solved, on, sizeof solved));
        for (int i = 0; i < N; i++)
            assert_true(fabs(solved.b[i] * (N - 1 + diagonal) - 1) < 1e-9);
    }
    hone_free(handle, on);
}

static void the_solvers_never_wait_and_replay_from_a_graph(void **state) {
    require_gpu(*state);
    check_captured_solver(*state, false);
    check_captured_solver(*state, true);
}

static void graphs_from_one_stream_run_beside_each_other_and_beside_that_stream(void **state) {
    require_gpu(*state);
    void *origin = new_stream(), *graphs[STREAMS - 1];
    float *vectors[STREAMS];
    for (int k = 0; k < STREAMS; k++)
        vectors[k] = vector_of(*state, k);
    for (int k = 0; k < STREAMS - 1; k++) {
        begin_capture(*state, origin);
        for (int i = 0; i < ROUNDS; i++)
            succeed(hone_sasum(*state, LONG_N, vectors[k], 1, vectors[k] + LONG_N + i));
        graphs[k] = end_capture(origin);
    }
    for (int k = 0; k < STREAMS - 1; k++)
        succeed(gpu.replay(graphs[k], new_stream()));
    for (int i = 0; i < ROUNDS; i++)
        succeed(hone_sasum(*state, LONG_N, vectors[STREAMS - 1], 1, vectors[STREAMS - 1] + LONG_N + i));
    for (int k = 0; k < STREAMS; k++)
        expect_sums(*state, vectors[k], k, ROUNDS);
}

static void calls_on_changing_streams_are_right_even_as_streams_are_destroyed(void **state) {
    require_gpu(*state);
    void *streams[STREAMS];
    float *vectors[STREAMS];
    for (int k = 0; k < STREAMS; k++) {
        streams[k] = new_stream();
        vectors[k] = vector_of(*state, k);
    }
    for (int i = 0; i < ROUNDS; i++)
        for (int k = 0; k < STREAMS; k++) {
            succeed(hone_set_stream(*state, streams[k]));
            succeed(hone_sasum(*state, LONG_N, vectors[k], 1, vectors[k] + LONG_N + i));
            if (i % 2 == k % 2 && i > ROUNDS / 2) {
                succeed(gpu.destroy_stream(streams[k]));
                streams[k] = new_stream();
            }
        }
    for (int k = 0; k < STREAMS; k++)
        expect_sums(*state, vectors[k], k, ROUNDS);
}

static void pinned_managed_and_pooled_memory_pass_the_pointer_check(void **state) {
    require_gpu(*state);
    float *pinned, *managed, *pooled;
    succeed(gpu.allocate_pinned((void **)&pinned, 64));
    succeed(gpu.allocate_managed((void **)&managed, 64, ATTACH_GLOBAL));
    succeed(gpu.allocate_from_pool((void **)&pooled, 64, NULL));
    pinned[0] = 2, managed[0] = 3;
    succeed(hone_sdot(*state, 1, pinned, 1, managed, 1, pooled + 1));
    succeed(hone_set_pointer_mode(*state, HONE_POINTER_HOST));
    succeed(hone_sasum(*state, 1, pooled + 1, 1, pinned + 1));
    succeed(hone_sasum(*state, 1, pooled + 1, 1, managed + 1));
    assert_true(pinned[1] == 6 && managed[1] == 6);
}

static void memory_that_a_graph_allocates_passes_the_pointer_check(void **state) {
    require_gpu(*state);
    float *ones = vector_of(*state, 0), *in_graph;
    void *stream = new_stream();
    begin_capture(*state, stream);
    succeed(gpu.allocate_from_pool((void **)&in_graph, 64, stream));
    succeed(hone_sasum(*state, LONG_N, ones, 1, in_graph));
    succeed(hone_sasum(*state, 1, in_graph, 1, ones + LONG_N));
    succeed(gpu.replay(end_capture(stream), stream));
    expect_sums(*state, ones, 0, 1);
}

static void numerics_checks_are_refused_in_a_capture_and_leave_it_intact(void **state) {
    require_gpu(*state);
    float *ones = vector_of(*state, 0);
    void *stream = new_stream();
    begin_capture(*state, stream);
    succeed(hone_set_check_numerics(*state, HONE_CHECK_WARN));
    assert_int_equal(hone_sasum(*state, LONG_N, ones, 1, ones + LONG_N), HONE_INVALID_VALUE);
    succeed(hone_set_check_numerics(*state, HONE_CHECK_NONE));
    succeed(hone_sasum(*state, LONG_N, ones, 1, ones + LONG_N));
    succeed(gpu.replay(end_capture(stream), stream));
    expect_sums(*state, ones, 0, 1);
}

static void host_scalars_in_device_mode_do_not_kill_the_queue(void **state) {
    require_gpu(*state);
    float values[] = {1, 2, 3, 4}, sum = 0;
    float *x = copy_to_device(*state, values, sizeof values);
    {
        HONE_POINTER_MODE_GUARD(guard, *state, HONE_POINTER_DEVICE);
        assert_int_equal(hone_srot(*state, 2, x, 1, x + 2, 1, values, values), HONE_INVALID_POINTER);
        assert_contains(hone_last_error(*state), "device pointer mode");
    }
    assert_int_equal(hone_sasum(*state, 4, x, 1, x), HONE_INVALID_POINTER);
    assert_contains(hone_last_error(*state), "host pointer mode");
    assert_int_equal(hone_sasum(*state, 4, x, 1, &sum), HONE_SUCCESS);
    assert_true(sum == 10);
    hone_free(*state, x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_handle(a_captured_dot_replays_even_as_the_first_call_of_a_handle),
        test_with_handle(every_function_gives_the_same_bits_from_a_graph),
        test_with_handle(the_solvers_never_wait_and_replay_from_a_graph),
        test_with_handle(graphs_from_one_stream_run_beside_each_other_and_beside_that_stream),
        test_with_handle(calls_on_changing_streams_are_right_even_as_streams_are_destroyed),
        test_with_handle(numerics_checks_are_refused_in_a_capture_and_leave_it_intact),
        test_with_handle(pinned_managed_and_pooled_memory_pass_the_pointer_check),
        test_with_handle(memory_that_a_graph_allocates_passes_the_pointer_check),
        test_with_handle(host_scalars_in_device_mode_do_not_kill_the_queue),
    };
    return exit_code_after(cmocka_run_group_tests(tests, NULL, NULL));
}
